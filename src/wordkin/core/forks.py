"""Refusing work in a forked process, where Polars would wait forever for its parent's threads."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from wordkin.core.errors import WordkinError

_POLARS_THREAD = re.compile(r"polars-\d|async-executor|tokio")
_had_threads = False
_lost_threads = False


def check_not_forked() -> None:
    if _lost_threads:
        raise WordkinError(
            "This process was forked from one that had used Polars, which cannot work after a "
            'fork. Start processes with spawn: multiprocessing.get_context("spawn").'
        )


def _before_fork() -> None:
    global _had_threads
    _had_threads = "polars" in sys.modules and _polars_has_threads()


def _after_fork_in_child() -> None:
    global _lost_threads
    _lost_threads = _lost_threads or _had_threads


def _polars_has_threads() -> bool:
    """Tell whether a query has started Polars's threads. Only Linux shows it; else assume so."""
    names = []
    for file in Path("/proc/self/task").glob("*/comm"):
        with suppress(OSError):  # the thread has just ended
            names.append(file.read_text("utf-8", "replace"))
    return not names or any(map(_POLARS_THREAD.match, names))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_after_fork_in_child)
