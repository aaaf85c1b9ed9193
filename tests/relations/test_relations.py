import json
import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from corpora import conllu, write_prose
from typer.testing import CliRunner

import wordkin as wk
from wordkin.cli import app
from wordkin.core.store import Store
from wordkin.corpus.corpus import Corpus
from wordkin.pipeline.stages import occurrence_finder
from wordkin.relations.find import find_relations
from wordkin.thesaurus.relations import RelationTable

DEFINED = "The nurse measured the heart rate (HR) of Qzvault."
LINES = [
    DEFINED,
    "The nurse measured both Heart Rates (HRs) at the same time of the day.",
    "The clerk called human resources (HR) today.",
    "The cook used a xyzzy plugh (XP) once.",
    "The doctor gave dexamethasone (DEX) to Qzvault.",
    *["The nurse measured the HR again.", "The doctor gave DEX daily."] * 6,
    *["The doctor gave dexamethasone daily.", "They will recover from the fever."] * 6,
    *["The doctor treated severe anemia with iron.", "We grew the wild-type strain."] * 8,
    "The doctor treated severe anaemia with iron.",
    "They saw severe anaemias with fever.",
    "We grew the wildtype strain.",
    "We grew the wild type strain.",
    "The cook used a dry extract (DEX) once.",
    *["The surgeon removed the large tumor.", "The surgeon removed the large tumour."] * 6,
    "The surgeon removed the large tumor.",
    "Please re-cover old chairs.",
    *["We waited for four hours."] * 6,
]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("relations")
    (write_prose(root / "texts", files=1) / "notes.txt").write_text("\n\n".join(LINES))
    wk.build(root / "texts", root / "build")
    return root / "build"


def pairs(relations):
    return [(r.word, r.other) for r in relations]


def test_meanings_are_counted_and_quoted(folder):
    found = {r.other: r for r in wk.load(folder).relations("HR")}
    assert {long: r.count for long, r in found.items()} == {"heart rate": 2, "human resources": 1}
    assert found["heart rate"].sentence == DEFINED
    assert found["heart rate"].document == "notes.txt"


def test_either_side_shows_the_other_without_an_entry(folder):
    thesaurus = wk.load(folder)
    assert pairs(thesaurus.relations("xp")) == [("XP", "xyzzy plugh")]
    assert pairs(thesaurus.relations("Xyzzy-Plugh")) == [("XP", "xyzzy plugh")]
    with pytest.raises(wk.UnknownWordError, match="It stands for 'xyzzy plugh'"):
        thesaurus.similar("XP")
    with pytest.raises(wk.UnknownWordError, match="It is abbreviated as 'DEX'") as raised:
        thesaurus.similar("dry extract")
    assert raised.value.suggestions == ("DEX",)
    with pytest.raises(wk.UnknownWordError):
        thesaurus.relations("zebra")


def test_variants_and_no_false_friends(folder):
    assert set(pairs(wk.load(folder).relations(kind="variant"))) == {
        ("anaemia", "anemia"),
        ("tumour", "tumor"),
        ("wildtype", "wild-type"),
        ("wild type", "wild-type"),
        ("wild type strain", "wild-type strain"),
    }


def test_a_rare_variant_leads_to_the_common_entry(folder):
    thesaurus = pickle.loads(pickle.dumps(wk.load(folder)))
    assert thesaurus.similar("Anaemia").word == "anemia"
    assert "re-cover" not in thesaurus
    assert "is a variant of 'anemia'" in run("similar", folder, "anaemia")
    assert pairs(thesaurus.relations("anemia", kind="variant")) == [("anemia", "anaemia")]


def test_an_accent_may_tell_words_apart(tmp_path):
    def uses(before, noun, after, times):
        return [f"{before}/DET/2/det {noun}/NOUN/3/nsubj {after}/VERB/0/root"] * times

    sentences = uses("mi", "papá", "cantar", 20) + uses("el", "papa", "rezar", 3)
    sentences += uses("ese", "árbol", "crecer", 20) + uses("ese", "arbol", "crecer", 3)
    (tmp_path / "a.conllu").write_text(conllu(*sentences), encoding="utf-8")
    thesaurus = wk.build(tmp_path / "a.conllu", lang="es", recipe="plain", min_count=5)
    assert pairs(thesaurus.relations()) == [("arbol", "árbol")]


def test_the_commands(folder):
    (row,) = json.loads(run("relations", folder, "--kind", "variant", "-n", 1, "--json"))[
        "relations"
    ]
    assert list(row)[:6] == ["word", "pos", "other", "other_pos", "kind", "confidence"]
    assert DEFINED in run("relations", folder, "heart rates")
    similar = json.loads(run("similar", folder, "DEX", "--json"))
    assert {r["other"] for r in similar["relations"]} == {"dexamethasone", "dry extract"}
    assert "DEX stands for dexamethasone" in run("similar", folder, "dexamethasone")
    with pytest.raises(wk.OptionError, match="Did you mean 'variant'"):
        run("relations", folder, "--kind", "variants")


def test_the_export_quotes_only_when_asked_and_obeys_the_review(folder, tmp_path):
    table = pl.read_csv(run("export", folder, "--to", "relations").encode(), separator="\t")
    assert table.equals(wk.load(folder).relations().to_frame()[:, :6])
    assert table["confidence"].is_sorted(descending=True)
    (tmp_path / "review.csv").write_text("word,neighbor,decision\nanemia,anaemia,reject\n")
    to = "relations(sentences=true)"
    text = run("export", folder, "--to", to, "--review", tmp_path / "review.csv")
    assert DEFINED in text
    assert "anaemia" not in text


def test_a_shared_build_names_only_entries(folder, tmp_path):
    wk.export(folder, tmp_path / "shared", "share")
    shared = set(pairs(wk.load(tmp_path / "shared").relations(kind="variant abbreviation")))
    assert shared == {("DEX", "dexamethasone"), ("tumour", "tumor")}
    files = (tmp_path / "shared").glob("data/relations-*/*.parquet")
    stored = "".join(pl.read_parquet(file).write_csv() for file in files)
    assert "DEX" in stored
    assert not [w for w in ("Qzvault", "xyzzy", "anaemia", "notes.txt", "with iron") if w in stored]


def test_shards_and_threads_change_nothing(folder):
    class Part:
        def __init__(self, numbers):
            self.numbers, self.key = numbers, str(numbers)

        def load(self):
            return replace(shard, content=shard.tokens.of_sentences(self.numbers))

    build, store, executor = wk.open_build(folder), Store.temporary(), wk.Executor(2)
    (shard,) = build.corpus
    parts = list(map(Part, np.array_split(np.arange(len(shard.tokens.sentence_documents)), 20)))
    corpus = Corpus(lambda *_: parts)
    find = occurrence_finder(corpus, build.manifest.corpus, build.terms, store, executor)
    table = find_relations(corpus, build.thesaurus, build.terms, find, store, executor)
    assert (
        table.pairs.drop("document").collect().equals(build.relations().to_frame().drop("document"))
    )


def test_a_kind_with_a_converse_is_turned(folder):
    row = {"word": "van", "other": "car", "entry": "van", "other_entry": "car", "kind": "broader"}
    rows = pl.DataFrame(row | {"pos": "NOUN", "other_pos": "NOUN", "confidence": 0.9})
    thesaurus = replace(wk.load(folder), relation_table=RelationTable.of([rows], []))
    assert str(thesaurus.relations("vans")[0]) == "van is a kind of car"
    assert str(thesaurus.relations("car")[0]) == "car includes van"
    assert pairs(thesaurus.relations(kind="narrower")) == [("car", "van")]


def test_the_explorer_shows_the_defining_sentence(folder, tmp_path):
    from fastapi.testclient import TestClient

    from wordkin.explorer.app import create_app

    shutil.copytree(folder, tmp_path / "build")
    with TestClient(create_app([tmp_path / "build"]), base_url="http://localhost") as client:
        assert DEFINED in client.get("/word?word=HR").text
        assert "tumour <small>variant</small>" in client.get("/word?word=tumor").text


def test_an_earlier_build_says_how_to_get_relations(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "builds" / "format-1.zip", tmp_path)
    earlier = next(tmp_path.rglob("manifest.json")).parent
    with pytest.raises(wk.OptionError, match="wordkin build DIR -o DIR"):
        wk.open_build(earlier).relations()
