"""How loops are compiled.

Kernels are serial and release the interpreter lock; the executor runs them side by side. Numba's
own ``parallel=True`` aborts the process after a fork, or when two threads call it.
"""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a loop on first use, and keep the machine code on disk if it can be kept."""
    return _compiled(function, nogil=True)


def leaf(function: Function) -> Function:
    """A `kernel` that makes no array, and so need not count its references to any."""
    return _compiled(function, nogil=True, _nrt=False)


def _compiled(function: Function, **options: Any) -> Function:
    options["error_model"] = "numpy"
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # a read-only install, and no writable home
        return cast(Function, numba.njit(**options)(function))


def inline(function: Function) -> Function:
    """Compile a small helper into each kernel that calls it."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))


def helper(function: Function) -> Function:
    """Compile a function into the kernels that call it. It may use arrays, but not make them.

    Numba would otherwise count references to the arrays at each call, which triples the time of a
    loop that calls a helper for every token.
    """
    return register_jitable(_nrt=False, forceinline=True, error_model="numpy")(function)


class _Announcer(event.Listener):
    """Says once why nothing seems to happen. Loading from the cache is no such event."""

    announced = False

    def on_start(self, _: Any) -> None:
        if not self.announced:
            self.announced = True
            logging.getLogger("wordkin").info("Compiling, as is needed once after installing...")

    def on_end(self, _: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
