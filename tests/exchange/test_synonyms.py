"""The synonym files, as Lucene and MyThes read them."""

from dataclasses import replace
from xml.etree import ElementTree
from zipfile import ZipFile

import polars as pl
import pytest
from consumers import lucene_rules, mythes_lookup
from lists import joined, thesaurus_of

import wordkin as wk
from wordkin.counting.corpus_words import CorpusWords

THESAURUS = thesaurus_of({"sofa": "couch bed", "hot": "cold", "bank": "shore lender"})


def solr(tmp_path, decisions, thesaurus=THESAURUS, to="solr", **options):
    review = wk.Review(tmp_path / "review.csv")
    for decision in decisions:
        review.decide(*decision.split())
    wk.export(thesaurus, tmp_path / "synonyms.txt", to, review=review, **options)
    return (tmp_path / "synonyms.txt").read_bytes().decode()


def test_only_accepted_pairs_are_synonyms_and_they_do_not_chain(tmp_path):
    decisions = ["sofa couch accept", "bank shore accept", "bank lender one-way", "tv telly accept"]
    assert solr(tmp_path, decisions) == (
        "bank => bank, shore, lender\ncouch => couch, sofa\nshore => shore, bank\n"
        "sofa => sofa, couch\ntelly => telly, tv\ntv => tv, telly\n"
    )
    assert solr(tmp_path, [], words=["sofa"]) == "sofa => sofa, couch\n"


def test_unreviewed_candidates_follow_the_accepted_and_omit_the_rejected(tmp_path):
    decisions = ["cold hot reject", "sofa bed one-way", "shore bank one-way"]
    assert solr(tmp_path, decisions, unreviewed=True) == (
        "bank => bank, lender\nshore => shore, bank\nsofa => sofa, bed, couch\n"
    )


@pytest.mark.parametrize("to", ["solr", "libreoffice"])
def test_with_nothing_accepted_both_ways_forward_are_named(tmp_path, to):
    with pytest.raises(wk.OptionError, match=r"--to review.*--unreviewed"):
        solr(tmp_path, ["hot cold reject"], to=to)
    assert not (tmp_path / "synonyms.txt").exists()


def test_inflected_forms_bring_no_rejected_pair_back(tmp_path):
    forms = {"form": ["saw", "sees", "'s", "views"], "word": ["see", "see", "see", "view"]}
    forms = pl.LazyFrame({**forms, "pos": "VERB", "count": [4, 3, 2, 1]})
    verbs = thesaurus_of({"see": "view"}, "VERB")
    verbs = replace(verbs, corpus_words=CorpusWords.of(verbs.words, forms))
    decisions = ["see view one-way", "saw view reject"]
    assert solr(tmp_path, decisions, verbs, "solr(inflect=true)") == (
        "saw => saw, see, sees, views\n"
        "see => see, saw, sees, view, views\n"
        "sees => sees, see, saw, view, views\n"
    )


def test_words_keep_their_case_and_get_the_reviewed_part_of_speechs_forms(tmp_path):
    words = [("Pb", "PROPN", "Pb"), ("no", "NOUN", "noes"), ("tin", "NOUN", "tins")]
    words += [("lead", "NOUN", "leads"), *[("lead", "VERB", "led")] * 3]
    sentence = "1\t{2}\t{0}\t{1}\t_\t_\t0\troot\t_\t_\n2\tso\tso\tADV\t_\t_\t1\tadvmod\t_\t_\n\n"
    (tmp_path / "a.conllu").write_text("".join(sentence.format(*word) for word in words))
    built = wk.build(tmp_path / "a.conllu", recipe="plain")
    rows = "NO,nitric oxide,accept,\nlead,Pb,accept,noun\nTin,Sn,one-way,\n"
    (tmp_path / "review.csv").write_text(f"word,neighbor,decision,pos\n{rows}")
    assert solr(tmp_path, [], built, "solr(inflect=true)").splitlines() == [
        "NO => NO, nitric oxide",
        "Pb => Pb, lead, leads",
        "Tin => Tin, tin, tins, Sn",
        "lead => lead, leads, Pb",
        "leads => leads, lead, Pb",
        "nitric oxide => nitric oxide, NO",
        "tin => tin, Tin, tins, Sn",
        "tins => tins, Tin, tin, Sn",
    ]
    wk.export(built, tmp_path / "a.oxt", review=tmp_path / "review.csv")
    with ZipFile(tmp_path / "a.oxt") as extension:
        entries = extension.read("th_wordkin.dat").decode()
    assert "lead|1\n(noun)|Pb\nnitric oxide|1\n(noun)|NO\n" in entries


def test_lucene_reads_every_term_as_it_was(tmp_path):
    terms = ["#tag", "a,b", "a=>b", "a\\", "\\,a", "c#", "=a=", ">a", "pick up", "café", "null"]
    lists = {term: dict.fromkeys([t for t in terms if t != term], 1.0) for term in terms}
    solr(tmp_path, [], thesaurus_of({**lists, "#": "null", "x": "... _"}), unreviewed=True)
    assert lucene_rules(tmp_path / "synonyms.txt") == {t: [t, *lists[t]] for t in terms}


def test_mythes_finds_every_entry_of_the_extension(tmp_path):
    # In these, the order of bytes differs from that of dictionaries and of whole lines.
    words = ["zoo", "école", "a", "a b", "a-b", "ab", "犬", "Oslo"]
    nouns = thesaurus_of({word: {"thé": 1, "a|b": 1, "x" * 300: 1} for word in words})
    many = {f"{n:0>170}": 1 for n in range(100)}
    verbs = thesaurus_of({"Zoo": "go run", "long": many, "y" * 300: "go"}, "VERB")
    wk.export(
        joined(nouns, verbs),
        tmp_path / "t.oxt",
        unreviewed=True,
        k=100,
    )
    with ZipFile(tmp_path / "t.oxt") as extension:
        extension.extractall(tmp_path)
    expected = {word.lower(): [["thé"]] for word in words}
    expected |= {"zoo": [["thé"], ["go", "run"]], "long": [list(many)[:93]]}
    assert mythes_lookup(tmp_path, [*expected, "go"]) == expected

    (entry,) = ElementTree.parse(tmp_path / "META-INF/manifest.xml").getroot()
    settings = ElementTree.parse(tmp_path / next(iter(entry.attrib.values())))
    files, kind, locales = (value.text for value in settings.findall(".//value"))
    assert all((tmp_path / file.removeprefix("%origin%/")).is_file() for file in files.split())
    assert (kind, locales) == ("DICT_THES", "en-US en-GB")
    # LibreOffice resolves the prefix in a value such as xs:string, which an XML parser does not.
    declared = ElementTree.iterparse(tmp_path / "dictionaries.xcu", ["start-ns"])
    assert {prefix for _, (prefix, _) in declared} == {"oor", "xs"}
