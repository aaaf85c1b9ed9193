import math

import numpy as np
import pytest
import reference
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import wordkin as wk
from wordkin.space import reduction
from wordkin.space.weighting import WEIGHTINGS

TRIPLES = st.dictionaries(
    st.tuples(st.sampled_from("abcde"), st.sampled_from("rs"), st.sampled_from("wxyz")),
    st.one_of(st.integers(1, 9), st.integers(1, 10**10)),
    min_size=1,
)


@pytest.fixture(scope="module")
def counted(tmp_path_factory):
    path = tmp_path_factory.mktemp("weigh") / "counts.triples"

    def count(triples, **cuts):
        path.write_text("".join("\t".join([*key, f"{n}\n"]) for key, n in triples.items()))
        return wk.count(wk.read_corpus(path), **cuts)

    return count


def cells(space):
    vectors = space.parts["_"]
    stored = vectors.matrix.tocoo()
    return {
        (vectors.words[int(row), "word"], *vectors.context_table.row(column)[:2]): weight
        for row, column, weight in zip(stored.row, stored.col, stored.data, strict=True)
    }


def table(rows):
    return {("ab"[i], "r", "xy"[j]): rows[i][j] for i in (0, 1) for j in (0, 1) if rows[i][j]}


@pytest.mark.parametrize("name", list(WEIGHTINGS))
@settings(max_examples=20, deadline=None, derandomize=True)
@given(triples=TRIPLES, by_relation=st.booleans(), smoothing=st.sampled_from([1, 0.75]))
def test_every_weighting_equals_its_formula(counted, name, triples, by_relation, smoothing):
    text = f"{name}(by={'relation' if by_relation else 'table'}, smoothing={smoothing})"
    found = cells(wk.weigh(counted(triples), text))
    expected = reference.weights(triples, reference.WEIGHTINGS[name], by_relation, smoothing)
    assert {key: found.get(key, 0) for key in triples} == pytest.approx(expected, 1e-5, 1e-5)


def test_large_counts_do_not_overflow(counted):
    found = cells(wk.weigh(counted(table([[50_000, 0], [0, 50_000]])), "ppmi"))
    assert list(found.values()) == pytest.approx([math.log(2)] * 2)


def test_only_attraction_counts_unless_asked(counted):
    attracted, repelled = table([[9, 1], [1, 9]]), table([[1, 9], [9, 1]])
    key, expected = ("a", "r", "x"), pytest.approx(14.7226, abs=1e-4)
    assert cells(wk.weigh(counted(attracted), "llr"))[key] == expected
    assert key not in cells(wk.weigh(counted(repelled), "llr"))
    assert cells(wk.weigh(counted(repelled), "llr(signed=false)"))[key] == expected


def test_one_word_repeated_has_no_likelihood(tmp_path):
    (tmp_path / "ho.txt").write_text("ho ho ho ho")
    counts = wk.count(wk.read_corpus(tmp_path, parser="none"), "window")
    assert counts.to_frame()["count"].to_list() == [10]
    assert cells(wk.weigh(counts, "llr")) == {}


@pytest.mark.parametrize("by", ["table", "relation"])
@pytest.mark.parametrize("marginals", ["after", "before"])
def test_marginals_are_taken_after_the_cuts_or_before(counted, by, marginals):
    triples = {
        ("a", "r", "x"): 9, ("a", "r", "y"): 1, ("a", "s", "x"): 4, ("a", "s", "z"): 2,
        ("b", "r", "x"): 2, ("b", "r", "y"): 7, ("b", "s", "x"): 3, ("rare", "r", "x"): 3,
    }  # fmt: skip
    counts = counted(triples, min_count=5, min_pair=2, max_contexts=3, marginals=marginals)
    kept = {key: n for key, n in triples.items() if key[0] != "rare" and n > 1 and key[2] != "z"}
    basis = kept if marginals == "after" else triples
    expected = reference.weights(basis, reference.WEIGHTINGS["npmi"], by == "relation")
    space = wk.weigh(counts, f"npmi(by={by})")
    assert cells(space) == pytest.approx({key: expected[key] for key in kept if expected[key]})
    assert space.removed["pairs seen under 2 times"] == 1
    assert space.removed["contexts outside the 3 most frequent"] == 1


@pytest.mark.parametrize(
    ("select", "kept"),
    [
        ("top(2)", "wx"),
        ("top(1, by=count)", "z"),
        ("top(2, max_words=1)", "wx"),
        ("top(9)", "wxyz"),
    ],
)
def test_selection_keeps_the_heaviest_contexts(counted, select, kept):
    own = {("a", "r", context): n for context, n in zip("wxyz", (1, 1, 2, 50), strict=True)}
    counts = counted(own | {("b", "r", "y"): 9, ("b", "r", "z"): 90, ("b", "r", "v"): 900})
    found = cells(wk.weigh(counts, "ppmi", select=select))
    assert "".join(sorted(context for word, _, context in found if word == "a")) == kept


def test_a_tie_in_selection_goes_to_the_more_frequent_context(counted):
    counts = counted({("a", "r", "x"): 2, ("a", "r", "y"): 2, ("b", "r", "y"): 1})
    assert ("a", "r", "y") in cells(wk.weigh(counts, "count", select="top(1)"))


@pytest.mark.parametrize("direct", [0, 2000])
@pytest.mark.parametrize(("exponent", "skip"), [(1, 0), (0.5, 2)])
def test_svd_equals_numpys(monkeypatch, direct, exponent, skip):
    monkeypatch.setattr(reduction, "_DIRECT", direct)
    matrix = sparse.random_array((60, 90), density=0.2, rng=0, format="csr")
    found = reduction.Svd(dimensions=5, exponent=exponent, skip=skip).reduce(matrix)
    u, s, _ = np.linalg.svd(matrix.toarray(), full_matrices=False)
    expected = (u * s**exponent)[:, skip : skip + 5]
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=1e-7)


def test_svd_of_low_rank_keeps_the_cosines_and_the_explanation(counted):
    counts = counted(table([[3, 1], [1, 2]]) | {("c", "r", "x"): 1})
    reduced = wk.search(wk.weigh(counts, "count", reduce="svd(300)"))
    assert reduced.lists.scores == pytest.approx(wk.search(wk.weigh(counts, "count")).lists.scores)
    assert reduced.explain("a", "b").shared["context"].to_list() == ["x", "y"]
