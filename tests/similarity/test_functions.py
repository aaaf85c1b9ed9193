import logging

import numpy as np
import pytest
from corpora import write_prose
from scipy import sparse
from scipy.spatial import distance

import wordkin as wk

MATRIX = np.random.default_rng(0).integers(0, 3, (30, 8)) * 1.0
WORDS = [f"w{row:02}" for row in range(30)]


@pytest.fixture(autouse=True)
def measures(monkeypatch):
    monkeypatch.setattr(wk.MEASURES, "_definitions", dict(wk.MEASURES._definitions))

    @wk.MEASURES.register("precision")
    def precision(x, y, *, least: float = 0):
        return x[y > least].sum() / x.sum()


@pytest.mark.parametrize("convert", [np.array, sparse.csr_array])
@pytest.mark.parametrize(
    ("name", "definition"),
    [
        ("jaccard-min", lambda x, y: np.minimum(x, y).sum() / np.maximum(x, y).sum()),
        ("cityblock", lambda: wk.FunctionMeasure(distance.cityblock, is_distance=True)),
    ],
)
def test_a_function_gives_the_kernels_lists(convert, name, definition):
    wk.MEASURES.register("mine")(definition)
    space = wk.Space.from_matrix(convert(MATRIX), WORDS)
    mine, built_in = wk.search(space, "mine", 5), wk.search(space, name, 5)
    assert mine.to_frame().equals(built_in.to_frame())
    assert mine.is_distance == built_in.is_distance


def test_a_function_has_settings_and_a_direction_and_explains_what_it_can(caplog):
    space = wk.Space.from_matrix([[3, 1, 0], [2, 0, 6]], ["a", "b"])
    with caplog.at_level(logging.INFO, "wordkin"):
        thesaurus = wk.search(space, "precision")
    assert "precision is a Python function, which is slow: 2 pairs" in caplog.text
    assert thesaurus.to_frame()["score"].to_list() == [0.75, 0.25]
    assert (thesaurus.score("a", "b"), thesaurus.score("b", "a")) == (0.75, 0.25)
    assert wk.search(space, "precision(least=2)").score("a", "b") == 0
    reranked = wk.search(space, "precision", rerank="neighborhood")
    assert reranked.score("a", "b") == pytest.approx(reranked.to_frame()["score"].mean())
    why = thesaurus.explain("a", "b")
    assert why.score == 0.75
    assert why.shared.select("context", "weight", "part").rows() == [("0", 3, None)]


def test_a_build_with_a_function_opens_again(tmp_path):
    wk.build(write_prose(tmp_path / "texts"), tmp_path / "out", measure="precision")
    thesaurus = wk.load(tmp_path / "out")
    nearest = thesaurus.similar("car")[0]
    assert thesaurus.explain("car", nearest.word).score == pytest.approx(nearest.score)


def test_a_search_that_would_take_for_ever_is_refused_at_once():
    space = wk.Space.from_matrix(np.ones((200_000, 1)), list(map(str, range(200_000))))
    with pytest.raises(wk.OptionError, match=r"39,999,800,000 pairs will take about .* hours"):
        wk.search(space, "precision", k=1)


def test_a_function_must_return_a_number():
    wk.MEASURES.register("mine")(lambda x, y: x * y)
    with pytest.raises(wk.OptionError, match="a number, not ndarray"):
        wk.search(wk.Space.from_matrix(MATRIX, WORDS), "mine")
