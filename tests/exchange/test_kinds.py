"""Kinds in the exports, as Lucene, MyThes, rdflib and wn read them."""

import random
from itertools import combinations
from zipfile import ZipFile

import pytest
from consumers import library, lucene_search, mythes_lookup
from lists import joined, thesaurus_of, with_relations

import wordkin as wk
from wordkin.exchange.wordnet.files import read_wordnet

THESAURUS = with_relations(
    thesaurus_of(
        {"dog": "poodle hound cat animal wolf", "poodle": "animal", "heat": "cold warmth"}
    ),
    "MRI abbreviation magnetic_resonance_imaging 0.99",
    "heat opposite cold 0.98",
    "dog synonym hound 0.97",
    "poodle broader dog 0.96",
    "dog broader animal 0.95",
    "dog sibling cat 0.94",
    "heat synonym warmth 0.3",
)


@pytest.fixture
def export(tmp_path):
    review = wk.Review(tmp_path / "review.csv")

    def write(to, thesaurus=THESAURUS, **options):
        wk.export(thesaurus, tmp_path / "out", to, review=review, **options)
        return tmp_path / "out"

    write.review = review
    return write


def test_unreviewed_rules_are_confident_equivalents_unless_more_is_asked(export):
    def rules(**options):
        return export("solr", unreviewed=True, words=["dog", "heat"], **options).read_text()

    assert rules() == "dog => dog, hound\n"
    assert rules(kind="broader") == "dog => dog, poodle\n"
    assert rules(min_confidence=0) == "dog => dog, hound, wolf\nheat => heat, warmth\n"
    assert rules(k=1) == ""
    export.review.decide("hound", "dog", "opposite")
    assert rules() == ""


def test_in_lucene_phrases_find_abbreviations_and_broader_words_find_narrower(export, tmp_path):
    export.review.decide_all(export.review.candidates(THESAURUS, min_confidence=0.9))
    export.review.decide("WT", "wild-type", "abbreviation")
    scan, full = "An MRI scan", "A magnetic resonance imaging scan"
    texts = [scan, full, "Imaging a magnetic resonance", "dog", "poodle", "cat", "heat", "cold"]
    (tmp_path / "texts").write_text("\n".join([*texts, "WT mice"]))
    expected = {
        "magnetic resonance imaging": {scan, full},
        "Magnetic Resonance Imaging scan": {scan, full},
        "mri": {scan, full},
        "wild-type mice": {"WT mice"},
        "dog": {"dog", "poodle"},
        "poodle": {"poodle"},
        "heat": {"heat"},
    }
    assert lucene_search(export("solr"), tmp_path / "texts", *expected) == expected


def test_mythes_reads_antonyms_and_generic_terms(export, tmp_path):
    export.review.decide("dog", "cat", "opposite")
    file = export("libreoffice", unreviewed=True, kind="equivalent,opposite,broader")
    with ZipFile(file) as extension:
        extension.extractall(tmp_path)
    assert mythes_lookup(tmp_path, ["dog", "cold"]) == {
        "dog": [["hound", "animal (generic term)", "poodle (narrower term)", "cat (antonym)"]],
        "cold": [["heat (antonym)"]],
    }


def skos(file):
    rdflib = library("rdflib")
    graph = rdflib.Graph().parse(file, format="turtle")
    names = dict(graph.subject_objects(rdflib.SKOS.prefLabel))

    def pairs(path):
        return {(str(names[a]), str(names.get(b, b))) for a, b in graph.subject_objects(path)}

    verbs = ("altLabel", "broader", "narrower", "related")
    return {v: pairs(rdflib.SKOS[v]) for v in verbs} | {"above": pairs(rdflib.SKOS.broader * "+")}


def test_skos_has_labels_and_a_hierarchy(export):
    found = skos(export("skos"))
    assert found["altLabel"] == {
        ("dog", "hound"),
        ("hound", "dog"),
        ("magnetic resonance imaging", "MRI"),
    }
    assert found["broader"] == {("poodle", "dog"), ("dog", "animal")}
    assert ("poodle", "animal") not in found["related"]
    assert {("heat", "cold"), ("dog", "cat"), ("dog", "wolf")} <= found["related"]
    export.review.decide("animal", "poodle", "broader")
    assert skos(export("skos"))["broader"] == {("animal", "poodle"), ("poodle", "dog")}
    found = skos(export("skos(reviewed=true)"))
    assert (found["broader"], found["altLabel"]) == ({("animal", "poodle")}, set())


def test_a_name_keeps_its_own_concept_under_a_noun(export):
    both = joined(thesaurus_of({"city": "town"}), thesaurus_of({"Paris": "Rome"}, "PROPN"))
    export.review.decide("Paris", "city", "broader", pos="PROPN")
    assert ":PROPN-Paris skos:broader :NOUN-city ." in export("skos", both).read_text()


def tangled(seed):
    """A thesaurus in which any pair may have any kind."""
    rng, words = random.Random(seed), ["a<b", "c&d", *"efghij"]
    kinds = ["synonym", "synonym", "opposite", "broader", "narrower", "sibling"]
    rows = [f"{a} {rng.choice(kinds)} {b} {rng.uniform(0.9, 1)}" for a, b in combinations(words, 2)]
    lists = {word: " ".join(w for w in words if w != word) for word in words}
    return with_relations(thesaurus_of(lists), *rows)


@pytest.mark.parametrize("seed", range(3))
def test_skos_keeps_its_integrity_conditions(export, seed):
    found = skos(export("skos", tangled(seed)))
    assert found["narrower"] == {pair[::-1] for pair in found["broader"]} != set()
    assert all(a != b for a, b in found["altLabel"] | found["above"])
    assert found["above"].isdisjoint(found["related"] | {p[::-1] for p in found["related"]})


def test_wn_loads_the_wordnet(export, tmp_path, monkeypatch):
    wn = library("wn")
    monkeypatch.setattr(wn.config, "data_directory", tmp_path / "wn")
    export.review.decide("Dog", "cur", "accept")
    wn.add(export("lmf(id=pets)"), progress_handler=None)
    net = wn.Wordnet("pets:1")
    assert [synset.lemmas() for synset in net.synsets("dog")] == [["dog", "cur"], ["dog", "hound"]]
    (path,) = net.synsets("poodle", pos="n")[0].hypernym_paths()
    assert [synset.lemmas()[0] for synset in path] == ["dog", "animal"]
    (opposite,) = net.senses("cold")[0].get_related("antonym")
    assert opposite.word().lemma() == "heat"
    assert "magnetic_resonance_imaging" in read_wordnet(tmp_path / "out").senses["lemma"]


@pytest.mark.parametrize("seed", range(3))
def test_a_wordnet_is_valid_and_its_synsets_are_the_equivalents(export, seed):
    lmf, validate = library("wn.lmf"), library("wn.validate").validate
    thesaurus = tangled(seed)
    (lexicon,) = lmf.load(export("lmf", thesaurus), progress_handler=None)["lexicons"]
    report = validate(lexicon, progress_handler=None)
    assert [code for code, check in report.items() if check["items"]] == []
    lemmas = {s["id"]: e["lemma"]["writtenForm"] for e in lexicon["entries"] for s in e["senses"]}
    members = ([lemmas[sense] for sense in synset["members"]] for synset in lexicon["synsets"])
    together = {frozenset(pair) for synset in members for pair in combinations(synset, 2)}
    assert together == {frozenset((r.word, r.other)) for r in thesaurus.relations(kind="synonym")}


def test_a_wordnet_without_any_pair_is_refused(export):
    with pytest.raises(wk.OptionError, match="no such pair"):
        export("lmf(reviewed=true)")
