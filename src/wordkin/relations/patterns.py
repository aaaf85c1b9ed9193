"""What a text says outright about two words, as in "fruits such as apples".

A pattern joins two successive words of one class. Only its own words may stand between them, beside
articles and their modifiers, so what stands between is a short run of codes that fits one number.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl

from wordkin.annotation.language import RelationPatterns
from wordkin.core.arrays import Array
from wordkin.core.errors import OptionError
from wordkin.core.tokens import NONE, TAGS, among
from wordkin.counting.words import Words

# In the first three, X is the narrower word. The last two are the same in every language.
PATTERNS = (
    *("example", "definition", "naming"),
    *("alias", "contrast", "alternative", "conjunction", "list", "bracket"),
)
DIRECTED = PATTERNS[:3]
_EVERYWHERE = {"alternative": ("X / Y",), "list": ("X , Y",), "bracket": ("X ( Y",)}
_QUOTES = "\" ' “ ” ‘ « » „ `` ''"
# The tags of each class, and those that may modify its words.
_CLASSES = {
    ("NOUN", "PROPN"): ("ADJ", "NUM"),
    ("ADJ",): ("ADV",),
    ("VERB",): ("ADV",),
    ("ADV",): (),
    (NONE,): (),
}
_REACH, _LONGEST, _ITEMS = 10, 6, 8  # tokens between two words; a pattern's words; a list's items
_SKIPPED, _BASE = 511, 512  # a token's code is 0 unless it is skipped or is in some pattern
_LISTING = np.isin([*PATTERNS, ""], ["alternative", "conjunction", "list"])
_EXAMPLE, _ALIAS, _LIST = map(PATTERNS.index, ("example", "alias", "list"))


class Matches(NamedTuple):
    """The tokens of X and of Y in each use of one of the `PATTERNS`."""

    x: Array
    y: Array
    pattern: Array


@dataclass(frozen=True, eq=False)
class Matcher:
    """A language's patterns as numbers. `keys` are sorted, beside each one's place in `PATTERNS`
    and whether Y comes first in it.
    """

    codes: dict[str, int]
    keys: Array
    patterns: Array
    y_first: Array

    @classmethod
    def of(cls, language: RelationPatterns) -> "Matcher":
        numbers: dict[str, int] = {}
        found: dict[int, tuple[int, bool]] = {}
        for _, name, before, between, y_first in sorted(_spelled_out(language)):
            key = numbers.setdefault(before, len(numbers) + 1) if before else 0
            key *= _BASE**_LONGEST
            for place, word in enumerate(reversed(between)):
                key += numbers.setdefault(word, len(numbers) + 1) * _BASE**place
            found.setdefault(key, (PATTERNS.index(name), y_first))
        if len(numbers) >= _SKIPPED:
            raise OptionError(f"A language's patterns may have {_SKIPPED - 1} different words.")
        skipped = dict.fromkeys(f"{language.skipped} {_QUOTES}".split(), _SKIPPED)
        keys = sorted(found)
        patterns, y_first_of = zip(*map(found.__getitem__, keys), strict=True)
        return cls(
            numbers | skipped, np.array(keys), np.array(patterns, np.int8), np.array(y_first_of)
        )

    def find(self, words: Words, inner: Array) -> Matches:
        """Find the patterns in a shard. `inner` tokens are parts of another's name or term."""
        tokens = words.shard.tokens
        lower = tokens.types["form"].str.to_lowercase()
        code = tokens.spread(lower.replace_strict(self.codes, default=0, return_dtype=pl.Int16))
        code[inner] = _SKIPPED
        free = np.flatnonzero(words.content & (code == 0))
        tags = words.tag.take(free)
        found = [
            self._among(free[among(TAGS, *own).take(tags)], code, words, among(TAGS, *modifiers))
            for own, modifiers in _CLASSES.items()
        ]
        return Matches(*map(np.concatenate, zip(*found, strict=True)))

    def _among(self, tokens: Array, code: Array, words: Words, modifies: Array) -> Matches:
        """Find the patterns between successive tokens of one class."""
        links, gaps = _gaps(tokens, code, words, modifies)
        before = code.take(tokens[links] - 1).astype(np.int64) * (tokens[links] > 0)
        # Link i joins token i to the next. The last place stands for none.
        pattern, y_first = np.full(len(tokens) + 1, -1, np.int8), np.zeros(len(tokens), np.bool_)
        for keys in (gaps, gaps + before * _BASE**_LONGEST):
            place = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
            hit = self.keys[place] == keys
            pattern[links[hit]] = self.patterns[place[hit]]
            y_first[links[hit]] = self.y_first[place[hit]]
        links = links[pattern[links] >= 0]
        # "A, B, or C" only ends a list.
        joins = _LISTING[pattern[links]] | (pattern[links] == _ALIAS)
        pattern[links[joins & (pattern[links - 1] == _LIST)]] = _LIST
        x, y, kinds = [links + y_first[links]], [links + ~y_first[links]], [pattern[links]]
        # "Fruits such as apples, pears and plums" gives three examples.
        item, whole = (side[0][kinds[0] == _EXAMPLE] for side in (x, y))
        for _ in range(_ITEMS):
            step = np.sign(item - whole)
            more = _LISTING[pattern[np.minimum(item, item + step)]]
            item, whole = (item + step)[more], whole[more]
            x, y, kinds = [*x, item], [*y, whole], [*kinds, np.full(len(item), _EXAMPLE, np.int8)]
        return Matches(tokens[np.concatenate(x)], tokens[np.concatenate(y)], np.concatenate(kinds))


def _spelled_out(language: RelationPatterns) -> Iterator[tuple[int, str, str, list[str], bool]]:
    """Yield each way to write each pattern: how many optional words were added, the pattern's name,
    the word before it or "", the words between X and Y, and whether Y is first.
    """
    for name in PATTERNS:
        for text in (*getattr(language, name, ()), *_EVERYWHERE.get(name, ())):
            parts = text.split()
            first = int(parts[:1] not in (["X"], ["Y"]))
            inside = parts[first + 1 : -1]
            if {*parts[first : first + 1], *parts[-1:]} != {"X", "Y"} or len(inside) > _LONGEST - 2:
                raise OptionError(
                    f"The pattern {text!r} should have X and Y, with at most one word before "
                    f"them, {_LONGEST - 2} between them and none after."
                )
            optional = ["", ",", "("], ["", *language.articles.split()]
            choices = [part.split("|") for part in (parts[0] if first else "", *inside)]
            for mark, article, before, *between in product(*optional, *choices):
                spelled = [word for word in (mark, *between, article) if word]
                yield bool(mark) + bool(article), name, before, spelled, parts[first] == "Y"


def _gaps(tokens: Array, code: Array, words: Words, modifies: Array) -> tuple[Array, Array]:
    """Find the tokens that only words of patterns part from the next, and those words' number."""
    links = np.flatnonzero(np.diff(tokens) <= _REACH)
    at, end, gap = tokens[links] + 1, tokens[links + 1], np.zeros(len(links), np.int64)
    found, gaps = [], []
    for _ in range(_REACH):
        done, here = at == end, code.take(at)
        found.append(links[done])
        gaps.append(gap[done])
        skipped = (here == _SKIPPED) | ((here == 0) & modifies.take(words.tag.take(at)))
        fits = (here > 0) & (gap < _BASE ** (_LONGEST - 1))
        alive = np.flatnonzero(~done & (skipped | fits))
        gap = np.where(skipped[alive], gap[alive], gap[alive] * _BASE + here[alive])
        links, at, end = links[alive], at[alive] + 1, end[alive]
    links, gap = np.concatenate(found), np.concatenate(gaps)
    same = words.sentence[tokens[links]] == words.sentence[tokens[links + 1]]
    return links[same], gap[same]
