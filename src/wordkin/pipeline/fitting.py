"""A recipe meets a corpus: what is adapted to it, and what cannot be."""

from collections.abc import Collection

from wordkin.counting.mix import parse_mix, spell_mix
from wordkin.pipeline.manifest import CorpusSummary
from wordkin.pipeline.recipe import Recipe


def fitted(recipe: Recipe, corpus: CorpusSummary, given: Collection[str]) -> Recipe:
    """The recipe for a corpus of this size and kind.

    Without trees, windows take the place of syntax, unless the contexts are among those `given`.
    """
    recipe = recipe.for_size(corpus.tokens)
    if corpus.annotation == "triples":
        # The user has chosen the words and the contexts.
        return recipe.changed(contexts="syntax", wordlike=None if "wordlike" in given else False)
    if corpus.annotation == "parsed" or "contexts" in given:
        return recipe
    mix = {
        kind: weight
        for kind, weight in parse_mix(recipe.contexts).items()
        if not kind().needs_trees
    }
    return recipe.changed(contexts=spell_mix(mix) or "window")


def unfit(recipe: Recipe, corpus: CorpusSummary) -> str | None:
    """Why a fitted recipe cannot be built, if so."""
    needs_trees = any(kind().needs_trees for kind in parse_mix(recipe.contexts))
    if needs_trees and corpus.annotation not in ("parsed", "triples"):
        return f"{recipe.contexts} contexts need dependency trees, which this corpus lacks."
    return None
