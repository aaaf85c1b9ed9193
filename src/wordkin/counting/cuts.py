"""Cuts by frequency: which words get entries, and which pairs and contexts count."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Literal, Self, Unpack

import msgspec
import polars as pl

from wordkin.core.options import checked, flag
from wordkin.core.registry import Positive, converted
from wordkin.core.tables import word_list
from wordkin.core.tokens import CONTENT_TAGS, content_tags
from wordkin.counting.corpus_words import FUNCTION_WORD
from wordkin.counting.junk import junk_tests
from wordkin.counting.options import CutOptions
from wordkin.terminology.choice import terms_choice


class Cuts(msgspec.Struct, frozen=True, kw_only=True):
    """The checked values of `CutOptions`. The limits hold for each part of speech."""

    pos: tuple[str, ...] = CONTENT_TAGS
    words: tuple[str, ...] | None = None
    wordlike: bool = False
    min_count: Positive = 1
    max_words: Positive | None = None
    min_pair: Positive = 1
    max_contexts: Positive | None = None
    marginals: Literal["after", "before"] = "after"

    @checked
    def changed(self, **cuts: Unpack[CutOptions]) -> Self:
        """Return these cuts with others in their place. None lifts a cut."""
        lifted = msgspec.structs.asdict(Cuts())
        return self._with({k: lifted.get(k) if v is None else v for k, v in cuts.items()})

    def _with(self, choices: Mapping[str, object]) -> Self:
        """Set fields from values as a user gives them: "none", say, or a word list's file."""
        kinds = {field.name: field.type for field in msgspec.structs.fields(self)}
        changes = {}
        for name, given in choices.items():
            value = given
            if isinstance(given, str) and given.strip().lower() == "none":
                value = None
            elif name == "pos":
                value = content_tags(given if isinstance(given, Iterable) else str(given))
            elif name == "words" and isinstance(given, Iterable | PathLike):
                value = word_list(given)
            elif name == "terms" and isinstance(given, Iterable | PathLike):
                value = terms_choice(given, getattr(self, name))
            changes[name] = converted(value, kinds[name], f"{flag(name)} cannot be {given!r}")
        return msgspec.structs.replace(self, **changes)

    def with_reasons(self, vocabulary: pl.DataFrame) -> pl.DataFrame:
        """The words by tag, frequency and code point, each with its `row` in the vocabulary, and
        the `reason` that it gets no entry (null if it gets one).

        The vocabulary says which words are `discovered` terms.
        """
        word, tag = pl.col("word"), pl.col("pos")
        tests = {
            FUNCTION_WORD: ~tag.is_in(CONTENT_TAGS),
            "in a part of speech that was not asked for": ~tag.is_in(self.pos),
        }
        if self.words is not None:
            listed = pl.Series(self.words, dtype=pl.String).str.to_lowercase().implode()
            tests["not on the word list"] = ~word.str.to_lowercase().is_in(listed)
        tests[f"below the minimum of {self.min_count}"] = pl.col("count") < self.min_count
        if self.wordlike and self.words is None:
            tests |= junk_tests(self.min_count)
        reason = pl.coalesce(pl.when(test).then(pl.lit(why)) for why, test in tests.items())
        ranked = vocabulary.with_row_index("row").sort(
            "pos", "count", descending=[False, True], maintain_order=True
        )
        ranked = ranked.with_columns(reason=reason)
        if self.max_words:
            # Discovered terms take only the places that words leave.
            order = ["discovered", pl.int_range(pl.len())]
            late = pl.col("reason").is_null().cum_sum().over("pos", order_by=order) > self.max_words
            why = pl.lit(f"outside the {self.max_words:,} most frequent words")
            ranked = ranked.with_columns(reason=pl.coalesce("reason", pl.when(late).then(why)))
        return ranked
