"""What hot loops need of the processor and numba would never ask for by itself."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

# Numba checks every signed index for a negative value. Hot loops skip that by indexing with these.
at: Any = np.uint64

LANES = 32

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
def lanes_below(_context: Any, array: Any, index: Any, limit: Any, wanted: Any) -> Any:
    """How many of the LANES int32 cells from `index` on are below the limit. `wanted` has a bit for each."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        limits = _vector(builder, [arguments[2]] * LANES)
        cells = builder.load(_pointer(context, builder, signature, arguments, limits.type), align=4)
        below = builder.bitcast(builder.icmp_signed("<", cells, limits), ir.IntType(LANES))
        return builder.ctpop(builder.and_(below, arguments[3]))

    return types.uint32(array, types.uint64, types.int32, types.uint32), generate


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
