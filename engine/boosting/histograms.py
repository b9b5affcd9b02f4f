"""Summing rows into histograms.

Each row carries a pair: its pull (a gradient, or a signed weight) and its mass (a curvature, or a weight).
A histogram is a flat array with a pair for each slot and channel. Pairs lie on a grid coarse enough for every
sum to be exact, so neither subtraction nor the way that threads share the rows can change a tree.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from engine.arrays import Floats, Ints
from engine.jit import bare_subroutine

# Numba checks every signed index for a negative value. Hot loops skip that by indexing with these.
at: Any = np.uint64

_AHEAD = 12  # rows


@intrinsic
def _add_pair(_context: Any, histogram: Any, index: Any, pull: Any, mass: Any) -> Any:
    """Add to two neighbouring cells in one instruction, which numba never does by itself."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        both = ir.VectorType(ir.DoubleType(), 2)
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        cells = builder.bitcast(builder.gep(data, [arguments[1]]), both.as_pointer())
        pair = ir.Constant(both, ir.Undefined)
        for lane in range(2):
            pair = builder.insert_element(pair, arguments[2 + lane], ir.IntType(32)(lane))
        builder.store(builder.fadd(builder.load(cells, align=8), pair), cells, align=8)

    return types.void(histogram, types.uint64, types.float64, types.float64), generate


@intrinsic
def _prefetch(_context: Any, array: Any, index: Any) -> Any:
    """Ask for a cell that will soon be read. An index past the end does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        cell = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cell.type, flag, flag, flag])
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind), [cell, flag(0), flag(3), flag(1)]
        )

    return types.void(array, types.uint64), generate


@bare_subroutine
def _add_row(
    histogram: Floats, slots: Ints, entry: Any, end: Any, stride: Any, offset: Any, pull: float, mass: float
) -> None:
    _add_pair(histogram, offset, pull, mass)
    while entry + at(4) <= end:
        for step in range(4):
            _add_pair(histogram, slots[entry + at(step)] * stride + offset, pull, mass)
        entry += at(4)
    while entry < end:
        _add_pair(histogram, slots[entry] * stride + offset, pull, mass)
        entry += at(1)


@bare_subroutine
def fill(histogram: Floats, bins: Any, rows: Ints, pairs: Floats, channel: Ints, channels: int) -> None:
    for cell in range(len(histogram)):
        histogram[cell] = 0.0
    slots, row_start = bins.slots, bins.row_start
    for i in range(len(rows)):
        coming = row_start[rows[at(min(i + _AHEAD, len(rows) - 1))]]
        for line in range(3):
            _prefetch(slots, coming + at(16 * line))
        row = at(rows[i])
        pull, mass = pairs[at(2) * row], pairs[at(2) * row + at(1)]
        entry, end = row_start[row], row_start[row + at(1)]
        if mass != 0 and channels == 1:  # spelt out, so that it compiles with a fixed stride
            _add_row(histogram, slots, entry, end, at(2), at(0), pull, mass)
        elif mass != 0:
            _add_row(histogram, slots, entry, end, at(2 * channels), at(2 * channel[row]), pull, mass)


@bare_subroutine
def combine(result: Floats, first: Floats, second: Floats, sign: float) -> None:
    for cell in range(len(result)):
        result[cell] = first[cell] + sign * second[cell]
