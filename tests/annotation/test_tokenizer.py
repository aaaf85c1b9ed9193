import textwrap
import unicodedata

import pytest
from annotation.tables import assert_contract, plain, sentences
from hypothesis import given, settings
from hypothesis import strategies as st

from wordkin.annotation.parsers import none, rules
from wordkin.annotation.sentences import LONGEST_SENTENCE


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("en", "The co-author's e-mail didn't come", "The co-author 's e-mail did n't come"),
        ("en", "We cannot, and shouldn't've", "We can not , and should n't 've"),
        ("en", "Pay $3,000.50 (or 5%) by 10:30", "Pay $ 3,000.50 ( or 5 % ) by 10:30"),
        ("en", "see https://a.org/x?y=1, www.b.net/c.", "see https://a.org/x?y=1 , www.b.net/c ."),
        ("en", "Ask ann@mill.org at AT&T", "Ask ann@mill.org at AT&T"),
        ("en", "He waited--and _waited_...", "He waited -- and waited ..."),
        ("en", "an ex\xadam\xadple of ﬁre", "an example of fire"),
        ("en", "a beau-\r\ntiful, well-\nknown town", "a beautiful , well-known town"),
        ("es", "Al salir del bar quiso dárselo", "A el salir de el bar quiso dar se lo"),
        ("es", "Carlos sigue riéndose, sin oírlo", "Carlos sigue riendo se , sin oír lo"),
        ("es", "Duarte revierte la charla", "Duarte revierte la charla"),
        ("fr", "L’eau qu'il boit au bar, dit-elle", "L' eau qu' il boit à le bar , dit -elle"),
        ("fr", "Il a des fruits des îles", "Il a des fruits de les îles"),
        ("fr", "aujourd'hui, un rendez-vous", "aujourd'hui , un rendez-vous"),
        ("pt", "Quis fazê-lo na segunda-feira", "Quis fazer lo em a segunda-feira"),
        ("pt", "Ele nos viu nos campos, dir-se-ia", "Ele nos viu em os campos , diria se"),
        ("gl", "Díxolle que se foi coa nai", "Dixo lle que se foi con a nai"),
        ("hi", "मुझे किताबें पसंद हैं।", "मुझे किताबें पसंद हैं ।"),
    ],
)
def test_words(lang, text, words):
    assert sentences(rules(lang).annotate([text])) == [words]


@pytest.mark.parametrize(
    "expected",
    [
        ["Mr. J. Smith met Dr. Brown .", "They talked ."],
        ["It is made in the U.S.", "The rest is not ."],
        ["See No . 5 on p. 12 , e.g. the map ."],
        ["Stop ! said he .", "Why ?", "Nobody knew ."],
        ["the cat sat .", "the dog ran ."],
        ["यह घर है ।", "वह पेड़ है ।"],
    ],
)
def test_sentence_ends(expected):
    text = " ".join(expected)
    for mark in ".,!?।":
        text = text.replace(f" {mark}", mark)
    assert sentences(none("en").annotate([text])) == expected


def test_closing_quotes_stay_with_their_sentence():
    table = none("en").annotate(["“Go home.” He went. ‘Why?’ she asked."])
    assert sentences(table) == ['" Go home . "', "He went .", "' Why ? ' she asked ."]


PROSE = (
    "The café’s owner told Anna Lind that the “old mill” near London Road had been sold to "
    "Mr. Brown and Peter Gray in 1901. Nobody in Little Marlow believed Henry until Tuesday."
)


@pytest.mark.parametrize("width", [30, 40, 55, 72])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wrapped_decomposed_text_equals_clean_text(width, line_end):
    wrapped = line_end.join(textwrap.wrap(unicodedata.normalize("NFD", PROSE), width))
    clean = PROSE.replace("’", "'").replace("“", '"').replace("”", '"')
    assert plain(rules("en").annotate([wrapped])).equals(plain(rules("en").annotate([clean])))


def test_a_heading_is_a_sentence():
    table = none("en").annotate([f"Early life\n{PROSE}\nLater years\n\nshe left"])
    assert [sentences(table)[i] for i in (0, 3, 4)] == ["Early life", "Later years", "she left"]


def test_a_contraction_keeps_its_spelling():
    table = rules("es").annotate(["Del mar."])
    assert table.select("form", "surface", "space").rows() == [
        ("De", "Del", False),
        ("el", "", True),
        ("mar", None, False),
        (".", None, True),
    ]


def test_a_transcript_is_cut_and_loses_nothing():
    words = ["and", "then", "we", "saw", "the", "river"] * 200
    table = rules("en").annotate([" ".join(words)])
    assert table["form"].to_list() == words
    assert table["sentence"].value_counts()["count"].max() == LONGEST_SENTENCE
    assert_contract(table)


def test_more_distinct_words_than_the_first_table_holds():
    words = [f"w{number}" for number in range(200_000)]
    assert none("en").annotate([" ".join(words)])["form"].to_list() == words


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text("abnstTW19ж .,'-:/@+#!(€", max_size=60))
def test_the_tokens_spell_the_text(text):
    table = none("en").annotate([text])
    spelled = "".join(form + " " * space for form, space in table.select("form", "space").rows())
    assert spelled.split() == text.split()


CODES = """C++ C# F# g++ C++17 .NET .Net ASP.NET TCP/IP I/O OS/2 main.rs Node.js .gitignore p53 IL-6
4K CD4+ Ca2+-dependent H.264 .05 mRNA"""


@pytest.mark.parametrize("word", CODES.split())
def test_a_code_or_a_product_is_one_word(word):
    table = none("en").annotate([f"We use {word} ({word}), and {word}. They agree."])
    assert sentences(table) == [f"We use {word} ( {word} ) , and {word} .", "They agree ."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("he/she and/or input/output", ["he / she and / or input / output"]),
        ("HE/SHE AND/OR INPUT/OUTPUT", ["HE / SHE AND / OR INPUT / OUTPUT"]),
        ("C/C++/C#/.NET html5/css3", ["C / C++ / C# / .NET html5 / css3"]),
        ("CD4+CD25+ TNF/IL-6 A+B 50+ #5", ["CD4+ CD25+ TNF / IL-6 A + B 50 + # 5"]),
        ("It rose. p53 fell.", ["It rose .", "p53 fell ."]),
        ("It eased pain.12 It held.3,4 So", ["It eased pain . 12", "It held . 3,4", "So"]),
        ("Try it.The end .We ate 12.Go", ["Try it .", "The end .", "We ate 12 .", "Go"]),
        ("Mr.Gray was glad.the rest not", ["Mr. Gray was glad . the rest not"]),
    ],
)
def test_marks_that_part_words(text, expected):
    assert sentences(none("en").annotate([text])) == expected
