"""Exact top-k search beside similaripy, implicit and sparse_dot_topn, on equal threads.

    python benchmarks/search.py CORPUS [--threads N] [--runs N]

The matrices are made from the corpus's most frequent nouns. Peers get the same rows, already of
unit length, transposed and in the precision that each takes, and only their product is timed.
Our time runs from the SciPy matrix to the finished thesaurus.
"""

import argparse
import warnings
from functools import partial

import numpy as np
import similaripy
from implicit._nearest_neighbours import all_pairs_knn
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn
from threadpoolctl import threadpool_limits
from timing import best_of, heading, row

import wordkin as wk

OTHER_MEASURES = ("dice-min", "jaccard-min", "lin", "cityblock", "euclidean")


def matrices(corpus):
    syntax = wk.count(corpus, "syntax", pos="NOUN", max_words=10_000)
    window = wk.count(corpus, "window", pos="NOUN", max_words=10_000, max_contexts=10_000)
    cut = syntax.cut(max_contexts=10_000)
    spaces = {
        "syntax, top 200": wk.weigh(cut, "llr", select="top(200)"),
        "syntax, 10,000 contexts": wk.weigh(cut, "log"),
        "syntax, all contexts": wk.weigh(syntax, "log"),
        "window, 10,000 contexts": wk.weigh(window, "log"),
    }
    found = {name: unit(space.parts["NOUN"].matrix) for name, space in spaces.items()}
    # No part of speech has 100,000 words, so nouns and names share one matrix here.
    many = syntax.cut(pos="NOUN,PROPN", max_words=50_000).to_frame()
    rows, columns = (
        many.select(keys).to_struct().rank("dense").to_numpy().astype(np.int32) - 1
        for keys in (["pos", "word"], ["relation", "context", "context_pos"])
    )
    matrix = sparse.csr_array((np.log1p(many["count"].to_numpy()), (rows, columns)))
    return found, unit(matrix[np.argsort(-np.diff(matrix.indptr), kind="stable")])


def unit(matrix):
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1)).clip(min=1e-30)
    return sparse.csr_matrix(
        sparse.diags_array(1 / lengths) @ matrix, dtype=np.float32
    ).sorted_indices()


def ours(matrix, measure, k, threads):
    words = [f"{number:07}" for number in range(matrix.shape[0])]
    return lambda: wk.search(wk.Space.from_matrix(matrix, words), measure, k, threads=threads)


def peers(matrix, k, threads):
    """Each also finds the word itself, so each is asked for one more."""
    across = matrix.T.tocsr()
    # implicit takes only doubles, and would transpose them itself. It finds both done.
    ready = type("Transposed", (sparse.csr_matrix,), {"T": matrix.astype(np.float64)})(
        across, dtype=np.float64
    )
    return {
        "similaripy": partial(
            similaripy.dot_product, matrix, across, k=k + 1, verbose=False, num_threads=threads
        ),
        "implicit": partial(
            all_pairs_knn,
            ready,
            k + 1,
            num_threads=threads,
            show_progress=False,
        ),
        "sparse_dot_topn": partial(sp_matmul_topn, matrix, across, k + 1, n_threads=threads),
    }


def race(name, matrix, k, threads, runs):
    seconds, thesaurus = best_of(runs + 1, ours(matrix, "cosine", k, threads))
    timed = [best_of(runs, work) for work in peers(matrix, k, threads).values()]
    theirs = sparse.csr_array(timed[-1][1])
    for word in range(0, matrix.shape[0], 499):
        found = thesaurus.lists.scores[slice(*thesaurus.lists.offsets[word : word + 2])]
        np.testing.assert_allclose(found, np.sort(theirs[[word]].data)[-2::-1], atol=1e-4)
    times = [time for time, _ in timed]
    row(
        name,
        matrix.shape[0],
        matrix.nnz,
        k,
        *times,
        f"{seconds:.3f}",
        f"{min(times) / seconds:.1f}x",
    )
    return seconds


def blas(vectors, k):
    best = []
    for start in range(0, len(vectors), 1000):
        scores = vectors[start : start + 1000] @ vectors.T
        top = np.argpartition(scores, -k - 1)[:, -k - 1 :]
        best.append(np.take_along_axis(top, np.argsort(-np.take_along_axis(scores, top, 1)), 1))
    return best


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=2)
    options = parser.parse_args()
    threads, runs = options.threads, options.runs
    warnings.simplefilter("ignore")
    usual, large = matrices(wk.read_corpus(options.corpus))

    names = "similaripy", "implicit", "sparse_dot_topn"
    heading("Matrix", "Words", "Non-zeros", "k", *names, "wordkin", "Lead")
    cosine = {name: race(name, matrix, 50, threads, runs) for name, matrix in usual.items()}
    for k in (10, 1000):
        race("syntax, all contexts", usual["syntax, all contexts"], k, threads, runs)
    race("syntax, nouns and names", large, 50, threads, 1)

    heading("Time over cosine's", *OTHER_MEASURES)
    for name, matrix in usual.items():
        times = (best_of(runs + 1, ours(matrix, m, 50, threads))[0] for m in OTHER_MEASURES)
        row(name, *(time / cosine[name] for time in times))

    heading("Dense space", "BLAS and argpartition", "wordkin", "Lead")
    for words in (10_000, 30_000):
        vectors = np.random.default_rng(0).standard_normal((words, 300), np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        with threadpool_limits(threads):
            theirs = best_of(runs, partial(blas, vectors, 50))[0]
        seconds = best_of(runs + 1, ours(vectors, "cosine", 50, threads))[0]
        row(f"{words:,} x 300", theirs, seconds, f"{theirs / seconds:.1f}x")


if __name__ == "__main__":
    main()
