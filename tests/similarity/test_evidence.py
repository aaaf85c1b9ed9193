import itertools
from collections import defaultdict

import numpy as np
import polars as pl
import pytest
from scipy import sparse

import wordkin as wk
from wordkin.counting import occurrences
from wordkin.similarity import evidence
from wordkin.similarity.factors import Factor, Model, Scale
from wordkin.similarity.pair_kernels import shared_passages
from wordkin.space.space import Vectors
from wordkin.terminology.terms import Terms

WORDS = [f"w{letter}" for letter in "abcdefghijkl"]
PAIRS = np.array(list(itertools.product(range(len(WORDS)), repeat=2))).T


@pytest.fixture(scope="module")
def documents():
    random, shares = np.random.default_rng(0), 0.6 ** np.arange(len(WORDS))
    return {
        f"{size}.conllu": random.choice(WORDS, (size, 3), p=shares / shares.sum()).tolist()
        for size in (1, 3, 64, 65, 300, 700)
    }


def passages_of(documents, size):
    found = defaultdict(set)
    for name, sentences in documents.items():
        for number, sentence in enumerate(sentences):
            for word in sentence:
                found[word].add((name, number // size))
    return [found[word] for word in WORDS]


def occurrences_in(documents, folder, monkeypatch, shard_bytes, tokens=1):
    from wordkin.corpus.formats.conllu import Conllu

    monkeypatch.setattr(Conllu, "shard_bytes", shard_bytes)
    monkeypatch.chdir(folder)
    for name, sentences in documents.items():
        rows = (
            "".join(f"{n}\t{w}\t{w}\tNOUN\t_\t_\t_\t_\t_\t_\n" for n, w in enumerate(sentence, 1))
            for sentence in sentences
        )
        (folder / name).write_text("\n".join(rows))
    corpus = wk.read_corpus(list(documents))
    assert (len(list(corpus)) > len(documents)) == (shard_bytes < 10_000)
    words = wk.count(corpus, "window").words.sort("word")
    return occurrences.find_occurrences(corpus, tokens, Terms.none(), wk.Executor(), words)


@pytest.mark.parametrize("shard_bytes", [5000, 1 << 20])
def test_shared_passages_are_those_of_sets(documents, tmp_path, monkeypatch, shard_bytes):
    found = occurrences_in(documents, tmp_path, monkeypatch, shard_bytes)
    profiles = evidence.passage_profiles(found)
    table = evidence.passage_evidence(profiles, shared_passages(found, *PAIRS), *PAIRS)
    for name, size in zip(evidence.PASSAGES, (1, 4, 64), strict=True):
        sets = passages_of(documents, size)
        both, own, other = np.transpose(
            [(len(sets[a] & sets[b]), len(sets[a]), len(sets[b])) for a, b in PAIRS.T]
        )
        by_chance = own * other / len(set().union(*sets))
        assert table[f"shared_{name}"].tolist() == both.tolist()
        assert table[f"{name}_share"] == pytest.approx(both / own)
        assert table[f"other_{name}_share"] == pytest.approx(both / other)
        assert table[f"{name}_lift"] == pytest.approx((both + 0.5) / (by_chance + 0.5))


def test_a_huge_corpus_is_sampled_alike_in_any_order(documents, tmp_path, monkeypatch):
    tokens, backwards = 2 * occurrences.MOST_TOKENS, dict(reversed(documents.items()))
    one = occurrences_in(documents, tmp_path, monkeypatch, 1 << 20, tokens)
    other = occurrences_in(backwards, tmp_path, monkeypatch, 5000, tokens)
    assert (shared_passages(one, *PAIRS) == shared_passages(other, *PAIRS)).all()
    assert 7 <= evidence.passage_profiles(one)["all_passages"][2] <= 14  # of 21


def test_each_kind_of_context_has_its_own_cosine_and_weight():
    relations = ["near", "object", "object-of", "prep-to", "prep-to-of", "followed-by-1", "odd"]
    relations = np.repeat(relations, 6)
    matrix = sparse.random_array((len(WORDS), len(relations)), density=0.4, rng=0, format="csr")
    vectors = Vectors(pl.DataFrame({"word": WORDS}), matrix, pl.LazyFrame({"relation": relations}))
    profiles = evidence.context_profiles("NOUN", vectors)
    table = evidence.context_evidence(profiles, "NOUN", matrix, *PAIRS)
    x, y = matrix.toarray()[PAIRS]
    kinds = {
        "window": ["near"],
        "object": ["object", "object-of"],
        "preposition": ["prep-to"],
        "governor": ["prep-to-of"],
        "after": ["followed-by-1"],
        "adverb": [],
        "syntax": ["object", "object-of", "prep-to", "prep-to-of", "odd"],
    }
    for kind, members in kinds.items():
        a, b = (rows * np.isin(relations, members) for rows in (x, y))
        lengths = np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1)
        assert table[f"{kind}_cosine"] == pytest.approx((a * b).sum(1) / lengths.clip(min=1e-30))
        assert table[f"other_{kind}_weight"] == pytest.approx((b**2).sum(1) / (y**2).sum(1))
    assert table["covered"] == pytest.approx((x**2 * (y > 0)).sum(1) / (x**2).sum(1))
    assert table["other_covered"] == pytest.approx((y**2 * (x > 0)).sum(1) / (y**2).sum(1))
    assert table["shared_contexts"].tolist() == (x * y > 0).sum(1).tolist()


def test_a_factor_is_credited_only_with_what_its_own_facts_change():
    factors = {"first": Factor("", {"count": 1}), "second": Factor("", {"count": 2, "b": 3})}
    table = {"count": np.array([1.0, 10]), "b": np.array([5.0, 6])}
    assert Model(factors, {}, typical={"b": 5}).attributed(table).tolist() == [[18, 45], [0, 3]]


def test_a_factor_follows_its_formula():
    random = np.random.default_rng(0)
    a, b, units = random.random(1100), random.random(1100), random.normal(size=(3, 4))
    factor = Factor("", {"b": 2}, 0.5, ["count", "b"], units.tolist())
    model = Model({"only": factor}, {"count": Scale(0.1, -2, 0)})
    inputs = np.stack([np.log(a + 0.1).clip(-2, 0), b, np.ones(1100)], axis=1)
    expected = 0.5 + 2 * b + np.maximum(inputs @ units[:, :3].T, 0) @ units[:, 3]
    assert model.logarithms({"count": a, "b": b})[0] == pytest.approx(expected, abs=1e-5)
