import json
from collections import Counter
from math import log2

import polars as pl
import pytest
import treebank
from corpora import conllu
from typer.testing import CliRunner

import wordkin as wk
from wordkin.cli import app

TOKENS = [t for text in treebank.documents().values() for tokens in text for t in tokens]
KEY = ["relation", "collocate", "collocate_pos"]
WORDS = [
    *(("cat", "NOUN"), ("run", "NOUN"), ("run", "VERB"), ("big", "ADJ"), ("pick up", "VERB")),
    *(("New York", "PROPN"), ("circuit breaker", "NOUN"), ("breaker", "NOUN"), ("well", "ADV")),
]


@pytest.fixture(scope="module")
def counts(parsed):
    counted = wk.count(parsed.corpus, contexts="syntax", terms=["circuit breaker"], min_count=1)
    return counted.to_frame()


def whole(build, *words, **options):
    return wk.sketch(build, *words, n=None, min_count=1, **options)


def marked(line, role):
    return " ".join(text for text, own in line.parts if own == role).lower()


def forms_of(word):
    """The ways in which the treebank writes a word."""
    special = {"pick up": {"picked up"}, "circuit breaker": {"circuit breakers"}, "el": {"del"}}
    forms = {token.form.lower() for token in TOKENS if token.lemma == word}
    return forms | {word.lower()} | special.get(word, set())


@pytest.mark.parametrize(("word", "pos"), WORDS)
def test_counts_are_those_of_the_whole_corpus_and_each_opens_its_lines(parsed, counts, word, pos):
    sketch = whole(parsed, word, pos=pos)
    expected = counts.filter(word=word, pos=pos).drop("word", "pos").rows()
    assert sorted(sketch.to_frame().drop("logdice").rows()) == sorted(expected) != []
    assert wk.concordance(parsed, word, pos=pos, entry=True).count == sketch.count
    for group in sketch.to_dict()["relations"]:
        asked = {"pos": pos, "relation": group["relation"], "n": None}
        assert len(wk.concordance(parsed, word, **asked)) == group["count"]
        for each in group["collocations"]:
            collocate = {name: each[name] for name in KEY[1:]}
            lines = wk.concordance(parsed, word, **asked, **collocate).lines
            assert len(lines) == each["count"]
            assert {marked(line, "word") for line in lines} <= forms_of(word)
            assert {marked(line, "context") for line in lines} <= forms_of(each["collocate"])


def test_passives_conjuncts_and_relatives_open_their_own_sentences(tmp_path):
    sentences = [
        "tea/NOUN/3/nsubj:pass be/AUX/3/aux:pass pour/VERB/0/root"
        " by/ADP/5/case cook/NOUN/3/obl:agent",
        "pour/VERB/0/root milk/NOUN/1/obj and/CCONJ/4/cc tea/NOUN/2/conj",
        "brew/VERB/0/root and/CCONJ/3/cc pour/VERB/1/conj tea/NOUN/1/obj",
        "tea/NOUN/0/root that/PRON/4/obj we/PRON/4/nsubj pour/VERB/1/acl:relcl",
        "tea/NOUN/2/nsubj pour/VERB/0/root",
        "pour/VERB/0/root tea/NOUN/1/obj out/ADP/1/compound:prt",
    ]
    (tmp_path / "a.conllu").write_text(
        "".join(f"# newdoc id = {at}\n{conllu(text)}" for at, text in enumerate(sentences))
    )
    wk.build(tmp_path / "a.conllu", tmp_path / "build", recipe="plain", min_count=1)
    build = wk.open_build(tmp_path / "build")

    def found(word, relation, collocate):
        lines = wk.concordance(build, word, relation=relation, collocate=collocate)
        return [int(line.document[-1]) for line in lines]

    assert found("tea", "object-of", "pour") == found("pour", "object", "tea") == [0, 1, 2, 3]
    assert found("tea", "subject-of", "pour") == [4]
    assert found("pour", "subject", "Cook") == [0]
    assert found("tea", "and/or", "milk") == found("milk", "and/or", "tea") == [1]
    assert found("tea", "object-of", "pour out") == found("pour out", "object", "tea") == [5]
    assert found("tea", "object-of", "milk") == []


def test_logdice_follows_its_formula(parsed):
    table = whole(parsed, "cat", relation="object-of").to_frame()
    in_relation, frequency = table["count"].sum(), Counter((t.lemma, t.tag) for t in TOKENS)
    for _, verb, tag, count, score in table.rows():
        total = frequency[verb.removesuffix(" up"), tag]
        assert score == pytest.approx(14 + log2(2 * count / (in_relation + total)))
    assert table["logdice"].is_sorted(descending=True)


def test_where_gives_the_sketch_of_a_build_of_those_documents(parsed, tmp_path):
    where = f"year > {min(treebank.YEARS.values())}"
    wk.build(parsed.corpus, tmp_path, where=where, recipe="plain", contexts="syntax", min_count=1)
    some, expected = whole(parsed, "run", "cat", where=where), whole(tmp_path, "run", "cat")
    assert some.to_dict() == expected.to_dict() != whole(parsed, "run", "cat").to_dict()
    assert wk.concordance(parsed, "run", pos=some.pos, entry=True, where=where).count == some.count
    with pytest.raises(wk.OptionError, match="No document meets"):
        wk.sketch(parsed, "cat", where="year < 0")


def test_content_words_come_first(parsed):
    subjects = whole(parsed, "see", relation="subject").to_frame()
    is_pronoun = subjects["collocate_pos"] == "PRON"
    assert is_pronoun.is_sorted()
    assert subjects.filter(is_pronoun)["logdice"].max() > subjects["logdice"][0]
    assert whole(parsed, "cat").to_dict()["relations"][-1]["relation"] == "determiner"


def test_limits_keep_the_best_and_leave_the_totals(parsed):
    every = whole(parsed, "cat", relation="object-of")
    cut = wk.sketch(parsed, "cat", relation="object-of", n=2, min_count=3)
    assert cut.to_frame().equals(every.to_frame().filter(pl.col("count") >= 3).head(2))
    assert cut.to_dict()["relations"][0]["count"] == every.to_frame()["count"].sum()


@pytest.mark.parametrize(
    ("typed", "pos", "reading"),
    [
        ("Cats", None, ("cat", "NOUN")),
        ("saw", "noun", ("saw", "NOUN")),
        ("She", None, ("she", "PRON")),
        ("new york", None, ("New York", "PROPN")),
        ("known", None, ("know", "VERB")),
    ],
)
def test_a_word_needs_no_entry(parsed, typed, pos, reading):
    sketch = wk.sketch(parsed, typed, pos=pos)
    assert (sketch.word, sketch.pos) == reading
    assert sketch.count == sum(
        t.lemma == reading[0].split()[-1] and t.tag == reading[1] for t in TOKENS
    )
    assert sketch.to_frame().height


def test_mistakes_are_named(parsed):
    with pytest.raises(wk.UnknownWordError, match="Did you mean 'cat'"):
        wk.sketch(parsed, "catt")
    with pytest.raises(wk.UnknownWordError, match="no 'cat' as PRON"):
        wk.sketch(parsed, "cat", pos="PRON")
    with pytest.raises(wk.OptionError, match="Did you mean 'object-of'"):
        wk.sketch(parsed, "cat", relation="objct-of")


def test_a_difference_has_both_sketches_from_the_first_words_to_the_seconds(parsed):
    table = whole(parsed, "run", "cat").to_frame()
    for word, prefix in (("run", ""), ("cat", "other_")):
        own = table.filter(pl.col(f"{prefix}count") > 0)
        rows = own.select(*KEY, f"{prefix}count", f"{prefix}logdice").rows()
        assert sorted(rows) == sorted(whole(parsed, word, pos="NOUN").to_frame().rows())
    verbs = table.filter(relation="object-of")
    assert verbs["difference"].equals(verbs["logdice"] - verbs["other_logdice"])
    assert verbs["difference"].is_sorted(descending=True)
    best = wk.sketch(parsed, "run", "cat", relation="object-of", n=1, min_count=1).to_frame()
    tops = {verbs["collocate"][verbs[score].arg_max()] for score in ("logdice", "other_logdice")}
    assert set(best["collocate"]) == tops


def test_without_trees_the_relations_are_places(tmp_path):
    texts = [
        ["strong", "tea", "tastes", "good"],
        ["weak", "tea"],
        ["strong", "tea"],
        ["weak", "ale"],
    ]
    wk.build(wk.read_corpus(texts, parser="none"), tmp_path, contexts="window", min_count=1)
    before = wk.sketch(tmp_path, "tea", relation="preceded-by-1").to_frame()
    assert before.select("collocate", "count").rows() == [("strong", 2), ("weak", 1)]
    assert wk.concordance(tmp_path, "tea", relation="preceded-by-1", collocate="weak").count == 1


def test_the_command(parsed):
    def run(*arguments):
        command = ["sketch", str(parsed.folder), *arguments]
        return CliRunner().invoke(app, command, catch_exceptions=False).stdout

    sketch = wk.sketch(parsed, "cat")
    assert json.loads(run("cat", "--json")) == sketch.to_dict()
    _, collocate, _, count, score = sketch.to_frame().row(0)
    assert f"{collocate} {count} {score:.1f}" in " ".join(run("cat").split())
    assert run("cat", "dogs").startswith(f"cat (NOUN, seen {sketch.count} times) and dog (NOUN")


def test_a_separable_verb_is_one_word_everywhere(tmp_path):
    text = conllu(
        "fangen/VERB/0/root Arbeit/NOUN/1/obj an/ADP/1/compound:prt",
        "Arbeit/NOUN/2/obj anfangen/VERB/0/root",
        "Spiel/NOUN/2/nsubj fangen/VERB/0/root an/ADP/2/compound:prt",
        "fangen/VERB/0/root Ball/NOUN/1/obj an/ADP/4/case Wand/NOUN/1/obl",
    )
    (tmp_path / "a.conllu").write_text(text)
    wk.build(
        tmp_path / "a.conllu",
        tmp_path / "build",
        lang="de",
        contexts="syntax",
        recipe="plain",
        min_count=1,
    )
    build = wk.open_build(tmp_path / "build")
    lines = wk.concordance(build, "anfangen")
    assert [line.match for line in lines] == ["fangen Arbeit an", "anfangen", "fangen an"]
    found = whole(build, "anfangen").to_frame().select("relation", "collocate", "count")
    assert found.rows() == [("object", "Arbeit", 2), ("subject", "Spiel", 1)]
    use = wk.Use("Spiel", "NOUN", "subject-of", "anfangen", "VERB")
    quote = wk.Quoter(build).examples([use])[use]
    assert quote.parts[-1] == ("fangen an", "context")
