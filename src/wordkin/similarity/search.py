"""From a space to a thesaurus."""

from dataclasses import replace

from wordkin.core.errors import OptionError
from wordkin.core.executor import Executor
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.operands import Operands, check_measure, has_negatives
from wordkin.similarity.scorer import SpaceScorer
from wordkin.space.space import Space
from wordkin.thesaurus.thesaurus import Thesaurus


def search(
    space: Space, measure: str = "cosine", k: int = 100, *, threads: int | Executor | None = None
) -> Thesaurus:
    """Each word's `k` nearest neighbours in its part of speech, exactly.

    Ties go to the more frequent word, then by code point. A similarity lists only positive scores.
    """
    from wordkin.similarity.tiles import nearest

    variant, executor = MEASURES.parse(measure), Executor.of(threads)
    if k < 1:
        raise OptionError(f"-k must be at least 1, not {k}.")
    chosen = variant()
    for vectors in space.parts.values():
        signed = chosen.refuses_negatives and has_negatives(vectors.matrix)
        check_measure(variant, reduced=vectors.contexts is None, signed=signed)
    parts = []
    for tag, vectors in space.parts.items():
        lists = nearest(Operands.of(vectors.matrix, chosen), k, executor, f"Searching {tag}")
        parts.append(Thesaurus(vectors.words, *lists, chosen.closing.distance))
    scorer = SpaceScorer(space, variant)
    return replace(Thesaurus.concat(parts, scorer), explainer=scorer.explain)
