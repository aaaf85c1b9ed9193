"""Counting a corpus's lemmas, which shows its language and, without tags, its function words."""

import polars as pl

from wordkin.annotation.language import Language, languages
from wordkin.core.executor import Executor
from wordkin.core.sums import summed
from wordkin.corpus.corpus import Corpus, shard_sources
from wordkin.corpus.shard import Annotation, Shard
from wordkin.corpus.sources import Source

# In untagged text, so many of the most frequent forms stand in for function words, if each makes
# up at least this share of the text and is seen this often.
FUNCTION_WORDS, FUNCTION_WORD_SHARE, FUNCTION_WORD_COUNT = 100, 0.002, 20


def function_words(corpus: Corpus, executor: Executor) -> pl.Series:
    return frequent_forms(form_counts(corpus, executor))


def form_counts(corpus: Corpus, executor: Executor) -> pl.DataFrame:
    """Count the corpus's words, as `word`, `untagged` and `count`. Of tagged text, only the
    short forms are counted.
    """
    sources = shard_sources(corpus)
    return summed(executor.map(_form_counts, sources, "Counting words", corpus.shard_count))


def frequent_forms(counts: pl.DataFrame) -> pl.Series:
    """Choose the forms that stand in for function words."""
    forms = counts.filter("untagged", pl.col("word").str.contains(r"\p{L}"))
    least = max(FUNCTION_WORD_COUNT, FUNCTION_WORD_SHARE * float(forms["count"].sum()))
    frequent = forms.filter(pl.col("count") >= least).sort(
        "count", "word", descending=[True, False]
    )
    return frequent["word"].head(FUNCTION_WORDS)


def likeliest_language(counts: pl.DataFrame) -> Language:
    """Find the listed language whose function words make up much of the short forms, if any."""
    short = counts.filter(pl.col("word").str.contains(r"^\p{L}{1,4}$"))
    lower = short["word"].str.to_lowercase()

    def uses(language: Language) -> float:
        return float(short["count"].filter(lower.is_in(language.function_words.split())).sum())

    best = max(languages().values(), key=uses)
    return best if uses(best) > 0.3 * float(short["count"].sum()) else Language()


def _form_counts(source: Source) -> pl.DataFrame:
    return shard_forms(source.load())


def shard_forms(shard: Shard) -> pl.DataFrame:
    """Give one shard's `form_counts`."""
    untagged = shard.annotation is Annotation.UNTAGGED
    if shard.annotation is Annotation.TRIPLES:
        return pl.DataFrame(schema={"word": pl.String, "count": pl.Int64, "untagged": pl.Boolean})
    counts = shard.tokens.types.select("count", word="lemma" if untagged else "form")
    # In tagged text only the function words matter, and those are short.
    counts = counts.filter(untagged | (pl.col("word").str.len_chars() <= 4))
    return counts.select("word", "count", untagged=untagged)
