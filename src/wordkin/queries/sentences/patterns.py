"""What a user types for a concordance, and the tokens that it matches.

A query is words with spaces between. A word matches a form or a lemma; in double quotes, only that
form. Outside quotes, ``*`` and ``?`` are wildcards, and ``/NOUN`` after a word is its part of
speech. Nothing else is special, so no query is ever run as a regular expression.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from wordkin.annotation.language import Language
from wordkin.core.coded_tokens import Array
from wordkin.core.errors import OptionError, unknown
from wordkin.core.strings import normalize, repair
from wordkin.core.tokens import TAGS
from wordkin.queries.sentences.index import Index, ShardIndex, hashes, ranges
from wordkin.queries.sentences.passages import hits_of, joined

LONGEST_QUERY, MOST_WORDS = 300, 20
# A phrase of wildcards may check so many tokens, which takes about a second.
MOST_CHECKS = 30_000_000

_TAG = rf"(?:/(X|(?i:{'|'.join(tag for tag in TAGS if len(tag) > 1)})))?(?!\S)"
_WORDS = re.compile(rf'"(\s*[^"\s][^"]*)"{_TAG}|(\S+?){_TAG}')
_WILDCARDS = {"*": ".*", "?": "."}
_VERB = TAGS.index("VERB")
_NO_PARTICLES = {
    TAGS.index(tag) for tag in ("AUX", "DET", "NOUN", "PRON", "PROPN", "PUNCT", "VERB")
}


def tag_named(name: str) -> str:
    """Check any part of speech as a user typed it."""
    if name.strip().upper() not in TAGS:
        raise unknown("part of speech", name, TAGS[1:])
    return name.strip().upper()


@dataclass(frozen=True)
class Word:
    """One word of a query. One that may be `split` also matches a run of tokens written so."""

    text: str
    quoted: bool
    tag: str | None
    match_case: bool
    language: Language | None
    split: bool = False

    @cached_property
    def has_wildcard(self) -> bool:
        return not self.quoted and bool(re.search(r"\*|\?", self.text)) and self.text != "?"

    @cached_property
    def _hashes(self) -> Array:
        """The text's hash as a form and as a lemma."""
        lemma = hashes([self.text])
        differs = self.language and self.language.lower_case
        return np.append(hashes([self.text], self.language) if differs else lemma, lemma)

    @cached_property
    def _pieces(self) -> list[list[tuple[int, np.uint64]]]:
        """For each place in the text, the end and the hash of each piece that starts there."""
        size = len(self.text)
        ends = [range(start + 1, size + 1) for start in range(size)]
        texts = [self.text[start:end] for start in range(size) for end in ends[start]]
        hashed = iter(hashes(texts, self.language))
        return [[(end, next(hashed)) for end in each] for each in ends]

    def whole(self, shard: ShardIndex) -> Array:
        """Mask the types that are this word."""
        types = shard.tokens.types
        if self.has_wildcard:
            pieces = re.findall(r"\*+|\?|[^*?]+", self.text)
            pattern = "".join(_WILDCARDS.get(p[0]) or pl.escape_regex(p) for p in pieces)
            flags = "(?s)" if self.match_case else "(?is)"
            wanted = types["form"].str.contains(f"{flags}^{pattern}$").to_numpy()
        else:
            wanted = shard.form == self._hashes[0]
            if not self.quoted:
                wanted |= shard.lemma == self._hashes[1]
            if self.match_case:
                at = np.flatnonzero(wanted)
                # A lemma would bring back the capitals that the user left out.
                forms, lemmas = types["form"].gather(at), types["lemma"].gather(at)
                inflected = (lemmas == self.text) & forms.str.starts_with(self.text[0])
                wanted[at] = ((forms == self.text) | inflected).to_numpy()
        return self._tagged(shard, wanted)

    def openings(self, shard: ShardIndex) -> Array:
        """Mask the types with which this word may begin."""
        if not self.split:
            return self.whole(shard)
        begins = np.isin(shard.written_hashes, [hashed for _, hashed in self._pieces[0]])
        return self.whole(shard) | self._tagged(shard, begins)

    def follow(
        self, shard: ShardIndex, openings: Array, first: Array, at: Array
    ) -> tuple[Array, Array]:
        """Keep the matches begun at `first` that go on with this word `at` a token, and move on."""
        inside = at < len(shard.tokens)
        kept = np.flatnonzero(openings.take(shard.types_at(at * inside)) & inside)
        first, at = first.take(kept), at.take(kept)
        if not self.split:
            return first, at + 1
        whole = self.whole(shard).take(shard.types_at(at))
        reached = defaultdict(list, {0: [np.array([first, at])]})
        reached[len(self.text)].append(np.array([first[whole], at[whole] + 1]))
        for start, pieces in enumerate(self._pieces):
            if start in reached:
                self._step(shard, np.hstack(reached[start]), start, dict(pieces), reached)
        first, at = np.unique(np.hstack(reached[len(self.text)]), axis=1)
        return first, at

    def _step(
        self,
        shard: ShardIndex,
        matches: Array,
        start: int,
        pieces: dict[int, np.uint64],
        reached: dict[int, list[Array]],
    ) -> None:
        """Move matches over one written token, to the places in the text that they then reach."""
        size = len(shard.tokens)
        first, at = matches[:, matches[1] < size]
        types = shard.types_at(at)
        written, after = shard.written_hashes.take(types), at + 1
        while shard.surfaces:  # pass the other words of a contraction
            following = shard.written.gather(shard.types_at(after * (after < size)))
            if not (empty := (following == "").to_numpy() & (after < size)).any():
                break
            after += empty
        touches = ~shard.space_at(after - 1)
        for end, hashed in pieces.items():
            fits = (written == hashed) & (touches | (end == len(self.text)))
            if self.match_case and fits.any():
                fits &= (shard.written.gather(types) == self.text[start:end]).to_numpy()
            if fits.any():
                reached[end].append(np.array([first[fits], after[fits]]))

    def _tagged(self, shard: ShardIndex, wanted: Array) -> Array:
        return wanted if self.tag is None else wanted & (shard.tag == TAGS.index(self.tag))


def parse(query: str, match_case: bool = False, language: Language | None = None) -> list[Word]:
    """Split a query into its words."""
    if len(query) > LONGEST_QUERY:
        raise OptionError(f"A query may have {LONGEST_QUERY} characters, not {len(query):,}.")
    words = [
        Word(text, bool(quoted), (tag or other_tag).upper() or None, match_case, language)
        for quoted, tag, bare, other_tag in _WORDS.findall(normalize(repair(query)))
        for text in (quoted or bare).split()
    ]
    if not words:
        raise OptionError("Give a word or a phrase to look for.")
    if len(words) > MOST_WORDS:
        raise OptionError(f"A query may have {MOST_WORDS} words, not {len(words)}.")
    return words


def is_plain(query: str) -> bool:
    """Tell whether a query is only words, which other commands may take too."""
    return bool(query.strip()) and not any(
        w.quoted or w.tag or w.has_wildcard for w in parse(query)
    )


class Pattern:
    """A query, made ready for one corpus. With `pos`, a match needs a token of that tag."""

    def __init__(self, index: Index, words: Sequence[Word], pos: str | None = None) -> None:
        self._index, self._pos = index, pos
        self._words, self._openings = list[Word](), list[list[Array]]()
        for word in words:
            masks = [word.whole(shard) for shard in index.shards]
            if self._may_be_split(word, masks):
                word = replace(word, split=True)
                masks = [word.openings(shard) for shard in index.shards]
            self._words.append(word)
            self._openings.append(masks)
        self._phrasal = self._phrasal_verbs()
        self.is_one_token = len(words) == 1 and not self._words[0].split and not self._phrasal
        if self.is_one_token and pos:
            each = zip(index.shards, self._openings[0], strict=True)
            self._openings = [[mask & (shard.tag == TAGS.index(pos)) for shard, mask in each]]
        self._totals = np.array(
            [list(map(ShardIndex.total, index.shards, masks)) for masks in self._openings]
        )
        totals = self._totals.sum(axis=1)
        # After a word that may be several tokens, a word's place in the match is not known.
        placed = next((at for at, word in enumerate(self._words) if word.split), len(words))
        self._rarest = int(totals[: placed + 1].argmin())
        checks = totals.min() * (len(words) - 1)
        if checks > MOST_CHECKS and all(word.has_wildcard for word in words):
            raise OptionError(
                "This phrase of wildcards matches too much to search for. Put a word or some "
                "letters in it."
            )

    def count(self, shard: int) -> int | None:
        """Count a shard's hits, if that needs no search."""
        least = int(self._totals[:, shard].min())
        separable = self._phrasal and len(self._words) == 1
        return least if self.is_one_token or not (least or separable) else None

    def hits(self, number: int, most: int | None = None) -> Array:
        """Find a shard's hits in order: all of them, or at least the first `most`."""
        shard, start = self._index.shards[number], self._index.starts[number]
        masks = [each[number] for each in self._openings]
        if self.is_one_token:
            rows = shard.scan(masks[0], most) + start
            return hits_of(rows, rows)
        rarest = shard.scan(masks[self._rarest])
        first, last = self._runs(shard, masks, rarest - self._rarest)
        if self._pos and len(first):
            tagged = shard.tag.take(shard.types_at(ranges(first, last + 1))) == TAGS.index(
                self._pos
            )
            lengths = last + 1 - first
            kept = np.logical_or.reduceat(tagged, lengths.cumsum() - lengths)
            first, last = first[kept], last[kept]
        hits = hits_of(first + start, last + start)
        apart = [
            found for pair in self._phrasal if len(found := self._apart(number, rarest, *pair))
        ]
        return np.sort(joined([hits, *apart]), order="first") if apart else hits

    def _may_be_split(self, word: Word, masks: list[Array]) -> bool:
        """Tell whether the corpus may hold a word as several tokens, as with "don't" or "del"."""
        if word.has_wildcard:
            return False
        if any(word.text.lower() in shard.surfaces for shard in self._index.shards):
            return True
        return len(word.text) > 1 and not (word.text.isalnum() and any(m.any() for m in masks))

    def _runs(self, shard: ShardIndex, masks: list[Array], first: Array) -> tuple[Array, Array]:
        """Find each match's first and last token, given the `first` that the rarest word allows."""
        rarest, varies = self._rarest, any(word.split for word in self._words)
        first = at = first[first.searchsorted(0) :]
        for place, (word, openings) in enumerate(zip(self._words, masks, strict=True)):
            if place == rarest and not word.split:
                at = at + 1
            else:
                first, at = word.follow(shard, openings, first, at)
        kept = at <= shard.sentence_starts.take(shard.sentence_at(first) + 1)
        first, at = first[kept], at[kept]
        if varies:  # of several matches from one token, the longest stands
            order = np.lexsort((-at, first))
            order = order[np.unique(first[order], return_index=True)[1]]
            first, at = first[order], at[order]
        return first, at - 1

    def _phrasal_verbs(self) -> list[tuple[Word, Word]]:
        """List the verbs and particles that the query may mean, as "pick up" and "anfangen" do."""
        first, words = self._words[0], self._words
        if len(words) > 2 or self._pos not in (None, "VERB"):
            return []
        if any(word.quoted or word.has_wildcard for word in words):
            return []
        if len(words) == 2:
            return [] if first.split or words[1].split else [(first, words[1])]
        return [
            (replace(first, text=lemma), replace(first, text=particle, tag=None))
            for lemma, particle in self._index.separated(first.text)
        ]

    def _apart(self, number: int, rarest: Array, verb: Word, particle: Word) -> Array:
        """Find a phrasal verb's uses that are no run of the query's words.

        `rarest` are the tokens of its rarest word.
        """
        shard, start = self._index.shards[number], self._index.starts[number]
        masks = [each[number] for each in self._openings]
        is_phrase = len(masks) == 2
        verbs, particles = (
            masks if is_phrase else (verb.whole(shard) & ~masks[0], particle.whole(shard))
        )
        verbs = verbs & (shard.tag == _VERB)
        if not verbs.any() or _NO_PARTICLES.issuperset(shard.tag[particles].tolist()):
            return joined([])
        near = rarest if is_phrase else shard.scan(verbs)
        sentences, starts = np.unique(shard.sentence_at(near)), shard.sentence_starts
        rows, heads = shard.particles(ranges(starts[sentences], starts[sentences + 1]))
        kept = particles.take(shard.types_at(rows)) & verbs.take(shard.types_at(heads))
        ends = np.array([heads, rows])[:, kept & ~(is_phrase & (heads + 1 == rows))] + start
        first, last = ends.min(axis=0), ends.max(axis=0)
        return hits_of(first, last, last > first + 1)
