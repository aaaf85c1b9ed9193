"""The parsers: each turns raw text into a token table."""

import threading
from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np
import polars as pl

from wordkin.annotation.cascade import Cascade
from wordkin.annotation.dictionary import dictionary_version, guess_lemmas, has_dictionary
from wordkin.annotation.external import Spacy, Stanza, passages
from wordkin.annotation.grammar import read_grammar
from wordkin.annotation.language import FOLDER, has_model, language_code, with_learnt
from wordkin.annotation.lexicon import Lexicon
from wordkin.annotation.model import Header, Model, ModelFile, load_model, open_model, read_header
from wordkin.annotation.recognition import check_language, check_no_model_fits, check_segmented
from wordkin.annotation.repair import repair_text
from wordkin.annotation.segmenting import SEGMENTERS, segment
from wordkin.annotation.tokenizer import respelled, tokenize, tokenized
from wordkin.core.errors import OptionError
from wordkin.core.files import fingerprint
from wordkin.core.registry import Registry
from wordkin.core.strings import codes, map_distinct
from wordkin.core.tokens import COLUMNS, DICTIONARY, NONE, RELATION, UPOS

PARSERS: "Registry[Parser]" = Registry("parser")

_VERSION = 5  # raised with any change to the code that changes a parse
_LOADING = threading.Lock()
_EXTERNAL = threading.Lock()  # neither spaCy's pipelines nor Stanza's are safe in several threads


class Parser:
    """Our own tokenizer, then a tagger and a grammar where it has them.

    It may be called from several threads at once, and pickled. A document's parse does not depend
    on the others. `fingerprint` changes whenever the output could.
    """

    why_no_trees = ""  # where a library's trees are set aside
    segments = True  # whether it finds words in text without spaces, given the library for that

    def __init__(
        self,
        lang: str,
        model: ModelFile | None = None,
        grammar: Path | None = None,
        correct: bool = True,
    ) -> None:
        """Without a `grammar`, use the model's own, or else the language's built-in one."""
        self._correct, self._model_file = correct, model
        header = read_header(model) if model else Header()
        self.lang = language_code(lang)
        # English is only the default, and a model knows better.
        if header.lang and self.lang not in (header.lang, "en"):
            raise OptionError(f"This model is for --lang {header.lang}, not {self.lang}.")
        self.lang = header.lang or self.lang
        self.language = with_learnt(self.lang, header.learnt)
        rules = None
        if model and header.rules and not grammar:
            rules = read_grammar(model.path, header.rules)
        elif path := grammar or (model and _built_in(self.lang, ".rules")):
            rules = read_grammar(path)
        self._cascade = Cascade(rules) if rules else None
        self.fingerprint = fingerprint(
            _VERSION,
            self.language,
            model.data if model else b"",
            rules and rules.text,
            correct,
            dictionary_version(),
            self._segmenter_versions,
        )

    @cached_property
    def _segmenter_versions(self) -> list[str]:
        name = self.language.segmenter
        return SEGMENTERS[name].versions() if name and self.segments else []

    def choices(self) -> dict[str, str]:
        """Say what was chosen for raw text on the user's behalf."""
        return {"words": f"found by {self.language.segmenter}"} if self._segmenter_versions else {}

    def check_spacing(self, sample: str) -> None:
        """Refuse text whose clauses this parser would take for words."""
        check_segmented(sample, self.language, bool(self._segmenter_versions))

    def check_language(self, sample: str) -> None:
        """Refuse text of which this parser would make nonsense."""
        check_language(sample, self.lang if self._model_file else "und")

    def annotate(self, documents: Sequence[str]) -> pl.DataFrame:
        """The token table of raw texts. Its `document` column indexes `documents`."""
        if self._segmenter_versions:
            return self._analyze(segment(documents, self.language))
        model = self._model()
        lexicon = model.lexicon if model else Lexicon.empty()
        return self._analyze(tokenize(documents, self.language, lexicon))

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
            return load_model(self._model_file) if self._model_file else None

    def _untagged_lemmas(self, forms: pl.Series) -> pl.Series:
        return self.language.lower(forms)

    def _analyze(self, words: pl.DataFrame) -> pl.DataFrame:
        words = respelled(words, self.language)
        words = words.with_columns(head=pl.lit(0, pl.Int32), relation=pl.lit(NONE, RELATION))
        if not (model := self._model()):
            if "lemma" not in words.columns:  # a segmenter has its own
                lemma = map_distinct(words["form"], self._untagged_lemmas)
                words = words.with_columns(lemma=lemma, upos=pl.lit(NONE, UPOS))
            return words.select(COLUMNS)
        words, tags = model.tag(words, self.language)
        words = (self._cascade.attach(words, tags) if self._cascade else words).select(COLUMNS)
        if not (self._correct and model.dictionary):
            return words
        lang = pl.lit(model.dictionary, pl.Enum([model.dictionary]))
        return words.with_columns(lang.alias(DICTIONARY))


class _Fallback(Parser):
    """What the default comes to for a language without a model, which may be a mistyped code."""

    def check_language(self, sample: str) -> None:
        super().check_language(sample)
        check_no_model_fits(sample, self.lang)

    def choices(self) -> dict[str, str]:
        if self.language.segmenter:
            return super().choices()
        source = "from simplemma's dictionary" if has_dictionary(self.lang) else "none"
        return {"lemmas": f"{source}, and no tags; `wordkin train` makes a model from a treebank"}

    def _untagged_lemmas(self, forms: pl.Series) -> pl.Series:
        if has_dictionary(self.lang):
            return guess_lemmas(forms, self.language)
        return super()._untagged_lemmas(forms)


class _Plain(Parser):
    """Words as they are written."""

    segments = False


class _External(Parser):
    """Another library parses raw text. Tagged input still gets its trees from our rules."""

    segments = False

    def __init__(self, lang: str, library: Spacy | Stanza) -> None:
        super().__init__(lang, *_built_in_files(lang))
        self._library, self.why_no_trees = library, library.why_no_trees
        self.fingerprint = fingerprint(self.fingerprint, library.fingerprint)

    def check_language(self, sample: str) -> None:
        """Check nothing: the user has named a model, which may be for any language."""

    def check_spacing(self, sample: str) -> None:
        """Check nothing: the library has its own tokenizer."""

    def annotate(self, documents: Sequence[str]) -> pl.DataFrame:
        numbered = list(passages(repair_text(documents).documents()))
        with _EXTERNAL:
            return self._library.parse([text for text, _ in numbered], [n for _, n in numbered])

    def annotate_tokens(
        self, sentences: Sequence[Sequence[str]], documents: Sequence[int]
    ) -> pl.DataFrame:
        words = [[word for word in sentence if word.strip()] for sentence in sentences]
        with _EXTERNAL:
            return self._library.parse(list(filter(None, words)), list(compress(documents, words)))


def _built_in(lang: str, suffix: str) -> Path | None:
    code = language_code(lang)
    return FOLDER / f"{code}{suffix}" if has_model(code) else None


def _built_in_files(lang: str) -> tuple[ModelFile | None, Path | None]:
    model = _built_in(lang, ".npz")
    return open_model(model) if model else None, _built_in(lang, ".rules")


@PARSERS.register("rules")
def rules(lang: str, *, grammar: str = "", model: str = "", correct: bool = True) -> Parser:
    """The built-in tagger and rules of nine languages, or your own files."""
    if not (grammar or model or has_model(language_code(lang))):
        return _Fallback(lang)
    rules = Path(grammar).expanduser() if grammar else None
    if not model:
        tagger, built_in = _built_in_files(lang)
        return Parser(lang, tagger, rules or built_in, correct)
    parser = Parser(lang, file := open_model(Path(model).expanduser()), rules, correct)
    load_model(file)  # so that a damaged one is refused before any work
    return parser


@PARSERS.register("spacy")
def spacy(lang: str, *, model: str) -> Parser:
    """A spaCy pipeline, such as en_core_web_sm: more accurate, and far slower."""
    library = Spacy(model)
    # English is only the default, and a pipeline for one language knows better.
    return _External(library.lang if lang == "en" and library.lang != "xx" else lang, library)


@PARSERS.register("stanza")
def stanza(corpus_lang: str, *, lang: str = "") -> Parser:
    """Stanza's neural pipeline for a language; by default, that of --lang."""
    return _External(corpus_lang, Stanza(lang or language_code(corpus_lang)))


@PARSERS.register("none")
def none(lang: str) -> Parser:
    """Words and sentences only, with no tags or trees."""
    return _Plain(lang)
