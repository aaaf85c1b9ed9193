"""A shard's tokens as numbered words: a lemma with its tag, or several joined into one."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.strings import codes, distinct
from wordkin.core.tokens import CONTENT_TAGS, RELATIONS, TAGS, UPOS, among, is_among
from wordkin.corpus.shard import Shard
from wordkin.counting.corpus_words import FUNCTION_WORD, JOINED
from wordkin.terminology.terms import Terms

_CONTENT = among(TAGS, *CONTENT_TAGS)
_MARKS = among(TAGS, "PUNCT", "SYM")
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
    head. `lexical` tokens are words rather than marks; the `content` ones among them get entries.
    `joined` tokens are in a word of several, such as a name. `terms` are in the vocabulary too, but
    take no token from their words.
    """

    shard: Shard
    vocabulary: pl.DataFrame
    word: Array
    tag: Array
    head: Array
    relation: Array
    sentence: Array
    lexical: Array
    content: Array
    joined: Array
    frequent: Array  # in untagged text, the content words that also serve as function words
    terms: TermUses

    @classmethod
    def of(
        cls, shard: Shard, function_words: pl.Series | None = None, terms: Terms | None = None
    ) -> "Words":
        table = shard.table
        tag, relation = codes(table["upos"]), codes(table["relation"])
        head = np.arange(table.height, dtype=np.int32) + table["head"].to_numpy()
        joined = _Joined(table["lemma"], head)
        joined.particles(tag, relation)
        joined.names(tag, relation)
        joined.drop(np.flatnonzero(relation == RELATIONS.index("goeswith")))
        spelled, term_tag, uses = joined.terms(terms or Terms.none(), table)
        strings = pl.concat([joined.strings, spelled], rechunk=True)
        lemma = np.append(joined.lemma, len(joined.strings) + uses.word)
        vocabulary, word = _number(strings, lemma, np.append(tag, term_tag))
        word, uses = word[: table.height], uses._replace(word=word[table.height :])
        # The last place serves the tokens whose word is -1.
        tags = codes(vocabulary["pos"])
        lettered = vocabulary["word"].str.contains(r"[\p{L}\p{N}]").to_numpy()
        lexical = np.append(~_MARKS[tags] & (lettered | (tags != 0)), False)
        content = lexical & np.append(_CONTENT[tags], False)
        frequent = np.zeros_like(content)
        if function_words is not None:
            listed = vocabulary["word"].is_in(function_words.implode()).to_numpy()
            frequent[:-1] = listed & (tags == 0)
        sentence = table["sentence"].to_numpy()
        return cls(
            shard,
            vocabulary,
            word,
            tag,
            joined.heads(),
            relation,
            sentence,
            lexical[word],
            content[word],
            joined.lemma != codes(table["lemma"]),
            frequent[word],
            uses,
        )

    def forms(self) -> pl.DataFrame:
        """How the content words are written, where that is not their lemma: form (in lower case),
        word, pos and count.
        """
        table, rows = self.shard.table, np.flatnonzero(self.content)
        spellings = distinct(table["form"]).str.to_lowercase()
        keys = self.word.take(rows) * np.int64(len(spellings)) + codes(table["form"]).take(rows)
        keys, counts = np.unique(keys, return_counts=True)
        word, form = np.divmod(keys, max(len(spellings), 1))
        own = np.zeros(self.vocabulary.height, np.int64)
        own[self.word.take(rows)] = codes(table["lemma"]).take(rows)
        seen = self.vocabulary[word].with_columns(
            form=spellings.gather(form),
            lemma=distinct(table["lemma"]).gather(own[word]),
            count=counts,
        )
        # Of several tokens joined into one word, the head stands first or last.
        whole, lemma, written = pl.col("word"), pl.col("lemma"), pl.col("form")
        spelled = (
            pl.when(whole.str.starts_with(lemma))
            .then(written + whole.str.strip_prefix(lemma))
            .when(whole.str.ends_with(lemma))
            .then(whole.str.strip_suffix(lemma) + written)
        )
        inflected = seen.filter(written != lemma.str.to_lowercase())
        return inflected.select(spelled.str.to_lowercase(), "word", "pos", "count").drop_nulls()

    def spellings(self) -> pl.DataFrame:
        """Count every way in which a token is written, as form (in lower case), word, pos and
        count. `reason` says why such a token can have no entry, and is otherwise null.
        """
        table = self.shard.table
        forms, lemmas = distinct(table["form"]), distinct(table["lemma"])
        reasons = pl.Series([None, FUNCTION_WORD, JOINED])
        reason = np.where(self.joined, 2, ~self.content)
        columns = (codes(table["form"]), codes(table["lemma"]), self.tag, reason)
        shape = (len(forms) + 1, len(lemmas) + 1, len(TAGS), len(reasons))
        keys = np.ravel_multi_index(columns, shape)
        single, counts = np.unique(keys[table["surface"].is_null().to_numpy()], return_counts=True)
        rows, written = self._split_spellings()
        form, lemma, tag, why = np.unravel_index(np.append(single, keys[rows]), shape)
        spellings = {
            "form": pl.concat([forms.gather(form[: len(single)]), written]).str.to_lowercase(),
            "word": lemmas.gather(lemma),
            "pos": pl.Series(TAGS, dtype=UPOS).gather(tag),
            "reason": reasons.gather(why),
            "count": np.append(counts, np.ones_like(rows)),
        }
        return pl.DataFrame(spellings)

    def _split_spellings(self) -> tuple[Array, pl.Series]:
        """Find what was written as one word and split ("del", "cannot", "l'eau"), and the token
        that each is a spelling of.
        """
        form, surface = self.shard.table["form"], self.shard.table["surface"]
        contractions = (surface != "").arg_true()
        letters = distinct(form).str.contains(r"\p{L}").to_numpy().take(codes(form))
        letters &= surface.is_null().to_numpy()
        touching = letters[:-1] & letters[1:] & ~self.shard.table["space"].to_numpy()[:-1]
        first = np.flatnonzero(touching & (self.sentence[:-1] == self.sentence[1:]))
        # Longer runs are those of scripts without spaces.
        first = first[~np.isin(first + 1, first) & ~np.isin(first - 1, first)]
        pairs = form.gather(first).cast(pl.String) + form.gather(first + 1).cast(pl.String)
        owners = first + (self.content[first + 1] & ~self.content[first])
        rows = np.append(contractions.to_numpy(), owners)
        return rows, pl.concat([surface.gather(contractions), pairs])

    def tagged(self, *tags: str) -> Array:
        return is_among(self.tag, TAGS, *tags)

    def related(self, *relations: str) -> Array:
        return is_among(self.relation, RELATIONS, *relations)


class _Joined:
    """Lemmas, as codes into `strings`, while several tokens are joined into one."""

    def __init__(self, lemmas: pl.Series, head: Array) -> None:
        self.strings = distinct(lemmas)
        self.lemma = codes(lemmas).astype(np.int32)
        self.head = head
        self._standing_for = np.arange(len(head), dtype=np.int32)

    def particles(self, tag: Array, relation: Array) -> None:
        """Join verbs and their particles: "picked the parcel up" has the word "pick up"."""
        rows = np.flatnonzero(relation == RELATIONS.index("compound:prt"))
        rows = rows[self.lemma[rows] >= 0]
        rows = rows[(tag[self.head[rows]] == TAGS.index("VERB")) & (self.head[rows] != rows)]
        verbs, first = np.unique(self.head[rows], return_index=True)
        particles = rows[first]
        self._rename(verbs, self._spell(verbs) + " " + self._spell(particles).str.to_lowercase())
        self.drop(particles)

    def names(self, tag: Array, relation: Array) -> None:
        """Adjacent names that the tree binds together, such as "New York", are one word."""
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
        for length in range(2, LONGEST_NAME + 1):
            chosen = whole & (lengths == length)
            members = starts[chosen] + np.arange(length)[:, None]
            parts = pl.DataFrame({str(i): self._spell(rows) for i, rows in enumerate(members)})
            spelled = parts.select(pl.concat_str("*", separator=" "))[:, 0]
            self.drop(members.ravel())
            self._rename(owners[chosen], spelled)
            self._standing_for[members] = owners[chosen]

    def terms(self, terms: Terms, table: pl.DataFrame) -> tuple[pl.Series, Array, TermUses]:
        """Find the terms' spellings, each use's tag, and the uses, which number those spellings."""
        spans, head = terms.find(table)
        spelled, head = terms.table["word"], self._standing_for[head]
        # A listed name or phrasal verb is a word already.
        known = self.lemma[head] >= len(distinct(table["lemma"]))
        same = self._spell(head[known]) == spelled.gather(spans.phrase[known])
        known[known] = same.to_numpy()
        term, first, length = spans.take(~known)
        uses = TermUses(term, head[~known], first, first + length - 1)
        return spelled, codes(terms.table["pos"])[term], uses

    def heads(self) -> Array:
        """Give each token's head. A head that was joined is replaced by the word that it is in."""
        return self._standing_for.take(self.head)

    def drop(self, rows: Array) -> None:
        self.lemma[rows] = -1

    def _spell(self, rows: Array) -> pl.Series:
        return self.strings.gather(self.lemma[rows])

    def _rename(self, rows: Array, strings: pl.Series) -> None:
        self.lemma[rows] = len(self.strings) + np.arange(len(rows))
        self.strings = pl.concat([self.strings, strings], rechunk=True)


def _number(strings: pl.Series, lemma: Array, tag: Array) -> tuple[pl.DataFrame, Array]:
    """The sorted vocabulary of (lemma, tag) pairs, and each token's row in it."""
    rank = strings.rank("dense").to_numpy().astype(np.int64)
    # Rank 0 is free for the tokens whose lemma is -1.
    key = np.append(rank, 0)[lemma] * len(TAGS) + tag
    counts = np.bincount(key)
    counts[: len(TAGS)] = 0
    seen = np.flatnonzero(counts)
    row = np.full(len(counts), -1, np.int32)
    row[seen] = np.arange(len(seen))
    string_of = np.zeros(len(rank) + 1, np.int64)
    string_of[rank] = np.arange(len(rank))
    vocabulary = {
        "word": strings.gather(string_of[seen // len(TAGS)]),
        "pos": pl.Series(TAGS, dtype=UPOS).gather(seen % len(TAGS)),
        "count": counts[seen],
    }
    return pl.DataFrame(vocabulary), row.take(key)
