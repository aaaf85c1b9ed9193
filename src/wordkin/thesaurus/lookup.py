"""From a word as a user types it to its entries, or to the reason that it has none.

A reading is an entry that the typed word may mean, in any case, with or without its accents, or as
an inflected form. Readings are ranked by how often the corpus has that very form for each. A rare
spelling that has no entry leads to that of its common variant.
"""

import itertools
import re
from collections.abc import Iterable
from functools import cached_property

import polars as pl

from wordkin.annotation.language import language
from wordkin.core.errors import UnknownWordError
from wordkin.core.strings import fold, normalize, repair
from wordkin.core.tokens import CONTENT_TAGS, content_tags
from wordkin.counting.corpus_words import JOINED, CorpusWords
from wordkin.thesaurus.entry import THIN_COUNT
from wordkin.thesaurus.groups import Groups
from wordkin.thesaurus.lists import Lists
from wordkin.thesaurus.reasons import abbreviations_of, main_use, why_missing
from wordkin.thesaurus.relations import FORMS, PAIRS, Relation, Relations, RelationTable, form_key

# An elided word before a vowel (l'année, dell'anno), or an English possessive.
_CLITICS = re.compile(r"^(?:[cdjlmnst]|un|\w*qu|\w*ll|quest)'(?=\w\w)|(?<=\w)'s?$", re.IGNORECASE)
_SUGGESTIONS = 3
_LONGEST_INFLECTED = 5

# A form, the row that it leads to (None if it has no entry), and how often it is so used.
_Use = tuple[str, int | None, int]


class Resolver:
    """Finds the rows of some lists that typed words mean."""

    def __init__(
        self,
        lists: Lists,
        corpus_words: CorpusWords | None,
        relations: RelationTable | None,
        lang: str | None,
    ) -> None:
        self._lang = lang
        self._relations = relations or RelationTable(
            PAIRS.to_frame(eager=False), FORMS.to_frame(eager=False)
        )
        self._lists, self._has_corpus = lists, corpus_words is not None
        self._corpus_words = corpus_words or CorpusWords.of(lists.words)

    def find(self, typed: str, pos: str | None = None) -> int:
        """Find the commonest reading, or raise `UnknownWordError`."""
        return next(iter(self._required(typed, pos)))

    def readings(self, typed: str, pos: str | None = None) -> list[int]:
        """Find every reading, commonest first, or raise `UnknownWordError`.

        The entry that is spelled exactly so comes first if `pos` is given, so that every entry can
        be asked for, or if it has inner capitals, as "AIDS" has.
        """
        return list(self._required(typed, pos))

    def matches(self, typed: str, pos: str | None = None) -> list[int]:
        """Find the `readings`, or quickly none."""
        return list(self._counted(typed, self._tag(pos)))

    def rows(self, word: str, pos: str | None = None) -> list[int]:
        """Find the entries with exactly this spelling, most frequent first."""
        words, tags, counts = self._lists.columns
        near = {row for _, row, _ in self._uses(fold(word)) if row is not None}
        found = (row for row in near if words[row] == word and pos in (None, tags[row]))
        return sorted(found, key=lambda row: (-counts[row], row))

    def find_pair(self, typed: str, other: str, pos: str | None = None) -> tuple[int, int]:
        """Find two words in one part of speech: as spelled, or else their commonest readings."""
        words, tags, _ = self._lists.columns
        firsts, seconds = self._required(typed, pos), self._required(other, pos)
        pairs = [(a, b) for a in firsts for b in seconds if tags[a] == tags[b]]
        if not pairs:
            a, b = next(iter(firsts)), next(iter(seconds))
            raise UnknownWordError(
                f"{words[a]!r} is a {tags[a]} and {words[b]!r} a {tags[b]}. "
                "Only words of one part of speech are compared."
            )
        if pos is not None:
            return pairs[0]
        spelled = [(a, b) for a, b in pairs if (words[a], words[b]) == (typed, other)]
        return max(spelled or pairs, key=lambda pair: min(firsts[pair[0]], seconds[pair[1]]))

    def find_all(
        self, typed: Iterable[str], pos: str | Iterable[str] | None = None
    ) -> tuple[list[int], list[str]]:
        """Find the rows for a list of words, and the words that have none.

        A word gives its commonest reading and the entries spelled like it, or else every reading.
        """
        words, tags = self._lists.columns[0], content_tags(pos or ()) or (None,)
        found, missing = [], []
        for word in dict.fromkeys(typed):
            rows, lower = [], normalize(word).strip().lower()
            for tag in tags:
                readings = self.matches(word, tag)
                spelled = [row for row in readings if words[row].lower() == lower]
                rows += [readings[0], *spelled] if spelled else readings
            found += rows
            if not rows:
                missing.append(word)
        return list(dict.fromkeys(found)), missing

    def note(self, typed: str) -> str:
        """Say so if a word's commonest use has no entry, or if it is a rare variant."""
        form = _tidied(typed).lower()
        if not self._as_spelled(typed, None) and (rows := self._counted(typed, None)):
            common = self._lists.columns[0][next(iter(rows))]
            return f"{_tidied(typed)!r} has no entry of its own, and is a variant of {common!r}."
        if not self._corpus_words.complete or all(
            use[1] is not None for use in self._uses(fold(form))
        ):
            return ""
        return main_use(self._spellings.filter(form=form), form)

    def relations(self, typed: str, pos: str | None = None) -> list[Relation]:
        """Find a word's pairs in the relation table, or raise `UnknownWordError`."""
        words, tags, _ = self._lists.columns
        word, tag = _tidied(typed), self._tag(pos)
        entries = [(words[row], tags[row]) for row in self._counted(word, tag)]
        table, scan = self._relations, self._lists.should_scan()
        # "Cat" means the animal if that has an entry, and only "CAT" the abbreviation.
        sides = [side for side in table.named(word, scan) if side == word or not entries]
        pairs = table.about(entries, sides, scan)
        if not entries and not pairs:
            raise self._missing(typed, tag)
        return pairs

    def _required(self, typed: str, pos: str | None) -> dict[int, int]:
        tag = self._tag(pos)
        if found := self._counted(typed, tag):
            return found
        raise self._missing(typed, tag)

    def _tag(self, pos: str | None) -> str | None:
        if pos is None or pos in CONTENT_TAGS or (self._lists.words["pos"].cast(str) == pos).any():
            return pos
        return content_tags([pos])[0]

    def _counted(self, typed: str, pos: str | None) -> dict[int, int]:
        """Each reading's row, in their order, and how often the typed form stands for it."""
        if found := self._as_spelled(typed, pos) or self._as_lemmas(typed, pos):
            return found
        commons = self._variants.values(form_key(typed))
        return {row: 0 for common in commons for row in self.rows(common, pos)}

    @cached_property
    def _variants(self) -> Groups:
        """The entries that rare spellings lead to, by their `form_key`."""
        return Groups.of_pairs(self._relations.forms.select("key", "entry").drop_nulls())

    def _as_lemmas(self, typed: str, pos: str | None) -> dict[int, int]:
        """Find a term in an inflection that the corpus has only for its words, one by one."""
        words, parts = self._lists.columns[0], _tidied(typed).lower().split(" ")
        if not 1 < len(parts) <= _LONGEST_INFLECTED:
            return {}
        readings = ([words[row].lower() for row in self._as_spelled(part, None)] for part in parts)
        choices = (
            dict.fromkeys(found[:2] or [part]) for found, part in zip(readings, parts, strict=True)
        )
        phrases = (self._as_spelled(" ".join(each), pos) for each in itertools.product(*choices))
        return dict.fromkeys(next(filter(None, phrases), ()), 0)

    def _as_spelled(self, typed: str, pos: str | None) -> dict[int, int]:
        words, tags, _ = self._lists.columns
        word = _tidied(typed)
        accented: dict[int, int] = {}
        lower, as_typed, seen = self._lower(word), {}, 0
        for form, row, count in self._uses(fold(lower)):
            if row is None or pos not in (None, tags[row]):
                seen += count if form == lower and pos is None else 0
            elif form == lower:
                as_typed[row] = count
            else:
                accented.setdefault(row, count)
        if as_typed:
            found = as_typed
            for row in accented:
                found.setdefault(row, 0)
        elif accented and max(accented.values()) >= seen:  # the French "sur" is no slip for "sûr"
            found = accented
        else:
            bare = _CLITICS.sub("", repair(word))
            return self._as_spelled(bare, pos) if bare != word else {}
        if len(found) == 1:
            return found
        literal = pos is not None or word[1:] != lower[1:]

        def rank(row: int) -> tuple[bool, int, bool]:
            differs = words[row] not in (word, typed)
            return literal and differs, -found[row], differs

        return {row: found[row] for row in sorted(found, key=rank)}

    def _lower(self, word: str) -> str:
        """Put a word in lower case as its language does: the Turkish "KIR" is "kır", not "kir"."""
        if word.islower() or not self._lang or not (own := language(self._lang)).lower_case:
            return word.lower()
        return str(own.lower(pl.Series([word]))[0])

    @cached_property
    def _spellings(self) -> pl.DataFrame:
        return self._corpus_words.spellings.collect()

    def _uses(self, key: str) -> Iterable[_Use]:
        """The uses of the forms that fold to a key, commonest first."""
        if self._lists.should_scan():
            return self._numbered(self._spellings.filter(key=key)).drop("key").rows()
        own, (forms, rows, counts) = self._index.rows(key), self._index.columns
        return zip(forms[own], rows[own], counts[own])  # noqa: B905

    @cached_property
    def _index(self) -> Groups:
        return Groups(self._numbered(self._spellings))

    def _numbered(self, spellings: pl.DataFrame) -> pl.DataFrame:
        entries = self._lists.words.lazy().select("word", pl.col("pos").cast(pl.String))
        table = spellings.lazy().join(entries.with_row_index("row"), ["word", "pos"], "left")
        row = pl.when(pl.col("reason").is_null()).then("row")
        table = table.group_by("key", "form", row).agg(pl.col("count").sum())
        return table.sort("key", -pl.col("count"), "row", "form").collect()

    def _missing(self, typed: str, pos: str | None) -> UnknownWordError:
        word = _tidied(typed)
        uses, remark = self._uses_in_corpus(word)
        reason = why_missing(uses, word, complete=self._corpus_words.complete)
        reason = (reason + remark) if self._has_corpus and reason else ""
        sentences = [f"No entry for {word!r}" + (f" as {pos}." if pos else "."), reason]
        if tags := dict.fromkeys(self._lists.columns[1][row] for row in self._counted(word, None)):
            sentences.append(f"It has one as {' and '.join(tags)}.")
        sides = self._relations.named(word, scan=True)
        defined = self._relations.about([], sides, scan=True) if sides else []
        said, suggestions = abbreviations_of(Relations(defined).to_frame(), sides)
        sentences.append(said)
        if not (said or tags) and (suggestions := self._suggestions(word, pos, uses)):
            sentences.append(f"Did you mean {' or '.join(map(repr, suggestions))}?")
        return UnknownWordError(" ".join(filter(None, sentences)), suggestions, typed, reason)

    def _uses_in_corpus(self, word: str) -> tuple[pl.DataFrame, str]:
        """Find a form's uses. If it is never written so, find and name the forms that are."""
        every = pl.concat([self._spellings.lazy(), self._corpus_words.others])
        near = every.filter(key=fold(word)).collect()
        uses = near.filter(form=word.lower())
        if uses["count"].sum() or near.is_empty():
            return uses, ""
        if not near["count"].sum():
            near = every.filter(pl.col("word").is_in(near["word"].implode())).collect()
        near = near.filter(pl.col("count") > 0).sort(-pl.col("count"), "form")
        forms = near["form"].unique(maintain_order=True)
        if forms.is_empty():
            return uses, ""
        return near, f" It is written {' or '.join(map(repr, forms))}."

    def _suggestions(self, word: str, pos: str | None, uses: pl.DataFrame) -> list[str]:
        """The entries that the word is mostly a piece of, or else those spelled most like it."""
        from rapidfuzz import distance, process

        listed, key = self._spellings.filter(pl.col("reason").is_null()), fold(word)
        listed = listed.filter(pos=pos) if pos else listed
        seen = uses["count"].sum()
        if 2 * uses.filter(reason=JOINED)["count"].sum() > seen:
            close = listed.filter(pl.col("key").str.split(" ").list.contains(key))
        else:
            # A word that is common in the corpus is no misspelling.
            typos = 0 if seen >= THIN_COUNT or len(key) < 3 else 1 if len(key) < 6 else 2
            keys, osa = listed["key"].to_list(), distance.OSA.distance
            found = process.extract(key, keys, scorer=osa, score_cutoff=typos, limit=None)
            close = listed[[row for _, edits, row in found if edits == found[0][1]]]
        best = close.sort("count", "word", descending=[True, False])["word"]
        return best.unique(maintain_order=True).head(_SUGGESTIONS).to_list()


def _tidied(typed: str) -> str:
    return " ".join(normalize(typed).split())
