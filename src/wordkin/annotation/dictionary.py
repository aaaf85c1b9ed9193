"""simplemma's lists of forms and their lemmas, which have no parts of speech."""

import re
import threading
import zlib
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib.metadata import version

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation.language import Language, language
from wordkin.core.errors import OptionError
from wordkin.core.strings import codes, distinct, encode

_LOADING = threading.Lock()


def dictionary(lang: str) -> Mapping[str, str]:
    """Give each form's lemma. Keys keep their case, as in "London" and "DNA"."""
    with _LOADING:
        return _load(lang)


@lru_cache(maxsize=2)
def _load(lang: str) -> Mapping[str, str]:
    from simplemma.strategies import DefaultDictionaryFactory

    if not has_dictionary(lang):
        raise OptionError(f"simplemma has no dictionary for {lang!r}.")
    known = language(lang)
    lemmas = DefaultDictionaryFactory().get_dictionary(known.dictionary or lang)
    return _Respelled(lemmas, known) if known.respell else lemmas


class _Respelled(Mapping[str, str]):
    """A dictionary whose lemmas are spelled as the language's tokens are."""

    def __init__(self, lemmas: Mapping[str, str], known: Language) -> None:
        self.listed = lemmas
        self._changes = [(re.compile(pattern), text) for pattern, text in known.respell]

    def __getitem__(self, form: str) -> str:
        lemma = self.listed[form]
        for pattern, text in self._changes:
            lemma = pattern.sub(text, lemma)
        return lemma

    def __iter__(self) -> Iterator[str]:
        return iter(self.listed)

    def __len__(self) -> int:
        return len(self.listed)


def has_dictionary(lang: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return (language(lang).dictionary or lang) in SUPPORTED_LANGUAGES


def guess_lemmas(forms: pl.Series, known: Language) -> pl.Series:
    """Give words their lemmas in lower case, without tags: by the dictionary, or else its rules."""
    from simplemma.strategies import DefaultStrategy

    lemmas = dictionary(known.code)

    class Loaded:
        def get_dictionary(self, lang: str) -> Mapping[str, str]:
            return lemmas

    lemma_of, code = DefaultStrategy(dictionary_factory=Loaded()).get_lemma, known.dictionary
    lower = known.lower(forms)
    # Single letters are initials and variables as often as words, and numbers have no lemmas.
    at = lower.str.contains(r"^\p{L}[\p{L}\p{M}'\u200c-]{1,60}$").arg_true()
    found = [lemma_of(form, code or known.code) or form for form in lower.gather(at)]
    return lower.scatter(at, known.lower(pl.Series(found, dtype=pl.String)))


def look_up(forms: pl.Series, lang: str) -> pl.Series:
    """Give each form's lemma, or null."""
    lemmas = dictionary(lang)
    listed = lemmas.listed if isinstance(lemmas, _Respelled) else lemmas  # a column respells faster
    found = pl.Series(list(map(listed.get, forms.to_list())), dtype=pl.String)
    return language(lang).spelled(found)


def plain_lemmas(forms: pl.Series, lang: str) -> pl.Series:
    """Look up lemmas, and mend two slips: "uit_leggen", and "außetzen" for "aussetzt"."""
    lemmas = look_up(forms, lang).str.replace_all("_", "", literal=True)
    at = (lemmas.str.contains("ß") & ~forms.str.contains("ß")).arg_true()
    plain = lemmas[at].str.replace_all("ß", "ss")
    return lemmas.scatter(at, plain.zip_with(look_up(plain, lang).eq_missing(plain), lemmas[at]))


@cache
def dictionary_version() -> str:
    return version("simplemma")


def inflection_kinds(forms: pl.Series, lang: str) -> NDArray[np.int32]:
    """Number each form by how it relates to its lemma, which hints at its part of speech."""
    coded = encode(forms)
    form = distinct(coded)
    lemma = look_up(form, lang)
    plural = (form == lemma + "s") | (form == lemma + "es")
    kinds = np.select(
        [form.eq_missing(lemma).to_numpy(), plural.fill_null(False).to_numpy()], [1, 2]
    )
    at = ((form != lemma) & ~plural).arg_true().to_numpy()
    # The lemma's end shows an infinitive. A form that has a plural is a noun as well.
    ends = encode(lemma[at].str.tail(1))
    numbers = np.array([zlib.crc32(end.encode()) % 500 for end in distinct(ends)], np.int64)
    is_noun = look_up(form[at] + "s", lang).eq_missing(form[at]).to_numpy()
    kinds[at] = 4 + 2 * numbers[codes(ends)] + is_noun
    return np.asarray(kinds, np.int32).take(codes(coded))
