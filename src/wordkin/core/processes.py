"""Calls a library in another process, if it holds the interpreter lock or may crash on its input.

A task borrows one process and waits for it, so the executor's limit on threads holds for these too.
`multiprocessing` would run the user's script again, and cannot start from a cluster's worker.
"""

import atexit
import faulthandler
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from wordkin.core.errors import WordkinError

Job = TypeVar("Job")
Result = TypeVar("Result")

# What one job may take. Only Linux enforces the limit on memory.
MOST_SECONDS, MOST_MEMORY = 300, 2 << 30
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import run_worker; run_worker()"
_idle: list["subprocess.Popen[bytes]"] = []


def map_apart(function: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result | str]:
    """Give ``function(job)`` for each job or, where it raised or crashed, the reason in words."""
    process = _borrow()
    assert process.stdin
    assert process.stdout
    try:
        pickle.dump((function, jobs, MOST_SECONDS), process.stdin)
        process.stdin.flush()
        results: list[Result | str] = pickle.load(process.stdout)
    except (EOFError, OSError, pickle.UnpicklingError):
        _stop(process)
        if len(jobs) == 1:
            return [f"its reader crashed, or took over {MOST_SECONDS / 60:g} minutes"]
        return [result for job in jobs for result in map_apart(function, [job])]
    except BaseException:
        _stop(process)
        raise
    _idle.append(process)
    for result in results:
        if isinstance(result, ImportError):  # no fault of the job
            raise result
    return results


def run_worker() -> None:
    """Answer the calls that arrive on standard input, until it closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # or Ctrl-C would pass for a job's fault
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints is no answer

    def answer(result: object) -> None:
        pickle.dump(result, answers)
        answers.flush()

    answer("ready")
    while True:
        function, jobs, seconds = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(seconds, exit=True)
        answer([_attempt(function, job) for job in jobs])
        del jobs
        faulthandler.cancel_dump_traceback_later()


def _attempt(function: Callable[[Any], object], job: object) -> object:
    try:
        return function(job)
    except ImportError as error:
        return error
    except MemoryError:
        return f"it needs over {MOST_MEMORY >> 30} GB of memory"
    except RecursionError:
        return "it is nested too deeply"
    except Exception as error:
        reason = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        return reason if isinstance(error, WordkinError) else f"it seems damaged ({reason})"


def _borrow() -> "subprocess.Popen[bytes]":
    with suppress(IndexError):
        while (process := _idle.pop()).poll() is not None:
            _stop(process)
        return process
    process = subprocess.Popen(
        [sys.executable, "-c", _START, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # NumPy reserves memory for each thread
    )
    assert process.stdout
    if process.stdout.read(len(ready := pickle.dumps("ready"))) != ready:
        _stop(process)
        raise WordkinError(f"Cannot start {sys.executable} as a process to read documents.")
    return process


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:
        process.kill()


@atexit.register
def _stop_idle() -> None:
    while _idle:
        _stop(_idle.pop())


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
