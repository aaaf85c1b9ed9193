"""How the helpers of this package's loops are compiled."""

from numba.extending import register_jitable

from wordkin.core.jit import Function


def helper(function: Function) -> Function:
    """Compile a function into the kernels that call it. It may use arrays, but not make them.

    Numba would otherwise count references to the arrays at each call, which triples the time of a
    loop that calls a helper for every token.
    """
    return register_jitable(_nrt=False, forceinline=True, error_model="numpy")(function)
