"""A shard's tokens as numbered words: a lemma with its tag, or several joined into one."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from wordkin.annotation.segmenting import SCRIPT
from wordkin.core.arrays import Array
from wordkin.core.coded_tokens import Tokens
from wordkin.core.files import load_arrays, load_table, save_arrays, save_table
from wordkin.core.strings import codes
from wordkin.core.tokens import CONTENT_TAGS, NONE, RELATIONS, TAGS, among, is_among
from wordkin.corpus.shard import Shard
from wordkin.counting.corpus_words import FUNCTION_WORD, JOINED
from wordkin.terminology.terms import Terms

_NAME_PARTS = among(RELATIONS, "flat", "compound")
# A longer run of capitalised words is a title or a list, not a name.
LONGEST_NAME = 5


class TermUses(NamedTuple):
    """Each use of a term: its row in the vocabulary, its head, and its first and last token."""

    word: Array
    head: Array
    first: Array
    last: Array


@dataclass(frozen=True, eq=False)
class Words:
    """Arrays with a value for each token, beside the shard's vocabulary.

    `vocabulary` has word, pos and count, sorted by word and pos, and `word` gives a token's row in
    it. A token that was joined into another has -1 there. `head` holds rows, and a root is its own
    head. `joined` tokens are in a word of several, such as a name. `terms` are in the vocabulary
    too, but take no token from their words. `function_words` stand in for tags in untagged text.
    """

    shard: Shard
    vocabulary: pl.DataFrame
    word: Array
    head: Array
    joined: Array
    terms: TermUses
    function_words: pl.Series | None = None

    @classmethod
    def of(
        cls, shard: Shard, function_words: pl.Series | None = None, terms: Terms | None = None
    ) -> "Words":
        tokens = shard.tokens
        joined = _Joined(tokens)
        joined.particles(shard.language.particle_first)
        joined.names()
        joined.drop(np.flatnonzero(tokens.relation == RELATIONS.index("goeswith")))
        uses = joined.terms(Terms.none() if terms is None else terms)
        vocabulary, rows = joined.vocabulary(uses.word)
        word, uses = rows.take(joined.lemma), uses._replace(word=rows.take(uses.word))
        is_joined = joined.lemma != tokens.type
        return cls(shard, vocabulary, word, joined.heads(), is_joined, uses, function_words)

    @classmethod
    def load(cls, folder: Path, shard: Shard) -> "Words":
        word, head, joined, terms = load_arrays(folder, "word", "head", "joined", "terms")
        vocabulary = load_table(folder / "vocabulary.parquet")
        return cls(shard, vocabulary, word, head, joined, TermUses(*terms))

    def save(self, folder: Path) -> None:
        """Save all but the shard and the function words."""
        terms = np.array(self.terms, np.int32)
        save_arrays(folder, word=self.word, head=self.head, joined=self.joined, terms=terms)
        save_table(self.vocabulary, folder / "vocabulary.parquet")

    @property
    def tag(self) -> Array:
        return self.shard.tokens.tag

    @property
    def relation(self) -> Array:
        return self.shard.tokens.relation

    @property
    def sentence(self) -> Array:
        return self.shard.tokens.sentence

    @cached_property
    def lexical(self) -> Array:
        """Marks the tokens that are words rather than marks."""
        lexical = ~self.tagged("PUNCT", "SYM") & (self.word >= 0)
        if not self.tag.all():
            lexical &= self._marked(pl.col("word").str.contains(r"[\p{L}\p{N}]")) | (self.tag != 0)
        return lexical

    @cached_property
    def content(self) -> Array:
        """Marks the lexical tokens that get entries."""
        content: Array = self.lexical & self.tagged(*CONTENT_TAGS)
        return content

    @cached_property
    def frequent(self) -> Array:
        """Marks the untagged content words that also serve as function words."""
        if self.function_words is None:
            return np.zeros(len(self.word), np.bool_)
        listed = pl.col("word").is_in(self.function_words.implode())
        return self._marked(listed & (pl.col("pos") == NONE))

    def _marked(self, test: pl.Expr) -> Array:
        # The last place serves the tokens whose word is -1.
        return np.append(self.vocabulary.select(test).to_series(), False).take(self.word)

    def forms(self) -> pl.DataFrame:
        """Count how the content words are written, where that is not their lemma: form (in lower
        case), word, pos and count.
        """
        tokens = self.shard.tokens
        lower = tokens.types.select("lemma", form=self.shard.language.lower(tokens.types["form"]))
        inflected = lower["form"] != lower["lemma"].str.to_lowercase()
        rows = np.flatnonzero(self.content & tokens.spread(inflected))
        keys = self.word.take(rows) * np.int64(lower.height) + tokens.type.take(rows)
        keys, counts = np.unique(keys, return_counts=True)
        word, types = np.divmod(keys, max(lower.height, 1))
        seen = self.vocabulary[word].with_columns(*lower[types], count=counts)
        # Of several tokens joined into one word, the head stands first or last.
        whole, lemma, written = pl.col("word"), pl.col("lemma"), pl.col("form")
        spelled = (
            pl.when(whole.str.starts_with(lemma))
            .then(written + whole.str.strip_prefix(lemma))
            .when(whole.str.ends_with(lemma))
            .then(whole.str.strip_suffix(lemma) + written)
        )
        return seen.select(spelled.str.to_lowercase(), "word", "pos", "count").drop_nulls()

    def spellings(self) -> pl.DataFrame:
        """Count every way in which a token is written, as form (in lower case), word, pos and
        count. `reason` says why such a token can have no entry, and is otherwise null.
        """
        tokens, reasons = self.shard.tokens, pl.Series([None, FUNCTION_WORD, JOINED])
        keys = tokens.type * len(reasons) + np.where(self.joined, np.uint8(2), ~self.content)
        counts = np.bincount(keys, None, tokens.types.height * len(reasons))
        counts.reshape(-1, len(reasons))[tokens.types["surface"].is_not_null().to_numpy()] = 0
        single = np.flatnonzero(counts)
        rows, written = self._split_spellings()
        numbers, why = np.divmod(np.append(single, keys[rows]), len(reasons))
        types = tokens.types.select("form", "lemma", "upos")[numbers]
        spellings = {
            "form": self.shard.language.lower(pl.concat([types["form"][: len(single)], written])),
            "word": types["lemma"],
            "pos": types["upos"],
            "reason": reasons.gather(why),
            "count": np.append(counts[single], np.ones_like(rows)),
        }
        return pl.DataFrame(spellings)

    def _split_spellings(self) -> tuple[Array, pl.Series]:
        """Find what was written as one word and split ("del", "cannot", "l'eau"), and the token
        that each is a spelling of.
        """
        tokens = self.shard.tokens
        form, surface = tokens.types["form"], tokens.types["surface"]
        contractions = np.flatnonzero(tokens.spread((surface != "").fill_null(False)))
        letters = tokens.spread(
            form.str.contains(r"\p{L}") & ~form.str.contains(f"[{SCRIPT}]") & surface.is_null()
        )
        first = np.flatnonzero(letters[:-1] & letters[1:] & ~tokens.space[:-1])
        first = first[self.sentence[first] == self.sentence[first + 1]]
        # In a longer run, it is not plain which words were written as one.
        first = first[~np.isin(first + 1, first) & ~np.isin(first - 1, first)]
        pairs = tokens.strings("form", first) + tokens.strings("form", first + 1)
        owners = first + (self.content[first + 1] & ~self.content[first])
        written = pl.concat([tokens.strings("surface", contractions), pairs])
        return np.append(contractions, owners), written

    def tagged(self, *tags: str) -> Array:
        return is_among(self.tag, TAGS, *tags)

    def related(self, *relations: str) -> Array:
        return is_among(self.relation, RELATIONS, *relations)


class _Joined:
    """Lemmas, as rows of `words`, while several tokens are joined into one.

    `words` begins with the types' lemmas and tags.
    """

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.words = tokens.types.select(word="lemma", pos="upos")
        self.lemma = tokens.type.copy()
        self.head = np.arange(len(tokens), dtype=np.int32) + tokens.head
        self._standing_for = np.arange(len(tokens), dtype=np.int32)

    def particles(self, prefixed: bool) -> None:
        """Join verbs and their particles: "picked the parcel up" has the word "pick up".

        If they are `prefixed`, "fängt heute an" has "anfangen", which its lemma may be already.
        """
        rows = np.flatnonzero(self.tokens.relation == RELATIONS.index("compound:prt"))
        rows = rows[
            (self.tokens.tag[self.head[rows]] == TAGS.index("VERB")) & (self.head[rows] != rows)
        ]
        verbs, first = np.unique(self.head[rows], return_index=True)
        particles = rows[first]
        verb, particle = self._spell(verbs), self._spell(particles).str.to_lowercase()
        whole = particle + verb.str.strip_prefix(particle).str.strip_prefix("_")
        self._rename(verbs, whole if prefixed else verb + " " + particle)
        self.drop(particles)

    def names(self) -> None:
        """Adjacent names that the tree binds together, such as "New York", are one word."""
        tag, relation = self.tokens.tag, self.tokens.relation
        rows = np.flatnonzero(tag == TAGS.index("PROPN"))
        heads = self.head[rows]
        run = np.full(len(tag), -1, np.int32)
        run[rows] = np.cumsum(np.diff(rows, prepend=-2) != 1)
        part = _NAME_PARTS[relation[rows]] & (run[heads] == run[rows])
        owner = np.arange(len(tag), dtype=np.int32)
        owner[rows[part]] = heads[part]
        for _ in range(LONGEST_NAME.bit_length()):
            owner[rows] = owner[owner[rows]]
        starts = np.flatnonzero(np.diff(owner[rows], prepend=-1))
        lengths, starts = np.diff(starts, append=len(rows)), rows[starts]
        owners = owner[starts]
        whole = (lengths > 1) & (lengths <= LONGEST_NAME)
        whole &= (starts <= owners) & (owners < starts + lengths)
        for length in np.flatnonzero(np.bincount(lengths[whole])):
            chosen = whole & (lengths == length)
            members = starts[chosen] + np.arange(length)[:, None]
            parts = pl.DataFrame(
                {str(i): self.tokens.strings("lemma", rows) for i, rows in enumerate(members)}
            )
            spelled = parts.select(pl.concat_str("*", separator=" "))[:, 0]
            self.drop(members.ravel())
            self._rename(owners[chosen], spelled)
            self._standing_for[members] = owners[chosen]

    def terms(self, terms: Terms) -> TermUses:
        """Find the uses of terms, as rows of `words`."""
        spans, head = terms.find(self.tokens)
        head = self._standing_for[head]
        # A listed name or phrasal verb is a word already.
        known = self.lemma[head] >= self.tokens.types.height
        same = self._spell(head[known]) == terms.table["word"][spans.phrase[known]]
        known[known] = same.to_numpy()
        term, first, length = spans.take(~known)
        rows = self._added(terms.table.select("word", "pos"))
        return TermUses(rows[term], head[~known], first, first + length - 1)

    def vocabulary(self, terms: Array) -> tuple[pl.DataFrame, Array]:
        """Sort and count the words in use. Also gives the row there of each of `words`, and -1."""
        counts = np.bincount(self.lemma + 1, None, self.words.height + 1)[1:]
        counts += np.bincount(terms, None, self.words.height)
        used = np.flatnonzero(counts)
        words = self.words[used]
        keys = words["word"].rank("dense").to_numpy() * np.int64(len(TAGS)) + codes(words["pos"])
        order = np.argsort(keys)
        is_new = np.diff(keys[order], prepend=-1) > 0
        rows = np.full(len(counts) + 1, -1, np.int32)
        rows[used[order]] = np.cumsum(is_new) - 1
        totals = np.bincount(rows[used], counts[used]).astype(np.int64)
        return words[order[is_new]].with_columns(count=totals), rows

    def heads(self) -> Array:
        """Give each token's head. A head that was joined is replaced by the word that it is in."""
        return self._standing_for.take(self.head)

    def drop(self, rows: Array) -> None:
        self.lemma[rows] = -1

    def _spell(self, rows: Array) -> pl.Series:
        return self.words["word"][self.lemma[rows]]

    def _rename(self, rows: Array, strings: pl.Series) -> None:
        tags = self.tokens.types["upos"][self.tokens.type[rows]]
        self.lemma[rows] = self._added(pl.DataFrame({"word": strings, "pos": tags}))

    def _added(self, words: pl.DataFrame) -> Array:
        self.words = pl.concat([self.words, words])
        return np.arange(self.words.height - words.height, self.words.height)
