"""Sentences as flat arrays, from which one is cut out and marked up in constant time."""

import zlib
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.strings import map_distinct
from wordkin.counting.words import Words

# A quotation shows at most so many tokens beyond the words that it marks.
_REACH = 25
_IDEAL_LENGTH = 18


class Use(NamedTuple):
    """A word in a context."""

    word: str
    pos: str
    relation: str
    context: str
    context_pos: str


class Quote(NamedTuple):
    """A sentence as stretches of text, each with its role: "word", "context" or ""."""

    use: Use
    source: str
    parts: list[tuple[str, str]]

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.parts)

    def to_dict(self) -> dict[str, Any]:
        return {**self.use._asdict(), "text": self.text, "source": self.source, "parts": self.parts}


def checksums(strings: Iterable[str]) -> Array:
    """Numbers that stand for strings alike in every shard, process and version."""
    return np.array([zlib.crc32(string.encode()) for string in strings], np.uint32)


@dataclass(frozen=True, eq=False)
class Passages:
    """`text` is UTF-8 with a tab after each token, and `marks` has a checksum of each token's word.

    Row i of `sentences` has where sentence i ends in `marks` and in `text`, and its place in
    `sources`.
    """

    text: Array
    marks: Array
    sentences: Array
    sources: pl.Series

    @classmethod
    def of(cls, words: Words) -> "Passages":
        table = words.shard.table
        forms = map_distinct(table["form"], lambda form: form.str.replace_all("\t", " "))
        spelled = table.select(
            pl.coalesce("surface", forms.cast(pl.String))
            + pl.when("space").then(pl.lit(" \t")).otherwise(pl.lit("\t"))
        ).to_series()
        text = np.frombuffer(spelled.str.join("").cast(pl.Binary).item(), np.uint8)
        last = np.flatnonzero(np.diff(words.sentence, append=-1))
        ends = spelled.str.len_bytes().to_numpy().cumsum(dtype=np.int64)[last]
        sentences = np.column_stack([last + 1, ends, table["document"].to_numpy()[last]])
        marks = np.append(checksums(words.vocabulary["word"]), 0).astype(np.uint16)
        return cls(text, marks[words.word], sentences, words.shard.documents["name"])

    def merits(self) -> Array:
        """How well each sentence serves as an example, from 1.

        The best are of middling length, and free of the digits and brackets of lists and tables.
        """
        tokens, ends = (np.append(0, self.sentences[:, column]) for column in (0, 1))
        clutter = np.isin(np.arange(256), list(b'0123456789()[]{}|=*";:/'))[self.text]
        faults = abs(np.diff(tokens) - _IDEAL_LENGTH)
        faults += 2 * np.add.reduceat(clutter, ends[:-1], dtype=np.int64)
        return np.clip(255 - faults, 1, None).astype(np.uint8)

    def quote(self, token: int, use: Use) -> Quote:
        """The sentence of a token, which is the word of `use`."""
        number = self._sentence_of(token)
        first, start, _ = self.sentences[number - 1].tolist() if number else (0, 0, 0)
        end, stop, source = self.sentences[number].tolist()
        tokens = self.text[start:stop].tobytes().decode().split("\t")[:-1]
        own, mark = token - first, zlib.crc32(use.context.encode()) & 0xFFFF
        marks = self.marks[first:end].tolist()
        roles = dict.fromkeys(_spread(tokens, marks, own, use.word), "word")
        if others := [at for at, found in enumerate(marks) if found == mark and at != own]:
            other = min(others, key=lambda at: abs(at - own))
            roles = dict.fromkeys(_spread(tokens, marks, other, use.context), "context") | roles
        return Quote(use, self.sources[source], _parts(tokens, roles))

    def _sentence_of(self, token: int) -> int:
        # NumPy's search would first copy the whole column, which is strided.
        return bisect_right(self.sentences[:, 0], token)


def _spread(tokens: list[str], marks: list[int], head: int, word: str) -> list[int]:
    """The tokens of a word such as "pick up": its head, and the nearest that were joined to it."""
    if len(parts := word.lower().split(" ")) == 1:
        return [head]
    joined = [
        at for at, mark in enumerate(marks) if not mark and tokens[at].lower().strip() in parts
    ]
    return [head, *sorted(joined, key=lambda at: abs(at - head))[: len(parts) - 1]]


def _parts(tokens: list[str], roles: dict[int, str]) -> list[tuple[str, str]]:
    start, end = max(min(roles) - _REACH, 0), max(roles) + _REACH + 1
    parts, plain = [], "… " if start else ""
    for at in sorted(roles):
        marked = tokens[at].rstrip(" ")
        parts += [(plain + "".join(tokens[start:at]), ""), (marked, roles[at])]
        start, plain = at + 1, tokens[at][len(marked) :]
    rest = (plain + "".join(tokens[start:end])).rstrip(" ")
    parts.append((rest + (" …" if end < len(tokens) else ""), ""))
    return [part for part in parts if part[0]]
