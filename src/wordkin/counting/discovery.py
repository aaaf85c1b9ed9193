"""What must be learnt from the whole corpus before it is counted: function words and terms."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.executor import Executor
from wordkin.core.strings import codes, distinct, map_distinct
from wordkin.core.tokens import NONE, TAGS, is_among
from wordkin.corpus.corpus import Corpus, shard_sources
from wordkin.corpus.shard import Annotation
from wordkin.corpus.sources import Source
from wordkin.counting.terms import Terms

# In untagged text, so many of the most frequent forms stand in for function words, if each makes
# up at least this share of the text and is seen this often.
FUNCTION_WORDS, FUNCTION_WORD_SHARE, FUNCTION_WORD_COUNT = 100, 0.002, 20
# A term is seen so often, and its two content words have at least this normalised PMI.
TERM_COUNT, TERM_ASSOCIATION = 8, 0.45


def function_words(corpus: Corpus, executor: Executor) -> pl.Series:
    tables = executor.map(
        _untagged_forms, shard_sources(corpus), "Counting words", corpus.shard_count
    )
    forms = _summed(tables).filter(pl.col("word").str.contains(r"\p{L}"))
    least = max(FUNCTION_WORD_COUNT, FUNCTION_WORD_SHARE * float(forms["count"].sum()))
    frequent = forms.filter(pl.col("count") >= least).sort(
        "count", "word", descending=[True, False]
    )
    return frequent["word"].head(FUNCTION_WORDS)


def discover_terms(corpus: Corpus, executor: Executor) -> Terms:
    """Find nouns that occur with one adjective or noun far more often than by chance.

    The two are adjacent or, as in "point of view", parted by a preposition. Each term is spelled
    as its lemmas if it is ever written so, and else as it most often is. Untagged text gives
    pairs of adjacent content words.
    """
    task = partial(_candidates, function_words(corpus, executor))
    seen = _summed(executor.map(task, shard_sources(corpus), "Finding terms", corpus.shard_count))
    words = seen.filter(pl.col("last") == "").select("first", "count")
    total, count = float(words["count"].sum()), pl.col("count")
    plain = pl.col("written") == pl.col("key")
    terms = (
        seen.filter(pl.col("last") != "")
        .sort(plain, count, "written", descending=[True, True, False])
        .group_by("key", maintain_order=True)
        .agg(pl.first("first", "last", "written"), count.sum())
        .filter(count >= TERM_COUNT)
        .join(words, on="first", suffix="_first")
        .join(words.rename({"first": "last"}), on="last", suffix="_last")
    )
    pmi = (count * total / pl.col("count_first") / pl.col("count_last")).log()
    chosen = terms.filter(pmi / (total / count).log() >= TERM_ASSOCIATION).sort("key")
    return Terms(dict(chosen.select("key", "written").rows()), nouns_only=True)


def _summed(tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Add up tables' counts, with few of the tables in memory at once."""

    def total(some: list[pl.DataFrame]) -> pl.DataFrame:
        return pl.concat(some).group_by(pl.exclude("count")).sum()

    held: list[pl.DataFrame] = []
    for table in tables:
        held.append(table)
        if sum(t.height for t in held) > 2 * held[0].height:
            held = [total(held)]
    return total(held)


def _untagged_forms(source: Source) -> pl.DataFrame:
    shard = source.load()
    if shard.annotation is not Annotation.UNTAGGED:
        return pl.DataFrame(schema={"word": pl.String, "count": pl.Int64})
    words = distinct(shard.table["lemma"])
    counts = np.bincount(codes(shard.table["lemma"]), minlength=len(words))
    return pl.DataFrame({"word": words, "count": counts})


def _candidates(frequent: pl.Series, source: Source) -> pl.DataFrame:
    """Count candidate terms, and single words, whose `last` is empty."""
    names = ("key", "written", "first", "last")
    shard = source.load()
    if shard.annotation is Annotation.TRIPLES:
        return pl.DataFrame(schema=dict.fromkeys(names, pl.String) | {"count": pl.Int64})
    table = shard.table
    form, lemma = (
        map_distinct(table[n], lambda s: s.str.to_lowercase()) for n in ("form", "lemma")
    )
    lemmas, tag, head = distinct(lemma), codes(table["upos"]), table["head"].to_numpy()
    spelled = lemmas.str.contains(r"^\p{L}[\p{L}\p{M}'-]+$").to_numpy()[codes(lemma)]
    content = ~lemmas.is_in(frequent.implode()).to_numpy()[codes(lemma)]
    noun = spelled & (is_among(tag, TAGS, "NOUN") | (is_among(tag, TAGS, NONE) & content))
    either = noun | (spelled & is_among(tag, TAGS, "ADJ"))
    # Where there is a tree, it must join the two.
    joined = (table["relation"] == NONE).to_numpy()[1:] | (head[:-1] == 1) | (head[1:] == -1)
    pair = either[:-1] & either[1:] & (noun[:-1] | noun[1:]) & joined
    parted = noun[:-2] & is_among(tag, TAGS, "ADP")[1:-1] & noun[2:] & (head[2:] == -2)
    parted &= codes(lemma)[:-2] != codes(lemma)[2:]

    def candidates(starts: Array, length: int) -> pl.DataFrame:
        sentence = table["sentence"].to_numpy()
        starts = starts[sentence[starts] == sentence[starts + length - 1]]
        forms, words = (
            [c.gather(starts + i).cast(pl.String) for i in range(length)] for c in (form, lemma)
        )
        key, written = (pl.concat_str(parts, separator=" ") for parts in (words, forms))
        found = pl.select(key=key, written=written, first=words[0], last=words[-1])
        return found.group_by(names).agg(count=pl.len().cast(pl.Int64))

    counts = np.bincount(codes(lemma), minlength=len(lemmas))
    empty = pl.lit("")
    single = pl.select(key=empty, written=empty, first=lemmas, last=empty, count=pl.Series(counts))
    pairs, triples = np.flatnonzero(pair), np.flatnonzero(parted)
    return pl.concat([candidates(pairs, 2), candidates(triples, 3), single])
