import random
import string

import pytest

import wordkin as wk
from wordkin.terminology.abbreviations import find_definitions


def defined(*texts, lang="en"):
    (shard,) = wk.read_corpus(texts=list(texts), lang=lang)
    return find_definitions(shard.tokens)["short", "long"].rows()


@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        ("He had a mild myocardial infarction (MI) in May.", "MI", "myocardial infarction"),
        ("He had an MI (myocardial infarction) in May.", "MI", "myocardial infarction"),
        ("It raised the heart rate [HR] at once.", "HR", "heart rate"),
        ("It raised the heart rate (HR; 80 beats a minute).", "HR", "heart rate"),
        ("The pulse (heart rate, HR) was taken.", "HR", "heart rate"),
        ("We fitted two wind turbines (WTs) there.", "WTs", "wind turbines"),
        ('They wrote to the Bank of England (hereafter "BoE").', "BoE", "Bank of England"),
        ("The rats got dexamethasone (DEX) daily.", "DEX", "dexamethasone"),
        ("It binds growth factor beta (GF-β) well.", "GF-β", "growth factor beta"),
        ("We used an anti-growth hormone (GH) serum.", "GH", "growth hormone"),
        ("It rose with non-contact time (NCT) alone.", "NCT", "non-contact time"),
    ],
)
def test_a_definition_is_found(text, short, long):
    assert defined(text) == [(short, long)]


def test_brackets_that_define_nothing():
    assert not defined(
        "The mean was higher (P < 0.05) in the first figure (Figure 2).",
        "The kit came from a supplier (Calbiochem, CA) and the study (s) ended.",
        "She was born in Springfield (Sweden) and never left (ever",
        "It is open () and [ ] shut ( , ) here (;).",
        "(AB) opens the sentence, and so does [CD].",
    )


def test_other_languages():
    french = "Il écrit à l'Office national des forêts (ONF) et à l'ADE (agence de l'eau)."
    assert defined(french, lang="fr") == [
        ("ONF", "Office national des forêts"),
        ("ADE", "agence de l'eau"),
    ]
    russian = "Это высшее учебное заведение (ВУЗ) города."
    assert defined(russian, lang="ru") == [("ВУЗ", "высшее учебное заведение")]


def test_any_initials_find_their_words():
    chance, pairs = random.Random(0), []
    for _ in range(100):
        initials = chance.sample(string.ascii_lowercase, chance.randint(2, 5))
        words = [first + "".join(chance.choices("aeioulmnr", k=6)) for first in initials]
        pairs.append(("".join(initials).upper(), " ".join(words)))
    assert defined(*(f"We then saw the {long} ({short}) again." for short, long in pairs)) == pairs


def test_no_jumble_of_brackets_is_an_error():
    chance = random.Random(0)
    pieces = [*"()[],;:'\" ", " ", "AB", "a", "big", "l'", "é", "The", "Ⅷ", "ß", "."]
    texts = ["The " + "".join(chance.choices(pieces, k=30)) for _ in range(500)]
    assert all(short and long for short, long in defined(*texts, lang="xx"))
