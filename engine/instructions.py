"""What hot loops need of the processor and numba would never ask for by itself."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

# Numba checks every signed index for a negative value. Hot loops skip that by indexing with these.
at: Any = np.uint64

LANES = 16

_INT32 = ir.IntType(32)


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any, kind: Any) -> Any:
    """To the cell that the first two arguments name, as an array and an index."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), kind.as_pointer())


def _vector(builder: Any, values: Any) -> Any:
    vector = ir.Constant(ir.VectorType(values[0].type, len(values)), ir.Undefined)
    for lane, value in enumerate(values):
        vector = builder.insert_element(vector, value, _INT32(lane))
    return vector


@intrinsic
def add_pair(_context: Any, array: Any, index: Any, first: Any, second: Any) -> Any:
    """Add to two neighbouring float64 cells in one instruction."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pair = _vector(builder, arguments[2:])
        cells = _pointer(context, builder, signature, arguments, pair.type)
        builder.store(builder.fadd(builder.load(cells, align=8), pair), cells, align=8)

    return types.void(array, types.uint64, types.float64, types.float64), generate


@intrinsic
def count_lower(_context: Any, array: Any, index: Any, count: Any, results: Any) -> Any:
    """For each of the LANES int32 cells from `index` on, how many of the array's first `count` are lower.

    The answers go to the same cells of `results`.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kind = ir.VectorType(_INT32, LANES)
        cells = builder.load(_pointer(context, builder, signature, arguments, kind), align=4)
        lower = cgutils.alloca_once_value(builder, kind(None))
        with cgutils.for_range(builder, arguments[2]) as loop:
            other = builder.load(_pointer(context, builder, signature, (arguments[0], loop.index), _INT32))
            is_lower = builder.icmp_signed("<", _vector(builder, [other] * LANES), cells)
            builder.store(builder.add(builder.load(lower), builder.zext(is_lower, kind)), lower)
        answers = _pointer(context, builder, signature, (arguments[3], arguments[1]), kind)
        builder.store(builder.load(lower), answers, align=4)

    return types.void(array, types.uint64, types.int64, array), generate


@intrinsic
def prefetch(_context: Any, array: Any, index: Any) -> Any:
    """Ask for a cell that will soon be read. An index past the end does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        cell = _pointer(context, builder, signature, arguments, ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [cell.type, _INT32, _INT32, _INT32])
        ask = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        builder.call(ask, [cell, _INT32(0), _INT32(3), _INT32(1)])

    return types.void(array, types.uint64), generate


@intrinsic
def upper_product(_context: Any, first: Any, second: Any) -> Any:
    """The 64 bits that a product of two uint64 loses."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(argument, wide) for argument in arguments))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return types.uint64(types.uint64, types.uint64), generate
