"""Word-by-context counts, for each part of speech."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.errors import InputError, OptionError
from wordkin.core.executor import Executor
from wordkin.core.registry import Variant
from wordkin.core.strings import codes, distinct, normalize
from wordkin.core.tokens import CONTENT_TAGS, content_tags
from wordkin.corpus.corpus import Corpus, Source
from wordkin.corpus.shard import Annotation
from wordkin.counting.contexts import Contexts
from wordkin.counting.cuts import Cuts
from wordkin.counting.merge import merge_tallies
from wordkin.counting.mix import Mix, parse_mix
from wordkin.counting.tally import Pairs, Tally, tally_shard
from wordkin.counting.words import Array

# In untagged text, so many of the most frequent forms stand in for function words, if each makes
# up at least this share of the text and is seen this often.
FUNCTION_WORDS, FUNCTION_WORD_SHARE, FUNCTION_WORD_COUNT = 100, 0.002, 20


@dataclass(frozen=True, eq=False)
class Block:
    """One kind of context's counts for one part of speech.

    The first `words` rows of `matrix` are the entries, and `kept` masks their stored counts. Other
    rows and counts are there only where marginals are to be taken before the cuts.
    """

    matrix: sparse.csr_array
    words: int
    kept: Array | None
    relation: Array
    other: Array
    pairs: Pairs
    vocabulary: pl.DataFrame
    removed: dict[str, int]

    def after_cuts(self, values: Array) -> sparse.csr_array:
        """The entries' rows, with these values in place of the stored counts."""
        whole = with_data(self.matrix, values)
        return whole if self.kept is None else masked(whole[: self.words], self.kept)

    def contexts(self, columns: Array | slice = slice(None)) -> pl.DataFrame:
        """What columns stand for: relation, context and context_pos."""
        others = self.vocabulary if self.pairs.others is None else self.pairs.others
        relations = pl.Series("relation", self.pairs.relations, pl.String)
        named = others.select(context="word", context_pos="pos")[self.other[columns]]
        return named.insert_column(0, relations.gather(self.relation[columns]))


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """A corpus's pair counts, seen through cuts. `cut` gives another view without recounting."""

    tally: Tally
    mix: Mix
    cuts: Cuts

    def __repr__(self) -> str:
        return f"<Counts of {self.words.height:,} words in {' + '.join(map(str, self.mix))}>"

    def cut(self, **cuts: Any) -> "Counts":
        return replace(self, cuts=replace(self.cuts, **checked_cuts(cuts)))

    @cached_property
    def judged(self) -> pl.DataFrame:
        """Every word, with the reason that it has no entry: see `Cuts.judge_words`."""
        return self.cuts.judge_words(self.tally.vocabulary)

    @cached_property
    def words(self) -> pl.DataFrame:
        """The words that pass the cuts, by tag, then frequency, then code point."""
        return self.judged.filter(pl.col("reason").is_null()).drop("reason")

    @property
    def tags(self) -> list[str]:
        """The parts of speech that have words and pairs."""
        counted = {tag for v in self.mix for tag in self.tally.pairs[str(v)].by_tag}
        return [t for t in CONTENT_TAGS if t in counted and (self.words["pos"] == t).any()]

    def block(self, variant: Variant[Contexts], tag: str) -> Block | None:
        """None where this kind of context gives the part of speech nothing."""
        pairs, vocabulary = self.tally.pairs[str(variant)], self.tally.vocabulary
        if tag not in pairs.by_tag:
            return None
        postings, words = pairs.by_tag[tag], self.judged.filter(pos=tag)
        entries = words.filter(pl.col("reason").is_null())["row"]
        rest = words.filter(pl.col("reason").is_not_null())["row"]
        before = self.cuts.marginals == "before"
        rows = (pl.concat([entries, rest]) if before else entries).to_numpy()
        shape = (vocabulary.height, len(postings.other))
        columns = sparse.csc_array((postings.count, postings.word, postings.offsets), shape)
        matrix, kept, removed = columns.tocsr()[rows], None, dict[str, int]()
        if self.cuts.min_pair > 1 or self.cuts.max_contexts or before:
            kept, removed = self.cuts.kept_pairs(matrix, len(entries))
            if not before:
                matrix, kept = masked(matrix, kept), None
        return Block(
            matrix,
            len(entries),
            kept,
            postings.relation,
            postings.other,
            pairs,
            vocabulary,
            removed,
        )

    def to_frame(self) -> pl.DataFrame:
        """Every count after the cuts: word, pos, relation, context, context_pos and count."""
        frames = []
        for tag in self.tags:
            words = self.words.filter(pos=tag).select("word", "pos")
            for block in filter(None, (self.block(variant, tag) for variant in self.mix)):
                cells = block.after_cuts(block.matrix.data).tocoo()
                frame = words[cells.row].hstack(block.contexts(cells.col))
                frames.append(frame.with_columns(count=cells.data.astype(np.int64)))
        if not frames:
            raise InputError("No word has a context after the cuts.")
        return pl.concat(frames).cast({pl.Enum: pl.String})


def count(
    corpus: Corpus,
    contexts: str = "syntax",
    *,
    threads: int | Executor | None = None,
    **cuts: Any,
) -> Counts:
    """Count how often each word meets each context.

    The cuts, none of which applies by default, are: `pos` (such as "NOUN,VERB"), `words` (a list),
    `wordlike` (no numbers, marks or fragments), `min_count` and `max_words` for words, `min_pair`
    for pairs, and `max_contexts`. With ``marginals="before"``, weights ignore the cuts.
    """
    mix, chosen = parse_mix(contexts), Cuts(**checked_cuts(cuts))
    return Counts(tally_corpus(corpus, list(mix), Executor.of(threads)), mix, chosen)


def tally_corpus(
    corpus: Corpus, variants: Sequence[Variant[Contexts]], executor: Executor
) -> Tally:
    """Count several kinds of context in one pass."""

    def tallies(function_words: pl.Series | None) -> list[Tally]:
        task = partial(_tally, variants, function_words)
        kinds, done = set(), []
        for kind, tally in executor.map(task, corpus.sources(), "Counting", corpus.shards):
            kinds.add(kind is Annotation.TRIPLES)
            done.append(tally)
        if len(kinds) != 1:
            raise InputError(
                "Triples cannot be mixed with text." if kinds else "The corpus is empty."
            )
        return done

    try:
        return merge_tallies(tallies(None), executor)
    except _Untagged:
        return merge_tallies(tallies(_function_words(corpus, executor)), executor)


class _Untagged(Exception):
    """Untagged text cannot be counted until its most frequent forms are known."""


def _tally(
    variants: Sequence[Variant[Contexts]], function_words: pl.Series | None, source: Source
) -> tuple[Annotation, Tally]:
    shard = source.load()
    if function_words is None and shard.annotation is Annotation.UNTAGGED:
        raise _Untagged
    return shard.annotation, tally_shard(shard, variants, function_words)


def _function_words(corpus: Corpus, executor: Executor) -> pl.Series:
    forms = pl.DataFrame(schema={"word": pl.String, "count": pl.Int64})
    for more in executor.map(_untagged_forms, corpus.sources(), "Counting words", corpus.shards):
        forms = forms if more is None else pl.concat([forms, more]).group_by("word").sum()
    forms = forms.filter(pl.col("word").str.contains(r"\p{L}"))
    least = max(FUNCTION_WORD_COUNT, FUNCTION_WORD_SHARE * float(forms["count"].sum()))
    frequent = forms.filter(pl.col("count") >= least).sort(
        "count", "word", descending=[True, False]
    )
    return frequent["word"].head(FUNCTION_WORDS)


def _untagged_forms(source: Source) -> pl.DataFrame | None:
    shard = source.load()
    if shard.annotation is not Annotation.UNTAGGED:
        return None
    words = distinct(shard.table["lemma"])
    counts = np.bincount(codes(shard.table["lemma"]), minlength=len(words))
    return pl.DataFrame({"word": words, "count": counts})


def checked_cuts(cuts: dict[str, Any]) -> dict[str, Any]:
    """Cuts as a caller gives them, in the form that `Cuts` holds."""
    checked = dict(cuts)
    if "pos" in cuts:
        checked["pos"] = content_tags(cuts["pos"] or CONTENT_TAGS)
    words: Iterable[str] | None = cuts.get("words")
    if isinstance(words, str):
        raise OptionError("words is a list of words, not one string.")
    if words is not None:
        checked["words"] = tuple(map(normalize, words))
    return checked


def with_data(matrix: sparse.csr_array, values: Array) -> sparse.csr_array:
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def masked(matrix: sparse.csr_array, kept: Array) -> sparse.csr_array:
    """The matrix with only some of its stored values."""
    places = np.flatnonzero(kept)
    offsets = np.searchsorted(places, matrix.indptr).astype(matrix.indptr.dtype)
    return sparse.csr_array(
        (matrix.data.take(places), matrix.indices.take(places), offsets), matrix.shape
    )
