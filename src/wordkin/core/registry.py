"""Named variants, such as ``window(size=2)``, with one text form for every front end.

A variant is a function or class in a `Registry`. Its keyword-only parameters are the settings
that the text form may give, and are checked against their annotations (``msgspec.Meta`` states
ranges). Its positional parameters are the data that its stage passes in.
"""

import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Annotated, Any, Generic, TypeVar, get_args

import msgspec

from wordkin.core.code import code_fingerprint, package_of
from wordkin.core.errors import OptionError, unknown
from wordkin.core.plugins import is_loading_plugin, load_plugins

T = TypeVar("T")
Definition = TypeVar("Definition", bound=Callable[..., Any])

Positive = Annotated[int, msgspec.Meta(ge=1)]

# The packages and modules, other than this one, that have registered a variant.
OUTSIDE_PACKAGES: set[str] = set()

_NAME = r"[\w.-]+"
_CALL = re.compile(rf"\s*({_NAME})\s*(?:\((.*)\))?\s*", re.DOTALL)
_SETTING = re.compile(r"""\s*(?:([\w-]+)\s*=)?\s*(?:"([^"]*)"|'([^']*)'|([^,]*?))\s*(?:,|\Z)""")


@dataclass(frozen=True)
class Variant(Generic[T]):
    """A definition with its settings. Call it with the data; ``str`` gives its text form."""

    name: str
    settings: dict[str, Any]
    definition: Callable[..., Any] = field(repr=False)
    from_function: Callable[[Any], T] | None = field(default=None, repr=False)

    def __call__(self, *data: Any) -> T:
        if self.from_function:
            return self.from_function(partial(self.definition, **self.settings))
        made: T = self.definition(*data, **self.settings)
        return made

    def with_settings(self, **settings: object) -> "Variant[T]":
        """Set values as they are, so that a path may hold any of the marks of the text form.

        Args:
            settings: Values for the definition's keyword-only parameters.

        Returns:
            A new variant.

        Example:
            >>> str(wk.CONTEXTS.parse("window").with_settings(size=3))
            'window(size=3)'
        """
        return replace(self, settings=self.settings | settings)

    @cached_property
    def key(self) -> str:
        """What names this variant's stored work: its text form and, if it is a user's, its code."""
        if package_of(self.definition) == "wordkin":
            return str(self)
        return f"{self} {code_fingerprint(self.definition)}"

    def __getstate__(self) -> dict[str, Any]:
        # A worker must name its work as this process would.
        return vars(self) | {"key": self.key}

    def __hash__(self) -> int:
        return hash(str(self))

    def __str__(self) -> str:
        return _text(self.name, self.settings)


class Registry(Generic[T]):
    """The variants of one kind, by name. `T` is what calling a variant returns.

    Where there is a `from_function`, a definition may also be a plain function of the data.
    """

    def __init__(self, kind: str, *, from_function: Callable[[Any], T] | None = None) -> None:
        self.kind = kind
        self._from_function = from_function
        self._definitions: dict[str, Callable[..., T]] = {}

    def __repr__(self) -> str:
        return f"<Registry of each {self.kind}: {', '.join(self)}>"

    def __iter__(self) -> Iterator[str]:
        load_plugins()
        return iter(list(self._definitions))

    def __contains__(self, name: object) -> bool:
        # Plugins cannot replace a name, so they are sought only for one that is missing.
        return name in self._definitions or name in list(self)

    def register(self, name: str) -> Callable[[Definition], Definition]:
        """Offer a class or a function under a name, wherever a variant of this kind is chosen.

        Args:
            name: Letters, digits, hyphens and dots. A built-in name cannot be taken.

        Returns:
            A decorator, which leaves the definition as it is.

        Example:
            >>> @wk.WEIGHTINGS.register("squared")
            ... class Squared(wk.Weighting):
            ...     def weigh(self, cells):
            ...         return cells.observed**2
            >>> "car" in wk.build("my-texts", weighting="squared")
            True
        """
        if not (isinstance(name, str) and re.fullmatch(_NAME, name)):
            raise OptionError(f'Name the {self.kind} in one word, as in register("my-name").')
        key = name.lower()

        def add(definition: Definition) -> Definition:
            package = package_of(definition)
            owner = package_of(self._definitions.get(key, definition))
            # Users may redefine their own, as a notebook does when a cell runs again.
            if owner != package and (owner == "wordkin" or is_loading_plugin()):
                raise OptionError(
                    f"{owner} already has the {self.kind} {key!r}. Choose another name."
                )
            if package != "wordkin":
                OUTSIDE_PACKAGES.add(package)
            self._definitions[key] = definition
            return definition

        return add

    def parse(self, text: "str | Variant[T]") -> Variant[T]:
        """Check a text form, and find its definition.

        Args:
            text: A name, or a name with settings.

        Returns:
            The variant, without the settings that equal their defaults.

        Example:
            >>> str(wk.CONTEXTS.parse("Window(3)"))
            'window(size=3)'
        """
        if isinstance(text, Variant):
            return text
        call = _CALL.fullmatch(str(text))
        if not call:
            raise OptionError(f"Write a {self.kind} as name or name(setting=value), not {text!r}.")
        name = call[1].lower()
        if name not in self:
            raise OptionError(" ".join([str(unknown(self.kind, call[1], self)), *load_plugins()]))
        definition = self._definitions[name]
        settings = _settings(name, definition, (call[2] or "").strip())
        from_function = self._from_function if _takes_data(definition) else None
        return Variant(name, settings, definition, from_function)

    def spell_optional(self, text: "str | Variant[T] | None") -> str | None:
        """Check the text form of a stage that "none" turns off.

        Args:
            text: A name, a name with settings, "none" or None.

        Returns:
            Its one spelling, or None if the stage is off.

        Example:
            >>> wk.CONTEXTS.spell_optional("None") is None
            True
        """
        return str(self.parse(text)) if text and str(text).strip().lower() != "none" else None

    def describe(self) -> dict[str, str]:
        """List the variants on offer.

        Returns:
            Each variant's text form with its default settings, and its one-line summary.

        Example:
            >>> "window(size=2)" in wk.CONTEXTS.describe()
            True
        """
        summaries = {}
        for name in self:
            definition = self._definitions[name]
            defaults = {
                key: "..." if parameter.default is parameter.empty else parameter.default
                for key, parameter in _parameters(definition).items()
            }
            summary = (inspect.getdoc(definition) or "").split("\n\n")[0]
            summaries[_text(name, defaults)] = " ".join(summary.split())
        return summaries


def converted(value: object, kind: Any, refusal: str) -> Any:
    """Convert a setting, which may be text, to its annotated type, or refuse it with the reason."""
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        choices = [choice for choice in get_args(kind) if isinstance(choice, str)]
        advice = f"Choose from: {', '.join(choices)}" if choices else error
        raise OptionError(f"{refusal}. {advice}.") from None


def _parameters(definition: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    parameters = inspect.signature(definition, eval_str=True).parameters
    return {name: p for name, p in parameters.items() if p.kind is p.KEYWORD_ONLY}


def _takes_data(definition: Callable[..., Any]) -> bool:
    parameters = inspect.signature(definition).parameters.values()
    return any(p.kind <= p.POSITIONAL_OR_KEYWORD and p.default is p.empty for p in parameters)


def _settings(name: str, definition: Callable[..., Any], text: str) -> dict[str, Any]:
    parameters = _parameters(definition)
    given: dict[str, Any] = {}
    for position, match in enumerate(m for m in _SETTING.finditer(text) if m[0]):
        if not match[1] and position >= len(parameters):
            raise OptionError(f"{name} takes {len(parameters) or 'no'} settings; got ({text}).")
        key = match[1].lower().replace("-", "_") if match[1] else list(parameters)[position]
        if key not in parameters:
            raise unknown(f"setting of {name}", key, parameters)
        if key in given:
            raise OptionError(f"{name}({text}) gives {key} twice.")
        value = match[2] or match[3] or match[4] or ""
        expected = parameters[key].annotation
        kind = str if expected is inspect.Parameter.empty else expected
        spelled = re.sub(r"^\.(?=\d+$)", "0.", value)
        given[key] = converted(spelled, kind, f"{name}({key}={value}) is not valid")
    for key, parameter in parameters.items():
        if key not in given and parameter.default is parameter.empty:
            raise OptionError(f"{name} needs a setting: write {name}({key}=...).")
    return {k: given[k] for k, p in parameters.items() if k in given and given[k] != p.default}


def _text(name: str, settings: dict[str, Any]) -> str:
    def spell(value: Any) -> str:
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, str) and (set(value) & set(",=") or value != value.strip()):
            return f"'{value}'" if '"' in value else f'"{value}"'
        return "" if value is None else str(value)

    listed = ", ".join(f"{key}={spell(value)}" for key, value in settings.items())
    return f"{name}({listed})" if listed else name
