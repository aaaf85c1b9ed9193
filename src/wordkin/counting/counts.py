"""Word-by-context counts, for each part of speech."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Unpack

import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.errors import InputError
from wordkin.core.executor import Executor
from wordkin.core.options import checked
from wordkin.core.registry import Variant
from wordkin.core.storage import load_table, scan_table
from wordkin.core.store import Store
from wordkin.core.tokens import CONTENT_TAGS
from wordkin.corpus.corpus import Corpus
from wordkin.corpus.names import local_files
from wordkin.counting.contexts import Context
from wordkin.counting.corpus_words import CorpusWords
from wordkin.counting.count_corpus import CountFiles, count_corpus, resolve_terms
from wordkin.counting.cuts import Cuts
from wordkin.counting.mix import Mix, parse_mix
from wordkin.counting.options import CutOptions, WordList
from wordkin.counting.origin import Origin
from wordkin.counting.slices import Slice, cut_slices


@dataclass(frozen=True, eq=False)
class Block:
    """One kind of context's counts for one part of speech. Marginals come from the `basis`."""

    slices: list[Slice]
    basis: list[Slice]
    removed: Counter[str]
    relations: pl.Series
    others: pl.DataFrame

    def contexts(self, piece: Slice, chosen: Array) -> pl.DataFrame:
        """Name some of a slice's contexts: relation, context and context_pos."""
        postings = piece.postings
        named = self.others.select(context="word", context_pos="pos")[postings.other[chosen]]
        return named.insert_column(0, self.relations.gather(postings.relation[chosen]))


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """A corpus's pair counts, on disk, seen through cuts. `cut` gives another view of them."""

    files: CountFiles
    mix: Mix
    cuts: Cuts
    origin: Origin = field(default_factory=Origin)

    def __repr__(self) -> str:
        return f"<Counts of {self.words.height:,} words in {' + '.join(map(str, self.mix))}>"

    @checked
    def cut(self, **cuts: Unpack[CutOptions]) -> "Counts":
        """View the same counts through other cuts, without counting again. None lifts a cut.

        Returns:
            The new view. These counts stay as they are.

        Example:
            >>> wk.count(wk.read_corpus("my-texts")).cut(pos="ADJ", max_words=3)
            <Counts of 3 words in syntax>
        """
        return replace(self, cuts=self.cuts.changed(**cuts))

    @cached_property
    def vocabulary(self) -> pl.DataFrame:
        return load_table(self.files.vocabulary)

    @cached_property
    def all_words(self) -> pl.DataFrame:
        """Every word, with the reason that it has no entry: see `Cuts.with_reasons`."""
        return self.cuts.with_reasons(self.vocabulary)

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
        forms = scan_table(self.files.forms)
        forms = forms.join(entries.lazy(), ["word", "pos"], "semi", maintain_order="left")
        # A term that is only ever written inflected is found by its lemmas too.
        spelled = [(k, term) for k, term in self.files.terms.spellings.items() if k != term.lower()]
        keys = pl.LazyFrame(spelled, {"form": pl.String, "word": pl.String}, orient="row")
        keys = keys.join(entries.lazy(), "word", maintain_order="left_right")
        forms = pl.concat([forms, keys.select("form", "word", "pos", pl.col("count") * 0)])
        tokens = scan_table(self.files.spellings)
        return CorpusWords.of(entries, forms, self.removed_words(entries), tokens)

    def block(self, variant: Variant[Context], tag: str) -> Block | None:
        """Apply the cuts to one kind of context's counts for a part of speech, if it has any."""
        pairs, cuts = self.files.pairs[str(variant)], self.cuts
        if tag not in pairs.by_tag:
            return None
        rows = self.words.filter(pos=tag)["row"].to_numpy()
        row_of = np.full(self.vocabulary.height, -1, np.int32)
        row_of[rows] = np.arange(len(rows))
        whole = [Slice(folder, row_of, len(rows)) for folder in pairs.by_tag[tag]]
        slices, removed = cut_slices(whole, cuts.min_pair, cuts.max_contexts)
        basis = slices
        if cuts.marginals == "before":
            # One more row stands for all the words that were cut.
            row_of = np.where(row_of < 0, len(rows), row_of).astype(np.int32)
            basis = [Slice(piece.folder, row_of, len(rows) + 1) for piece in whole]
        own = pairs.others == self.files.vocabulary
        others = self.vocabulary if own else load_table(pairs.others)
        return Block(
            slices, basis, removed, pl.Series("relation", pairs.relations, pl.String), others
        )

    def to_frame(self) -> pl.DataFrame:
        """Every count after the cuts: word, pos, relation, context, context_pos and count."""
        frames = []
        for tag in self.tags:
            words = self.words.filter(pos=tag).select("word", "pos")
            for block in filter(None, (self.block(variant, tag) for variant in self.mix)):
                for piece in block.slices:
                    cells = piece.counts().tocoo()
                    frame = words[cells.col].hstack(block.contexts(piece, cells.row))
                    frames.append(frame.with_columns(count=cells.data.astype(np.int64)))
        if not frames:
            raise InputError("No word has a context after the cuts.")
        return pl.concat(frames).cast({pl.Enum: pl.String}).sort(pl.exclude("count"))


@checked
def count(
    corpus: Corpus,
    contexts: str = "syntax",
    *,
    terms: WordList | None = None,
    threads: int | Executor | None = None,
    **cuts: Unpack[CutOptions],
) -> Counts:
    """Count how often each word meets each context. No cut applies unless it is given.

    Args:
        corpus: What `read_corpus` returns.
        contexts: One kind of context, or a weighted sum such as "syntax + 0.5 * window".
        terms: Multiword entries: a list, its file, or "discover".
        threads: Their number, or an `Executor`.

    Returns:
        The counts, which `weigh` takes.

    Example:
        >>> wk.count(wk.read_corpus("my-texts"), "window(3)", pos="ADJ", max_words=3)
        <Counts of 3 words in window(size=3)>
    """
    mix, chosen, executor = parse_mix(contexts), Cuts().changed(**cuts), Executor.of(threads)
    store = Store.temporary()
    executor.check_shared(store.folder)
    found = resolve_terms(terms, corpus, executor)
    recipe = {"terms": list(found.spellings.values()) or None}
    origin = Origin(recipe=recipe, inputs=local_files(*corpus.inputs), language=corpus.lang)
    return Counts(count_corpus(corpus, list(mix), found, store, executor), mix, chosen, origin)
