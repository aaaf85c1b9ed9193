"""A user's own context, and a user's own counts."""

import numpy as np
import polars as pl
import pytest
from corpora import conllu, write_prose
from polars.testing import assert_frame_equal
from scipy import sparse

import wordkin as wk

SENTENCES = (
    "New/PROPN/2/compound York/PROPN/3/nsubj sell/VERB/0/root the/DET/5/det fig/NOUN/3/obj",
    "fig/NOUN/2/nsubj rot/VERB/0/root",
)
NEXT = pl.col("token").shift(-1)


@pytest.fixture
def register(monkeypatch):
    monkeypatch.setattr(wk.CONTEXTS, "_definitions", dict(wk.CONTEXTS._definitions))
    return wk.CONTEXTS.register("mine")


@pytest.fixture
def counted(tmp_path):
    (tmp_path / "a.conllu").write_text(conllu(*SENTENCES), encoding="utf-8")
    return lambda name="mine": wk.count(wk.read_corpus(tmp_path / "a.conllu"), name).to_frame()


def test_a_context_may_be_any_text_and_take_settings(register, counted):
    @register
    def ending(tokens, *, letters: int = 1):
        following = pl.col("word").shift(-1).over("sentence")
        return tokens.select("token", context=following.str.tail(letters))

    assert counted("mine(2)").select("word", "relation", "context").rows() == [
        ("New York", "with", "ll"),
        ("fig", "with", "ot"),
        ("sell", "with", "he"),
    ]


def test_a_context_may_be_another_token(register, counted):
    register(lambda t: t.lazy().select("token", relation="dependency", other_token="head"))
    assert counted().select("word", "relation", "context", "context_pos").rows() == [
        ("New York", "nsubj", "sell", "VERB"),
        ("fig", "nsubj", "rot", "VERB"),
        ("fig", "obj", "sell", "VERB"),
    ]


def test_a_function_can_give_a_built_in_context(register, counted):
    register(lambda tokens: tokens.select("token", relation=pl.lit("in"), context="document"))
    assert_frame_equal(counted(), counted("document"))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda tokens: [], "This one returns list"),
        (lambda tokens: tokens.select("word", context="pos"), "columns token and either"),
        (lambda tokens: tokens.select("token", other_token=pl.col("token") - 1), "shift"),
        (lambda tokens: tokens.select("token", other_token="word"), "other_token must"),
        (lambda tokens: tokens.select("token", context=None), "No word has a context"),
    ],
)
def test_a_wrong_context_says_what_is_wanted(register, counted, function, message):
    register(function)
    with pytest.raises(wk.WordkinError, match=message):
        counted()


@pytest.mark.parametrize(
    "column",
    [
        {"other_token": NEXT.over("sentence")},
        {"other_token": NEXT},
        {"context": pl.col("word").shift(-1).over("sentence")},
    ],
)
def test_explanations_and_sentences_work_with_a_users_context(register, tmp_path, column):
    register(lambda tokens: tokens.select("token", relation=pl.lit("before"), **column))
    thesaurus = wk.build(write_prose(tmp_path / "texts"), tmp_path / "out", contexts="mine")
    why = thesaurus.explain("car", thesaurus.similar("car")[0].word)
    assert set(why.shared["relation"]) == {"before"}
    quotes = wk.Quoter(wk.open_build(tmp_path / "out")).evidence(why)
    assert {quote.use.word for quote in quotes} == {why.word, why.other}
    assert all(quote.use.word in quote.text.lower() for quote in quotes)


@pytest.mark.parametrize("convert", [np.array, sparse.coo_array, lambda m: m * 1.0])
def test_a_matrix_is_weighed_cut_and_searched_as_its_triples_are(tmp_path, convert):
    matrix = np.random.default_rng(0).poisson(0.8, (12, 9))
    words, contexts = list("lkjihgfedcba"), list("zyxwvutsr")
    cells = zip(*matrix.nonzero(), strict=True)
    lines = (f"{words[i]}\tcolumn\t{contexts[j]}\t{matrix[i, j]}\n" for i, j in cells)
    (tmp_path / "a.triples").write_text("".join(lines))
    mine = wk.Counts.from_matrix(convert(matrix), words, contexts)
    theirs = wk.count(wk.read_corpus(tmp_path / "a.triples"))
    assert_frame_equal(mine.to_frame(), theirs.to_frame())
    found = (
        wk.search(wk.weigh(c.cut(min_count=7, max_contexts=6), "ppmi")) for c in (mine, theirs)
    )
    assert_frame_equal(*(thesaurus.to_frame() for thesaurus in found))


def test_a_matrix_keeps_its_words_and_tag_and_can_be_saved(tmp_path):
    counts = wk.Counts.from_matrix(
        [[2, 1, 0], [1, 1, 0], [0, 0, 0]], ["c#NN", "b", "a"], pos="verb"
    )
    space = wk.weigh(counts, "count", select="none", reduce="none")
    wk.save(wk.search(space), tmp_path / "out")
    assert [(n.word, n.pos) for n in wk.load(tmp_path / "out").similar("b")] == [("c#NN", "VERB")]


@pytest.mark.parametrize(
    ("matrix", "contexts", "message"),
    [
        ([[0.5, 1]], None, "Space.from_matrix"),
        ([[-1, 1]], None, "Space.from_matrix"),
        ([[0, 0]], None, "no counts"),
        ([[1, 1]], ["x"], "2 contexts"),
        ([[1, 1]], ["x", "x"], "twice"),
    ],
)
def test_a_wrong_matrix_says_what_is_wanted(matrix, contexts, message):
    with pytest.raises(wk.WordkinError, match=message):
        wk.Counts.from_matrix(matrix, ["a"], contexts)
