"""The parsers: each turns raw text into a token table."""

import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from wordkin.annotation.cascade import Cascade
from wordkin.annotation.grammar import read_grammar
from wordkin.annotation.language import FOLDER, has_model, language, language_code
from wordkin.annotation.lexicon import Lexicon
from wordkin.annotation.model import Model, check_model, load_model
from wordkin.annotation.tokenizer import tokenize, tokenized
from wordkin.core.errors import InputError
from wordkin.core.registry import Registry
from wordkin.core.storage import fingerprint
from wordkin.core.strings import codes, map_distinct
from wordkin.core.tokens import COLUMNS, NONE, RELATION, UPOS

PARSERS: "Registry[Parser]" = Registry("parser")

_VERSION = 1  # raised with any change to the code that changes a parse
_LOADING = threading.Lock()


class Parser:
    """Our own tokenizer, then a tagger and a grammar where it has them.

    It may be called from several threads at once, and pickled. A document's parse does not depend
    on the others. `fingerprint` changes whenever the output could.
    """

    def __init__(self, lang: str, model: Path | None = None, grammar: Path | None = None) -> None:
        self.lang = language_code(lang)
        self._model_bytes = _read_model(model) if model else b""
        rules = read_grammar(grammar) if grammar else None
        self._cascade = Cascade(rules) if rules else None
        self.fingerprint = fingerprint(
            _VERSION, language(self.lang), self._model_bytes, rules and rules.text
        )

    def annotate(self, documents: Sequence[str]) -> pl.DataFrame:
        """The token table of raw texts. Its `document` column indexes `documents`."""
        model = self._model()
        lexicon = model.lexicon if model else Lexicon.empty()
        return self._analyze(tokenize(documents, language(self.lang), lexicon))

    def annotate_tokens(
        self, sentences: Sequence[Sequence[str]], documents: Sequence[int]
    ) -> pl.DataFrame:
        """The token table of text that is already split, given each sentence's document."""
        return self._analyze(tokenized(sentences, documents))

    def attach(self, tokens: pl.DataFrame) -> pl.DataFrame:
        """Give a tagged table its trees, by the grammar. Without a grammar it stays as it is."""
        if not self._cascade:
            return tokens
        model = self._model()
        tags = model.refine(tokens) if model else codes(tokens["upos"]).astype(np.uint8)
        return self._cascade.attach(tokens, tags)

    def _model(self) -> Model | None:
        with _LOADING:
            return load_model(self._model_bytes) if self._model_bytes else None

    def _analyze(self, words: pl.DataFrame) -> pl.DataFrame:
        words = words.with_columns(head=pl.lit(0, pl.Int32), relation=pl.lit(NONE, RELATION))
        if not (model := self._model()):
            lemma = map_distinct(words["form"], lambda forms: forms.str.to_lowercase())
            return words.with_columns(lemma=lemma, upos=pl.lit(NONE, UPOS)).select(COLUMNS)
        words, tags = model.tag(words)
        return (self._cascade.attach(words, tags) if self._cascade else words).select(COLUMNS)


def _read_model(path: Path) -> bytes:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the model {path}: {error.strerror}.") from None
    check_model(data, path)
    return data


@PARSERS.register("rules")
def rules(lang: str, *, grammar: str = "", model: str = "") -> Parser:
    """The built-in tagger and rules for en, es, fr, gl and pt, or your own files."""
    code = language_code(lang)

    def chosen(path: str, suffix: str) -> Path | None:
        if path:
            return Path(path).expanduser()
        return FOLDER / f"{code}{suffix}" if has_model(code) else None

    return Parser(code, chosen(model, ".npz"), chosen(grammar, ".rules"))


@PARSERS.register("none")
def none(lang: str) -> Parser:
    """Words and sentences only, with no tags or trees."""
    return Parser(lang)
