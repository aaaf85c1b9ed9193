"""Whether a text is in the language claimed."""

import re
import unicodedata
from collections import Counter

from wordkin.annotation.language import has_model, language, language_code, languages
from wordkin.core.errors import InputError
from wordkin.core.strings import normalize

_SAMPLE = 200_000  # characters
# Runs longer than most words, of Han and hiragana or of Thai, Lao, Myanmar and Khmer.
_UNSEGMENTED = re.compile(
    "[\u3041-\u309f\u3400-\u9fff\U00020000-\U0003ffff]{5,}"
    "|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{16,}"
)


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
    lists = {name: set(spelling.function_words.split()) for name, spelling in languages().items()}

    def uses(listed: set[str]) -> int:
        return sum(words[word] for word in listed)

    best = max(lists, key=lambda name: uses(lists[name]))
    own = lists.get(code, set())
    theirs, ours = lists[best] - own, own - lists[best]
    varied = sum(len(word) > 1 for word in theirs & words.keys()) >= 3
    return best if varied and uses(theirs) > max(3 * uses(ours), 0.06 * words.total()) else None
