"""Multiword terms, such as "circuit breaker", and finding them in a token table."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.strings import codes, distinct
from wordkin.core.tokens import CONTENT_TAGS, NONE, TAGS, among

_CONTENT = among(TAGS, *CONTENT_TAGS)
_NOUN = among(TAGS, "NOUN", NONE)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Terms:
    """Each term's spelling as an entry, by the lower-case words that find it."""

    spellings: dict[str, str]
    nouns_only: bool = False

    @classmethod
    def listed(cls, terms: Iterable[str]) -> "Terms":
        return cls({" ".join(t.lower().split()): t for t in terms if len(t.split()) > 1})

    @classmethod
    def load(cls, folder: Path) -> "Terms":
        return msgspec.json.decode((folder / "terms.json").read_bytes(), type=cls)

    def save(self, folder: Path) -> None:
        (folder / "terms.json").write_bytes(msgspec.json.encode(self))

    def __bool__(self) -> bool:
        return bool(self.spellings)

    def find(self, table: pl.DataFrame) -> tuple[Array, Array, pl.Series]:
        """Find the terms' tokens, the head of each one's term, and the spellings in heads' order.

        The longest term wins. It is found as written, as lemmas, or with its first or its last
        word inflected.
        """
        terms = pl.DataFrame({"key": list(self.spellings), "term": list(self.spellings.values())})
        terms = terms.with_columns(pl.col("key").str.split(" "))
        known = terms["key"].explode().unique().sort()
        form, lemma = (
            _numbered(distinct(table[name]).str.to_lowercase(), known)[codes(table[name])]
            for name in ("form", "lemma")
        )
        sentence, free = table["sentence"].to_numpy(), (form > 0) | (lemma > 0)
        found = []
        for length in terms["key"].list.len().unique().sort(descending=True):
            group = terms.filter(pl.col("key").list.len() == length)
            keys = _keys(_numbered(group["key"].explode(), known).reshape(-1, length).T)
            order = np.argsort(keys)
            starts = np.flatnonzero(free[: max(len(free) - length + 1, 0)])
            for step in range(1, length):
                starts = starts[free[starts + step] & (sentence[starts + step] == sentence[starts])]
            rows = starts + np.arange(length)[:, None]
            term = np.full(len(starts), -1)
            for inflected in ([], [0], [-1], slice(None)):
                words = form[rows]
                words[inflected] = lemma[rows[inflected]]
                key = _keys(words)
                nearest = order[np.searchsorted(keys[order], key).clip(max=len(keys) - 1)]
                term = np.where((term < 0) & (keys[nearest] == key), nearest, term)
            hits = np.flatnonzero(term >= 0)
            if self.nouns_only:
                hits = hits[_NOUN[codes(table["upos"])[_heads(table, rows[:, hits])]]]
            hits = hits[np.diff(starts[hits], prepend=-length) >= length]
            members = rows[:, hits]
            free[members] = False
            spelled = {"owner": _heads(table, members), "term": group["term"].gather(term[hits])}
            found.append((members, pl.DataFrame(spelled)))
        return (
            np.concatenate([members.ravel() for members, _ in found]),
            np.concatenate([np.tile(owned["owner"], len(members)) for members, owned in found]),
            pl.concat([owned for _, owned in found]).sort("owner")["term"],
        )


def _numbered(strings: pl.Series, known: pl.Series) -> Array:
    """Number strings by their place among the known ones, from 1. Any other gets 0."""
    places = strings.cast(pl.Enum(known), strict=False).to_physical().cast(pl.UInt64)
    return (places + 1).fill_null(0).to_numpy()


def _keys(words: Array) -> Array:
    """Hash each column of words to one number."""
    keys = np.zeros(words.shape[1], np.uint64)
    for row in words:
        keys = (keys ^ keys >> np.uint64(29)) * _MIXER + row
    return keys


def _heads(table: pl.DataFrame, members: Array) -> Array:
    """Find each term's head: its last content word that depends on none of its other words."""
    head = members + table["head"].to_numpy()[members]
    outside = (head == members) | (head < members[0]) | (head > members[-1])
    rank = 2 * _CONTENT[codes(table["upos"])[members]] + outside
    last: Array = members[-1] - rank[::-1].argmax(axis=0)
    return last
