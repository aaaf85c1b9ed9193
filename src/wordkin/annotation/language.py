"""What is known of each language's spelling, and whether a text is in the language claimed."""

import re
import unicodedata
from collections import Counter
from functools import cache
from pathlib import Path

import msgspec
import polars as pl

from wordkin.core.errors import InputError, OptionError
from wordkin.core.strings import normalize

FOLDER = Path(__file__).with_name("languages")

_SAMPLE = 200_000  # characters
# Runs longer than most words, of Han and hiragana or of Thai, Lao, Myanmar and Khmer.
_UNSEGMENTED = re.compile(
    "[\u3041-\u309f\u3400-\u9fff\U00020000-\U0003ffff]{5,}"
    "|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{16,}"
)


class Language(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One table of ``languages/spelling.toml``, which explains the fields."""

    names: str = ""
    function_words: str = ""
    abbreviations: str = ""
    clitics: tuple[str, ...] = ()
    enclitics: tuple[tuple[str, str], ...] = ()
    contractions: dict[str, str] = {}
    whole_after: dict[str, str] = {}
    lower_case: dict[str, str] = {}

    def lower(self, words: pl.Series) -> pl.Series:
        """Put words in lower case."""
        return (
            words.str.replace_many(self.lower_case) if self.lower_case else words
        ).str.to_lowercase()


@cache
def _languages() -> dict[str, Language]:
    return msgspec.toml.decode((FOLDER / "spelling.toml").read_bytes(), type=dict[str, Language])


def language(code: str) -> Language:
    """A language's spelling; for an unlisted language, nothing but Unicode's rules."""
    return _languages().get(code, Language())


@cache
def all_function_words() -> frozenset[str]:
    """The function words of every listed language."""
    return frozenset(w for known in _languages().values() for w in known.function_words.split())


def has_model(code: str) -> bool:
    return (FOLDER / f"{code}.npz").is_file()


def language_code(text: str) -> str:
    """The short code for a language as a user typed it, such as ``pt-BR`` or ``English``."""
    code = re.split(r"[-_.]", normalize(text).strip().lower())[0]
    for known, spelling in _languages().items():
        if code in spelling.names.lower().split():
            return known
    if not re.fullmatch("[a-z]{2,3}", code):
        raise OptionError(f"--lang takes a language code such as en, es or hi, not {text!r}.")
    return code


def check_language(sample: str, lang: str) -> None:
    """Refuse text that has no spaces between words, or that the model of `lang` would garble."""
    sample = normalize(sample[:_SAMPLE])
    # Each such character stands for half a word or so, however many letters other words have.
    if sum(map(len, _UNSEGMENTED.findall(sample))) > max(8, len(sample.split())):
        raise InputError(
            "This text has no spaces between its words, as in Chinese, Japanese or Thai. Segment"
            " it first, or name its --lang with a --parser that can, such as stanza(lang=zh)."
        )
    code = language_code(lang)
    if not has_model(code):
        return
    words = _words(sample)
    problem = f"This text does not look like {_name(code)}, which --lang {code} expects."
    if rival := _rival(words, code):
        raise InputError(f"{problem} It looks like {_name(rival)}: pass --lang {rival}.")
    own = sum(words[word] for word in language(code).function_words.split())
    accented = sum(count for word, count in words.items() if not word.isascii())
    foreign_prose = words.total() >= 100 and own < 0.03 * words.total() < accented / 5
    scripts: Counter[str] = Counter()
    for letter, count in Counter(sample).items():
        if letter.isalpha():
            scripts[unicodedata.name(letter, "?").split()[0]] += count
    if scripts["LATIN"] < scripts.total() / 3 or foreign_prose:
        raise InputError(f"{problem} Pass its language's code, as in --lang hi or --lang fi.")


def check_no_model_fits(sample: str, code: str) -> None:
    """Refuse text that is plainly in a language with a model, when `code` has none."""
    words = _words(normalize(sample[:_SAMPLE]))
    if (rival := _rival(words, code)) and has_model(rival):
        # An unlisted relative, such as Asturian, shares many function words, but not nearly all.
        listed = language(rival).function_words.split()
        if sum(words[word] > words.total() / 5000 for word in listed) >= 0.8 * len(listed):
            raise InputError(
                f"--lang {code} has no model, so this text would not be parsed. "
                f"It looks like {_name(rival)}: pass --lang {rival}."
            )


def _words(sample: str) -> Counter[str]:
    """Capitalised words stay so, and match no list: "Los Angeles" is no sign of Spanish."""
    return Counter(w if w.istitle() else w.lower() for w in re.findall(r"[^\W\d_]+", sample))


def _name(code: str) -> str:
    return language(code).names.split()[0]


def _rival(words: Counter[str], code: str) -> str | None:
    """The language whose function words clearly outnumber those of `code`, if there is one."""
    lists = {name: set(spelling.function_words.split()) for name, spelling in _languages().items()}

    def uses(listed: set[str]) -> int:
        return sum(words[word] for word in listed)

    best = max(lists, key=lambda name: uses(lists[name]))
    own = lists.get(code, set())
    theirs, ours = lists[best] - own, own - lists[best]
    varied = sum(len(word) > 1 for word in theirs & words.keys()) >= 3
    return best if varied and uses(theirs) > max(3 * uses(ours), 0.06 * words.total()) else None
