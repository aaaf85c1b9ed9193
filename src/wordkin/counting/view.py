"""Stored counts as the cuts leave them. This is for the package's own use: users have `Counts`."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.files import load_table, scan_table
from wordkin.core.registry import Variant
from wordkin.core.tokens import CONTENT_TAGS
from wordkin.counting.contexts import Context
from wordkin.counting.corpus_words import CorpusWords
from wordkin.counting.cuts import Cuts
from wordkin.counting.merge import CountFiles
from wordkin.counting.mix import Mix
from wordkin.counting.origin import Origin
from wordkin.counting.slices import Slice, cut_slices


@dataclass(frozen=True, eq=False)
class Block:
    """One kind of context's counts for one part of speech. Marginals come from the `basis`.

    A term's uses are also its words' uses. So only the words that are `single` add to the totals
    of contexts, and their vectors are the same with terms as without.
    """

    slices: list[Slice]
    basis: list[Slice]
    single: Array
    removed: Counter[str]
    relations: pl.Series
    others: pl.DataFrame

    def contexts(self, piece: Slice, chosen: Array) -> pl.DataFrame:
        """Name some of a slice's contexts: relation, context and context_pos."""
        postings = piece.postings
        named = self.others.select(context="word", context_pos="pos")[postings.other[chosen]]
        return named.insert_column(0, self.relations.gather(postings.relation[chosen]))


@dataclass(frozen=True, eq=False)
class CountView:
    """A corpus's counts on disk, and the kinds of context and the cuts to read them with."""

    files: CountFiles
    mix: Mix
    cuts: Cuts
    origin: Origin = field(default_factory=Origin)

    @cached_property
    def vocabulary(self) -> pl.DataFrame:
        return load_table(self.files.vocabulary)

    @cached_property
    def all_words(self) -> pl.DataFrame:
        """Every word, whether it `is_term`, and why it has no entry: see `Cuts.with_reasons`."""
        listed = pl.col("listed").any()
        terms = self.files.terms.table.group_by("word", "pos").agg(discovered=~listed)
        words = self.vocabulary.join(terms, ["word", "pos"], "left", maintain_order="left")
        discovered = pl.col("discovered")
        words = words.with_columns(discovered.fill_null(False), is_term=discovered.is_not_null())
        return self.cuts.with_reasons(words).drop("discovered")

    @cached_property
    def words(self) -> pl.DataFrame:
        """The words that pass the cuts, by tag, then frequency, then code point."""
        return self.all_words.filter(pl.col("reason").is_null()).drop("reason")

    @property
    def tags(self) -> list[str]:
        """The parts of speech that have words and pairs."""
        counted = {tag for v in self.mix for tag in self.files.pairs[str(v)].by_tag}
        return [t for t in CONTENT_TAGS if t in counted and (self.words["pos"] == t).any()]

    def removed_words(self, entries: pl.DataFrame) -> pl.LazyFrame:
        """List the words that are not among a space's entries, with their counts and reasons."""
        words, key = self.all_words.lazy(), ["word", "pos"]
        removed = words.join(entries.lazy(), key, "anti", maintain_order="left")
        return removed.select(*key, "count", pl.col("reason").fill_null("left without a context"))

    def corpus_words(self, entries: pl.DataFrame) -> CorpusWords:
        """Gather the spellings that a look-up among a space's entries needs."""
        forms = pl.concat([scan_table(self.files.forms), self.files.terms.forms.lazy()])
        forms = forms.join(entries.lazy(), ["word", "pos"], "semi", maintain_order="left")
        tokens = scan_table(self.files.spellings)
        return CorpusWords.of(entries, forms, self.removed_words(entries), tokens)

    def block(self, variant: Variant[Context], tag: str) -> Block | None:
        """Apply the cuts to one kind of context's counts for a part of speech, if it has any."""
        pairs, cuts = self.files.pairs[str(variant)], self.cuts
        if tag not in pairs.by_tag:
            return None
        words = self.words.filter(pos=tag)
        rows, single = words["row"].to_numpy(), ~words["is_term"].to_numpy()
        if not single.any():  # nothing else can give the totals
            single = ~single
        row_of = np.full(self.vocabulary.height, -1, np.int32)
        row_of[rows] = np.arange(len(rows))
        whole = [Slice(folder, row_of, len(rows)) for folder in pairs.by_tag[tag]]
        slices, removed = cut_slices(whole, single, cuts.min_pair, cuts.max_contexts)
        basis = slices
        if cuts.marginals == "before":
            # One more row stands for all the words that were cut.
            cut = self.all_words.filter(pl.col("reason").is_not_null(), ~pl.col("is_term"))
            row_of, single = row_of.copy(), np.append(single, True)
            row_of[cut["row"].to_numpy()] = len(rows)
            basis = [Slice(piece.folder, row_of, len(rows) + 1) for piece in whole]
        own = pairs.others == self.files.vocabulary
        others = self.vocabulary if own else load_table(pairs.others)
        relations = pl.Series("relation", pairs.relations, pl.String)
        return Block(slices, basis, single, removed, relations, others)
