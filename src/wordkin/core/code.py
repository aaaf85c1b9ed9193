"""Fingerprinting a user's code, so that no stored work outlives an edit of it."""

import dis
import hashlib
import pickle
import site
import sys
import sysconfig
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from inspect import signature
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any


def package_of(definition: object) -> str:
    """Name the top-level package or module that defines a function or a class."""
    return (getattr(definition, "__module__", None) or "").partition(".")[0]


def is_library(module: str) -> bool:
    """Tell whether an imported module is Python's own or installed, and so is not edited."""
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    installed = (*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib"))
    return (
        file.startswith(installed) if file else module.partition(".")[0] in sys.stdlib_module_names
    )


def code_fingerprint(definition: Callable[..., Any]) -> str:
    """Fingerprint a definition with the helpers, constants and base classes that it uses.

    This reads live objects rather than files, so it holds for a notebook's cells too.
    """
    digest = hashlib.sha256()
    try:
        _CodePickler(digest.update, package_of(definition)).dump(definition)
    except Exception:
        # It uses something that cannot be read, such as a connection, so it may have changed.
        return uuid.uuid4().hex
    return digest.hexdigest()[:24]


class _CodePickler(pickle.Pickler):
    """Writes the user's functions and classes by their content, and a library's by name."""

    def __init__(self, write: Callable[[bytes], object], package: str) -> None:
        super().__init__(SimpleNamespace(write=write), protocol=4)
        self.fast = True  # so that the bytes do not depend on which equal objects are shared
        self.package = package
        self.seen: dict[int, object] = {}

    def persistent_id(self, value: Any) -> object:
        if isinstance(value, set | frozenset):
            return sorted(value, key=repr)
        if isinstance(value, CodeType):
            return value.co_code, value.co_consts, value.co_names, value.co_varnames
        if isinstance(value, property | cached_property):
            return [value.fget if isinstance(value, property) else value.func]
        if isinstance(value, ModuleType | type | FunctionType):
            if id(value) in self.seen:
                return value.__name__
            self.seen[id(value)] = value
            return (
                self._function(value) if isinstance(value, FunctionType) else self._members(value)
            )
        # Static and class methods, caches and Numba's functions all wrap a function.
        is_wrapper = callable(value) or isinstance(value, classmethod)
        return [value.__wrapped__] if is_wrapper and hasattr(value, "__wrapped__") else None

    def _members(self, owner: ModuleType | type) -> object:
        module = owner.__module__ if isinstance(owner, type) else owner.__name__
        if not self._is_users(module):
            return _version(module), owner.__name__
        # Python's own notes are left out, but not methods such as __init__.
        members = {
            name: member
            for name, member in vars(owner).items()
            if not name.startswith(("__", "_abc_")) or isinstance(member, FunctionType)
        }
        return getattr(owner, "__bases__", ()), members

    def _function(self, function: FunctionType) -> object:
        closure = [cell.cell_contents for cell in function.__closure__ or ()]
        scope = function.__globals__
        if not self._is_users(module := scope.get("__name__", "")):
            # A library's decorator holds the user's function in its closure.
            wrapped = [value for value in closure if isinstance(value, FunctionType)]
            return _version(module), function.__qualname__, wrapped
        steps = list(_instructions(function.__code__))
        names = [step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
        used = {name: scope[name] for name in names if name in scope}
        for place, step in enumerate(steps):
            if step.opname == "IMPORT_NAME":  # inside the function; the level is two steps before
                name = "." * steps[place - 2].argval + step.argval
                with suppress(ImportError):
                    used[name] = import_module(name, scope.get("__package__"))
        defaults = [parameter.default for parameter in signature(function).parameters.values()]
        return function.__code__, defaults, closure, used

    def _is_users(self, module: str) -> bool:
        """Tell whether a module is in the definition's package, or is not an installed library."""
        package = module.partition(".")[0]
        return package != "wordkin" and (package == self.package or not is_library(module))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _version(module: str) -> str:
    """Name a library's module, with the version of its package."""
    package = sys.modules.get(module.partition(".")[0])
    return f"{module} {getattr(package, '__version__', '')}"
