"""The ranked list of terms, and its files."""

import csv
import json
import re
import subprocess
import sys

import consumers
import pytest
from corpora import write_prose
from fastapi.testclient import TestClient

import wordkin as wk
from wordkin.explorer.app import create_app

BIOLOGY = (
    "They measured the gene expression. We saw the large house. " * 12
    + "The doctor read the DNA sequences. She read a DNA sequence. He read the DNA sequences. " * 3
    + "We like the <secret> & hidden merger. " * 2
)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("term-list")
    wk.build(write_prose(root / "prose", files=1), root / "general", terms="none")
    (write_prose(root / "texts", files=1) / "biology.txt").write_text(BIOLOGY)
    wk.build(root / "texts", root / "special", lang="en")
    return root


def by_term(build, **options):
    return {found.term: found for found in wk.terms(build, n=None, **options)}


def test_terms_have_counts_forms_heads_and_examples(root):
    found = by_term(root / "special")
    term = found["DNA sequence"]
    assert (term.count, term.forms, term.head) == (9, ["DNA sequences", "DNA sequence"], "sequence")
    assert ("DNA sequence" in term.example, term.document) == (True, "biology.txt")
    assert (found["soup"].head, found["hidden merger"].has_entry) == (None, False)
    # The two are equally frequent, but one has everyday words.
    assert found["gene expression"].score > 3 * found["large house"].score
    assert list(found) == sorted(found, key=lambda term: -found[term].score)
    assert set(by_term(root / "special", multiword=False)) == {t for t in found if " " not in t}


def test_keyness_counts_terms_that_the_other_build_has_no_entry_for(root):
    found = by_term(root / "special", against=root / "general")
    here, there = (wk.open_build(root / n).manifest.corpus.tokens for n in ("special", "general"))
    seen = len(re.findall("hot soup", (root / "prose" / "0-0.txt").read_text()))
    expected = (seen * 1e6 / here + 1) / (seen * 1e6 / there + 1)
    assert found["hot soup"].score == pytest.approx(expected)
    assert found["gene expression"].score == pytest.approx(12e6 / here + 1)


def test_a_shared_build_lists_no_rare_term_and_no_sentence(root, tmp_path):
    wk.export(root / "special", tmp_path / "shared", "share")
    found = by_term(tmp_path / "shared")
    assert (found["DNA sequence"].head, found["DNA sequence"].example) == ("sequence", None)
    assert all(term.count >= 5 for term in found.values())
    assert not any("merger" in term for term in found)
    assert "merger" not in wk.open_build(tmp_path / "shared").terms.table["head"]


def test_the_csv_file_can_be_given_back_as_a_list(root, tmp_path):
    listed = wk.terms(root / "special", n=4, multiword=True)
    listed.write(tmp_path / "terms.csv")
    with (tmp_path / "terms.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["term"] for row in csv.DictReader(file)] == [term.term for term in listed]
    recipe = wk.Recipe.load("lin", terms=tmp_path / "terms.csv")
    assert set(recipe.terms) == {term.term for term in listed}


def test_translate_toolkit_reads_the_tbx_file(root, tmp_path):
    tbx = consumers.library("translate.storage.tbx")
    listed = wk.terms(root / "special", n=None)
    listed.write(tmp_path / "terms.tbx")
    units = tbx.tbxfile.parsefile(str(tmp_path / "terms.tbx")).units
    assert [unit.source for unit in units] == [term.term for term in listed]
    contexts = [unit.xmlelement.findtext(".//descrip[@type='context']") for unit in units]
    assert contexts == [term.example for term in listed]


def test_no_input_is_written_over(root):
    with pytest.raises(wk.WordkinError):
        wk.terms(root / "special", n=1).write(root / "texts" / "biology.txt", "csv")
    assert (root / "texts" / "biology.txt").read_text() == BIOLOGY
    with pytest.raises(wk.OptionError, match=r"\.csv or \.tbx"):
        wk.terms(root / "special", n=1).write(root / "terms.doc")


def test_the_command_and_the_explorer_give_the_same_list(root):
    command = [sys.executable, "-m", "wordkin", "terms", root / "special", "-n", "3", "--json"]
    printed = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    assert printed == wk.terms(root / "special", n=3).to_dict()
    with TestClient(create_app([root / "special", root / "general"]), "http://localhost") as client:
        assert client.get("/api/terms?most=3").json()["terms"] == printed["terms"]
        page = client.get("/terms?multiword=True").text
        assert "gene expression</a>" in page
        assert "<secret>" not in page
        assert "keyness" in client.get("/keywords?against=general").text
        assert client.get("/api/glossary?to=tbx").text.startswith("<?xml")
