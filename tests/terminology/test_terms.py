"""Multiword terms as entries: which are found, what they count, and what they leave alone."""

from collections import Counter

import numpy as np
import polars as pl
import pytest
from corpora import conllu, write_prose
from hypothesis import given, settings
from hypothesis import strategies as st

import wordkin as wk
from wordkin.similarity import term_lists
from wordkin.terminology import discovery
from wordkin.terminology.spans import find_phrases, phrase_hashes

KEY = ["word", "pos"]


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    return write_prose(tmp_path_factory.mktemp("terms") / "texts")


@pytest.fixture(scope="module")
def build(texts):
    wk.build(texts, texts.parent / "build")
    return wk.open_build(texts.parent / "build")


def phrases(counts):
    return dict(
        counts.words.filter(pl.col("word").str.contains(" ")).select("word", "count").rows()
    )


def discovered(folder, text, name="text.txt", terms="discover", **options):
    (folder / name).write_text(text, encoding="utf-8")
    return phrases(wk.count(wk.read_corpus(folder / name, **options), "window", terms=terms))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(st.text("abc", min_size=1, max_size=7), min_size=1, max_size=4),
    st.sets(st.text("abc", min_size=2, max_size=5), max_size=8),
)
def test_every_use_is_found_within_its_sentence(sentences, wanted):
    wanted, letters = sorted(wanted), "".join(sentences)
    sentence = np.repeat(np.arange(len(sentences)), list(map(len, sentences)))
    hashes = pl.Series(list(letters)).hash().to_numpy()
    table = phrase_hashes(pl.Series([" ".join(each) for each in wanted], dtype=pl.String))
    found = find_phrases(table, sentence, hashes, hashes, hashes)
    assert sorted(zip(found.phrase, found.first, strict=True)) == [
        (number, at)
        for number, phrase in enumerate(wanted)
        for at in range(len(letters))
        if letters.startswith(phrase, at) and sentence[at] == sentence[at + len(phrase) - 1]
    ]


def test_nested_terms_are_counted_but_not_cut_off_ones(tmp_path):
    text = "We measured the gene expression levels. They studied other gene expression. " * 3
    text += "The offshore wind farm is large. " * 3
    assert discovered(tmp_path, text) == {
        "gene expression": 6,
        "gene expression levels": 3,
        "expression levels": 3,
        "offshore wind farm": 3,
        "wind farm": 3,
    }


def test_a_term_has_the_capitals_that_running_text_gives_it(tmp_path):
    text = "American history is long. " * 3 + "We teach American history. " * 2
    text += 'Interest rates rose. They said: "Interest rates fell." ' * 3
    text += "\n\nThe Future of Foreign Trade\n\n" * 3 + "We like foreign trade. " * 2
    found = discovered(tmp_path, text)
    assert {"American history", "interest rates", "foreign trade"} <= set(found)
    assert found["foreign trade"] == 5


def test_french_terms_have_their_own_order_and_spelling(tmp_path):
    text = "Ils défendent les droits de l'homme. Elle mesure la vitesse du vent. " * 3
    text += "Il choisit une source renouvelable. Nous avons des sources renouvelables. " * 3
    expected = {"droits de l'homme": 3, "vitesse du vent": 3, "source renouvelable": 6}
    assert discovered(tmp_path, text, lang="fr") == expected
    listed = ["Droits de l'homme", "vitesse du vent"]
    assert discovered(tmp_path, text, terms=listed, lang="fr") == dict.fromkeys(listed, 3)


@pytest.mark.parametrize(
    ("lang", "adjective", "noun", "written", "expected"),
    [
        ("de", "europäisch", "Parlament", "Europäischen Europäische Europäisches", "Europäisches"),
        ("de", "europäisch", "Ebene", "europäischer europäischen europäische", "europäische"),
        ("de", "ländlich", "Raum", "ländlichen ländliche ländlicher", "ländlicher"),
        ("de", "ländlich", "Raum", "ländlichen ländlichem", "ländlichen"),
        ("ru", "локальный", "сеть", "локальную локальная", "локальная"),
    ],
)
def test_a_term_is_named_by_its_citation_form_if_the_corpus_has_that(
    tmp_path, lang, adjective, noun, written, expected
):
    sentences = [
        "1\tsieh\tsehen\tVERB\t_\t_\t3\tdep\t_\t_\n"
        f"2\t{form}\t{adjective}\tADJ\t_\t_\t3\tamod\t_\t_\n"
        f"3\t{noun}\t{noun}\tNOUN\t_\t_\t0\troot\t_\t_\n\n" * (9 - 3 * place)
        for place, form in enumerate(written.split())
    ]
    (tmp_path / "a.conllu").write_text("".join(sentences), encoding="utf-8")
    counts = wk.count(wk.read_corpus(tmp_path, lang=lang), terms="discover")
    assert list(phrases(counts)) == [f"{expected} {noun}"]


def test_in_an_unlisted_language_the_tree_says_what_belongs_together(tmp_path):
    joined = "lihat/VERB/0/root rumah/NOUN/1/obj sakit/ADJ/2/amod"
    apart = "beri/VERB/0/root anak/NOUN/1/iobj buku/NOUN/1/obj"
    (tmp_path / "a.conllu").write_text(conllu(*[joined, apart] * 5), encoding="utf-8")
    wk.build(tmp_path / "a.conllu", tmp_path / "out")
    table = wk.open_build(tmp_path / "out").terms.table
    assert table.select("word", "head").rows() == [("rumah sakit", "rumah")]


def test_without_tags_terms_come_from_association(tmp_path):
    chance = np.random.default_rng(0)
    words = [f"w{a}{b}{c}" for a in "abcdefgh" for b in "abcdefgh" for c in "abcdefghijkl"]
    lines = [f"the {a} of the {b} and a {c} ." for a, b, c in chance.choice(words, (4000, 3))]
    lines += ["the hong kong and ."] * 9 + [f"the {words[0]} {words[1]} ."] * 2
    found = discovered(tmp_path, "\n".join(lines), parser="none")
    assert found["hong kong"] == 9
    assert max(count for term, count in found.items() if term != "hong kong") <= 2


def test_an_abbreviations_long_form_is_a_term_whatever_its_tags(tmp_path):
    text = "They used search and rescue (SAR). " + "We like search and rescue. " * 4
    assert discovered(tmp_path, text)["search and rescue"] == 5


def test_a_term_has_the_contexts_around_it_and_not_its_own_words(tmp_path):
    words = "stir/VERB/0/root the/DET/4/det hot/ADJ/4/amod soup/NOUN/1/obj slowly/ADV/1/advmod"
    (tmp_path / "a.conllu").write_text(conllu(words), encoding="utf-8")
    mix = "syntax + ordered-window(1) + function-window(1)"
    counts = wk.count(wk.read_corpus(tmp_path / "a.conllu"), mix, terms=["hot soup"]).to_frame()
    assert sorted(counts.filter(word="hot soup").select("relation", "context").rows()) == [
        ("determiner", "the"),
        ("followed-by-1", "slowly"),
        ("object-of", "stir"),
        ("preceded-by-1", "stir"),
        ("preceded-by-1", "the"),
    ]


@pytest.mark.parametrize(
    "options",
    [
        {"measure": "cosine"},
        {"recipe": "gamallo", "max_contexts": 9},
        {"recipe": "lin", "marginals": "before", "max_words": 20},
    ],
)
def test_single_words_keep_their_counts_scores_and_order(build, options):
    plain, full = (wk.build(build.folder, terms=t, **options) for t in ("none", "discover"))
    assert full.words.filter(~pl.col("word").str.contains(" ")).equals(plain.words)
    single = ~pl.col("word").str.contains(" ") & ~pl.col("neighbor").str.contains(" ")
    assert full.to_frame().filter(single).equals(plain.to_frame())


def test_no_list_is_crowded_by_terms(build, monkeypatch):
    monkeypatch.setattr(term_lists, "MOST_TERMS", 3)
    pairs = wk.search(build.space, k=30).to_frame().filter(pl.col("neighbor").str.contains(" "))
    assert not pairs.filter(pl.col("neighbor").str.split(" ").list.contains(pl.col("word"))).height
    per_word = Counter(word for word in pairs["word"] if " " not in word)
    assert max(per_word.values()) == 3
    assert "soup" in [neighbor.word for neighbor in build.thesaurus.similar("hot soup", k=100)]


def test_of_its_own_words_a_term_lists_only_its_head(tmp_path):
    text = "We saw the wind farm. We saw the wind. We saw the farm. We saw the boat. " * 6
    (tmp_path / "a.txt").write_text(text + "It is the 19th century. " * 6)
    thesaurus = wk.build(tmp_path)
    assert {"farm", "boat", "wind"} & {n.word for n in thesaurus.similar("wind farm")} == {
        "farm",
        "boat",
    }
    assert "19th century" not in thesaurus


def test_the_language_is_that_of_the_whole_corpus_and_not_of_its_first_shard(tmp_path):
    other = "lihat/VERB/0/root rumah/NOUN/1/obj sakit/ADJ/2/amod"
    english = "prepare/VERB/0/root the/DET/4/det hot/ADJ/4/amod soup/NOUN/1/obj"
    (tmp_path / "a.conllu").write_text(conllu(*[other] * 20))
    (tmp_path / "b.conllu").write_text(conllu(*[english] * 200))
    corpus = wk.read_corpus(tmp_path, shard_bytes=2000)
    assert phrases(wk.count(corpus, terms="discover")) == {"hot soup": 200}


def test_a_terms_list_is_exact(build):
    thesaurus = wk.search(build.space, "cosine", k=5)
    nouns = build.space.parts["NOUN"]
    matrix, names = nouns.matrix.toarray(), nouns.words["word"].to_list()
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    expected = np.sort(matrix @ matrix[names.index("hot soup")])[::-1][1:6]
    assert [n.score for n in thesaurus.similar("hot soup")] == pytest.approx(expected, 1e-5)


def test_terms_do_not_depend_on_shards_ranges_or_the_order_of_files(build, texts, monkeypatch):
    monkeypatch.setattr(discovery, "_RANGE_CANDIDATES", 20)
    monkeypatch.setattr(discovery, "_FAN_IN", 2)
    again = wk.build(sorted(texts.iterdir(), reverse=True), shard_bytes=3000, measure="cosine")
    assert again.to_frame().equals(wk.build(build.folder, measure="cosine").to_frame())


def test_only_the_commonest_candidates_are_kept(build, monkeypatch):
    every = phrases(wk.count(build.corpus, terms="discover"))
    monkeypatch.setattr(discovery, "MOST_TERMS", 3)
    monkeypatch.setattr(discovery, "TERMS_PER_ROOT", 0)
    kept = phrases(wk.count(build.corpus, terms="discover"))
    assert sorted(kept.values()) == sorted(every.values())[-3:]


def test_a_term_is_explained_and_quoted_whole(build):
    why, quoter = build.thesaurus.explain("Hot Soups", "broth"), wk.Quoter(build)
    quote = quoter.evidence(why, 1)[0]
    assert [text.rstrip("s") for text, role in quote.parts if role == "word"] == ["hot soup"]


def test_a_term_is_found_in_an_inflection_that_the_corpus_lacks(tmp_path):
    write_prose(tmp_path, files=1)
    (tmp_path / "more.txt").write_text("The pilot washed the fire truck. " * 6)
    assert wk.build(tmp_path).similar("fire trucks").word == "fire truck"


def test_a_users_terms_are_added_and_the_missing_ones_reported(build, tmp_path):
    (tmp_path / "own.txt").write_text("Hot Soups\nstirred the hot soup\nicy soup\ncar\nzebra\n")
    thesaurus = wk.build(build.folder, tmp_path / "out", terms=tmp_path / "own.txt")
    own, usual = thesaurus.similar("hot soup"), build.thesaurus.similar("hot soup")
    assert (own.word, own.count) == ("Hot Soups", usual.count)
    assert "rusty van" in thesaurus
    assert thesaurus.similar("stirred the hot soup").pos == "VERB"
    manifest = wk.open_build(tmp_path / "out").manifest
    assert manifest.terms_not_found == dict.fromkeys(["icy soup", "zebra"], "not in the corpus")
    assert ("zebra", "not in the corpus") in manifest.describe()["Terms not found"]


def test_the_papers_recipes_have_only_the_terms_that_are_asked_for():
    assert {wk.Recipe.load(name).terms for name in ("gamallo", "lin", "jobimtext")} == {None}
    assert wk.Recipe.load("lin", terms=["hot soup"]).terms == ("hot soup",)
    assert wk.Recipe.load(terms=["hot soup"]).terms == ("discover", "hot soup")
