"""A recipe: one choice for each stage."""

import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any, Self, Unpack

import msgspec

from wordkin.core.errors import InputError, OptionError, unknown
from wordkin.core.options import checked
from wordkin.core.registry import Positive, Registry, Variant
from wordkin.core.text import read_text
from wordkin.counting.cuts import Cuts
from wordkin.pipeline.options import RecipeOptions
from wordkin.terminology.choice import DISCOVER, KEYWORDS, TermsChoice

_FOLDER = Path(__file__).parent / "recipes"


class Recipe(Cuts, frozen=True, kw_only=True):
    """One choice for each stage, and the cuts. The fields are the options of ``wordkin build``."""

    contexts: str = "syntax"
    weighting: str = "log-llr"
    select: str | None = None
    reduce: str | None = None
    measure: str = "cosine"
    rerank: str | None = None
    blend: str | None = None
    k: Positive = 100
    terms: TermsChoice = None
    min_count: Positive = 5
    # Other choices for smaller corpora: a number of tokens, a field and its value, largest first.
    under: tuple[tuple[int, str, Any], ...] = ()

    @classmethod
    @checked
    def load(
        cls, source: "str | Path | Recipe" = "default", **options: Unpack[RecipeOptions]
    ) -> "Recipe":
        """Load a recipe, and override it with options as `changed` does.

        Args:
            source: A built-in recipe's name, or a TOML file.

        Returns:
            The checked recipe, which `build` takes.

        Example:
            >>> wk.Recipe.load("lin", k=20).weighting
            'ppmi(by=relation)'
        """
        if isinstance(source, Recipe):
            return source.changed(**options)
        path = recipe_files().get(str(source).lower(), Path(source))
        if not path.is_file():
            raise unknown("recipe", str(source), [*recipe_files(), "or a TOML file's path"])
        text = read_text(path)
        try:
            choices = _choices(tomllib.loads(text), path.parent)
            tables = msgspec.convert(choices.pop("under", {}), dict[str, dict[str, Any]])
            written, under = cls().changed(**choices), []
            for limit in sorted(tables, key=int, reverse=True):
                changes = _implied(_choices(tables[limit], path.parent))
                smaller = written.changed(**changes)
                under += [(int(limit), name, getattr(smaller, name)) for name in changes]
        except ValueError as error:
            raise InputError(f"{path}: {error}") from None
        return msgspec.structs.replace(written, under=tuple(under)).changed(**options)

    @checked
    def changed(self, **options: Unpack[RecipeOptions]) -> Self:
        """Override some choices. None leaves one as it is, and "none" turns it off.

        A `measure` without a `rerank` turns re-ranking off, to give that measure's own scores.

        Returns:
            A new, checked recipe, with each choice in its standard spelling.

        Example:
            >>> wk.Recipe().changed(contexts="Window(3)").contexts
            'window(size=3)'
        """
        from wordkin.counting.mix import spell_mix
        from wordkin.similarity.operands import check_measure

        given = _implied({name: value for name, value in options.items() if value is not None})
        recipe = self._with(given)
        variants = recipe._variants()
        check_measure(
            variants["measure"],
            reduced=bool(recipe.reduce),
            signed=variants["weighting"]().can_be_negative,
            reranked=bool(recipe.rerank),
        )
        if recipe.blend and variants["measure"]().is_distance:
            raise OptionError(f"Only a similarity can be blended, and {recipe.measure} is not one.")
        return msgspec.structs.replace(
            recipe,
            under=tuple(choice for choice in recipe.under if choice[1] not in given),
            contexts=spell_mix(recipe._mix()),
            **{stage: str(variant) for stage, variant in variants.items()},
        )

    def for_size(self, tokens: int) -> Self:
        """Apply the ``[under.N]`` tables that hold for a corpus.

        Args:
            tokens: The corpus's size.

        Returns:
            A recipe that has no such tables.

        Example:
            >>> [wk.Recipe.load().for_size(tokens).select for tokens in (10**6, 10**8)]
            [None, 'shared(min_words=3)']
        """
        changes = {name: value for limit, name, value in self.under if tokens < limit}
        return msgspec.structs.replace(self, under=(), **changes).changed()

    @property
    def cuts(self) -> Cuts:
        return Cuts(**{name: getattr(self, name) for name in Cuts.__struct_fields__})

    def _mix(self) -> dict[Variant[Any], float]:
        from wordkin.counting.mix import parse_mix

        return parse_mix(self.contexts)

    def _variants(self) -> dict[str, Variant[Any]]:
        """Parse the choice of each stage after counting, unless it is turned off."""
        # Opening a build reads its recipe, and must load neither SciPy nor Numba.
        from wordkin.similarity.blending import BLENDS
        from wordkin.similarity.measures import MEASURES
        from wordkin.similarity.reranking import RERANKERS
        from wordkin.space.reduction import REDUCTIONS
        from wordkin.space.selection import SELECTIONS
        from wordkin.space.weighting import WEIGHTINGS

        registries: dict[str, Registry[Any]] = {
            "weighting": WEIGHTINGS,
            "select": SELECTIONS,
            "reduce": REDUCTIONS,
            "measure": MEASURES,
            "rerank": RERANKERS,
            "blend": BLENDS,
        }
        chosen = {stage: getattr(self, stage) for stage in registries}
        return {s: registries[s].parse(text) for s, text in chosen.items() if text is not None}


def space_key(recipe: Recipe) -> tuple[object, ...]:
    """List what a space depends on, beside its corpus. That includes its variants' code."""
    contexts = [(variant.key, weight) for variant, weight in recipe._mix().items()]
    return contexts, recipe.cuts, _keys(recipe, "weighting", "select", "reduce")


def search_key(recipe: Recipe) -> tuple[object, ...]:
    """List what a thesaurus depends on, beside its space."""
    return _keys(recipe, "measure", "rerank", "blend"), recipe.k


def _keys(recipe: Recipe, *stages: str) -> dict[str, str]:
    return {stage: variant.key for stage, variant in recipe._variants().items() if stage in stages}


def fit_to_corpus(recipe: Recipe, tokens: int, annotation: str, given: Collection[str]) -> Recipe:
    """Adapt a recipe to a corpus's size and annotation.

    Without trees, windows take the place of syntax, unless the contexts are among those `given`.
    """
    from wordkin.counting.mix import spell_mix

    recipe = recipe.for_size(tokens)
    if annotation == "triples":
        # The user has chosen the words and the contexts.
        return recipe.changed(contexts="syntax", wordlike=None if "wordlike" in given else False)
    if annotation == "parsed" or "contexts" in given:
        return recipe
    mix = {kind: share for kind, share in recipe._mix().items() if not kind().needs_trees}
    return recipe.changed(contexts=spell_mix(mix) or "window")


def unbuildable_reason(recipe: Recipe, annotation: str) -> str | None:
    """Say why a recipe cannot be built from a corpus even after `fit_to_corpus`, if so."""
    needs_trees = any(kind().needs_trees for kind in recipe._mix())
    if needs_trees and annotation not in ("parsed", "triples"):
        return f"{recipe.contexts} contexts need dependency trees, which this corpus lacks."
    return None


def recipe_choices(recipe: Recipe) -> dict[str, Any]:
    """Give each option's value, in the order in which the options are declared."""
    return {name: getattr(recipe, name) for name in RecipeOptions.__annotations__}


def spell_choice(name: str, value: object) -> str:
    """Spell an option's value for a summary."""
    if name == "pos" and value == Cuts().pos:
        return "all"
    if name == "terms" and isinstance(value, tuple) and DISCOVER in value:
        return f"{DISCOVER}, and a list of {len(value) - 1:,}"
    if isinstance(value, tuple):
        return ",".join(value) if name == "pos" else f"a list of {len(value):,}"
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:,}" if isinstance(value, int) else str(value or "none")


def recipe_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_FOLDER.glob("*.toml"))}


def recipe_inputs(source: "str | Path | Recipe") -> list[Path]:
    """List the files that a user's own recipe reads: itself and its word lists."""
    if isinstance(source, Recipe) or str(source).lower() in recipe_files():
        return []
    path = Path(source)
    choices = _choices(tomllib.loads(read_text(path)), path.parent)
    tables = [choices, *(_choices(t, path.parent) for t in choices.get("under", {}).values())]
    return [path, *(file for table in tables for file in table.values() if isinstance(file, Path))]


def field_name(typed: str) -> str:
    """Spell a TOML key as a field, whatever its case or hyphens."""
    return re.sub(r"[ -]", "_", typed.strip().lower())


def files_beside(folder: Path, choices: dict[str, Any]) -> dict[str, Any]:
    """Resolve the files that a TOML file names against its folder."""
    from wordkin.similarity.blending import BLENDS

    if BLENDS.spell_optional(choices.get("blend")):
        blend = BLENDS.parse(choices["blend"])
        paths = {name: folder / str(value) for name, value in blend.settings.items()}
        beside = {name: str(path) for name, path in paths.items() if path.exists()}
        choices = choices | {"blend": str(blend.with_settings(**beside))}
    return choices | {
        name: folder / file
        for name in ("words", "terms")
        if isinstance(file := choices.get(name), str) and file.lower() not in KEYWORDS
    }


def _choices(table: dict[str, Any], folder: Path) -> dict[str, Any]:
    fields = {field_name(key): value for key, value in table.items()}
    return files_beside(folder, fields)


def _implied(choices: dict[str, Any]) -> dict[str, Any]:
    """Turn re-ranking off where the choices name a measure and no re-ranking."""
    return {"rerank": "none"} | choices if "measure" in choices else choices
