"""Damaged text gives the words of the clean text."""

import html

import pytest
from annotation.tables import plain, sentences
from hypothesis import given, settings
from hypothesis import strategies as st

from wordkin.annotation.parsers import none, rules
from wordkin.annotation.repair import repair_text

CLEAN = "We don't know why the baker's café isn't open."


def parsed(text, lang="en"):
    return plain(rules(lang).annotate([text]))


@pytest.mark.parametrize("apostrophe", [*"’‘´`ʼ′\x92", "\\'", "&#39;", "&amp;rsquo;", "â€™"])
def test_apostrophes(apostrophe):
    assert parsed(CLEAN.replace("'", apostrophe)).equals(parsed(CLEAN))


@pytest.mark.parametrize(
    "damaged",
    [
        "We do n't know why the baker 's café is n't open .",
        "We don &apos;t know why the baker &apos;s café isn &apos;t open .",
        "We don ' t know why the baker ’s café isn ' t open .",
        "We dont know why the baker's caf&eacute;&nbsp;isnt open.",
        "We don't kn\u200bow w\u200chy \u200dthe\u200d ba\xadker's c\ufeffafé isn't \ufe0fopen.",
        "We don't ｋｎｏｗ 𝐰𝐡𝐲 the baker's café iſn't open.",
        "We _don't_ know __why__ the _baker_'s café isn't _open._",
        "We don't know¹ why the baker's café²³ isn't open.⁴,⁵",
    ],
)
def test_the_clean_texts_words_and_links(damaged):
    assert parsed(damaged).drop("space", "surface").equals(parsed(CLEAN).drop("space", "surface"))


@pytest.mark.parametrize(
    ("text", "code_page"),
    [
        ("Über die Straße läuft ein Bär", "cp1252"),
        ("Aquí está la señal", "latin-1"),
        ("Старый город спит", "latin-1"),
    ],
)
def test_mojibake(text, code_page):
    garbled = text.encode().decode(code_page)
    assert plain(none("und").annotate([garbled])).equals(plain(none("und").annotate([text])))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("the of(cid:12)ce (cid:13)oor (cid:3)", "the office floor \ufffd"),
        ("a mis(cid:99)ing sign", "a mis\ufffding sign"),
        ("it -lrb- 1999 -RRB- ran", "it ( 1999 ) ran"),
        ("the pre-\nand post-war years", "the pre - and post-war years"),
        ("it was good- really good", "it was good - really good"),
        ("an Anglo-\nSaxon and IL-\n6", "an Anglo-Saxon and IL-6"),
        ("a well\ufffeknown man", "a well-known man"),
        ("the letter 's' and the dogs' d", "the letter ' s ' and the dogs ' d"),
        ("4 km² of snake_case ___ 1º", "4 km² of snake_case ___ 1º"),
        ("می\u200cخواهم ශ්\u200dරී", "می\u200cخواهم ශ්\u200dරී"),
        ("he said, 'I'm p53's friend'", "he said , ' I 'm p53 's friend '"),
        ("as in Figs. B and C", "as in Figs. B and C"),
        ("a thous-\nand men", "a thousand men"),
    ],
)
def test_words(text, words):
    assert sentences(rules("en").annotate([text])) == [words]


@pytest.mark.parametrize(
    "hyphen",
    ["- \n", "-\n    ", "-\n\n", "- ", "\xad\n", "¬\n", "⸗\n", "\u2010\n", "\ufffe", "\x02"],
)
def test_line_end_hyphens(hyphen):
    text = "The town needs a new hospital, and soon."
    assert parsed(text.replace("hosp", f"hos{hyphen}p")).equals(parsed(text))


def test_many_broken_lines_stay_one_sentence():
    line = (
        "pital that the people of the town and of all the farms round it built for the Old hos-\n"
    )
    assert len(sentences(rules("en").annotate([f"A hos-\n{line * 4}pital fell."]))) == 1


def test_a_word_is_not_mended_across_documents():
    assert sentences(rules("en").annotate(["a hos-", "pital"])) == ["a hos -", "pital"]


def test_token_lists_are_repaired():
    table = none("en").annotate_tokens([["cafÃ©", "&amp;", "ﬁre", "&nbsp;"]], [0])
    assert sentences(table) == ["café & fire -"]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.text('ab é<>"\n', max_size=12), max_size=4))
def test_documents_keep_their_bounds(documents):
    assert repair_text([html.escape(text) for text in documents]).documents() == documents
