"""Sums for 32 pairs at once, held in vector registers.

Numba cannot keep an array in registers through a loop, so this one loop is given to LLVM directly,
which fits it to the processor's own vectors. It mirrors the first terms of `formulas.term`.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from wordkin.similarity.formulas import Term

LANES = 32
VECTOR_TERMS = (Term.PRODUCT, Term.MINIMUM, Term.SUM, Term.SKETCH)

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


def _term(builder: Any, kind: Term, x: Any, y: Any) -> Any:
    """A word that lacks the context has y = 0, which must add nothing."""
    if kind is Term.PRODUCT:
        return builder.fmul(x, y, flags=["contract"])
    if kind is Term.MINIMUM:
        return builder.select(builder.fcmp_ordered("<", x, y), x, y)
    total = builder.fadd(x, y)
    if kind is Term.SKETCH:
        gap = builder.fsub(x, y)
        total = builder.fsub(total, builder.fmul(builder.fmul(gap, gap), _VECTOR(0.02)))
    return builder.select(builder.fcmp_ordered("!=", y, _VECTOR(0.0)), total, _VECTOR(0.0))


def _generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    def pointer(position: int) -> Any:
        return context.make_array(signature.args[position])(
            context, builder, arguments[position]
        ).data

    def vector_at(array: Any, offset: Any) -> Any:
        return builder.bitcast(builder.gep(array, [offset]), _VECTOR.as_pointer())

    kind, _, panel_start, _, _, start, end, _, sums_start = arguments
    panels, places, weights, sums = map(pointer, (1, 3, 4, 7))
    panel = builder.gep(panels, [panel_start])
    total = cgutils.alloca_once(builder, _VECTOR)
    builder.store(_VECTOR(0.0), total)
    everywhere = ir.VectorType(ir.IntType(32), LANES)(0)
    for code in VECTOR_TERMS:
        with (
            builder.if_then(builder.icmp_signed("==", kind, kind.type(int(code)))),
            cgutils.for_range(builder, end, start=start) as loop,
        ):
            weight = builder.load(builder.gep(weights, [loop.index]))
            x = builder.insert_element(_VECTOR(None), weight, ir.IntType(32)(0))
            x = builder.shuffle_vector(x, x, everywhere)
            place = builder.zext(builder.load(builder.gep(places, [loop.index])), start.type)
            y = builder.load(vector_at(panel, place), align=8)
            added = _term(builder, code, x, y)
            builder.store(builder.fadd(builder.load(total), added, flags=["contract"]), total)
    builder.store(builder.load(total), vector_at(sums, sums_start), align=8)


def _typed(
    _: Any,
    kind: Any,
    panels: Any,
    panel_start: Any,
    places: Any,
    weights: Any,
    start: Any,
    end: Any,
    sums: Any,
    sums_start: Any,
) -> Any:
    """``sums[sums_start:][:LANES] = Σ term(weights[i], panels[panel_start + places[i]:][:LANES])``

    over i from `start` to `end`.
    """
    index = types.intp
    return types.void(index, panels, index, places, weights, index, index, sums, index), _generate


sum_lanes: Any = intrinsic(_typed)


def _typed_prefetch(_: Any, array: Any, place: Any) -> Any:
    """Ask the cache for ``array[place]``, without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        call = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        read, keep, of_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(call, [address, read, keep, of_data])

    return types.void(array, types.intp), generate


prefetch: Any = intrinsic(_typed_prefetch)
