"""Installed packages that register variants of their own, found through an entry point."""

import logging
import threading
from functools import cache
from typing import Any

ENTRY_POINTS = "wordkin.plugins"

_LOCK = threading.RLock()
_failures: dict[str, str | None] = {}  # for each plugin that was tried: what is wrong, if anything
_loading: list[str] = []


def load_plugins() -> list[str]:
    """Import each installed plugin once, and return what is wrong with those that failed."""
    with _LOCK:
        for entry in _entry_points():
            name = f"{entry.name} = {entry.value}"
            if name in _failures:
                continue
            _failures[name] = None
            _loading.append(name)
            try:
                entry.load()
            except (Exception, SystemExit) as error:
                _failures[name] = problem = (
                    f"The plugin {entry.name!r} failed to load ({type(error).__name__}: {error}). "
                    f"Repair or uninstall the package {entry.dist.name}."
                )
                logging.getLogger("wordkin").warning(problem)
            finally:
                _loading.pop()
        return [problem for problem in _failures.values() if problem]


def plugin_packages() -> set[str]:
    return {entry.module.partition(".")[0] for entry in _entry_points()}


def is_loading_plugin() -> bool:
    return bool(_loading)


@cache
def _entry_points() -> list[Any]:
    from importlib.metadata import entry_points

    return sorted(entry_points(group=ENTRY_POINTS), key=lambda entry: entry.name)
