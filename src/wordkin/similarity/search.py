"""From a space to a thesaurus."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from wordkin.core.arrays import Matrix
from wordkin.core.errors import OptionError
from wordkin.core.executor import Executor
from wordkin.core.options import checked
from wordkin.core.store import Store
from wordkin.similarity.checkpoints import Checkpoints
from wordkin.similarity.functions import announce_search
from wordkin.similarity.measures import MEASURES, AnyMeasure, FunctionMeasure, Takes
from wordkin.similarity.operands import Operands, check_measure, has_negatives, operands_of
from wordkin.similarity.ranking import CANDIDATES
from wordkin.similarity.reranking import RERANKERS, FindOccurrences, reranked
from wordkin.similarity.scorer import InMemory, SpaceScorer
from wordkin.similarity.term_lists import Ranked, nearest_with_terms
from wordkin.space.space import Space
from wordkin.thesaurus.lists import Lists
from wordkin.thesaurus.thesaurus import Thesaurus

# A neighbor takes so many bytes in the lists, and as many again while its tag is being searched.
_NEIGHBOR_BYTES = 8


@checked
def search(
    space: Space,
    measure: str = "cosine",
    k: int = 100,
    *,
    rerank: str | None = None,
    threads: int | Executor | None = None,
) -> Thesaurus:
    """Find each word's nearest neighbors in its part of speech, exactly.

    Ties go to the more frequent word, then by code point. A similarity lists only positive scores.

    Args:
        space: What `weigh` or `Space.from_matrix` returns, or a build's `space`.
        measure: A similarity or a distance, such as "lin".
        k: The most neighbors for a word.
        rerank: The re-ranker "learnt" or "neighborhood", which scores a word's nearest 100 again,
            or its nearest `k` if that is more. With None or "none", scores are the measure's own.
        threads: Their number, or an `Executor`.

    Returns:
        The thesaurus, which keeps its space. `save` makes a build of it.

    Example:
        >>> wk.search(build.space, "lin", k=3).similar("car").pos
        'NOUN'
    """
    return resumable_search(space, measure, k, rerank, Executor.of(threads), resume=None)


def resumable_search(
    space: Space,
    measure: str,
    k: int,
    rerank: str | None,
    executor: Executor,
    resume: tuple[Store, str] | None,
    find_occurrences: FindOccurrences | None = None,
) -> Thesaurus:
    """Do as `search`, and save the progress in a store, under a name for this very search."""
    variant, rerank = MEASURES.parse(measure), RERANKERS.spell_optional(rerank)
    reranker = RERANKERS.parse(rerank)() if rerank else None
    if k < 1:
        raise OptionError(f"-k must be at least 1, not {k}.")
    chosen, depth = variant(), max(k, CANDIDATES) if reranker else k
    # A build unpacks its vectors each time that they are asked for, so they are checked and sized
    # in one go.
    sizes = {}
    for tag, vectors in space.parts.items():
        signed = chosen.refuses_negatives and has_negatives(vectors.matrix)
        check_measure(
            variant, reduced=vectors.contexts is None, signed=signed, reranked=bool(rerank)
        )
        words, size = vectors.words, vectors.nbytes
        if vectors.terms.height:
            # They are searched in a copy of the matrix, and each pair found keeps its row.
            size = 2 * size + 4 * words.height * min(depth, words.height)
        sizes[tag] = words, size
    if isinstance(chosen, FunctionMeasure):
        announce_search(space, chosen, str(variant))
    elif reranker and chosen.takes is Takes.ALL_DIMENSIONS:
        chosen = replace(chosen, shared_only=True)  # a re-ranker multiplies positive scores
    lists = _nearest_lists(space, sizes, chosen, depth, executor, resume)
    if reranker:
        lists = reranked(lists, space, reranker, k, executor, find_occurrences)
    scorer = SpaceScorer(InMemory(space), str(variant), rerank, lists.profiles)
    origin = space.origin.with_choices(measure=str(variant), rerank=rerank, k=k)
    origin = replace(origin, removed={**origin.removed, **space.removed})
    return Thesaurus(replace(lists, scorer=scorer), space.corpus_words, origin)


def _nearest_lists(
    space: Space,
    sizes: dict[str, tuple[pl.DataFrame, int]],
    measure: AnyMeasure,
    k: int,
    executor: Executor,
    resume: tuple[Store, str] | None,
) -> Lists:
    """Search one part of speech after another, straight into the arrays of the whole thesaurus.

    `sizes` has the words of each, and the bytes that its vectors take meanwhile.
    """
    from wordkin.similarity.tiles import TASK_BYTES, nearest

    def search_matrix(tag: str, matrix: Matrix, leading: int | None) -> Iterable[Ranked]:
        name = f"{tag} terms" if leading else tag
        checkpoints = Checkpoints(resume[0], (resume[1], name)) if resume else None
        operands, stage = operands_of(matrix, measure), f"Searching {name}"
        if isinstance(operands, Operands):
            return nearest(operands, k, executor, stage, checkpoints, held[tag], leading)
        return operands.nearest(k, executor, stage)

    words = pl.concat(own for own, _ in sizes.values())
    most, held = 0, {}
    for tag, (own, size) in sizes.items():
        listed = own.height * min(k, own.height)
        most += listed
        held[tag] = size + _NEIGHBOR_BYTES * (most + listed)
    advice = "lower -k, or cut with --min-count or --max-words"
    executor.require(max(held.values()) + TASK_BYTES, "The search", advice)
    # Pages take up memory only once they are written to.
    neighbors, scores = np.empty(most, np.int32), np.empty(most, np.float32)
    lengths, first, end = [np.zeros(1, np.int64)], 0, 0
    for tag, vectors in space.parts.items():
        found = nearest_with_terms(vectors, partial(search_matrix, tag), k, measure.is_distance)
        for some_lengths, rows, some_scores in found:
            start, end = end, end + len(rows)
            neighbors[start:end], scores[start:end] = first + rows, some_scores
            lengths.append(some_lengths)
        first += vectors.words.height
    offsets = np.cumsum(np.concatenate(lengths))
    return Lists(words, offsets, neighbors[:end], scores[:end], measure.is_distance)
