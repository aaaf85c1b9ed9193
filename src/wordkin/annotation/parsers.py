"""The parsers: each turns raw text into a token table."""

from collections.abc import Sequence

import polars as pl

from wordkin.annotation.language import language, language_code
from wordkin.annotation.lexicon import Lexicon
from wordkin.annotation.tokenizer import tokenize
from wordkin.core.registry import Registry
from wordkin.core.strings import map_distinct
from wordkin.core.tokens import COLUMNS, NONE, RELATION, UPOS

PARSERS: "Registry[Parser]" = Registry("parser")


@PARSERS.register("rules")
@PARSERS.register("none")
class Parser:
    """Words and sentences only, with no tags or trees."""

    def __init__(self, lang: str) -> None:
        self.lang = language_code(lang)
        self.fingerprint = "0"

    def annotate(self, documents: Sequence[str]) -> pl.DataFrame:
        words = tokenize(documents, language(self.lang), Lexicon.empty())
        return words.with_columns(
            lemma=map_distinct(words["form"], lambda forms: forms.str.to_lowercase()),
            upos=pl.lit(NONE, UPOS),
            head=pl.lit(0, pl.Int32),
            relation=pl.lit(NONE, RELATION),
        ).select(COLUMNS)

    def attach(self, tokens: pl.DataFrame) -> pl.DataFrame:
        return tokens
