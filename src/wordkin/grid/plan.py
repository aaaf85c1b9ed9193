"""A grid file, read and checked: its cells, and what to show of them."""

import tomllib
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, get_args

import msgspec

from wordkin.core.errors import InputError, OptionError, WordkinError, unknown
from wordkin.core.registry import Variant
from wordkin.core.text import read_text
from wordkin.evaluation.evaluate import parse_gold
from wordkin.evaluation.gold import Gold
from wordkin.exchange.wordnet.thesaurus import MEASURES
from wordkin.grid.cells import Axes, Cell, Where, check_where, label_of
from wordkin.grid.comparisons import Agreement, Difference
from wordkin.grid.display import Display
from wordkin.grid.neighbors import Neighbors, Profile
from wordkin.grid.results import FIGURES, SIZES
from wordkin.grid.scores import Ranking, Scores
from wordkin.pipeline.recipe import Recipe, field_name, files_beside, recipe_files

Settings = dict[str, Any]

_OWN_SETTINGS: Settings = {"recipe": "plain", "gold": "wordnet", "wordnet": "", "wordnet_file": ""}
_Kind = Scores | Ranking | Difference | Agreement | Neighbors | Profile


class _Rule(msgspec.Struct, forbid_unknown_fields=True):
    when: Where
    set: Settings = msgspec.field(default_factory=dict)
    skip: str | None = None


class _File(msgspec.Struct, forbid_unknown_fields=True):
    choices: dict[str, list[Any] | dict[str, Any]]
    title: str = ""
    settings: Settings = msgspec.field(default_factory=dict)
    rules: list[_Rule] = msgspec.field(default_factory=list)
    show: list[_Kind] = msgspec.field(default_factory=list)


@dataclass(frozen=True)
class System:
    """What a cell builds and measures. With `wordnet`, the recipe gives only the words."""

    recipe: Recipe
    golds: tuple[Variant[Gold], ...]
    wordnet: str
    wordnet_file: str
    given: frozenset[str]  # the options that the grid itself sets, which fitting leaves alone


@dataclass(frozen=True)
class Plan:
    """Each cell's system, or the reason that it has none."""

    title: str
    text: str
    axes: Axes
    cells: dict[Cell, System | str]
    displays: list[Display]


def grid_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


def read_plan(source: str | Path) -> Plan:
    """Read a shipped grid by name, or a TOML file. Paths in a file are relative to it."""
    path = grid_files().get(str(source).lower(), Path(source))
    if not path.is_file():
        raise unknown("grid", str(source), [*grid_files(), "or a TOML file's path"])
    text = read_text(path)
    try:
        return _plan(
            msgspec.convert(_normalize_names(tomllib.loads(text)), _File, strict=False), text, path
        )
    except (tomllib.TOMLDecodeError, WordkinError) as error:
        raise InputError(f"{path}: {error}") from None
    except msgspec.ValidationError as error:
        names = ", ".join(kind.__struct_config__.tag for kind in get_args(_Kind))
        kinds = f" Choose from: {names}." if "kind`" in str(error) else ""
        raise InputError(f"{path}: {str(error).replace('$.', '')}.{kinds}") from None


def _normalize_names(value: Any, path: tuple[str, ...] = ()) -> Any:
    """Fold the case and hyphens of names. Labels stay as they were typed."""
    if isinstance(value, list):
        return [_normalize_names(item, path) for item in value]
    if isinstance(value, dict):
        labels = len(path) == 2 and path[0] == "choices"
        return {
            k if labels else field_name(k): _normalize_names(v, (*path, field_name(k)))
            for k, v in value.items()
        }
    named = ("kind", "rows", "columns", "over", "by", "metric", "metrics")
    is_name = len(path) == 2 and path[0] == "show" and path[1] in named and isinstance(value, str)
    return field_name(value) if is_name else value


def _plan(file: _File, text: str, path: Path) -> Plan:
    choices = {axis: _choices(axis, given) for axis, given in file.choices.items()}
    if not choices:
        raise OptionError('Give [choices] at least one axis, such as measure = ["cosine", "lin"].')
    axes = {axis: list(labels) for axis, labels in choices.items()}
    for rule in file.rules:
        check_where(rule.when, axes)
    # A choice that fails by itself is a mistake. One that fails only beside another is skipped.
    parts = [file.settings, *(rule.set for rule in file.rules)]
    for part in parts + [settings for axis in choices.values() for settings in axis.values()]:
        for name, value in part.items():
            _system({name: value}, path.parent)
    cells: dict[Cell, System | str] = {}
    for labels in product(*axes.values()):
        cell = Cell(dict(zip(axes, labels, strict=True)))
        rules = [rule for rule in file.rules if cell.fits(rule.when)]
        layers = [file.settings, *(choices[axis][label] for axis, label in cell.labels.items())]
        settings = {k: v for layer in layers + [r.set for r in rules] for k, v in layer.items()}
        skip = next((rule.skip for rule in rules if rule.skip is not None), None)
        try:
            cells[cell] = _system(settings, path.parent) if skip is None else skip
        except OptionError as error:
            cells[cell] = str(error)
    measured = any(isinstance(system, System) and system.golds for system in cells.values())
    usual = Scores(intervals=True) if measured else Scores(metrics=list(SIZES))
    displays: list[Display] = [*file.show] or [usual]
    for display in displays:
        display.check(axes)
    return Plan(file.title or path.stem, text, axes, cells, displays)


def _choices(axis: str, given: list[Any] | dict[str, Any]) -> dict[str, Settings]:
    """Each label's settings. A bare value is for the setting that the axis is named after."""
    if axis in FIGURES:
        advice = "List gold standards under [settings]." if axis == "gold" else "Rename it."
        raise OptionError(
            f"An axis cannot be called {axis}, which is a column of results. {advice}"
        )
    if not given:
        raise OptionError(f"The axis {axis} has no choices.")
    labelled = given if isinstance(given, dict) else {label_of(value): value for value in given}
    return {
        label: value if isinstance(value, dict) else {axis: value}
        for label, value in labelled.items()
    }


def _system(settings: Settings, folder: Path) -> System:
    known = [*Recipe.__struct_fields__, *_OWN_SETTINGS]
    for name in settings:
        if name not in known:
            raise unknown("setting", name, known)
    options = _OWN_SETTINGS | files_beside(folder, settings)
    base, gold, wordnet, wordnet_file = (options.pop(name) for name in _OWN_SETTINGS)
    if wordnet and wordnet not in MEASURES:
        raise unknown("WordNet measure", str(wordnet), MEASURES)
    base = base if str(base).lower() in recipe_files() else folder / str(base)
    golds = tuple(_gold(str(text), folder) for text in (gold if isinstance(gold, list) else [gold]))
    file = _existing(folder, str(wordnet_file)) if wordnet_file else ""
    return System(Recipe.load(base, **options), golds, wordnet, file, frozenset(options))


def _gold(text: str, folder: Path) -> Variant[Gold]:
    gold = parse_gold(text)
    if "file" not in gold.settings:
        return gold
    return gold.with_settings(file=_existing(folder, gold.settings["file"]))


def _existing(folder: Path, file: str) -> str:
    path = folder / Path(file).expanduser()
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    return str(path)
