"""A build's terminology: its single and multiword terms, ranked."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Unpack

import numpy as np
import polars as pl

from wordkin.core.errors import OptionError
from wordkin.core.executor import Executor
from wordkin.core.options import checked
from wordkin.core.tokens import NONE, content_tags
from wordkin.corpus.corpus import shard_sources
from wordkin.corpus.names import local_files
from wordkin.corpus.shard import Annotation
from wordkin.corpus.sources import Source
from wordkin.counting.corpus_words import FUNCTION_WORD, CorpusWords
from wordkin.exchange.glossary import write_glossary
from wordkin.exchange.guard import File
from wordkin.pipeline.folder import Build, BuildSource, opened
from wordkin.queries.options import TermOptions
from wordkin.queries.sentences.quoter import Quoter
from wordkin.terminology.discovery import LEAST_COUNT
from wordkin.terminology.keywords import general_rates, keyness, termhood
from wordkin.terminology.terms import Terms

_WORD = ["word", "pos"]
_SEVERAL = pl.col("word").str.contains(" ", literal=True)
_IS_NAME = _SEVERAL & (pl.col("pos") == "PROPN")


class RankedTerm(NamedTuple):
    """A term, with its `forms` in the corpus, commonest first.

    Only a multiword term has a `head`. The `example` is a sentence from the `document`; both are
    None in a build without text. One that is too rare for neighbors `has_entry` False.
    """

    term: str
    pos: str
    count: int  # type: ignore[assignment]
    score: float
    forms: list[str]
    head: str | None
    has_entry: bool
    example: str | None
    document: str | None


@dataclass(frozen=True, eq=False, repr=False)
class TermList:
    """Terms, best first. Iterating gives a `RankedTerm` for each.

    Attributes:
        language: Their language's code, if it was stated.
    """

    _table: pl.DataFrame
    language: str | None
    _inputs: Sequence[str]

    def __repr__(self) -> str:
        first = ", ".join(self._table["term"].head(5))
        return f"<TermList of {len(self):,}: {first}{', ...' if len(self) > 5 else ''}>"

    def __len__(self) -> int:
        return self._table.height

    def __iter__(self) -> Iterator[RankedTerm]:
        return map(RankedTerm._make, self._table.iter_rows())

    def to_frame(self) -> pl.DataFrame:
        """List the terms as a table.

        Returns:
            A data frame with the fields of `RankedTerm`.

        Example:
            >>> wk.terms(build, n=3).to_frame().columns[:5]
            ['term', 'pos', 'count', 'score', 'forms']
        """
        return self._table.clone()

    def to_dict(self) -> dict[str, Any]:
        """Give the list as ``wordkin terms --json`` prints it.

        Returns:
            Values that JSON can hold.

        Example:
            >>> len(wk.terms(build, n=3).to_dict()["terms"])
            3
        """
        return {"terms": self._table.to_dicts()}

    @checked
    def write(self, path: File, to: str | None = None) -> None:
        """Write the list for a spreadsheet or a translation tool.

        Args:
            path: The file, or "-" for standard output.
            to: "csv" or "tbx", with any settings. Without it, the file's ending decides.

        Example:
            >>> wk.terms(build).write("glossary.tbx")
        """
        write_glossary(self._table, self.language, path, to, self._inputs)


@checked
def terms(
    build: BuildSource,
    *,
    n: int | None = 50,
    against: BuildSource | None = None,
    threads: int | Executor | None = None,
    **options: Unpack[TermOptions],
) -> TermList:
    """Rank a corpus's single and multiword terms.

    Args:
        build: An open build, or its folder.
        n: The most terms to return, or None for all.
        against: Another build, to rank by keyness against its corpus and not general language.
        threads: Their number, or an `Executor`.

    Returns:
        The terms, best first, with their counts, forms and examples.

    Example:
        >>> [len(found.term.split()) for found in wk.terms(build, n=2, multiword=True)]
        [2, 2]
    """
    if n is not None and n < 1:
        raise OptionError(f"-n must be at least 1, not {n}.")
    own, executor = opened(build), Executor.of(threads)
    other = None if against is None else opened(against)
    ranked = chosen_terms(ranked_terms(own, other, executor), **options)
    table = with_examples(own, ranked if n is None else ranked.head(n), Quoter(own), executor)
    inputs = [file for each in (own, other) if each for file in each.manifest.inputs]
    return TermList(table, own.manifest.language, local_files(*inputs))


def ranked_terms(build: Build, against: Build | None, executor: Executor) -> pl.DataFrame:
    """Score every entry and multiword term, as word, pos, count, head, has_entry and score."""
    every = _all_words(build)
    by_entry = build.terms.table.cast({"pos": pl.String}).group_by(_WORD, maintain_order=True)
    phrases = by_entry.agg(pl.first("key", "head"), pl.sum("free"))
    table = every.join(phrases, _WORD, "left", maintain_order="left")
    count, lower = pl.col("count"), pl.col("word").str.to_lowercase()
    by_lemma = table.filter(pl.col("key").is_null()).group_by(lemma=lower)
    words = by_lemma.agg(count.sum(), is_content=2 * count.filter("is_content").sum() > count.sum())
    # A name of several words is listed as a term is, unless a term is written so too.
    is_term = pl.col("key").is_not_null()
    written = pl.concat([build.terms.forms["form"], build.terms.table["word"].str.to_lowercase()])
    table = table.filter(~(_IS_NAME & lower.is_in(written.implode())))
    table = table.filter(pl.col("has_entry") | is_term | (_IS_NAME & (count >= LEAST_COUNT)))
    if against is None:
        # Single words count as never free, or their far larger counts would fill the list.
        free = pl.col("free").fill_null(count * _IS_NAME)
        table = table.with_columns(key=pl.coalesce("key", lower), free=free)
        general = general_rates(build.manifest.language, words)
        score = termhood(table, words, general, _size(build))
        table = table.with_columns(score=score)
    else:
        there = _counts_in(against, table, build.terms, executor)
        rates = count * 1e6 / _size(build), pl.lit(there) * 1e6 / _size(against)
        table = table.with_columns(score=keyness(*rates))
    table = table.sort("score", "count", *_WORD, descending=[True, True, False, False])
    return table.select(*_WORD, "count", "head", "has_entry", "score")


def chosen_terms(
    ranked: pl.DataFrame, *, pos: str | Iterable[str] | None = None, multiword: bool | None = None
) -> pl.DataFrame:
    """Apply the `TermOptions`. Without `pos`, keep nouns, long names and the user's own terms."""
    tagged = pl.col("pos").is_in(content_tags(pos or ("NOUN", NONE)))
    ranked = ranked.filter(tagged if pos else tagged | _IS_NAME | pl.col("head").is_not_null())
    return ranked if multiword is None else ranked.filter(multiword == _SEVERAL)


def with_examples(
    build: Build, ranked: pl.DataFrame, quoter: Quoter, executor: Executor | None = None
) -> pl.DataFrame:
    """Add some terms' forms and examples, which makes the fields of `RankedTerm`."""
    known = _corpus_words(build)
    forms = pl.concat([known.spellings, known.others]).filter(pl.col("count") > 0)
    forms = forms.join(ranked.lazy(), _WORD, "semi").group_by(*_WORD, "form").agg(pl.sum("count"))
    # The tables of spellings lack the inflections of a term that has no entry.
    rare = build.terms.forms.cast({"pos": pl.String}).join(
        ranked.filter(~pl.col("has_entry")), _WORD, "semi"
    )
    written = dict[tuple[str, str], list[str]]()
    for word, tag, form in _by_count(forms.collect(), rare).select(*_WORD, "form").rows():
        written.setdefault((word, tag), []).append(_cased_like(word, form))
    words = ranked.select(_WORD).rows()
    quotes = quoter.sentences(words, executor)
    examples = [quotes.get(word) for word in words]
    return ranked.with_columns(
        term="word",
        forms=pl.Series([written.get(word, [word[0]]) for word in words], dtype=pl.List(pl.String)),
        example=pl.Series([quote and quote.text for quote in examples], dtype=pl.String),
        document=pl.Series([quote and quote.source for quote in examples], dtype=pl.String),
    ).select(RankedTerm._fields)


def _by_count(forms: pl.DataFrame, inflected: pl.DataFrame) -> pl.DataFrame:
    """Order forms by their counts, once the `inflected` uses are taken from their lemma's."""
    taken = inflected.group_by(_WORD).agg(taken=pl.sum("count"))
    own = forms.join(taken, _WORD, "left").with_columns(
        pl.col("count") - pl.col("taken").fill_null(0)
    )
    every = pl.concat([own, inflected], how="diagonal").filter(pl.col("count") > 0)
    return every.sort("count", "form", descending=[True, False])


def _cased_like(term: str, form: str) -> str:
    """Give a form in lower case the capitals of its term, as in "DNA sequences"."""
    if term == term.lower() or term.count(" ") != form.count(" "):
        return form
    pairs = zip(term.split(" "), form.split(" "), strict=True)
    return " ".join(a + b[len(a) :] if b.startswith(a.lower()) else b for a, b in pairs)


def _corpus_words(build: Build) -> CorpusWords:
    return build.thesaurus.corpus_words or CorpusWords.of(build.thesaurus.words)


def _all_words(build: Build) -> pl.DataFrame:
    """List the words that a build records, as word, pos, count, has_entry and is_content."""
    columns = "word", pl.col("pos").cast(pl.String), pl.col("count").cast(pl.Int64)
    entries = build.thesaurus.words.select(*columns, has_entry=True, is_content=True)
    is_content = pl.col("reason") != FUNCTION_WORD
    removed = _corpus_words(build).removed.select(*columns, has_entry=False, is_content=is_content)
    return pl.concat([entries, removed.collect()])


def _size(build: Build) -> int:
    """Count a build's tokens. One that was saved without its corpus has only its words' counts."""
    return build.manifest.corpus.tokens or max(int(_all_words(build)["count"].sum()), 1)


def _counts_in(other: Build, table: pl.DataFrame, own: Terms, executor: Executor) -> pl.Series:
    """Count a table's words and terms in another build, which may have chosen other terms."""
    lower = pl.col("word").str.to_lowercase()
    counts = _all_words(other).group_by(lower).agg(pl.sum("count"))
    if own and other.manifest.corpus.shards:
        corpus = other.corpus
        task = partial(_count_terms, own)
        found = sum(executor.map(task, shard_sources(corpus), "Counting terms", corpus.shard_count))
        phrases = own.table.with_columns(count=found).group_by(lower).agg(pl.sum("count"))
        counts = pl.concat([counts, phrases]).group_by("word").max()
    return (
        table.select(lower)
        .join(counts, "word", "left", maintain_order="left")["count"]
        .fill_null(0)
    )


def _count_terms(own: Terms, source: Source) -> Any:
    shard = source.load()
    if shard.annotation is Annotation.TRIPLES:
        return np.zeros(own.table.height, np.int64)
    return np.bincount(own.spans(shard.tokens).phrase, minlength=own.table.height)
