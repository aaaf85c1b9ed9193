"""Each format that lists pairs, read back by the program that it is meant for."""

import codecs
import csv
import json
import sqlite3
from contextlib import closing
from xml.etree import ElementTree

import polars as pl
import pytest
from consumers import library
from hypothesis import given, settings
from hypothesis import strategies as st
from lists import joined, lists_of, thesaurus_of

import wordkin as wk
from wordkin.core.spreadsheets import unguarded
from wordkin.exchange.exports import EXPORTS

AWKWARD = [
    *("#", "<", "<3", '"', "_", "null", "nan", "NA", "café", "pick up", "pick_up", "a,b", "=)"),
    *("+1", "-x", "@a", "'=", "1/2", "U.S.", "a\\b", "&amp;", "))", "a\u2028b", "~%20", "犬"),
]


def ring(words):
    """Each word's one neighbor is the next."""
    return thesaurus_of({w: {n: 0.5} for w, n in zip(words, [*words[1:], words[0]], strict=True)})


def pairs_of(thesaurus):
    return thesaurus.to_frame().select("word", "neighbor", "score").rows()


def read_tsv(path):
    lines = path.read_bytes().decode().split("\n")[1:-1]
    return [(w, n, float(s)) for w, _, n, _, s in (line.split("\t") for line in lines)]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    return [(unguarded(r["word"]), unguarded(r["neighbor"]), float(r["score"])) for r in rows]


def read_jsonl(path):
    entries = map(json.loads, path.read_bytes().splitlines())
    return [(e["word"], n["word"], n["score"]) for e in entries for n in e["neighbors"]]


def read_parquet(path):
    return pl.read_parquet(path).select("word", "neighbor", "score").rows()


def read_sqlite(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT word, neighbor, score FROM neighbors").fetchall()


def read_graphml(path):
    graph = library("igraph").Graph.Read_GraphML(str(path))
    return [(e.source_vertex["label"], e.target_vertex["label"], e["weight"]) for e in graph.es]


def read_skos(path):
    rdflib = library("rdflib")
    graph = rdflib.Graph().parse(path, format="turtle")
    label = {uri: str(text) for uri, text in graph.subject_objects(rdflib.SKOS.prefLabel)}
    return [(label[a], label[b], 0.5) for a, b in graph.subject_objects(rdflib.SKOS.related)]


def read_html(path):
    page = path.read_text(encoding="utf-8")
    items = ElementTree.fromstring(page[page.index("<dl>") :])
    return [(dt[0].text, dd.text, 0.5) for dt, dd in zip(items[::2], items[1::2], strict=True)]


def read_lin(path):
    return pairs_of(wk.open_thesaurus(path))


READERS = {name[5:]: read for name, read in globals().copy().items() if name.startswith("read_")}


@pytest.mark.parametrize("to", READERS)
def test_awkward_words_stay_as_they_are(tmp_path, to):
    wk.export(ring(AWKWARD), tmp_path / "out", to)
    assert sorted(READERS[to](tmp_path / "out")) == sorted(pairs_of(ring(AWKWARD)))


@pytest.mark.parametrize("to", READERS)
@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.lists(st.text("aé\"'\\<>&#;,=()|%._1", min_size=1), min_size=2, max_size=8, unique=True))
def test_any_words_stay_as_they_are(tmp_path_factory, to, words):
    path = tmp_path_factory.mktemp("export") / "out"
    wk.export(ring(words), path, to)
    assert sorted(READERS[to](path)) == sorted(pairs_of(ring(words)))


@pytest.mark.parametrize("to", READERS)
def test_filters_and_rejections_reach_every_format(tmp_path, to):
    thesaurus = thesaurus_of({"hot": {"cold": 0.5, "warm": 0.5, "dry": 0.1}, "cold": {"hot": 0.5}})
    review = wk.Review(tmp_path / "review.csv")
    review.decide("cold", "hot", "reject")
    wk.export(thesaurus, tmp_path / "out", to, review=review, min_score=0.2)
    assert READERS[to](tmp_path / "out") == [("hot", "warm", 0.5)]


@pytest.mark.parametrize("to", [*READERS, "review", "latex", "solr", "libreoffice"])
def test_no_pairs_make_an_empty_file_and_the_same_pairs_the_same_bytes(tmp_path, to):
    wk.export(ring(AWKWARD), tmp_path / "none", to, min_score=1, unreviewed=True)
    assert b"caf" not in (tmp_path / "none").read_bytes()
    for name in "ab":
        wk.export(ring(AWKWARD), tmp_path / name, to, unreviewed=True)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_tsv_is_exactly_its_contract(tmp_path):
    wk.export(thesaurus_of({"a": {'"': 0.5, "b\tc": 0.25}}, pos="_"), tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_bytes() == (
        b'word\tpos\tneighbor\tneighbor_pos\tscore\na\t_\t"\t_\t0.5\na\t_\tb c\t_\t0.25\n'
    )


def test_csv_shows_a_spreadsheet_its_encoding_and_no_formula(tmp_path):
    thesaurus = thesaurus_of({"=)": {"+1": 0.5, "-x": 0.25}, "@a": {"café": -0.5, "1/2": -1}})
    wk.export(thesaurus, tmp_path / "out.csv", "csv(semicolons=true)")
    assert (tmp_path / "out.csv").read_bytes() == codecs.BOM_UTF8 + (
        "word;pos;neighbor;neighbor_pos;score\r\n'=);NOUN;'+1;NOUN;0,5\r\n'=);NOUN;'-x;NOUN;0,25\r\n"
        "'@a;NOUN;café;NOUN;-0,5\r\n'@a;NOUN;'1/2;NOUN;-1,0\r\n"
    ).encode()


@pytest.mark.parametrize("to", ["review", "review(semicolons=true)"])
def test_the_sheet_once_filled_in_is_a_review_file(tmp_path, to):
    sheet, thesaurus = tmp_path / "sheet.csv", ring([*AWKWARD, "# 1"])
    wk.export(thesaurus, sheet, to)
    mark = b";" if "semicolons" in to else b","
    sheet.write_bytes(sheet.read_bytes().replace(mark * 3, mark + b"reject" + mark * 2))
    wk.export(thesaurus, tmp_path / "left.tsv", review=sheet)
    assert read_tsv(tmp_path / "left.tsv") == []
    wk.Review(sheet).undo("=)", "+1")
    wk.export(thesaurus, tmp_path / "next.csv", "review", review=sheet)
    assert read_csv(tmp_path / "next.csv") == [("=)", "+1", 0.5)]


def test_jsonl_has_the_shape_of_a_look_up(tmp_path):
    thesaurus = thesaurus_of({"sofa": "couch bed"}, counts={"sofa": 3, "bed": 2})
    wk.export(thesaurus, tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_bytes()) == thesaurus.similar("sofa").to_dict()


def two_tags():
    nouns = thesaurus_of({"run": "jog trip", "pick up": "van"}, counts={"run": 2})
    verbs = thesaurus_of({"run": "walk", "pick up": {"lift up": 0.25}}, "VERB", {"run": 9})
    return joined(nouns, verbs)


def test_skos_has_a_stable_uri_for_each_word_and_tag(tmp_path):
    rdflib = library("rdflib")
    wk.export(two_tags(), tmp_path / "out.ttl", "skos(base=https://example.org/t/, lang=en)")
    graph, ours = rdflib.Graph().parse(tmp_path / "out.ttl"), "https://example.org/t/"
    verb = rdflib.URIRef(f"{ours}VERB-pick%20up")
    assert str(graph.value(verb, rdflib.SKOS.related)) == f"{ours}VERB-lift%20up"
    assert graph.value(verb, rdflib.SKOS.prefLabel) == rdflib.Literal("pick up", lang="en")
    assert len(list(graph.subjects(rdflib.RDF.type, rdflib.SKOS.Concept))) == 9
    with pytest.raises(wk.OptionError, match="base"):
        EXPORTS.parse("skos(base=no scheme)")


def test_nltk_reads_lins_files_by_part_of_speech(tmp_path, monkeypatch):
    nltk = library("nltk")
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    for name in ("simN.lsp", "simV.lsp", "all.lsp"):
        wk.export(two_tags(), tmp_path / name)
    reader = library("nltk.corpus.reader").LinThesaurusCorpusReader(str(tmp_path))
    assert dict(reader.scored_synonyms("run", "simN.lsp")) == {"jog": 1.0, "trip": 0.5}
    assert dict(reader.scored_synonyms("pick up", "simV.lsp")) == {"lift up": 0.25}
    assert lists_of(wk.open_thesaurus(tmp_path / "all.lsp"))["run", "_"] == ["walk"]


def test_graphml_holds_no_character_that_xml_forbids_and_no_distance_as_a_weight(tmp_path):
    wk.export(thesaurus_of({"a\x01": "b"}, is_distance=True), tmp_path / "out.graphml")
    graph = library("igraph").Graph.Read_GraphML(str(tmp_path / "out.graphml"))
    assert graph.vs["label"] == ["a\ufffd", "b"]
    assert graph.es[0].attributes() == {"distance": 1.0}


def test_latex_holds_no_command_of_the_corpus(tmp_path):
    wk.export(thesaurus_of({r"\input{x}": "50% a_b"}), tmp_path / "out.tex")
    assert (tmp_path / "out.tex").read_text(encoding="utf-8") == (
        r"\noindent\hangindent=1em\textbf{\textbackslash{}input\{x\}} \textsc{noun}"
        r"\quad 50\%, a\_b\par" + "\n"
    )
