"""Other tools' word vectors, as a space."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from typing import IO

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.errors import InputError
from wordkin.core.strings import normalized
from wordkin.core.text import open_bytes
from wordkin.core.tokens import CONTENT_TAGS, NONE, TAGS, UPOS
from wordkin.space.space import Space, Vectors

_SIZES = re.compile(rb"\s*(\d{1,12}) +(\d{1,9})\s*")
_STRAY_NUMBER = re.compile(rb"\s-?\d+\.\d")  # a key may have spaces, as some of GloVe's do
_LONGEST_LINE = 1 << 20
_TAGGED = rf"^(.+)[_|/#]({'|'.join(TAGS[1:])})$"
_NUMBERS = re.compile(rb"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|-?nan|-?inf", re.IGNORECASE)

Vector = tuple[str, NDArray[np.float32]]


def holds_vectors(file: str) -> bool:
    """Whether a file begins as word2vec's, fastText's or GloVe's vectors do."""
    with open_bytes(file) as stream:
        first = _first_line(stream)
    return bool(_SIZES.fullmatch(first)) or (_dimensions(first) > 1 and b"\t" not in first)


def iter_vectors(file: str) -> Iterator[Vector]:
    """Stream the keys and vectors of word2vec's text or binary format, fastText's or GloVe's."""
    with open_bytes(file) as stream:
        first = _first_line(stream)
        sizes = _SIZES.fullmatch(first)
        dimensions = int(sizes[2]) if sizes else _dimensions(first)
        if not dimensions or (sizes and not int(sizes[1])):
            problem = "expected the numbers of words and of dimensions, or a word and its vector."
            raise InputError.at(file, 1, problem)
        if not sizes:  # GloVe states none
            yield from _text_vectors(file, chain([first], stream), dimensions, 1)
            return
        stated, vectors = int(sizes[1]), _vectors(file, stream, dimensions)
        for read in range(stated):
            if not (vector := next(vectors, None)):
                raise InputError(f"{file} ends after {read:,} of its {stated:,} vectors.")
            yield vector


def read_vectors(file: str, max_words: int | None = None) -> Space:
    """Read a file's first vectors as a space.

    If most keys end in a UPOS tag, as in ``dog_NOUN`` or ``dog|NOUN``, the words are tagged.
    """
    read = list(islice(iter_vectors(file), max_words))
    matrix = np.array([vector for _, vector in read], np.float64)
    if not np.isfinite(matrix).all():
        raise InputError(f"{file} holds NaN or infinity.")
    keys = normalized(pl.Series("word", [key for key, _ in read]))
    parts = keys.str.extract_groups(_TAGGED).struct.rename_fields(["word", "pos"]).struct.unnest()
    if 2 * parts["pos"].null_count() > len(keys):
        parts = keys.to_frame().with_columns(pos=pl.lit(NONE))
    words = parts.with_row_index().filter(pl.col("pos").is_in(CONTENT_TAGS))
    if words.is_empty():
        raise InputError(f"{file} has no nouns, verbs, adjectives, adverbs or names.")
    words = words.with_columns(
        pl.col("word").str.replace_all(r"\B_\B", " "),
        pl.col("pos").cast(UPOS),
        count=pl.lit(0, pl.Int64),
    )
    words = words.unique(["word", "pos"], keep="first").sort("pos", "word")
    groups = words.partition_by("pos", maintain_order=True)
    return Space({g["pos"][0]: Vectors(g.drop("index"), matrix[g["index"]]) for g in groups})


def _first_line(stream: IO[bytes]) -> bytes:
    lines = iter(lambda: stream.readline(_LONGEST_LINE).removeprefix(codecs.BOM_UTF8), b"")
    return next(filter(bytes.strip, lines), b"")


def _key(data: bytes) -> str:
    return data.strip().decode(errors="replace")  # word2vec cuts long keys inside a character


def _dimensions(line: bytes) -> int:
    """Count the numbers that follow a line's word."""
    return len(list(takewhile(_NUMBERS.fullmatch, reversed(line.split()[1:]))))


def _text_vectors(
    file: str, lines: Iterable[bytes], dimensions: int, first_line: int
) -> Iterator[Vector]:
    for line, text in enumerate(lines, first_line):
        if text.strip():
            key, *numbers = text.rsplit(None, dimensions)
            try:
                if _STRAY_NUMBER.search(key):
                    raise ValueError
                vector = np.array(numbers, np.float32).reshape(dimensions)
            except ValueError:
                problem = f"expected a word and {dimensions} numbers."
                raise InputError.at(file, line, problem) from None
            yield _key(key), vector


def _vectors(file: str, stream: IO[bytes], dimensions: int) -> Iterator[Vector]:
    """Read what follows word2vec's header, as text or as binary."""
    first = stream.readline()
    if _dimensions(first) >= dimensions:
        yield from _text_vectors(file, chain([first], stream), dimensions, 2)
        return
    data, at, size = first, 0, 4 * dimensions
    while True:
        gap = data.find(b" ", at)
        if 0 <= gap < len(data) - size:
            yield _key(data[at:gap]), np.frombuffer(data, "<f4", dimensions, gap + 1)
            at = gap + 1 + size
        elif more := stream.read(1 << 20):
            data, at = data[at:] + more, 0
        else:
            return
