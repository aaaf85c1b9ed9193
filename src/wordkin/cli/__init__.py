"""The command: a file for each verb, which parses options, calls the API and prints.

A verb imports the API only when it runs, so that ``--help`` is instant.
"""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

from wordkin import __version__
from wordkin.cli.verbs import add_verb
from wordkin.core.errors import WordkinError

VERBS = (
    "demo",
    "build",
    "similar",
    "explain",
    "concordance",
    "sketch",
    "relations",
    "terms",
    "expand",
    "timeline",
    "parse",
    "train",
    "evaluate",
    "compare",
    "grid",
    "export",
    "serve",
    "info",
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"wordkin {__version__}")
        raise typer.Exit


def _wordkin(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Turn a corpus into a thesaurus: for each word, the words used most like it."""


def _with_verbs(verbs: Iterable[str]) -> typer.Typer:
    app = typer.Typer(
        callback=_wordkin,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for verb in verbs:
        add_verb(app, getattr(import_module(f"wordkin.cli.{verb}"), verb))
    return app


def __getattr__(name: str) -> typer.Typer:
    """Give `app`, the whole command, to callers in this process."""
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _with_verbs(VERBS)


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # Under LC_ALL=C, words and file names are UTF-8 all the same. Windows never comes here.
        os.execv(sys.executable, [sys.executable, "-PXutf8", "-m", "wordkin", *sys.argv[1:]])
    # Collecting cycles among freshly imported modules, and again at exit, is a fifth of a look-up.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Unwinding, as after Ctrl-C, removes temporary folders and drafts.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        # Loading every verb would add a twentieth to a look-up.
        _with_verbs([verb for verb in sys.argv[1:2] if verb in VERBS] or VERBS)(prog_name="wordkin")
    except WordkinError as error:
        sys.exit(f"wordkin: {error}")
    except OSError as error:
        sys.exit(f"wordkin: {error.filename or 'cannot go on'}: {error.strerror or error}.")
