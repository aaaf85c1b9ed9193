"""A shard's table of documents."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.strings import normalize, normalized
from wordkin.corpus.shard import JoinedPieces

_OWN = ("name", "file")


class Document(NamedTuple):
    name: str
    file: str
    metadata: Mapping[str, str] = {}


def heading(key: str) -> str:
    """The column for a key of metadata, which makes way for our own columns."""
    return f"{key}_" if key.lower() in _OWN else normalize(key)


def document_table(documents: Iterable[Document]) -> pl.DataFrame:
    listed = list(documents)
    keys = dict.fromkeys(key for document in listed for key in document.metadata)
    columns = [
        pl.Series("name", [document.name for document in listed], pl.String),
        pl.Series("file", [document.file for document in listed], pl.String),
        *(
            normalized(
                pl.Series(heading(key), [d.metadata.get(key) or None for d in listed], pl.String)
            )
            for key in keys
        ),
    ]
    return pl.DataFrame({column.name: column for column in columns})


def marked_documents(
    lines: JoinedPieces,
    openings: Mapping[int, str],
    rows: NDArray[Any],
    metadata_of: Callable[[str], dict[str, str]],
) -> tuple[pl.DataFrame, NDArray[np.uint32]]:
    """The documents, and each word's, given the rows of the words and of the opening lines.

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
    return document_table(filled), numbers
