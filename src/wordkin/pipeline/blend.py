"""The stage that blends the corpus's own thesaurus with pretrained vectors, if the recipe asks."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl
from msgspec import structs

from wordkin.core.executor import Executor
from wordkin.core.files import files_in
from wordkin.core.store import Store, part_name
from wordkin.corpus.corpus import Corpus
from wordkin.corpus.shard import Annotation
from wordkin.pipeline.folder import Build
from wordkin.pipeline.manifest import Manifest
from wordkin.pipeline.recipe import Recipe
from wordkin.similarity.blending import BLENDS, blended
from wordkin.similarity.ranking import CANDIDATES
from wordkin.thesaurus.thesaurus import Thesaurus
from wordkin.thesaurus.thesaurus_files import save_thesaurus

# These make up some 12% of English tokens, and far less in any other language.
_ENGLISH_WORDS, _ENGLISH_SHARE = ["the", "of", "and", "that", "with"], 0.03


def pin_blend(recipe: Recipe, language: str | None, executor: Executor) -> Recipe:
    """Check that a recipe's pretrained vectors can be had, and name them and their revision."""
    if not recipe.blend:
        return recipe
    variant = BLENDS.parse(recipe.blend)
    pinned = replace(variant, settings={}).with_settings(**variant().pin(language, executor))
    return structs.replace(recipe, blend=str(pinned))


def language_of(corpus: Corpus) -> str | None:
    """Give a corpus's stated language, or else "en" if it is English. Parsed text need not be."""
    if corpus.lang:
        return corpus.lang
    shard = next(iter(corpus))
    if shard.annotation is Annotation.TRIPLES:  # these have no running text to judge by
        return None
    forms = shard.table["form"].cast(pl.String).str.to_lowercase()
    return "en" if forms.is_in(_ENGLISH_WORDS).sum() > _ENGLISH_SHARE * len(forms) else None


def corpus_side(recipe: Recipe) -> Recipe:
    """Give the recipe of the corpus's own thesaurus. For a blend, its lists are the candidates."""
    return (
        structs.replace(recipe, blend=None, k=max(recipe.k, CANDIDATES)) if recipe.blend else recipe
    )


def blend_of(
    thesaurus: Thesaurus, recipe: Recipe, language: str | None, executor: Executor
) -> Thesaurus:
    """Blend the thesaurus of a pinned recipe's `corpus_side`."""
    if not recipe.blend:
        return thesaurus
    vectors = BLENDS.parse(recipe.blend)().vectors(thesaurus.words, language, executor)
    origin = thesaurus.origin.with_choices(blend=recipe.blend, k=recipe.k)
    return replace(blended(thesaurus, vectors, recipe.k, executor), origin=origin)


def store_blend(
    manifest: Manifest, recipe: Recipe, language: str | None, store: Store, executor: Executor
) -> Manifest:
    """Blend a stored thesaurus. It is kept too, for rebuilds and for judging change."""
    if not recipe.blend:
        return manifest
    own = manifest.parts["thesaurus"]
    name = part_name("thesaurus", own, BLENDS.parse(recipe.blend).key, recipe.k, language)
    if not store.has(name):
        thesaurus = blend_of(Build(store.folder, manifest).thesaurus, recipe, language, executor)
        store.put(name, partial(save_thesaurus, thesaurus))
    parts = manifest.parts | {"unblended": own, "thesaurus": name}
    return structs.replace(manifest, recipe=recipe, parts=parts)


def without_blend(build: Build) -> Build:
    """Open a build as it was before its blend, if it still holds that."""
    manifest = build.manifest
    if not (own := manifest.parts.get("unblended")):
        return build
    recipe, parts = corpus_side(manifest.recipe), manifest.parts | {"thesaurus": own}
    return Build(build.folder, structs.replace(manifest, recipe=recipe, parts=parts))


def blend_inputs(recipe: Recipe) -> list[Path]:
    """List the user's files that a pinned recipe's blend reads."""
    return [file for path in _paths(recipe).values() for file in files_in(path)]


def without_paths(recipe: Recipe) -> Recipe:
    """Hide where a pinned recipe's vectors are. Their revision still identifies them."""
    if not recipe.blend:
        return recipe
    hidden = dict.fromkeys(_paths(recipe), "not shared")
    return structs.replace(recipe, blend=str(BLENDS.parse(recipe.blend).with_settings(**hidden)))


def _paths(recipe: Recipe) -> dict[str, Path]:
    settings = BLENDS.parse(recipe.blend).settings if recipe.blend else {}
    return {name: Path(value) for name, value in settings.items() if Path(value).is_absolute()}
