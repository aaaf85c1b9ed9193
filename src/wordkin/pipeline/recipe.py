"""A recipe: one choice for each stage."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from wordkin.core.errors import InputError, OptionError, unknown
from wordkin.core.registry import Positive
from wordkin.core.tables import word_list
from wordkin.core.text import read_text
from wordkin.core.tokens import CONTENT_TAGS, content_tags

if TYPE_CHECKING:
    from wordkin.counting.cuts import Cuts

_FOLDER = Path(__file__).parent / "recipes"


class Recipe(msgspec.Struct, frozen=True, kw_only=True):
    """The fields are the options of ``wordkin build``. `load` checks them."""

    contexts: str = "syntax"
    weighting: str = "log-llr"
    select: str | None = None
    reduce: str | None = None
    measure: str = "cosine"
    rerank: str | None = None
    k: Positive = 100
    pos: tuple[str, ...] = CONTENT_TAGS
    words: tuple[str, ...] | None = None
    terms: tuple[str, ...] | Literal["discover"] | None = None
    wordlike: bool = False
    min_count: Positive = 5
    max_words: Positive | None = None
    min_pair: Positive = 1
    max_contexts: Positive | None = None
    marginals: Literal["after", "before"] = "after"
    # Other choices for smaller corpora: a number of tokens, a field and its value, largest first.
    under: tuple[tuple[int, str, Any], ...] = ()

    @classmethod
    def load(cls, source: "str | Path | Recipe" = "default", **options: Any) -> "Recipe":
        """A recipe by name or from a TOML file, overridden by the options that are not None.

        "none" turns a stage or a cut off. `words` and `terms` are lists, or their files. A
        `measure` without a `rerank` gives that measure's own scores.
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

    def for_size(self, tokens: int) -> "Recipe":
        """The recipe as it applies to a corpus of so many tokens."""
        changes = {name: value for limit, name, value in self.under if tokens < limit}
        return msgspec.structs.replace(self, under=(), **changes).changed()

    def changed(self, **options: Any) -> "Recipe":
        """This recipe with other choices, checked, and each spelled in its one way."""
        from wordkin.counting.mix import parse_mix, spell_mix
        from wordkin.similarity.measures import MEASURES
        from wordkin.similarity.operands import check_measure
        from wordkin.similarity.reranking import RERANKERS
        from wordkin.space.reduction import REDUCTIONS
        from wordkin.space.selection import SELECTIONS
        from wordkin.space.weighting import WEIGHTINGS

        given = _implied({name: value for name, value in options.items() if value is not None})
        recipe = self._with(given)
        weighting, measure = WEIGHTINGS.parse(recipe.weighting), MEASURES.parse(recipe.measure)
        check_measure(
            measure,
            reduced=bool(recipe.reduce),
            signed=weighting().can_be_negative,
            reranked=bool(recipe.rerank),
        )
        return msgspec.structs.replace(
            recipe,
            under=tuple(choice for choice in recipe.under if choice[1] not in given),
            contexts=spell_mix(parse_mix(recipe.contexts)),
            weighting=str(weighting),
            select=recipe.select and str(SELECTIONS.parse(recipe.select)),
            reduce=recipe.reduce and str(REDUCTIONS.parse(recipe.reduce)),
            measure=str(measure),
            rerank=recipe.rerank and str(RERANKERS.parse(recipe.rerank)),
        )

    @property
    def cuts(self) -> "Cuts":
        from wordkin.counting.cuts import Cuts

        return Cuts(**{name: getattr(self, name) for name in Cuts.__dataclass_fields__})

    def _with(self, choices: Mapping[str, Any]) -> "Recipe":
        kinds = {field.name: field.type for field in msgspec.structs.fields(self)[:-1]}
        changes = {}
        for name, value in choices.items():
            if name not in kinds:
                raise unknown("option", name, kinds)
            if isinstance(value, str) and value.strip().lower() == "none":
                value = None
            elif name == "pos":
                value = content_tags(value if isinstance(value, list | tuple | set) else str(value))
            elif name == "words" or (
                name == "terms" and not (isinstance(value, str) and value == "discover")
            ):
                value = word_list(value) if isinstance(value, Iterable | Path) else value
            try:
                changes[name] = msgspec.convert(value, kinds[name], strict=False)
            except msgspec.ValidationError as error:
                choices_ = getattr(kinds[name], "__args__", ()) if name == "marginals" else ()
                advice = f"Choose from: {', '.join(choices_)}" if choices_ else error
                flag = "-k" if name == "k" else f"--{name.replace('_', '-')}"
                raise OptionError(f"{flag} cannot be {choices[name]!r}. {advice}.") from None
        return msgspec.structs.replace(self, **changes)


def recipe_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_FOLDER.glob("*.toml"))}


def recipe_inputs(source: "str | Path | Recipe") -> list[Path]:
    """The file of a user's own recipe, which has loaded, and the lists that it names."""
    if isinstance(source, Recipe) or str(source).lower() in recipe_files():
        return []
    path = Path(source)
    choices = _choices(tomllib.loads(read_text(path)), path.parent)
    tables = [choices, *(_choices(t, path.parent) for t in choices.get("under", {}).values())]
    return [path, *(file for table in tables for file in table.values() if isinstance(file, Path))]


def field_name(typed: str) -> str:
    """A TOML key in one spelling, whatever its case or hyphens."""
    return re.sub(r"[ -]", "_", typed.strip().lower())


def files_beside(folder: Path, choices: dict[str, Any]) -> dict[str, Any]:
    """A TOML file's choices, with the lists that it names found in its folder."""
    return choices | {
        name: folder / file
        for name in ("words", "terms")
        if isinstance(file := choices.get(name), str) and file not in ("none", "discover")
    }


def _choices(table: dict[str, Any], folder: Path) -> dict[str, Any]:
    fields = {field_name(key): value for key, value in table.items()}
    return files_beside(folder, fields)


def _implied(choices: dict[str, Any]) -> dict[str, Any]:
    """Whoever names a measure, and no re-ranking, means that measure's own scores."""
    return {"rerank": "none"} | choices if "measure" in choices else choices
