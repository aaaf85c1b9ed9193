"""Kinds in entries and explanations, in Python, on the command line and in the explorer."""

import json
import shutil
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient
from lists import store_relations, thesaurus_of, with_relations
from typer.testing import CliRunner

import wordkin as wk
from wordkin.cli import app
from wordkin.explorer.app import create_app

RELATIONS = (
    "van broader car 0.9",
    "car opposite kettle 0.8",
    "car synonym truck 0.45",
    "boat sibling car 0.6",
    "CR abbreviation car 0.5",
    "car synonym soup 0.01",
)


@pytest.fixture(scope="module")
def folder(users_files, tmp_path_factory):
    folder = shutil.copytree(users_files / "my-thesaurus", tmp_path_factory.mktemp("marks") / "b")
    return store_relations(folder, *RELATIONS)


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    return result.stdout


def test_neighbors_have_their_kinds_from_either_side(tmp_path):
    thesaurus = with_relations(thesaurus_of({"car": "van soup truck", "van": "car"}), *RELATIONS)
    once = replace(thesaurus, lists=replace(thesaurus.lists, few_lookups=True))
    for each in (thesaurus, once):
        assert [n.kind for n in each.similar("car")] == ["narrower", None, "synonym"]
        assert each.readings("van")[0][0].kind == "broader"
    assert "narrower" in thesaurus.similar("car")._repr_html_()
    wk.export(thesaurus, tmp_path / "car.jsonl", words=["car"], k=2)
    assert (
        json.loads((tmp_path / "car.jsonl").read_text()) == thesaurus.similar("car", k=2).to_dict()
    )
    wk.export(thesaurus, tmp_path / "broader.tsv", kind="broader")
    assert (tmp_path / "broader.tsv").read_text().splitlines()[1:] == ["van\tNOUN\tcar\tNOUN\t1.0"]


def test_the_first_look_ups_scan_and_give_what_the_indexes_do(folder, monkeypatch):
    def answers(thesaurus):
        return thesaurus.similar("Cars"), list(thesaurus.relations("cr")), "vans" in thesaurus

    expected = answers(wk.load(folder))
    monkeypatch.setattr("wordkin.thesaurus.lists._WORDS_PER_SCAN", 1)
    thesaurus = wk.load(folder)
    assert answers(thesaurus) == expected
    assert "_every_mark" not in vars(thesaurus.marked)
    assert [answers(thesaurus) for _ in range(5)] == [expected] * 5
    assert "_every_mark" in vars(thesaurus.marked)


def test_the_commands_show_kinds(folder):
    assert run("similar", folder, "cars").splitlines()[1:5] == [
        "  CR stands for car",
        "  synonyms: truck?",
        "  opposites: kettle",
        "  narrower: van",
    ]
    neighbors = json.loads(run("similar", folder, "car", "--json"))["neighbors"]
    assert {n["word"]: n["kind"] for n in neighbors}["van"] == "narrower"
    assert run("explain", folder, "car", "van", "--sentences", 0).splitlines()[1:3] == [
        "  car includes van (narrower, confidence 0.90): a reason",
        "  Both van and car.  [one.txt]",
    ]
    assert wk.load(folder).explain("car", "soup").to_dict()["relation"] is None


def test_the_entry_reads_like_a_thesaurus(folder):
    with TestClient(create_app([folder]), base_url="http://localhost") as client:
        page = client.get("/word?word=car").text
        parts = (
            "Also written",
            "Synonyms",
            "Both car and truck.",
            "Opposites",
            "Narrower",
            "Neighbors",
        )
        places = [page.index(f">{part}") for part in parts]
        assert places == sorted(places)
        assert "is a kind of" in client.get("/pair?word=van&other=car").text
