"""Cuts by frequency: which words get entries, and which pairs and contexts count."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import polars as pl

from wordkin.core.errors import OptionError, unknown
from wordkin.core.tables import word_list
from wordkin.core.tokens import CONTENT_TAGS, content_tags
from wordkin.counting.junk import junk_tests


@dataclass(frozen=True, kw_only=True)
class Cuts:
    """`max_words` and `max_contexts` hold for each part of speech. See `count` for the rest."""

    pos: tuple[str, ...] = CONTENT_TAGS
    words: tuple[str, ...] | None = None
    wordlike: bool = False
    min_count: int = 1
    max_words: int | None = None
    min_pair: int = 1
    max_contexts: int | None = None
    marginals: Literal["after", "before"] = "after"

    def __post_init__(self) -> None:
        for name in ("min_count", "max_words", "min_pair", "max_contexts"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise OptionError(f"--{name.replace('_', '-')} must be at least 1, not {value}.")
        if self.marginals not in ("after", "before"):
            raise OptionError(f"--marginals is after or before, not {self.marginals!r}.")

    def changed(self, **cuts: Any) -> "Cuts":
        """With other cuts, as a caller gives them."""
        for name in cuts.keys() - self.__dataclass_fields__.keys():
            raise unknown("cut", name, self.__dataclass_fields__)
        if "pos" in cuts:
            cuts["pos"] = content_tags(cuts["pos"] or CONTENT_TAGS)
        if cuts.get("words") is not None:
            cuts["words"] = tuple(word_list(cuts["words"]))
        return replace(self, **cuts)

    def judge_words(self, vocabulary: pl.DataFrame) -> pl.DataFrame:
        """The words by tag, frequency and code point, each with its `row` in the vocabulary, and
        the `reason` that it gets no entry (null if it gets one).
        """
        word, tag = pl.col("word"), pl.col("pos")
        tests = {
            "taken for a function word or a mark": ~tag.is_in(CONTENT_TAGS),
            "in a part of speech that was not asked for": ~tag.is_in(self.pos),
        }
        if self.words is not None:
            listed = pl.Series(self.words, dtype=pl.String).str.to_lowercase().implode()
            tests["not on the word list"] = ~word.str.to_lowercase().is_in(listed)
        tests[f"below the minimum of {self.min_count}"] = pl.col("count") < self.min_count
        if self.wordlike and self.words is None:
            tests |= junk_tests()
        reason = pl.coalesce(pl.when(test).then(pl.lit(why)) for why, test in tests.items())
        ranked = vocabulary.with_row_index("row").sort(
            "pos", "count", descending=[False, True], maintain_order=True
        )
        ranked = ranked.with_columns(reason=reason)
        if self.max_words:
            late = pl.col("reason").is_null().cum_sum().over("pos") > self.max_words
            why = pl.lit(f"outside the {self.max_words:,} most frequent words")
            ranked = ranked.with_columns(reason=pl.coalesce("reason", pl.when(late).then(why)))
        return ranked
