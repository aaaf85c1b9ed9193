"""Resolving typed words: readings, reasons, counts and suggestions."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lists import thesaurus_of
from typer.testing import CliRunner

import wordkin as wk
from wordkin.cli import app
from wordkin.core.strings import fold, folded

# Each line is a sentence and its number of copies. A word is form/lemma/tag, and then its relation
# to the last word if that matters. "+" glues it to the next, and "=" makes it two words' spelling.
SENTENCES = """
12 left/leave/VERB
 5 left/left/NOUN
 9 found/find/VERB
 5 found/found/VERB
 6 War/War/PROPN
14 war/war/NOUN
20 Congress/Congress/PROPN
 5 congress/congress/NOUN
 6 AIDS/AIDS/PROPN
 9 aids/aid/NOUN
30 est/être/AUX
 5 sont/être/VERB
 7 est/est/NOUN
25 can/can/AUX
 5 can/can/NOUN
 3 can/can/AUX+ not/not/PART
 8 société/société/NOUN
 1 societe/societe/NOUN
 6 países/país/NOUN
 6 œuvre/œuvre/NOUN
 6 année/année/NOUN
 5 sûr/sûr/NOUN
22 sur/sur/ADP
 6 tariff/tariff/NOUN
 6 economy/economy/NOUN
 5 economies/economy/NOUN
 1 swordfish9/economy/NOUN
21 those/that/PRON
23 her/she/PRON
 2 her/her/NOUN
 2 volcanoes/volcano/NOUN
 7 del= de/de/ADP el/el/DET
 6 dar/dar/VERB
 1 dárselo= dar/dar/VERB se/él/PRON
10 New/New/PROPN/compound York/York/PROPN
 1 York/York/PROPN
 2 Gene/Gene/PROPN/compound Pool/Pool/PROPN
 6 gene/gene/NOUN pool/pool/NOUN
"""


def conllu_of(sentence):
    words = sentence.split()
    lines = [f"1-2\t{words.pop(0)[:-1]}" + "\t_" * 8] if words[0].endswith("=") else []
    for number, word in enumerate(words, 1):
        form, lemma, tag, relation = [*word.rstrip("+").split("/"), "dep"][:4]
        misc = "SpaceAfter=No" if word.endswith("+") else "_"
        lines.append(f"{number}\t{form}\t{lemma}\t{tag}\t_\t_\t{number + 1}\t{relation}\t_\t{misc}")
    return "\n".join([*lines, f"{len(words) + 1}\tnow\tnow\tADV\t_\t_\t0\troot\t_\t_", "", ""])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lookup")
    lines = (line.split(None, 1) for line in SENTENCES.strip().split("\n"))
    text = "".join(conllu_of(sentence) * int(copies) for copies, sentence in lines)
    (folder / "corpus.conllu").write_text(text, encoding="utf-8")
    options = {"recipe": "plain", "contexts": "window", "weighting": "log", "min_count": 5, "k": 3}
    wk.build(folder / "corpus.conllu", folder / "build", **options)
    return folder / "build"


@pytest.fixture(scope="module")
def thesaurus(folder):
    return wk.load(folder)


def named(entries):
    return " ".join(f"{entry.word}/{entry.pos}" for entry in entries)


def missing(thesaurus, word):
    with pytest.raises(wk.UnknownWordError) as caught:
        thesaurus.similar(word)
    assert word not in thesaurus
    assert caught.value.word == word
    return caught.value


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("left", "leave/VERB left/NOUN"),
        ("found", "find/VERB found/VERB"),
        ("War", "war/NOUN War/PROPN"),
        ("congress", "Congress/PROPN congress/NOUN"),
        ("AIDS", "AIDS/PROPN aid/NOUN"),
        ("est", "être/VERB est/NOUN"),
        ("societe", "société/NOUN"),
        ("PAISES", "país/NOUN"),
        ("oeuvre", "œuvre/NOUN"),
        ("L\u2019anne\u0301e", "année/NOUN"),
        ("economy's", "economy/NOUN"),
        ("darselo", "dar/VERB"),
        (" new   york ", "New York/PROPN"),
    ],
)
def test_the_commonest_reading_comes_first(folder, thesaurus, typed, readings):
    assert named(thesaurus.readings(typed)) == readings
    assert wk.open_build(folder).look_up(typed) == thesaurus.readings(typed)
    assert thesaurus.similar(typed) == thesaurus.readings(typed)[0]
    assert typed in thesaurus


def test_every_entry_can_be_asked_for(thesaurus):
    for word, pos in thesaurus.words.select("word", "pos").rows():
        assert named([thesaurus.similar(word, pos)]) == f"{word}/{pos}"


def test_a_pair_is_taken_as_spelled_if_it_can_be(thesaurus):
    pairs = [("left", "war"), ("left", "found"), ("War", "tariff")]
    found = [(why.word, why.other) for why in (thesaurus.explain(*pair) for pair in pairs)]
    assert found == [("left", "war"), ("leave", "find"), ("war", "tariff")]


@pytest.mark.parametrize(
    ("typed", "reason", "suggestions"),
    [
        ("those", "Seen 21 times, taken for a function word", ()),
        ("del", "Seen 7 times, taken for a function word", ()),
        ("cannot", "Seen 3 times, taken for a function word", ()),
        ("sur", "Seen 22 times, taken for a function word", ("sûr",)),
        ("her", "Seen 25 times: 23 times, taken for a function word", ()),
        ("volcanoes", "Seen 2 times as a form of 'volcano', below the minimum of 5.", ()),
        ("volcano", "Seen 2 times, below the minimum of 5. It is written 'volcanoes'.", ()),
        ("York", "Seen 11 times: 10 times, within a longer name", ("New York",)),
        ("gene pool", "A phrase gets one through", ()),
        ("Gene Pool", "As a name it is below the minimum of 5. A phrase gets", ()),
        ("tarrif", "Not in the corpus.", ("tariff",)),
        ("ecomony", "Not in the corpus.", ("economy",)),
    ],
)
def test_a_word_without_an_entry_gets_a_true_reason(thesaurus, typed, reason, suggestions):
    error = missing(thesaurus, typed)
    assert error.reason.startswith(reason)
    assert error.reason in str(error)
    assert error.suggestions == suggestions


def test_a_list_is_resolved_as_single_words_are(thesaurus):
    rows, absent = thesaurus.resolver.find_all(["left", "those", "oeuvre", "yeti"])
    assert named(thesaurus.lists.entry(row, 1) for row in rows) == "leave/VERB left/NOUN œuvre/NOUN"
    assert absent == ["those", "yeti"]


def test_imported_lists_resolve_without_a_corpus():
    lists = thesaurus_of({"Apple": "apple", "apple": "café"})
    assert [lists.similar(word).word for word in ("Apple", "apple", "CAFE")] == [
        *lists.words["word"]
    ]
    assert str(missing(lists, "aple")) == "No entry for 'aple'. Did you mean 'Apple' or 'apple'?"


def test_a_shared_build_resolves_but_names_no_rare_word(folder, tmp_path):
    wk.export(folder, tmp_path / "shared", "share")
    shared = wk.load(tmp_path / "shared")
    found = [shared.similar(word).word for word in ("left", "est", "economies")]
    assert found == ["leave", "être", "economy"]
    assert missing(shared, "volcanoes").reason == "This build has no record of it."
    (part,) = (tmp_path / "shared" / "data").glob("thesaurus-*")
    stored = "".join(pl.read_parquet(file).write_csv() for file in part.glob("*.parquet"))
    assert "economies" in stored
    assert not [word for word in ("volcano", "swordfish9") if word in stored]


def test_a_build_of_the_first_format_gives_no_count(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "builds" / "format-1.zip", tmp_path)
    old = wk.load(tmp_path / "build")
    assert old.similar("KETTLES").word == "kettle"
    assert missing(old, "the").reason == "As DET it is taken for a function word or a mark."
    assert missing(old, "those").reason == "This build has no record of it."


def test_the_command_names_other_readings_and_the_end_of_a_list(folder):
    def similar(*arguments):
        return CliRunner().invoke(app, ["similar", str(folder), *arguments])

    assert "Also left with --pos NOUN, seen 5 times." in similar("left").stdout
    assert "'can' is seen 33 times: 28 times, taken for a function word" in similar("can").stdout
    long = similar("War", "-k", "300", "--json")
    assert json.loads(long.stdout)["other_readings"] == [
        {"word": "War", "pos": "PROPN", "count": 6}
    ]
    assert long.stderr == "This build lists 3 neighbors. Build with -k 300 for more.\n"
    assert not similar("War", "-k", "3").stderr


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.text(st.characters(max_codepoint=0x500) | st.sampled_from("ﬁŒ\u2019\u3000"))))
def test_a_column_is_folded_as_a_typed_word_is(words):
    column = pl.DataFrame({"word": words}, {"word": pl.String}).select(folded(pl.col("word")))
    assert column["word"].to_list() == list(map(fold, words))
