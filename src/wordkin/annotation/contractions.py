"""Splits a spelling into its syntactic words: "didn't", "l'eau", "del", "dárselo"."""

import re
from itertools import compress
from typing import NamedTuple

import polars as pl

from wordkin.annotation.language import Language
from wordkin.annotation.lexicon import Lexicon

_LONGEST = 60  # characters; anything longer is not a word with clitics
_STRESS = str.maketrans("áéíóú", "aeiou")
_STRESSED = re.compile(r"(?<![aeiou])í(?![aeo])|[áéóú]")  # an í beside a vowel keeps its accent


class Word(NamedTuple):
    form: str
    surface: str | None = None  # as in the token table


class Splitter:
    """Applies the `clitics`, `contractions` and `enclitics` of a language."""

    def __init__(self, language: Language) -> None:
        self._clitics = [re.compile(pattern, re.IGNORECASE) for pattern in language.clitics]
        self._enclitics = [(re.compile(verb, re.IGNORECASE), to) for verb, to in language.enclitics]
        self.contractions: dict[str, str] = {}
        for spellings, words in language.contractions.items():
            stem, _, endings = spellings.rstrip("}").partition("{")
            self.contractions |= {stem + end: words + end for end in endings.split(",")}
        self._plain = "|".join([*language.clitics, *self.contractions])
        self._verbs = "|".join(pattern for pattern, _ in language.enclitics)

    def split(self, spellings: pl.Series, lexicon: Lexicon) -> dict[int, list[Word]]:
        """The words of those spellings that have several, by position."""
        lower = spellings.str.to_lowercase()

        def matching(pattern: str) -> pl.Series:
            fits = lower.str.contains(f"^(?:{pattern})$") & (lower.str.len_chars() <= _LONGEST)
            return fits.arg_true()

        found: dict[int, list[Word]] = {}
        if self._verbs:
            rows = matching(self._verbs)
            rows = rows.filter(~(lexicon.knows(spellings[rows]) | lexicon.knows(lower[rows])))
            splits = [self._verb(spelling) for spelling in spellings[rows]]
            verbs = pl.Series([split[0].form.lower() for split in splits], dtype=pl.String)
            # A capitalised word is likelier a name ("Duarte"), unless its verb is known.
            likely = lexicon.knows(verbs) | (spellings[rows] == lower[rows])
            likely &= ~pl.Series(map(lexicon.is_whole, spellings[rows], verbs), dtype=pl.Boolean)
            found |= dict(compress(zip(rows, splits, strict=True), likely))
        if self._plain:
            rows = matching(self._plain)
            found |= dict(zip(rows, map(self._words, spellings[rows]), strict=True))
        return found

    def _words(self, spelling: str) -> list[Word]:
        if words := self.contractions.get(spelling.lower()):
            return _contracted(spelling, words.capitalize() if spelling[0].isupper() else words)
        for pattern in self._clitics:
            if match := pattern.fullmatch(spelling):
                return self._words(match[1]) + self._words(match[2])
        return [Word(spelling)]

    def _verb(self, spelling: str) -> list[Word]:
        for pattern, words in self._enclitics:
            if match := pattern.fullmatch(spelling):
                verb, pronouns = match.expand(words).split(" ", 1)
                if "-" not in spelling:
                    verb = _STRESSED.sub(lambda vowel: vowel[0].translate(_STRESS), verb)
                return _contracted(spelling, f"{verb} {pronouns}")
        return [Word(spelling)]


def _contracted(spelling: str, words: str) -> list[Word]:
    return [Word(form, "" if i else spelling) for i, form in enumerate(words.split())]
