import json
import subprocess
import sys

import pytest
from corpora import contents
from plantations import conllu, sentence, small

import wordkin as wk

OPTIONS = {"contexts": "syntax", "select": "none", "measure": "cosine", "wordlike": False}
POURED = wk.Use("tea", "NOUN", "object-of", "pour", "VERB")


def built(tmp_path, text=None, **options):
    texts = tmp_path / "texts"
    if text:
        texts.mkdir()
        (texts / "one.conllu").write_text(text, encoding="utf-8")
    else:
        small(texts)
    wk.build(texts, tmp_path / "build", **OPTIONS | options)
    return wk.open_build(tmp_path / "build")


def test_a_quote_marks_the_word_and_its_context_and_names_its_source(tmp_path):
    quote = wk.Quoter(built(tmp_path)).examples([POURED])[POURED]
    assert quote.text == "They poured the hot teas."
    assert [part for part in quote.parts if part[1]] == [("poured", "context"), ("teas", "word")]
    assert quote.source == "drink.conllu"


def test_the_two_words_in_another_relation_are_no_example(tmp_path):
    subject = [("Tea", "tea", "NOUN", 2, "nsubj", "_"), ("pours", "pour", "VERB", 0, "root", "_")]
    text = conllu(subject) + sentence("pour", "hot", "tea") + sentence("park", "fast", "car")
    uses = [POURED, POURED._replace(relation="subject-of"), POURED._replace(context="park")]
    found = wk.Quoter(built(tmp_path, text, min_count=1, weighting="count")).examples(uses)
    assert [quote.text for quote in found.values()] == ["They poured the hot teas.", "Tea pours"]


def test_the_marked_context_is_the_token_that_was_counted(tmp_path):
    lemmas = [("for", "ADP"), ("tea", "NOUN"), ("pour", "VERB"), ("for", "ADP"), ("we", "PRON")]
    rows = [(lemma, lemma, tag, 0 if tag == "VERB" else 3, "dep", "_") for lemma, tag in lemmas]
    text = conllu(rows) + sentence("park", "fast", "car")
    build = built(tmp_path, text, contexts="function-window", min_count=1, weighting="count")
    after, before = (
        wk.Use("tea", "NOUN", relation, "for", "ADP")
        for relation in ("followed-by-2", "preceded-by-1")
    )
    found = wk.Quoter(build).examples([after, before])
    assert found[after].parts[:4] == [
        ("for ", ""),
        ("tea", "word"),
        (" pour ", ""),
        ("for", "context"),
    ]
    assert found[before].parts[0] == ("for", "context")


def test_joined_words_are_marked_whole(tmp_path):
    rows = [
        ("New", "New", "PROPN", 2, "compound", "_"),
        ("York", "York", "PROPN", 3, "nsubj", "_"),
        ("picked", "pick", "VERB", 0, "root", "_"),
        ("it", "it", "PRON", 3, "obj", "_"),
        ("up", "up", "ADP", 3, "compound:prt", "_"),
    ]
    build = built(
        tmp_path,
        conllu(rows) + sentence("pour", "hot", "tea") + sentence("sip", "hot", "tea"),
        min_count=1,
    )
    use = wk.Use("pick up", "VERB", "subject", "New York", "PROPN")
    marked = [part for part in wk.Quoter(build).examples([use])[use].parts if part[1]]
    assert marked == [("New York", "context"), ("picked", "word"), ("up", "word")]


@pytest.mark.parametrize("contexts", ["syntax + ordered-window + window", "document"])
def test_every_weight_in_the_space_has_its_sentence(tmp_path, contexts):
    build = built(tmp_path, contexts=contexts)
    uses = [
        wk.Use(word, pos, *context[:3])
        for word, pos in (("coffee", "NOUN"), ("park", "VERB"), ("café", "NOUN"))
        for context in wk.strongest_contexts(build, word, pos).rows()
    ]
    found = wk.Quoter(build).examples(uses)
    assert list(found) == uses
    for use, quote in found.items():
        roles = {role: text.lower() for text, role in quote.parts}
        assert roles["word"].startswith(use.word)
        assert contexts == "document" or roles["context"].startswith(use.context)


def test_the_index_spans_shards(tmp_path):
    corpus = wk.read_corpus(small(tmp_path / "texts"), shard_bytes=1000)
    wk.build(corpus, tmp_path / "build", **OPTIONS)
    build = wk.open_build(tmp_path / "build")
    assert len(build.manifest.corpus.shards) > 4
    quoter, use = wk.Quoter(build), wk.Use("van", "NOUN", "adjective", "rusty", "ADJ")
    quote = quoter.examples([use])[use]
    assert (quote.text, quote.source) == ("They driveed the rusty vans.", "vehicle.conllu")


def test_a_long_sentence_is_cut_around_its_marks(tmp_path):
    filler = [("so", "so", "INTJ", 2, "discourse", "_")] * 60
    rows = [("Tea", "tea", "NOUN", 2, "obj", "_"), ("poured", "pour", "VERB", 0, "root", "_")]
    build = built(tmp_path, conllu(rows + filler) + sentence("park", "fast", "car"), min_count=1)
    assert wk.Quoter(build).examples([POURED])[POURED].text == "Tea poured" + " so" * 25 + " …"


def test_a_concordance_has_each_sentence_once(tmp_path):
    lines = wk.Quoter(built(tmp_path)).concordance([POURED], 5)[POURED]
    assert [q.text for q in lines] == ["They poured the hot teas.", "They poured the sweet teas."]


def test_quoting_writes_nothing_to_the_build(tmp_path):
    build = built(tmp_path)
    before, quoter = contents(build.folder), wk.Quoter(build)
    assert not quoter.indexed
    assert quoter.examples([POURED])
    assert quoter.indexed
    assert contents(build.folder) == before


def test_a_use_is_found_behind_many_sentences_that_only_have_both_words(tmp_path, monkeypatch):
    monkeypatch.setattr("wordkin.queries.sentences.quoter._POOL", 50)
    rows = [("Tea", "tea", "NOUN", 2, "nsubj", "_"), ("pours", "pour", "VERB", 0, "root", "_")]
    decoy = conllu(rows + [("so", "so", "INTJ", 2, "discourse", "_")] * 16)
    text = decoy * 200 + sentence("pour", "hot", "tea") + sentence("park", "fast", "car")
    quoter = wk.Quoter(built(tmp_path, text, min_count=1, weighting="count"))
    assert quoter.examples([POURED])[POURED].text == "They poured the hot teas."


def test_sentences_come_from_the_documents_asked_for(tmp_path):
    quoter = wk.Quoter(built(tmp_path))
    quotes = quoter.sentences_in("they", "PRON", ["vehicle.conllu"], 30)
    assert [quote.source for quote in quotes] == ["vehicle.conllu"] * 24
    assert quoter.sentences_in("tea", "NOUN", ["vehicle.conllu"]) == []


def test_untagged_text_is_quoted_with_its_function_words_skipped(tmp_path):
    lines = [f"Drink of the a tea{'s' * (n % 3)} of the a cup{'s' * (n % 5)}." for n in range(15)]
    lines += [f"The word{n} of a the a of." for n in range(30)]
    (tmp_path / "text.txt").write_text("\n\n".join(lines), encoding="utf-8")
    wk.build(tmp_path / "text.txt", tmp_path / "build", parser="none", contexts="window")
    use = wk.Use("tea", "_", "near", "drink", "_")
    quote = wk.Quoter(wk.open_build(tmp_path / "build")).examples([use])[use]
    assert quote.text.startswith("Drink of the a tea of")


def test_explain_prints_sentences(tmp_path):
    command = [sys.executable, "-m", "wordkin", "explain", built(tmp_path).folder, "tea", "coffee"]
    text = subprocess.check_output(command, encoding="utf-8")
    assert "*teas*.  [drink.conllu]" in text
    quotes = json.loads(subprocess.check_output([*command, "--json"]))["sentences"]
    assert [quote["word"] for quote in quotes] == ["tea", "coffee"] * 3
    assert all(quote["context"] in quote["text"] for quote in quotes)
