"""Whether a text is in the language claimed."""

import re
import unicodedata
from collections import Counter

from wordkin.annotation.language import Language, has_model, language, language_code, languages
from wordkin.annotation.segmenting import ALPHABETS, CLAUSE, HAN, HIRAGANA, SEGMENTERS
from wordkin.core.errors import InputError
from wordkin.core.strings import normalize

_SAMPLE = 200_000  # characters
_VARIED = 30  # distinct words


def check_segmented(sample: str, own: Language, segments: bool) -> None:
    """Refuse text without spaces between its words, unless the parser `segments` that script."""
    sample = normalize(sample[:_SAMPLE])
    # Each such character stands for half a word or so, however many letters other words have.
    if sum(map(len, CLAUSE.findall(sample))) <= max(8, len(sample.split())):
        return
    found = language(_unspaced_language(sample))
    if found.segmenter == own.segmenter and segments:
        return
    library = SEGMENTERS[found.segmenter]
    steps = [] if found.segmenter == own.segmenter else [f"pass --lang {found.code}"]
    steps += [] if library.versions() else [f"add {library.how_to_install()}"]
    raise InputError(
        f"This text looks like {found.name}, with no spaces between its words. To have them "
        f"found, {', and '.join(steps) or 'use the default --parser'}."
    )


def _unspaced_language(sample: str) -> str:
    scripts = ALPHABETS | {"zh": HAN, "ja": HIRAGANA}
    letters = {code: len(re.findall(f"[{script}]", sample)) for code, script in scripts.items()}
    letters["ja"] *= 8  # Chinese has no hiragana, and Japanese has much Han
    return max(letters, key=letters.__getitem__)


def check_language(sample: str, lang: str) -> None:
    """Refuse text that the built-in model of `lang` would garble."""
    sample = normalize(sample[:_SAMPLE])
    code = language_code(lang)
    if not has_model(code):
        return
    words = _words(sample)
    problem = f"This text does not look like {language(code).name}, which --lang {code} expects."
    if rival := _rival(words, code):
        raise InputError(f"{problem} It looks like {language(rival).name}: pass --lang {rival}.")
    uses = sorted(words[word] for word in language(code).function_words.split())
    # The commonest two may be another language's words as well, as "on" is in Finnish. But a text
    # that repeats a few words need have no more than two.
    own = sum(uses[:-2] if len(words) >= _VARIED else uses)
    accented = sum(count for word, count in words.items() if not word.isascii())
    foreign_prose = words.total() >= 100 and own < 0.03 * words.total() < accented / 3
    scripts: Counter[str] = Counter()
    for letter, count in Counter(sample).items():
        if letter.isalpha():
            scripts[_script(letter)] += count
    if scripts[_script(language(code).function_words[0])] < scripts.total() / 3 or foreign_prose:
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
                f"It looks like {language(rival).name}: pass --lang {rival}."
            )


def _words(sample: str) -> Counter[str]:
    """Capitalised words stay so, and match no list: "Los Angeles" is no sign of Spanish."""
    return Counter(w if w.istitle() else w.lower() for w in re.findall(r"[^\W\d_]+", sample))


def _script(letter: str) -> str:
    return unicodedata.name(letter, "?").split()[0]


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
