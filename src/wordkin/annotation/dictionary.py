"""simplemma's lists of forms and their lemmas, which have no parts of speech."""

import threading
import zlib
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.metadata import version

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.errors import OptionError

_LOADING = threading.Lock()


def dictionary(lang: str) -> Mapping[str, str]:
    """Give each form's lemma. Keys keep their case, as in "London" and "DNA"."""
    with _LOADING:
        return _load(lang)


@lru_cache(maxsize=2)
def _load(lang: str) -> Mapping[str, str]:
    from simplemma.strategies import DefaultDictionaryFactory

    try:
        return DefaultDictionaryFactory().get_dictionary(lang)
    except ValueError:
        raise OptionError(f"simplemma has no dictionary for {lang!r}.") from None


def look_up(forms: pl.Series, lang: str) -> pl.Series:
    """Give each form's lemma, or null."""
    return pl.Series(list(map(dictionary(lang).get, forms.to_list())), dtype=pl.String)


@cache
def dictionary_version() -> str:
    return version("simplemma")


def inflection_kinds(forms: pl.Series, lang: str) -> NDArray[np.int32]:
    """Number each form by how it relates to its lemma, which hints at its part of speech."""
    lemma_of = dictionary(lang).get

    def kind(form: str) -> int:
        lemma = lemma_of(form)
        if lemma is None:
            return 0
        if form in (lemma, lemma + "s", lemma + "es"):
            return 1 + (form != lemma)
        # The lemma's end shows an infinitive. A form that has a plural is a noun as well.
        return 4 + 2 * (zlib.crc32(lemma[-1:].encode()) % 500) + (lemma_of(form + "s") == form)

    return np.fromiter(map(kind, forms.to_list()), np.int32, len(forms))
