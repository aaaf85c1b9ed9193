import tracemalloc

import numpy as np
import pytest
import reference
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import wordkin as wk
from wordkin.similarity import tiles
from wordkin.similarity.formulas import Closing, Term
from wordkin.similarity.measures import MEASURES, Measure, Takes
from wordkin.space.space import Space, Vectors

TOLERANCE = {"rtol": 1e-5, "atol": 1e-6}
ALL = list(MEASURES)


def space_of(matrix):
    return wk.Space.from_matrix(matrix, [f"w{row:06}" for row in range(matrix.shape[0])])


def generated(seed, kind, words=70, contexts=40):
    """Contexts from everyone's to nobody's, with empty rows and copies of rows."""
    random = np.random.default_rng(seed)
    present = random.random((words, contexts)) < np.geomspace(0.9, 0.5 / words, contexts)
    values = {
        "ties": lambda shape: random.integers(1, 3, shape).astype(float),
        "real": lambda shape: random.exponential(3, shape),
        "signed": lambda shape: random.normal(size=shape),
        "huge": lambda shape: random.integers(1, 4, shape) + 1e9 * (np.arange(contexts) < 2),
    }[kind](present.shape)
    matrix = values * present
    matrix[random.integers(words, size=3)] = 0
    matrix[random.integers(words, size=5)] = matrix[random.integers(words, size=5)]
    return matrix


def assert_exact(thesaurus, matrix, name, k, shared_only=False, signed=False):
    distance = name in reference.DISTANCES
    for row, vector in enumerate(matrix):
        scores = reference.MEASURES[name](vector, matrix)
        listed = np.ones(len(matrix), bool) if distance else scores > 0
        if signed:  # every pair whose divisor is positive
            listed = (vector + matrix if name == "dice-min" else np.maximum(vector, matrix)).sum(
                1
            ) > 0
        if shared_only:
            listed &= ((matrix != 0) & (vector != 0)).any(1)
        listed[row] = False
        best = np.sort(scores[listed])[:: 1 if distance else -1][:k]
        part = slice(*thesaurus.lists.offsets[row : row + 2])
        neighbors, found = thesaurus.lists.neighbors[part], thesaurus.lists.scores[part]
        assert len(set(neighbors)) == len(best)
        assert listed[neighbors].all()
        np.testing.assert_allclose(found, best, **TOLERANCE)
        np.testing.assert_allclose(found, scores[neighbors], **TOLERANCE)
        assert (np.diff(neighbors)[np.diff(found) == 0] > 0).all()
        if len(found) and name != "jensen-shannon":
            tied = np.flatnonzero(listed & (scores == scores[neighbors[-1]]))
            assert set(tied[tied <= neighbors[-1]]) <= set(neighbors)


@pytest.fixture
def small_tiles(monkeypatch):
    monkeypatch.setattr(tiles, "TILE", 32)


@pytest.mark.parametrize("name", ALL)
@settings(max_examples=12, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 10**6),
    kind=st.sampled_from(["ties", "real", "signed", "huge"]),
    k=st.sampled_from([1, 3, 10, 500]),
    tile=st.sampled_from([32, 40, 1024]),
    form=st.sampled_from(["dense", "sparse", "singles"]),
)
def test_every_measure_equals_its_formula(name, seed, kind, k, tile, form):
    precision = np.float32 if form == "singles" else np.float64
    matrix = generated(seed, kind).astype(precision).astype(np.float64)
    space = space_of(matrix if form == "dense" else sparse.csr_array(matrix, dtype=precision))
    if kind == "signed" and name in reference.UNSIGNED_ONLY:
        with pytest.raises(wk.OptionError, match="negative weights"):
            wk.search(space, name, k)
        return
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tiles, "TILE", tile)
        thesaurus = wk.search(space, name, k)
    assert_exact(thesaurus, matrix, name, k)
    others = np.arange(1, len(matrix))
    expected = reference.MEASURES[name](matrix[0], matrix)[1:]
    np.testing.assert_allclose(
        thesaurus.lists.pair_scores(0 * others, others), expected, **TOLERANCE
    )


@pytest.mark.parametrize("name", ["cosine", "overlap-bin", "euclidean", "lin"])
@pytest.mark.parametrize("density", [0.002, 0.1])
def test_whole_tiles_are_exact_and_the_same_for_any_threads(monkeypatch, name, density):
    monkeypatch.setattr(tiles, "_TILE_WEIGHTS", 6000)
    matrix = sparse.random_array((1400, 60 if density > 0.01 else 400), density=density, rng=1)
    matrix = np.ceil(4 * matrix.toarray()) / 3
    one, *more = (
        wk.search(space_of(sparse.csr_array(matrix)), name, 7, threads=n) for n in (1, 2, 7)
    )
    assert_exact(one, matrix, name, 7)
    for other in more:
        assert one.lists.neighbors.tobytes() == other.lists.neighbors.tobytes()
        assert one.lists.scores.tobytes() == other.lists.scores.tobytes()


@pytest.mark.usefixtures("small_tiles")
@pytest.mark.parametrize("name", sorted(reference.DISTANCES))
@pytest.mark.parametrize("kind", ["ties", "signed"])
def test_the_shortcut_ranks_only_words_that_share_a_context(name, kind):
    matrix = generated(3, kind)[:, 15:]
    matrix = np.abs(matrix) if name == "jensen-shannon" else matrix
    thesaurus = wk.search(space_of(sparse.csr_array(matrix)), f"{name}(shortcut=true)", 60)
    assert_exact(thesaurus, matrix, name, 60, shared_only=True)


@pytest.mark.usefixtures("small_tiles")
@pytest.mark.parametrize("name", ["dice-min", "jaccard-min"])
@pytest.mark.parametrize("k", [9, 79])
def test_signed_minimum_measures_rank_negative_scores_too(name, k):
    matrix = np.random.default_rng(0).normal(0.2, size=(80, 12))
    matrix[matrix > 2] = 0
    thesaurus = wk.search(space_of(matrix), f"{name}(signed=true)", k)
    assert thesaurus.lists.scores.min() < 0
    assert_exact(thesaurus, matrix, name, k, signed=True)
    reranked = wk.search(space_of(matrix), f"{name}(signed=true)", k, rerank="neighborhood")
    assert reranked.lists.scores.min() > 0
    with pytest.raises(wk.OptionError, match="dense"):
        wk.search(space_of(sparse.csr_array(matrix)), f"{name}(signed=true)")


@pytest.mark.parametrize("spread", [1, 1e-2, 3e-3])
def test_dense_cosines_that_single_precision_cannot_tell_apart(spread):
    matrix = 1 + spread * np.random.default_rng(0).normal(size=(300, 200))
    lists = wk.search(space_of(matrix), "cosine", 3).lists
    for row, vector in enumerate(matrix):
        scores = np.delete(reference.MEASURES["cosine"](vector, matrix), row).astype(np.float32)
        best = np.delete(np.arange(300), row)[np.argsort(-scores, kind="stable")[:3]]
        assert lists.neighbors[3 * row : 3 * row + 3].tolist() == best.tolist()


@pytest.mark.parametrize("name", ["cosine-bin", "lin", "dice-min", "sketch", "jensen-shannon"])
def test_measures_that_svd_makes_meaningless_are_refused(name):
    plain = space_of(np.eye(3)).parts["_"]
    with pytest.raises(wk.OptionError, match="SVD"):
        wk.search(Space({"_": Vectors(plain.words, np.eye(3), unreduced=plain)}), name)


def test_ties_go_to_the_more_frequent_word_and_then_by_code_point():
    words = ["e", "b", "Z", "a", "often"]
    space = wk.Space.from_matrix(sparse.csr_array(np.ones((5, 3))), words, counts=[1, 1, 1, 1, 9])
    assert [n.word for n in wk.search(space, k=3).similar("e")] == ["often", "Z", "a"]


def test_long_rows_of_one_value_keep_their_digits():
    matrix = np.full((3, 200_000), 0.1)
    matrix[1, ::2] = 0
    thesaurus = wk.search(space_of(sparse.csr_array(matrix)), "cosine")
    np.testing.assert_allclose(thesaurus.lists.scores[:2], [1, 0.5**0.5], rtol=1e-7)


def test_memory_follows_words_times_k_when_all_share_one_context():
    space = space_of(sparse.csr_array(np.ones((60_000, 1))))
    wk.search(space_of(sparse.csr_array(np.ones((9, 1)))))  # compiling is not what is measured
    tracemalloc.start()
    thesaurus = wk.search(space, "cosine", 10, threads=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60_000 * 10 * 200
    assert thesaurus.lists.neighbors[-10:].tolist() == list(range(10))


def spaces_of_ones(words, tags):
    ones, names = sparse.csr_array(np.ones((words, 1))), list(map(str, range(words)))
    return Space({tag: Space.from_matrix(ones, names, pos=tag).parts[tag] for tag in tags})


def test_long_lists_are_held_once_through_search_and_reranking():
    wk.search(spaces_of_ones(9, ["NOUN"]), rerank="neighborhood")
    tracemalloc.start()
    space = spaces_of_ones(2500, ["ADJ", "ADV", "NOUN", "VERB"])
    wk.search(space, k=2000, rerank="neighborhood", threads=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (4 + 1) * 2500 * 2000 * 8 + 200e6


def test_the_lists_of_all_parts_of_speech_must_fit_before_any_is_searched():
    stages = []
    executor = wk.Executor(memory="1.5GB", progress=lambda stage, *_: stages.append(stage))
    space = spaces_of_ones(4500, ["ADJ", "ADV", "NOUN", "PROPN", "VERB"])
    with pytest.raises(wk.OptionError, match=r"needs about 1\.8GB.*lower -k"):
        wk.search(space, k=10**9, threads=executor)
    assert not stages


@pytest.mark.parametrize("shape", [(1, 3), (2, 0), (0, 0)])
def test_a_space_without_pairs_gives_empty_lists(shape):
    thesaurus = wk.search(space_of(sparse.csr_array(np.ones(shape))))
    assert (len(thesaurus), len(thesaurus.lists.neighbors)) == (shape[0], 0)


def test_from_matrix_sums_repeats_drops_zeros_and_leaves_its_input_alone():
    matrix = sparse.csr_array(([1.0, 2, 0, 3, 5], [1, 1, 0, 0, 1], [0, 3, 5]), (2, 2))
    before = matrix.data.copy()
    assert wk.search(space_of(matrix), "overlap-bin").lists.scores.tolist() == [1, 1]
    assert wk.search(space_of(matrix), "cityblock").lists.scores.tolist() == [5, 5]
    assert (matrix.data == before).all()


@pytest.mark.parametrize(
    ("matrix", "words", "message"),
    [
        (np.eye(2), ["a"], "2 words"),
        (np.eye(2), "ab", "2 words"),
        (np.eye(2), ["a", "a"], "twice"),
        (np.array([[np.nan]]), ["a"], "NaN"),
        (np.ones(2), ["a", "b"], "two dimensions"),
    ],
)
def test_from_matrix_names_what_is_wrong(matrix, words, message):
    with pytest.raises(wk.WordkinError, match=message):
        wk.Space.from_matrix(matrix, words)


def test_users_can_register_a_measure(monkeypatch):
    monkeypatch.setattr(MEASURES, "_definitions", dict(MEASURES._definitions))

    @MEASURES.register("dot")
    def dot():
        return Measure(Term.PRODUCT, Closing(product=1), "s", size=np.ones_like)

    assert wk.search(space_of(np.array([[1, 2], [3, 4]])), "dot").lists.scores.tolist() == [11, 11]


def search_with(measure, matrix, k=500):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(MEASURES._definitions, "mine", lambda: measure)
        thesaurus = wk.search(space_of(matrix), "mine", k)
        pairs = thesaurus.lists.pairs()
        rows, others = (pairs[name].to_numpy() for name in ("row", "neighbor_row"))
        # Few pairs at a time, as users ask: a score must not depend on the other words.
        batches = np.array_split(np.arange(len(rows)), 12)
        scores = [thesaurus.lists.pair_scores(rows[batch], others[batch]) for batch in batches]
        return pairs["score"].to_numpy(), np.concatenate(scores)


CLOSINGS = [
    Closing(product=1),
    Closing(2, sums=1),
    Closing(sums=1, overlap=1),
    Closing(sums=1, overlap=2),
    *(Closing(shared, distance=True, root=root) for shared in (1, 2, 3) for root in (False, True)),
]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    measure=st.builds(
        Measure,
        term=st.sampled_from(Term),
        closing=st.sampled_from(CLOSINGS),
        formula=st.just(""),
        takes=st.sampled_from(Takes),
        power=st.sampled_from([1, 2, 3]),
        size=st.sampled_from([np.asarray, np.sqrt, np.log, np.ones_like]),
        shared_only=st.booleans(),
    ),
    seed=st.integers(0, 10**6),
    kind=st.sampled_from(["ties", "real", "signed", "signed"]),
    as_sparse=st.booleans(),
)
def test_any_measure_lists_its_pair_scores_or_is_refused(measure, seed, kind, as_sparse):
    matrix = generated(seed, kind, words=36, contexts=16)
    try:
        listed, scored = search_with(measure, sparse.csr_array(matrix) if as_sparse else matrix)
    except wk.OptionError:
        assert kind == "signed" or measure.size is np.log
    else:
        np.testing.assert_allclose(listed, scored, **TOLERANCE)


def test_a_minimum_refuses_negative_weights_unless_told_what_to_do_with_them():
    matrix, closing = sparse.csr_array(generated(0, "signed")), Closing(product=1)
    with pytest.raises(wk.OptionError, match="negative weights"):
        search_with(Measure(Term.MINIMUM, closing, "", size=np.sqrt), matrix)
    positive = Measure(Term.MINIMUM, closing, "", Takes.POSITIVE_PART, size=np.sqrt)
    np.testing.assert_allclose(*search_with(positive, matrix), **TOLERANCE)


@pytest.mark.parametrize(
    ("closing", "size", "message"),
    [
        (Closing(), np.sqrt, "needs a divisor"),
        (Closing(-1, sums=1), np.sqrt, "above 0"),
        (Closing(sums=1), lambda sums: sums / sums.max(), "own sum alone"),
        (Closing(sums=1), lambda sums: np.sqrt(sums - 50), "size is nan"),
    ],
)
def test_a_measure_that_cannot_be_right_is_refused(closing, size, message):
    with pytest.raises(wk.OptionError, match=message):
        search_with(Measure(Term.PRODUCT, closing, "", size=size), generated(0, "real"))


@pytest.mark.parametrize("name", ALL)
def test_an_explanation_adds_up_to_the_score(name):
    matrix = np.array([[3, 0, 1, 2, 0.5], [1, 4, 0, 2, 7], [0, 1, 1, 0, 0]])
    if name not in reference.UNSIGNED_ONLY:
        matrix[:2, 3], matrix[0, 4] = -2, -1
    why = wk.search(space_of(sparse.csr_array(matrix)), name).explain("w000000", "w000001")
    assert why.score == pytest.approx(reference.MEASURES[name](matrix[0], matrix)[1])
    assert sorted(why.shared["context"]) == ["0", "3", "4"]
    assert why.only_word.select("context", "weight").rows() == [("2", 1)]
    assert why.only_other.select("context", "weight").rows() == [("1", 4)]
    total, (_, a, b, _) = why.shared["part"].sum(), (step.value for step in why.steps)
    if name in reference.DISTANCES:
        total = (a + b - total) ** (0.5 if name == "euclidean" else 1)
    assert total == pytest.approx(why.score)
