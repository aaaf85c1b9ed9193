"""Corpora that a program holds: strings, token lists, spaCy ``Doc``s and data frames."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice
from os import PathLike
from typing import Any

import msgspec
import polars as pl

from wordkin.annotation.external import from_spacy, scheme_problem
from wordkin.core.errors import InputError
from wordkin.core.files import fingerprint
from wordkin.core.registry import Variant
from wordkin.core.strings import valid_text
from wordkin.corpus.document_table import Document, document_table
from wordkin.corpus.formats import Format, ParseOptions
from wordkin.corpus.formats.rows import frame_rows
from wordkin.corpus.formats.tables import table_records
from wordkin.corpus.formats.text import RECORD_LISTS, Record, Text, record_pieces
from wordkin.corpus.missing_annotation import completed
from wordkin.corpus.notes import Notes
from wordkin.corpus.sampling import sample
from wordkin.corpus.shard import Piece, Shard
from wordkin.corpus.sources import Source, Unread

NAME = "<texts>"
_BYTES_PER_TOKEN = 6


def as_paths(inputs: object) -> tuple[list[str], Any]:
    """Return the inputs as paths, or else as objects. Here a string is always a path."""
    if isinstance(inputs, str | PathLike):
        return [os.fspath(inputs)], None
    if inputs is None or _is_frame(inputs) or _is_doc(inputs) or isinstance(inputs, Mapping):
        return [], inputs
    items = iter(_iterable(inputs))
    first = list(islice(items, 1))
    if first and not isinstance(first[0], str | PathLike):
        return [], chain(first, items)
    paths = [*first, *items]
    if odd := [path for path in paths if not isinstance(path, str | PathLike)]:
        raise InputError(f"Paths cannot be mixed with a {type(odd[0]).__name__}.")
    return list(map(os.fspath, paths)), None


def object_sources(
    texts: Any, column: str, options: ParseOptions, size: int | None, notes: Notes
) -> list[Source]:
    """Make shards' sources with a document for each item. A mapping gives them their names."""
    size = size or Text.shard_bytes
    if _is_frame(texts):
        records = table_records(NAME, frame_rows(_polars(texts).iter_slices()), column, notes)
        return list(_unread(records, options, size))
    if isinstance(texts, Mapping):
        named: Iterable[tuple[str, Any]] = ((str(key), text) for key, text in texts.items())
    else:
        items = [texts] if isinstance(texts, str) or _is_doc(texts) else _iterable(texts)
        named = ((f"{NAME}#{number}", text) for number, text in enumerate(items, 1))
    sources: list[Source] = []
    for kind, group in groupby(named, key=lambda item: _kind(*item)):
        if kind == "text":
            sources += _unread(_records(group), options, size)
        for batch in _batches(group, size // _BYTES_PER_TOKEN):
            sources.append(_parsed(batch, options) if kind == "doc" else _split(batch, options))
    return sources


def object_sample(sources: Sequence[Source]) -> str:
    """Take some of the raw text."""
    raw = [source for source in sources if isinstance(source, Unread) and source.format().raw]
    sizes = [len(source.pieces[0].data) for source in raw]
    return sample(sizes, lambda part, _: raw[part].format().texts(raw[part].pieces[0]))


def _iterable(items: Any) -> Iterable[Any]:
    if isinstance(items, bytes | PathLike) or not isinstance(items, Iterable):
        raise InputError(f"A corpus cannot be made of one {type(items).__name__}.")
    return items


def _is_frame(value: object) -> bool:
    return isinstance(value, pl.DataFrame | pl.LazyFrame) or type(value).__name__ == "DataFrame"


def _is_doc(value: object) -> bool:
    return hasattr(value, "has_annotation")


def _polars(frame: Any) -> pl.DataFrame:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return frame.lazy().collect()
    # By way of lists, pandas needs no pyarrow, and a column may mix types.
    cells = frame.astype(object).where(frame.notna(), None)
    return pl.DataFrame({str(name): cells[name].tolist() for name in cells}, strict=False)


def _kind(name: str, item: Any) -> str:
    if _is_doc(item):
        return "doc" if item.has_annotation("POS") else "text"
    if isinstance(item, str) or item is None:
        return "text"
    if isinstance(item, bytes | Mapping) or not hasattr(item, "__len__"):
        raise InputError(f"{name} is a {type(item).__name__}, not a text, a token list or a Doc.")
    return "tokens"


def _records(texts: Iterable[tuple[str, Any]]) -> Iterator[Record]:
    for name, item in texts:
        text = item.text if _is_doc(item) else item or ""
        if len(text) < 1000 and "." in text and os.path.isfile(text):  # noqa: PTH113
            raise InputError(f"{text!r} is a file, not a text. Pass files without texts=.")
        yield Record(name, valid_text(text))


def _unread(records: Iterable[Record], options: ParseOptions, size: int) -> Iterator[Source]:
    return (Unread([piece], RECORD_LISTS, options) for piece in record_pieces(NAME, records, size))


def _batches(items: Iterable[tuple[str, Any]], tokens: int) -> Iterator[list[tuple[str, Any]]]:
    batch, filled = [], 0
    for name, item in items:
        batch.append((name, item))
        nested = not _is_doc(item) and isinstance(next(iter(item), None), list)
        filled += sum(map(len, item)) if nested else len(item)
        if filled >= tokens:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


_Split = list[tuple[str, list[list[str]]]]


def _split(batch: list[tuple[str, Any]], options: ParseOptions) -> Source:
    """Make a source of token lists. Each is a sentence, and a list of them a document."""
    documents = [
        (name, [list(item)] if isinstance(next(iter(item), ""), str) else list(item))
        for name, item in batch
    ]
    try:
        data = msgspec.json.encode(msgspec.convert(documents, _Split), enc_hook=str)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"A token list must hold strings, or lists of them: {error}") from None
    return Unread([Piece(NAME, data)], Variant("tokens", {}, _Tokens), options)


class _Tokens(Format):
    def read(self, pieces: Sequence[Piece], options: ParseOptions) -> Shard:
        documents = msgspec.json.decode(pieces[0].data, type=_Split)
        sentences = [sentence for _, document in documents for sentence in document]
        numbers = [number for number, (_, document) in enumerate(documents) for _ in document]
        table = options.parser.annotate_tokens(sentences, numbers)
        return Shard(table, document_table(Document(name, NAME) for name, _ in documents))


@dataclass(frozen=True)
class _InMemory:
    key: str
    shard: Shard

    def load(self) -> Shard:
        return self.shard


def _parsed(batch: list[tuple[str, Any]], options: ParseOptions) -> Source:
    notes = Notes()
    reason = scheme_problem(Counter(token.dep_ for _, doc in batch[:50] for token in doc[:200]))
    if reason:
        notes.chose("trees", f"set aside: {reason}", NAME)
    table = completed(from_spacy((doc for _, doc in batch), trees=not reason), options)
    documents = document_table(Document(name, NAME) for name, _ in batch)
    key = fingerprint(table.write_csv().encode(), documents.write_csv())
    return _InMemory(key, Shard(table, documents, notes))
