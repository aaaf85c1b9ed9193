"""How loops are compiled, and every use of Numba's private API and of llvmlite.

Kernels are serial and release the interpreter lock; the executor runs them side by side. Numba's
own ``parallel=True`` aborts the process after a fork, or when two threads call it.
"""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, event
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])

# The zero bits at either end of an integer, for use in kernels.
leading_zeros = cast(Callable[[Any], int], numbers.leading_zeros)
trailing_zeros = cast(Callable[[Any], int], numbers.trailing_zeros)

# How many doubles `simd_sum` adds at once. LLVM splits them over the processor's own registers.
SIMD_WIDTH = 32
_DOUBLES = ir.VectorType(ir.DoubleType(), SIMD_WIDTH)


def kernel(function: Function) -> Function:
    """Compile a loop on first use, and keep the machine code on disk if it can be kept."""
    return _compiled(function, nogil=True)


def leaf(function: Function) -> Function:
    """Compile a `kernel` that makes no array, and so need not count its references to any."""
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


def aligned(array: NDArray[Any]) -> NDArray[Any]:
    """Copy an array to the start of a cache line, so that its rows straddle as few as can be."""
    room = np.empty(array.nbytes + 64, np.uint8)
    copy = np.ndarray(array.shape, array.dtype, room, -room.ctypes.data & 63)
    copy[:] = array
    return copy


def _prefetch(_: Any, array: Any, place: Any) -> Any:
    """Ask the cache for ``array[place]``, without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        call = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        read, keep, of_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(call, [address, read, keep, of_data])

    return types.void(array, types.intp), generate


prefetch: Any = intrinsic(_prefetch)


def _sum_rows(_: Any, table: Any, rows: Any, column: Any, sums: Any) -> Any:
    """Add up some rows of a table of bytes into 16-bit `sums`, for 16 columns from `column` on."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        values, chosen, result = (
            context.make_array(signature.args[at])(context, builder, arguments[at])
            for at in (0, 1, 3)
        )
        narrow, wide = (ir.VectorType(ir.IntType(bits), 16) for bits in (8, 16))
        first, width = (
            builder.gep(values.data, [arguments[2]]),
            builder.extract_value(values.shape, 1),
        )
        total = cgutils.alloca_once_value(builder, wide(0))
        with cgutils.for_range(builder, chosen.nitems) as loop:
            row = builder.zext(builder.load(builder.gep(chosen.data, [loop.index])), cgutils.intp_t)
            address = builder.gep(first, [builder.mul(row, width)])
            added = builder.load(builder.bitcast(address, narrow.as_pointer()), align=1)
            builder.store(builder.add(builder.load(total), builder.sext(added, wide)), total)
        address = builder.bitcast(builder.gep(result.data, [arguments[2]]), wide.as_pointer())
        builder.store(builder.load(total), address, align=2)

    return types.void(table, rows, types.intp, sums), generate


sum_rows: Any = intrinsic(_sum_rows)


@dataclass(frozen=True)
class Simd:
    """`SIMD_WIDTH` doubles in registers. Arithmetic on them writes LLVM's instructions."""

    builder: Any
    value: Any

    def __add__(self, other: "Simd") -> "Simd":
        return Simd(self.builder, self.builder.fadd(self.value, other.value))

    def __sub__(self, other: "Simd") -> "Simd":
        return Simd(self.builder, self.builder.fsub(self.value, other.value))

    def __mul__(self, other: "Simd | float") -> "Simd":
        factor = other.value if isinstance(other, Simd) else _DOUBLES(other)
        return Simd(self.builder, self.builder.fmul(self.value, factor, flags=["contract"]))

    def __array_ufunc__(self, ufunc: np.ufunc, _: str, x: "Simd", y: "Simd") -> Any:
        if ufunc is not np.minimum:
            return NotImplemented
        less = self.builder.fcmp_ordered("<", x.value, y.value)
        return Simd(self.builder, self.builder.select(less, x.value, y.value))

    def where(self, other: "Simd") -> "Simd":
        """Put 0 wherever the other has 0."""
        nonzero = self.builder.fcmp_ordered("!=", other.value, _DOUBLES(0.0))
        return Simd(self.builder, self.builder.select(nonzero, self.value, _DOUBLES(0.0)))


def simd_sum(term: Callable[[int, Simd, Simd], Simd], kinds: Iterable[int]) -> Any:
    """Make a loop for kernels to call, as Numba cannot keep an array in registers through its own.

    ``loop(kind, xs, places, ys, sums)`` sets the first `SIMD_WIDTH` values of `sums` to the sum
    over i of ``term(kind, xs[i], ys[places[i]:][:SIMD_WIDTH])``. `ys` may be singles.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kind = arguments[0]
        xs, places, ys, sums = (
            context.make_array(array)(context, builder, value)
            for array, value in zip(signature.args[1:], arguments[1:], strict=True)
        )
        total = cgutils.alloca_once_value(builder, _DOUBLES(0.0))
        stored = ir.VectorType(context.get_data_type(signature.args[3].dtype), SIMD_WIDTH)
        everywhere = ir.VectorType(cgutils.int32_t, SIMD_WIDTH)(0)
        for code in kinds:
            with (
                builder.if_then(builder.icmp_signed("==", kind, kind.type(int(code)))),
                cgutils.for_range(builder, xs.nitems) as loop,
            ):
                x = builder.load(builder.gep(xs.data, [loop.index]))
                x = builder.insert_element(_DOUBLES(None), x, cgutils.int32_t(0))
                x = builder.shuffle_vector(x, x, everywhere)
                place = builder.load(builder.gep(places.data, [loop.index]))
                address = builder.gep(ys.data, [builder.zext(place, cgutils.intp_t)])
                y = builder.load(builder.bitcast(address, stored.as_pointer()), align=4)
                y = y if stored == _DOUBLES else builder.fpext(y, _DOUBLES)
                added = term(code, Simd(builder, x), Simd(builder, y)).value
                builder.store(builder.fadd(builder.load(total), added, flags=["contract"]), total)
        result = builder.bitcast(sums.data, _DOUBLES.as_pointer())
        builder.store(builder.load(total), result, align=8)

    def typed(_: Any, kind: Any, xs: Any, places: Any, ys: Any, sums: Any) -> Any:
        return types.void(types.intp, xs, places, ys, sums), generate

    return intrinsic(typed)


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
