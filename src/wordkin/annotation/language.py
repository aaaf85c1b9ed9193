"""All that is particular to a language, apart from its tagger and its grammar.

It is read from ``languages/shared.toml`` and the language's own ``languages/CODE.toml``, whose keys
are the fields of `Language`. Lists of words are separated by spaces, and are in lower case.
"""

import difflib
import re
from collections.abc import Mapping
from functools import cache, reduce
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from wordkin.core.errors import OptionError
from wordkin.core.strings import fold

FOLDER = Path(__file__).with_name("languages")


class Inflections(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What the tagger's lemmas are checked against."""

    endings: dict[str, str] = {}  # for each tag, endings and what a lemma has instead: "ies>y"
    regular: str = ""  # the endings that are trusted in a word that no dictionary has
    infinitive: str = ""  # a pattern
    plural: str = ""  # the endings that mark a rare word as inflected, if the dictionary agrees
    participle: str = ""  # the ending that makes an adjective of a verb that has no other form
    lists_inflected: bool = False  # whether the dictionary often has such a form as a lemma


class TermShape(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The shape of a multiword term.

    `pattern` is a regular expression with a letter for each word, and the head in the first group:
    N noun, P name, A adjective or a participle used as one, V participle after its noun, M number,
    D article, L link.
    """

    pattern: str
    links: str | None = None  # the prepositions that may stand in a term; without the list, all
    articles: str = ""  # the determiners that may, as lemmas
    pointing: str = ""  # words that count or point as determiners do, and so are in no term
    joined: bool = False  # whether a tree, if there is one, must join the words and name the head
    # Patterns for the forms by which a term is cited, the best first. One that occurs names it.
    cited: tuple[str, ...] = ()


class VariantPatterns(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How the spelling of one word varies. Patterns match lemmas in lower case.

    A pattern only proposes a pair of the corpus's words. How the corpus uses them decides.
    """

    # Patterns and replacements: both spellings of a word are the same once all apply.
    regional: tuple[tuple[str, str], ...] = ()
    accents_optional: bool = False  # whether writers commonly leave them off
    telling_hyphen: str = "^$"  # the words in which a hyphen often tells them from another


class RelationPatterns(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How a text relates two words, X and Y, and how it spells opposites.

    A pattern has up to four words between X and Y, and may have one before them. "|" parts the
    choices for a word. A comma or a bracket may follow the first of the two, and one of `articles`
    may precede the second. In the first three fields, X is the narrower word.
    """

    example: tuple[str, ...] = ()  # "Y such as X"
    definition: tuple[str, ...] = ()  # "X is a Y"
    naming: tuple[str, ...] = ()  # "Y called X"
    alias: tuple[str, ...] = ()  # "X also known as Y"
    contrast: tuple[str, ...] = ()  # "neither X nor Y"
    alternative: tuple[str, ...] = ()  # "X or Y"
    conjunction: tuple[str, ...] = ()  # "X and Y"
    articles: str = ""  # the indefinite ones
    skipped: str = ""  # words that may stand anywhere in a pattern, as the definite articles may
    negative_prefixes: str = ""
    opposed_affixes: str = ""  # pairs of prefixes or of suffixes: "over/under -ful/-less"


class Language(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A language's data. It is plain data, so that a model or a build can carry it."""

    code: str = ""
    names: str = ""  # what --lang accepts besides the code; the first is shown, without hyphens
    function_words: str = ""  # the most frequent: they identify it, and the starts of sentences
    relative_pronouns: str = ""  # as lemmas
    abbreviations: str = ""  # words that keep their full stop, or their first or last apostrophe
    ordinal_stop: bool = False  # whether a full stop marks an ordinal, as in "am 3. Mai"
    segmenter: str = ""  # the library that finds its words, if no spaces part them
    dictionary: str = ""  # simplemma's code for it, where that is another
    # Patterns, and the text that replaces them in every word, as for optional stress marks.
    respell: tuple[tuple[str, str], ...] = ()
    apostrophe_words: str = ""  # a pattern for single words that hold one, as "auto's" does
    clitics: tuple[str, ...] = ()  # patterns whose two groups are words; each is split in turn
    # Patterns and their words: a verb with pronouns joined to it, unless the tagger knows the whole
    # as one word. The verb loses the accent that the pronouns gave it.
    enclitics: tuple[tuple[str, str], ...] = ()
    # Spellings that stand for several words. Each ending in braces is added to both sides.
    contractions: dict[str, str] = {}
    whole_after: dict[str, str] = {}  # contractions that are a word of their own after these tags
    lower_case: dict[str, str] = {}  # the capitals whose small letters are not Unicode's usual ones
    particle_first: bool = False  # whether "fängt ... an" is "anfangen", not "fangen an"
    verb_marker: str = ""  # what tells an encoder a verb from its noun: "to " in "to bank"
    inflections: Inflections = Inflections()
    # Unless more is known, a term may have either order, and the trees say which words belong.
    terms: TermShape = TermShape("[ANP]*(N)A*(?:L[AN]*NA*)?", joined=True)
    variants: VariantPatterns = VariantPatterns()
    relations: RelationPatterns = RelationPatterns()

    @property
    def name(self) -> str:
        return self.names.split()[0].replace("-", " ") if self.names else self.code

    def lower(self, words: pl.Series) -> pl.Series:
        """Put words in lower case."""
        return (
            words.str.replace_many(self.lower_case) if self.lower_case else words
        ).str.to_lowercase()

    def spelled(self, words: pl.Series) -> pl.Series:
        """Apply `respell` to words."""
        for pattern, text in self.respell:
            words = words.str.replace_all(pattern, text)
        return words

    def changes(self) -> dict[str, Any]:
        """Give the fields that differ from the built-in data, in the form that `language` takes."""
        own, built_in = (msgspec.to_builtins(each) for each in (self, language(self.code)))
        return {name: value for name, value in own.items() if value != built_in[name]}


def language(code: str, changes: Mapping[str, Any] | None = None) -> Language:
    """Give a language's data, with any fields replaced. An unlisted one has only the defaults."""
    known = languages().get(code, Language(code))
    return msgspec.convert(msgspec.to_builtins(known) | {**changes}, Language) if changes else known


def with_learnt(code: str, learnt: Mapping[str, Any]) -> Language:
    """Give a language's data, with what a treebank has taught wherever none is built in."""
    known, blank = language(code), Language()
    written = {name for name in learnt if getattr(known, name) != getattr(blank, name)}
    # The ways of splitting a word depend on each other.
    splitting = {"clitics", "enclitics", "contractions"}
    if any(getattr(known, name) for name in splitting):
        written |= splitting
    return language(code, {name: learnt[name] for name in learnt.keys() - written})


@cache
def languages() -> dict[str, Language]:
    """Give every listed language, by its code."""
    files = {path.stem: msgspec.toml.decode(path.read_bytes()) for path in FOLDER.glob("*.toml")}
    layers: dict[str, list[dict[str, Any]]] = {}
    for codes, table in [*files.pop("shared").items(), *files.items()]:
        for code in codes.split():
            layers.setdefault(code, [{"code": code}]).append(table)
    return {code: msgspec.convert(reduce(_over, layers[code]), Language) for code in sorted(layers)}


def _over(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    both = (key for key in above if isinstance(below.get(key), dict))
    return below | above | {key: _over(below[key], above[key]) for key in both}


@cache
def any_language() -> Language:
    """Give the data for text whose language was not stated: the words of every listed one."""

    def united(field: str) -> str:
        return " ".join(getattr(known, field) for known in languages().values())

    return Language(
        function_words=united("function_words"), relative_pronouns=united("relative_pronouns")
    )


@cache
def all_function_words() -> frozenset[str]:
    """Give the function words of every listed language."""
    return frozenset(any_language().function_words.split())


def has_model(code: str) -> bool:
    return (FOLDER / f"{code}.npz").is_file()


def language_code(text: str) -> str:
    """The short code for a language as a user typed it, such as ``pt-BR`` or ``English``."""
    words: list[str] = re.findall(r"[^\W_]+", fold(text)) or [""]
    names = {
        fold(name): code for code, known in languages().items() for name in known.names.split()
    }
    # A name may be of several words, and a region or a script may follow it.
    for size in range(len(words), 0, -1):
        if code := names.get("-".join(words[:size])):
            return code
    if not re.fullmatch("[a-z]{2,3}", words[0]) or re.match(r"\w+ \w{4}", text.strip()):
        close = difflib.get_close_matches("-".join(words), names, 1, 0.8)
        hint = f" Did you mean {names[close[0]]}?" if close else ""
        raise OptionError(f"--lang takes a language code such as en, es or hi, not {text!r}.{hint}")
    return words[0]
