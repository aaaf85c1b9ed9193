"""Other tools' word vectors, as a space."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.errors import InputError
from wordkin.core.strings import normalized
from wordkin.core.text import open_bytes
from wordkin.core.tokens import CONTENT_TAGS, NONE, TAGS, UPOS
from wordkin.space.space import Space, Vectors

SIZES = re.compile(r"\s*(\d+) +(\d+)\s*")
_TAGGED = rf"^(.+)[_|/#]({'|'.join(TAGS[1:])})$"
_NUMBERS = re.compile(rb"[-+.\de]+|-?nan|-?inf", re.IGNORECASE)

Vector = tuple[bytes, NDArray[np.float32]]


def read_vectors(file: str, max_words: int | None = None) -> Space:
    """Read the first vectors of a file in word2vec's text or binary format.

    If most keys end in a UPOS tag, as in ``dog_NOUN`` or ``dog|NOUN``, the words are tagged.
    """
    with open_bytes(file) as stream:
        sizes = SIZES.fullmatch(stream.readline(100).decode("utf-8-sig", "replace"))
        if not sizes or not int(sizes[1]) * int(sizes[2]):
            raise InputError.at(file, 1, "expected the numbers of words and of dimensions.")
        wanted = min(int(sizes[1]), max_words or int(sizes[1]))
        read = list(islice(_vectors(file, stream, int(sizes[2])), wanted))
    if len(read) < wanted:
        raise InputError(f"{file} ends after {len(read):,} of its {int(sizes[1]):,} vectors.")
    matrix = np.array([vector for _, vector in read], np.float64)
    if not np.isfinite(matrix).all():
        raise InputError(f"{file} holds NaN or infinity.")
    # word2vec cuts long keys in the middle of a character.
    keys = normalized(pl.Series("word", [key.decode(errors="replace") for key, _ in read]))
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


def _vectors(file: str, stream: IO[bytes], dimensions: int) -> Iterator[Vector]:
    first = stream.readline()
    numbers = first.split()[-dimensions:]
    if len(first.split()) > dimensions and all(map(_NUMBERS.fullmatch, numbers)):
        for line, text in enumerate(chain([first], stream), 2):
            if text.strip():
                key, *numbers = text.rsplit(None, dimensions)
                try:
                    vector = np.array(numbers, np.float32).reshape(dimensions)
                except ValueError:
                    problem = f"expected a word and {dimensions} numbers."
                    raise InputError.at(file, line, problem) from None
                yield key.strip(), vector
        return
    data, at, size = first, 0, 4 * dimensions
    while True:
        gap = data.find(b" ", at)
        if 0 <= gap < len(data) - size:
            yield data[at:gap].strip(), np.frombuffer(data, "<f4", dimensions, gap + 1)
            at = gap + 1 + size
        elif more := stream.read(1 << 20):
            data, at = data[at:] + more, 0
        else:
            return
