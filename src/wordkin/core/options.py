"""Options, declared once for the command, the API, `help()` and type checkers.

A group of options is a `TypedDict` whose fields are annotated with their `Help`. It lives in its
folder's ``options.py``, which imports no large library, so that ``--help`` stays instant. A
function or a verb takes the group as ``**options: Unpack[Group]``.
"""

import inspect
import textwrap
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, ParamSpec, TypeVar, Union, Unpack, get_args, get_origin

from wordkin.core.errors import OptionError, unknown
from wordkin.core.forks import check_not_forked

P = ParamSpec("P")
T = TypeVar("T")

_EXPECTED = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


@dataclass(frozen=True)
class Help:
    """What an option does, and how the command line takes it.

    `join` combines the values of a repeated option; without it, repeating one is an error. A
    `python_only` option has no flag.
    """

    text: str
    metavar: str | None = None
    join: Callable[[list[str]], str] | None = None
    python_only: bool = False


def checked(function: Callable[P, T]) -> Callable[P, T]:
    """Make a public function raise `OptionError` for an unknown option or a wrong kind of value.

    The options of its ``**options: Unpack[Group]`` join its signature and its docstring's Args.
    As every public job starts here, this also refuses to run where a fork would make it hang.
    """
    written, parameters = inspect.signature(function), parameters_of(function)
    kinds = {p.name: alternatives(p.annotation) for p in parameters}
    positional = [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD]
    keywords = [p.name for p in parameters if p.kind is not p.VAR_POSITIONAL]
    keywords = [name for name in keywords if name not in ("self", "cls")]
    grouped = {p.name: p for p in parameters if p.name not in written.parameters}

    @wraps(function)
    def call(*args: Any, **options: Any) -> Any:
        check_not_forked()
        for name, value in options.items():
            if name not in keywords:
                raise unknown("option", name, keywords)
            if value is not None or name not in grouped:
                options[name] = _converted(name, value, kinds[name])
        first = [_converted(n, v, kinds[n]) for n, v in zip(positional, args, strict=False)]
        return function(*first, *args[len(first) :], **options)

    shown = [p.replace(annotation=split_help(p.annotation)[0]) for p in parameters]
    call.__signature__ = written.replace(parameters=shown)  # type: ignore[attr-defined]
    call.__doc__ = _with_args(inspect.getdoc(function) or "", list(grouped.values()))
    return call


def parameters_of(function: Callable[..., Any]) -> list[Parameter]:
    """List a function's parameters, with one for each option of its ``Unpack[Group]``."""
    parameters = list(inspect.signature(function).parameters.values())
    if parameters and get_origin(parameters[-1].annotation) is Unpack:
        (group,) = get_args(parameters.pop().annotation)
        for name, annotation in group.__annotations__.items():
            default = False if split_help(annotation)[0] is bool else None
            option = Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
            parameters.append(option)
    return parameters


def pick(group: type[T], options: Mapping[str, object]) -> T:
    """Take one group's options out of a larger group's."""
    return group(**{name: options[name] for name in group.__annotations__ if name in options})


def split_help(annotation: Any) -> tuple[Any, Help | None]:
    """Separate an annotation's type from its `Help`, if it has one."""
    kind, *notes = get_args(annotation) if get_origin(annotation) is Annotated else [annotation]
    return kind, next((note for note in notes if isinstance(note, Help)), None)


def alternatives(annotation: Any) -> tuple[Any, ...]:
    """List the members of a union, or else the one type."""
    kind = split_help(annotation)[0]
    members = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    return tuple(split_help(member)[0] for member in members)


def flag(name: str) -> str:
    """Spell an option as the command line does."""
    return f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"


def _converted(name: str, value: Any, kinds: tuple[Any, ...]) -> Any:
    """Check a value that must be a number, a truth value or text. Others are left to their user."""
    if (
        type(value) in kinds
        or Parameter.empty in kinds
        or (isinstance(value, str) and str in kinds)
    ):
        return value
    literals = [kind for kind in kinds if get_origin(kind) is Literal]
    if any(kind not in (*_EXPECTED, *literals, NoneType) for kind in kinds):
        return value
    import msgspec

    plain = value.item() if getattr(value, "shape", None) == () else value  # a NumPy scalar
    plain = plain.strip().lower() if isinstance(plain, str) else plain
    for kind in kinds:
        with suppress(msgspec.ValidationError):
            return msgspec.convert(plain, kind, strict=False)
    expected = [_EXPECTED[kind] for kind in kinds if kind in _EXPECTED]
    expected += [str(choice) for literal in literals for choice in get_args(literal)]
    raise OptionError(f"{flag(name)} cannot be {value!r}. Give {' or '.join(expected)}.")


def _with_args(docstring: str, options: list[Parameter]) -> str:
    """Add the options' help to the end of a docstring's Args."""
    if not options:
        return docstring
    helps = {option.name: split_help(option.annotation)[1] for option in options}
    lines = [
        textwrap.fill(f"{name}: {help.text}", 96, initial_indent=" " * 4, subsequent_indent=" " * 8)
        for name, help in helps.items()
        if help
    ]
    sections = docstring.split("\n\n")
    later = ("Args:", "Returns:", "Raises:", "Example:")
    place = next((n for n, text in enumerate(sections) if text.startswith(later)), len(sections))
    has_args = place < len(sections) and sections[place].startswith("Args:")
    sections.insert(place, "\n".join([sections.pop(place) if has_args else "Args:", *lines]))
    return "\n\n".join(sections)
