"""From a word as a user types it to its entry, or to the reason that it has none."""

from contextlib import suppress
from functools import cached_property
from typing import Any

import polars as pl

from wordkin.core.errors import UnknownWordError
from wordkin.core.strings import normalize
from wordkin.core.tokens import CONTENT_TAGS, content_tags
from wordkin.counting.corpus_words import CorpusWords
from wordkin.thesaurus.lists import Lists


class Resolver:
    """Finds rows of a thesaurus's table of words."""

    def __init__(self, lists: Lists, corpus_words: CorpusWords | None) -> None:
        self._lists, self._words = lists, lists.words
        self._lexicon = corpus_words

    @cached_property
    def columns(self) -> tuple[list[str], list[str], list[int]]:
        return self._lists.columns

    @cached_property
    def _row_by_tag(self) -> dict[str, dict[str, int]]:
        groups = self._words.with_row_index().partition_by("pos", as_dict=True)
        return {
            str(tag): dict(zip(group["word"].to_list(), group["index"].to_list(), strict=True))
            for (tag,), group in groups.items()
        }

    def rows(self, word: str, pos: str | None = None) -> list[int]:
        """The rows with exactly this spelling, most frequent first."""
        found = [
            rows[word]
            for tag, rows in self._row_by_tag.items()
            if word in rows and pos in (None, tag)
        ]
        counts = self.columns[2]
        return sorted(found, key=lambda row: -counts[row])

    def candidates(self, typed: str, pos: str | None = None) -> list[int]:
        """The rows that a query may mean, likeliest first. Raises if there is none."""
        word = normalize(typed if self.rows(typed) else " ".join(typed.split()))
        if pos is not None and pos not in CONTENT_TAGS and not self.rows(word, pos):
            pos = "".join(content_tags([pos]))
        if not (rows := self.rows(word, pos)):
            loose, counts = (
                {*self._in_any_case(word, pos), *self._inflected(word, pos)},
                self.columns[2],
            )
            rows = sorted(loose, key=lambda row: (-counts[row], row))
        if not rows:
            raise self._missing(word, pos)
        return rows

    def meanings(self, typed: str, pos: str | None = None) -> list[int]:
        """The `candidates`, then what else the query may mean: "Cars" is a name, and "car"."""
        rows = self.candidates(typed, pos)
        if typed != typed.lower():
            with suppress(UnknownWordError):
                rows += self.candidates(typed.lower(), pos)
        return list(dict.fromkeys(rows))

    def find(self, typed: str, pos: str | None = None) -> int:
        return self.candidates(typed, pos)[0]

    def find_pair(self, typed: str, other: str, pos: str | None = None) -> tuple[int, int]:
        """Rows for two words, in the part of speech where the rarer of them is most frequent."""
        words, tags, counts = self.columns
        rows, others = self.candidates(typed, pos), self.candidates(other, pos)
        pairs = [(a, b) for a in rows for b in others if tags[a] == tags[b]]
        if not pairs:
            a, b = rows[0], others[0]
            raise UnknownWordError(
                f"{words[a]!r} is a {tags[a]} and {words[b]!r} a {tags[b]}. "
                "Only words of one part of speech are compared."
            )
        return max(pairs, key=lambda pair: min(counts[pair[0]], counts[pair[1]]))

    def _in_any_case(self, word: str, pos: str | None) -> list[int]:
        matches = _matching(self._words.lazy().with_row_index(), "word", word, pos)
        return matches["index"].to_list()

    def _inflected(self, word: str, pos: str | None) -> list[int]:
        if not self._lexicon:
            return []
        lemmas = _matching(self._lexicon.forms, "form", word, pos).select("word", "pos")
        return [row for lemma, tag in lemmas.rows() for row in self.rows(lemma, tag)]

    def _missing(self, word: str, pos: str | None) -> UnknownWordError:
        from rapidfuzz import distance, process

        words, tags, counts = self.columns
        typos = 1 if len(word) < 8 else 2
        close = process.extract(
            word.lower(),
            list(words),
            scorer=distance.OSA.distance,
            processor=str.lower,
            score_cutoff=typos,
            limit=None,
        )
        close.sort(key=lambda match: (match[1], -counts[match[2]]))
        near = dict.fromkeys(w for w, _, row in close if pos in (None, tags[row]) and w != word)
        suggestions = list(near)[:3]
        message = f"No entry for {word!r}" + (f" as {pos}." if pos else ".")
        removed_as = []
        if self._lexicon:
            removed = _matching(self._lexicon.removed, "word", word, pos)
            removed_as = removed.head(1).select("count", "reason").rows()
        for count, reason in removed_as:
            message += f" Seen {'once' if count == 1 else f'{count:,} times'}, {reason}."
        if other_tags := dict.fromkeys(tags[row] for row in self._in_any_case(word, None)):
            message += f" It has one as {' and '.join(other_tags)}."
        elif suggestions:
            message += f" Did you mean {' or '.join(map(repr, suggestions))}?"
        elif " " in word and not removed_as:
            message += " A phrase gets one through the build's --terms."
        return UnknownWordError(message, suggestions)


class ScanningResolver(Resolver):
    """For one look-up, which takes less time than making the tables that make many fast."""

    @cached_property
    def columns(self) -> Any:
        return tuple(self._words.select("word", "pos", "count"))

    def rows(self, word: str, pos: str | None = None) -> list[int]:
        words, tags, counts = self.columns
        found = [row for row in (words == word).arg_true() if pos in (None, tags[row])]
        return sorted(found, key=lambda row: -counts[row])


def _matching(table: pl.LazyFrame, column: str, word: str, pos: str | None) -> pl.DataFrame:
    same = table.filter(pl.col(column).str.to_lowercase() == word.lower())
    if pos is not None:
        same = same.filter(pl.col("pos") == pos)
    return same.sort("count", "word", "pos", descending=[True, False, False]).collect()
