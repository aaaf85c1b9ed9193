"""A shard's table of documents."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.strings import normalize, normalized
from wordkin.corpus.notes import Notes
from wordkin.corpus.shard import JoinedPieces

_OWN = ("name", "file")
# A column has a cell for every document, so keys that few have would cost rows × keys.
MOST_KEYS, _COMMON = 100, 0.1


class Document(NamedTuple):
    name: str
    file: str
    metadata: Mapping[str, str] = {}


def heading_of(key: str) -> str:
    """Spell a key of metadata as a column, which never displaces a document's name or file."""
    return normalize(key).lower() + "_" * (key.lower() in _OWN)


def document_table(documents: Iterable[Document], notes: Notes | None = None) -> pl.DataFrame:
    """Make a table of documents, with headings in lower case so that files agree.

    Given `notes` to count them in, rare keys beyond the `MOST_KEYS` commonest are left out.
    """
    listed = list(documents)
    columns = {own: pl.Series([getattr(d, own) for d in listed], dtype=pl.String) for own in _OWN}
    uses = Counter(key for document in listed for key in document.metadata)
    if notes is not None:
        for key, count in uses.most_common()[MOST_KEYS:]:
            if count < _COMMON * len(listed):
                notes.count("values of rare metadata keys left out", uses.pop(key))
    for key in uses:
        heading = heading_of(key)
        cells = [document.metadata.get(key, "").strip() or None for document in listed]
        column = normalized(pl.Series(cells, dtype=pl.String))
        columns[heading] = columns[heading].fill_null(column) if heading in columns else column
    return pl.DataFrame(columns)


def marked_documents(
    lines: JoinedPieces,
    openings: Mapping[int, str],
    rows: NDArray[Any],
    metadata_of: Callable[[str], dict[str, str]],
    notes: Notes | None = None,
) -> tuple[pl.DataFrame, NDArray[np.uint32]]:
    """Make the table of documents and number each word's, from the rows of words and openings.

    A document is named by its file, with its id or else its line.
    """

    def opened(file: str, line: int, text: str) -> Document:
        metadata = metadata_of(text)
        return Document(f"{file}#{metadata.get('id') or line}", file, metadata)

    documents = {
        row: opened(p.file, *p.opening) if p.opening else Document(p.file, p.file, p.metadata)
        for row, p in zip(lines.first_rows, lines.pieces, strict=True)
    }
    documents |= {row: opened(*lines.locate(row), text) for row, text in openings.items()}
    starts = sorted(documents)
    sizes = np.diff(np.searchsorted(rows, starts), append=len(rows))
    filled = [documents[start] for start, size in zip(starts, sizes, strict=True) if size]
    numbers = np.repeat(np.arange(len(filled), dtype=np.uint32), sizes[sizes > 0])
    return document_table(filled, notes), numbers
