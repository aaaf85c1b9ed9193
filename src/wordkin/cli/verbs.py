"""Turning a function into a verb: flags from declared options, and repeated flags."""

import inspect
from collections.abc import Callable
from copy import copy
from functools import wraps
from inspect import Parameter
from types import NoneType
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperOption

from wordkin.core.errors import OptionError
from wordkin.core.options import Help, alternatives, flag, parameters_of, split_help


def add_verb(app: typer.Typer, function: Callable[..., None]) -> None:
    """Add a function as a verb. Its ``**options`` receive only what the user gave."""
    written, parameters = inspect.signature(function), parameters_of(function)
    helps = {p.name: help for p in parameters if (help := split_help(p.annotation)[1])}
    unset = {p.name: p.default for p in parameters if p.name not in written.parameters}

    @wraps(function)
    def run(**values: Any) -> None:
        function(**{k: v for k, v in values.items() if k not in unset or v is not unset[k]})

    flags = [
        _as_flag(p, helps[p.name]) if p.name in helps else p
        for p in parameters
        if not (p.name in helps and helps[p.name].python_only)
    ]
    run.__signature__ = written.replace(parameters=flags)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in flags}

    class Verb(TyperCommand):
        def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
            repeated = _repeated(self, ctx, list(args))
            rest = super().parse_args(ctx, args)
            for option, values in repeated:
                name = str(option.name)
                if not (join := helps[name].join if name in helps else None):
                    given = option.opts + option.secondary_opts if option.is_flag else values
                    raise OptionError(
                        f"{option.opts[0]} takes one value, not {' and '.join(given)}. Keep one."
                    )
                ctx.params[name] = join(values)
            return rest

    app.command(function.__name__, cls=Verb)(run)


def _as_flag(parameter: Parameter, help: Help) -> Parameter:
    """Make a flag: a number, a switch or else text. `bool | None` also gets a --no- form."""
    kinds = [kind for kind in alternatives(parameter.annotation) if kind is not NoneType]
    kind = kinds[0] if kinds in ([bool], [int], [float]) else str
    name = flag(parameter.name)
    if kind is bool and parameter.default is None:
        name += f"/--no-{name[2:]}"
    option = typer.Option(name, help=help.text, metavar=help.metavar)
    return parameter.replace(annotation=Annotated[kind | None, option])


def _repeated(command: TyperCommand, ctx: Any, args: list[str]) -> list[tuple[TyperOption, Any]]:
    """Find the options that take one value but got several, of which Click would keep the last."""
    collecting = copy(command)
    collecting.params = list(map(copy, command.params))
    single = [p for p in collecting.params if isinstance(p, TyperOption) and not p.multiple]
    for option in single:
        option.multiple = True
    given = collecting.make_parser(ctx).parse_args(args)[0]
    distinct = [(option, list(dict.fromkeys(given.get(str(option.name), ())))) for option in single]
    return [(option, values) for option, values in distinct if len(values) > 1]
