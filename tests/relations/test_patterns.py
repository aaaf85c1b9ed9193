import numpy as np
import pytest

import wordkin as wk
from wordkin.annotation.language import RelationPatterns, language
from wordkin.counting.words import Words
from wordkin.relations.patterns import PATTERNS, Matcher

TAGS = {"N": "NOUN", "A": "ADJ", "V": "VERB", "R": "ADV"}


def found(tmp_path, text, lang="en"):
    """Find the patterns in sentences whose content words are tagged, as in "pears/N"."""
    lines = []
    for sentence in text.split(" . "):
        for number, token in enumerate(sentence.split(), 1):
            form, _, tag = token.partition("/")
            lines.append(f"{number}\t{form}\t{form}\t{TAGS.get(tag, 'X')}\t_\t_\t_\t_\t_\t_")
        lines.append("")
    (tmp_path / "a.conllu").write_text("\n".join(lines) + "\n", encoding="utf-8")
    (shard,) = wk.read_corpus(tmp_path / "a.conllu")
    inner = np.zeros(len(shard.tokens), np.bool_)
    x, y, pattern = Matcher.of(language(lang).relations).find(Words.of(shard), inner)
    sides = (shard.tokens.strings("form", side) for side in (x, y))
    return {f"{a} {PATTERNS[p]} {b}" for a, b, p in zip(*sides, pattern, strict=True)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fruits/N , such/A as the ripe/A pears/N", {"pears example Fruits"}),
        ("fruits/N such as pears/N , figs/N and plums/N",
         {f"{fruit} example fruits" for fruit in ("pears", "figs", "plums")}
         | {"pears list figs", "figs list plums"}),
        ("oaks/N , elms/N and other/A trees/N",
         {"oaks example trees", "elms example trees", "oaks list elms"}),
        ("an oak/N is a tall/A tree/N", {"oak definition tree"}),
        ("an oak/N is a kind/N of tree/N", {"oak definition tree"}),
        ("the oak/N is the tree/N", set()),
        ("maize/N ( also/R known/V as corn/N )", {"maize alias corn"}),
        ("maize/N , or corn/N", {"maize alias corn"}),
        ("rye/N , maize/N , or rice/N", {"rye list maize", "maize list rice"}),
        ("from hot/A to very/R cold/A", {"hot contrast cold"}),
        ("too hot/A to cold/A", set()),
        ("either rise/V or fall/V", {"rise contrast fall"}),
        ("they rise/V or fall/V", {"rise alternative fall"}),
        ("trees/N as such oaks/N", set()),
        ("trees/N grow/V like oaks/N", set()),
        ("trees/N such as . oaks/N", set()),
        ("trees/N", set()),
    ],
)  # fmt: skip
def test_english(tmp_path, text, expected):
    assert found(tmp_path, text) == expected


@pytest.mark.parametrize(
    ("lang", "example", "contrast"),
    [
        ("es", "Y rojas/A tales como las X", "ni X ni Y"),
        ("gl", "X e outras Y", "nin X nin Y"),
        ("pt", "Y , tais como a X", "tanto X quanto Y"),
        ("fr", "Y tels que les X", "X plutôt que Y"),
        ("it", "Y come ad esempio la X", "né X né Y"),
        ("de", "Y wie zum Beispiel/N der X", "sowohl X als auch Y"),
        ("nl", "Y zoals een X", "zowel X als Y"),
        ("ru", "такие Y , как X", "как X , так и Y"),
    ],
)
def test_other_languages(tmp_path, lang, example, contrast):
    text = f"{example} . {contrast}".replace("X", "pera/N").replace("Y", "fruta/N")
    assert found(tmp_path, text, lang) == {"pera example fruta", "pera contrast fruta"}


def test_a_language_without_patterns_still_has_its_punctuation(tmp_path):
    assert found(tmp_path, "ek/N , alm/N ( ulmus/N", "sv") == {"ek list alm", "alm bracket ulmus"}


@pytest.mark.parametrize("pattern", ["", "X", "X or", "X or X", "a b X or Y", "X a b c d e Y"])
def test_a_wrong_pattern_is_named(pattern):
    with pytest.raises(wk.OptionError, match="should have X and Y"):
        Matcher.of(RelationPatterns(alias=(pattern,)))
