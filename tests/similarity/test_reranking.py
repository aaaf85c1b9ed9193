import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from corpora import write_prose
from scipy import sparse

import wordkin as wk
from wordkin.similarity import reranking
from wordkin.similarity.ranking import SHORTLIST


@pytest.fixture(scope="module")
def space():
    random = np.random.default_rng(0)
    words = {"".join(random.choice(list("aé"), random.integers(2, 9))) for _ in range(300)}
    matrix = sparse.random_array((len(words), 60), density=0.06, rng=1, format="csr")
    return wk.Space.from_matrix(matrix, sorted(words), counts=random.integers(5, 900, len(words)))


def formula(plain, a, b):
    def hubness(word):
        return np.mean([n.score for n in plain.similar(word, k=50)] or [1])

    def top_neighbors(word):
        members = [word, *(n.word for n in plain.similar(word, k=20))]
        return {member: 1 / (rank + 3) for rank, member in enumerate(members)}

    shared = sum(
        weight * top_neighbors(b).get(word, 0) for word, weight in top_neighbors(a).items()
    )
    overlap = shared / sum((rank + 3) ** -2 for rank in range(21))
    sizes = range(1, min(len(a), len(b)) + 1)
    letters = max((n for n in sizes if a[:n] == b[:n] or a[-n:] == b[-n:]), default=0)
    own, other = plain.similar(a).count, plain.similar(b).count
    x = plain.score(a, b) / hubness(b) ** 0.9 / hubness(a) ** 0.1
    x *= (max(other / own, 1) * math.sqrt(100 / own)) ** 0.18
    x *= math.exp(0.65 * overlap + 0.1 * min(max(letters - 2, 0), 4))
    return x / (1 + x)


def test_lists_pair_scores_and_explanations_follow_the_formula(space):
    plain, reranked = wk.search(space), wk.search(space, k=8, rerank="neighborhood")
    for word in plain.words["word"][::25]:
        scores = {n.word: formula(plain, word, n.word) for n in plain.similar(word, k=100)}
        entry = reranked.similar(word)
        assert [n.score for n in entry] == pytest.approx(sorted(scores.values())[::-1][:8], 1e-5)
        for neighbor in entry[:2]:
            assert neighbor.score == pytest.approx(scores[neighbor.word], 1e-5)
            assert reranked.explain(word, neighbor.word).score == pytest.approx(
                neighbor.score, 1e-5
            )
            both = scores[neighbor.word] + formula(plain, neighbor.word, word)
            assert reranked.score(word, neighbor.word) == pytest.approx(both / 2, 1e-5)


def test_with_every_factor_off_the_order_is_the_measures(space):
    off = "neighborhood(scaling=0, overlap=0, frequency=0, spelling=0)"
    found = wk.search(space, "overlap-bin", rerank=off)
    assert (found.lists.neighbors == wk.search(space, "overlap-bin").lists.neighbors).all()


def assert_exact(thesaurus, step):
    """Lists are in order, and pair scores and explanations give their scores."""
    pairs = thesaurus.lists.pairs()
    rows, others, scores = (pairs[name].to_numpy() for name in ("row", "neighbor_row", "score"))
    assert (np.diff(scores)[np.diff(rows) == 0] <= 0).all()
    assert thesaurus.lists.scorer.directed(rows, others) == pytest.approx(scores, 1e-4)
    names = set()
    for word, pos, other, _, score in thesaurus.to_frame()[::step].rows():
        steps = thesaurus.explain(word, other, pos).steps
        start = [step.name for step in steps].index("scaling") - 1
        x = math.prod(step.value for step in steps[start:-1])
        assert x / (1 + x) == pytest.approx(steps[-1].value) == pytest.approx(score, 1e-4)
        names |= {step.name for step in steps}
    return names


@pytest.mark.parametrize("measure", ["cosine", "overlap-bin"])
def test_learnt_scores_are_exact_on_and_off_the_shortlist(space, measure):
    thesaurus = wk.search(space, measure, k=150, rerank="learnt")
    assert np.diff(thesaurus.lists.offsets).max() > SHORTLIST
    assert assert_exact(thesaurus, 211) & {"contexts", "passages"} == {"contexts"}


def test_learnt_lists_do_not_depend_on_k_threads_or_tasks(space, monkeypatch):
    long = wk.search(space, k=100, rerank="learnt", threads=1).to_frame()
    monkeypatch.setattr(reranking, "_PAIRS_PER_TASK", 700)
    short = wk.search(space, k=5, rerank="learnt", threads=2).to_frame()
    assert short.equals(long.group_by("word", maintain_order=True).head(5))


@pytest.mark.parametrize("options", [{}, {"parser": "none"}, {"reduce": "svd(5)"}])
def test_a_default_build_and_its_shared_copy_explain_passages(tmp_path, options):
    write_prose(tmp_path / "texts")
    built = wk.build(tmp_path / "texts", **options)
    wk.export(built, tmp_path / "shared", "share")
    for thesaurus in (built, wk.load(tmp_path / "shared")):
        assert {"contexts", "usage", "passages"} <= assert_exact(thesaurus, 29)


def test_a_build_keeps_the_weights_that_ranked_it(space, tmp_path, monkeypatch):
    wk.save(wk.search(space, k=3, rerank="learnt"), tmp_path / "saved")
    monkeypatch.setattr(reranking, "WEIGHTS", tmp_path / "missing")
    assert_exact(wk.load(tmp_path / "saved"), 100)


def test_a_build_of_the_first_format_explains_its_scores(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "builds" / "format-1.zip", tmp_path)
    assert "overlap" in assert_exact(wk.load(tmp_path / "build"), 17)


def test_a_distance_is_not_reranked(space):
    with pytest.raises(wk.OptionError, match="distance"):
        wk.search(space, "euclidean", rerank="neighborhood")


def test_senses_part_the_neighbors_and_name_their_contexts():
    money, river = [f"lender{n}" for n in range(8)], [f"shore{n}" for n in range(6)]
    rest = [f"other{n}" for n in range(40)]
    rows = [[3, 2, 0], *[[1, 0, 0]] * 8, *[[0, 1, 0]] * 6, *[[0, 0, 1]] * 40]
    thesaurus = wk.search(wk.Space.from_matrix(np.array(rows), ["bank", *money, *river, *rest]))
    senses = thesaurus.senses("bank")
    assert [[n.word for n in sense.neighbors] for sense in senses] == [money, river]
    assert [sense.contexts["context"].to_list() for sense in senses] == [["0"], ["1"]]
    assert len(thesaurus.senses("other0")) == 1


def test_triples_are_ranked_without_passages(tmp_path):
    random = np.random.default_rng(0)
    rows = (f"w{a}\tobject\tc{b}\t{n}\n" for a, b, n in random.integers(1, 40, (500, 3)))
    (tmp_path / "counts.tsv").write_text("".join(rows))
    names = assert_exact(wk.build(tmp_path / "counts.tsv", format="triples"), 101)
    assert names & {"contexts", "passages"} == {"contexts"}
