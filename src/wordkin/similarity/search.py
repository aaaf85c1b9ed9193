"""From a space to a thesaurus."""

from dataclasses import replace

from wordkin.core.errors import OptionError
from wordkin.core.executor import Executor
from wordkin.core.store import Store
from wordkin.similarity.checkpoints import Checkpoints
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.operands import Operands, check_measure, has_negatives
from wordkin.similarity.reranking import CANDIDATES, RERANKERS, reranked
from wordkin.similarity.scorer import InMemory, SpaceScorer
from wordkin.space.space import Space
from wordkin.thesaurus.lists import Lists
from wordkin.thesaurus.thesaurus import Origin, Thesaurus


def search(
    space: Space,
    measure: str = "cosine",
    k: int = 100,
    *,
    rerank: str | None = None,
    threads: int | Executor | None = None,
    resume: tuple[Store, str] | None = None,
) -> Thesaurus:
    """Each word's `k` nearest neighbors in its part of speech, exactly.

    Ties go to the more frequent word, then by code point. A similarity lists only positive scores.
    With `rerank`, a word's nearest 100, or `k` if that is more, are scored again and cut to `k`.
    `resume` is a store, and a name for this very search, under which to save its progress.
    """
    from wordkin.similarity.tiles import nearest

    variant, executor = MEASURES.parse(measure), Executor.of(threads)
    reranker = RERANKERS.parse(rerank)() if rerank else None
    if k < 1:
        raise OptionError(f"-k must be at least 1, not {k}.")
    chosen, depth = variant(), max(k, CANDIDATES) if reranker else k
    for vectors in space.parts.values():
        signed = chosen.refuses_negatives and has_negatives(vectors.matrix)
        check_measure(
            variant, reduced=vectors.contexts is None, signed=signed, reranked=bool(rerank)
        )
    by_tag = []
    for tag, vectors in space.parts.items():
        checkpoints = Checkpoints(resume[0], (resume[1], tag)) if resume else None
        operands = Operands.of(vectors.matrix, chosen)
        found = nearest(operands, depth, executor, f"Searching {tag}", checkpoints)
        by_tag.append(Lists(vectors.words, *found, chosen.closing.distance))
    lists = Lists.concat(by_tag)
    if reranker:
        lists = reranked(lists, reranker, k, executor)
    scorer = SpaceScorer(InMemory(space), str(variant), rerank, lists.profiles)
    recipe = {"measure": str(variant), "rerank": rerank, "k": k}
    origin = Origin(recipe=recipe, removed=space.removed)
    return Thesaurus(replace(lists, scorer=scorer), origin=origin)
