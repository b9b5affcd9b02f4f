"""Cutting each column into a few bins, once a fit."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.boosting.bin_loops import bin_columns, list_slots
from engine.data.dataset import Dataset
from engine.errors import UserError
from engine.parallel import parallel_map
from engine.progress import Progress

MOST_BINS = 65_535  # with the bin for gaps, a code fits 16 bits
_FEWEST_BINS = 32
_HISTOGRAM_SLOTS = 2**18  # wide tables get fewer bins, so that a histogram stays near this size
_BLOCK_CELLS = 131_072
_BLOCK_ROWS = 8_192


class Bins(NamedTuple):
    """A histogram has slot 0 for the node's total, then for each column its bins and a slot for its gaps."""

    codes: Ints  # uint16, predictors by rows: the cell's bin within its column
    first: Ints  # int64: the slot of each column's first bin, and last of all the number of slots
    skipped: Ints  # int64: a slot so common that it is never filled but found by subtraction, or 0
    unordered: Bools
    low: Floats  # the smallest and largest value in each slot
    high: Floats
    slots: Ints  # uint32: the slots that each row adds to, row after row
    row_start: Ints  # uint64: where each row's begin
    visits: Ints  # uint32: the rows, with lists of one length together so that loops over them are foreseen


def make_bins(data: Dataset, most: int, channels: int, progress: Progress) -> Bins:
    """A column with no more than `most` distinct values gets a bin for each, so its splits are exact.

    Sorting values is several times quicker than ranking them as CART must, and bins need no more.
    """
    rows, width = data.x.shape
    levels = np.array([0 if c.ordered else len(c.levels) for c in data.schema.predictors], np.int64)
    if levels.max(initial=0) > MOST_BINS:
        name = data.schema.names[np.argmax(levels)]
        raise UserError(f"“{name}” has more than {MOST_BINS:,} levels, too many for boosting. Ignore it.")
    most = min(most, rows, max(_HISTOGRAM_SLOTS // (channels * max(width, 1)), _FEWEST_BINS))
    codes, ranges = np.empty((width, rows), np.uint16), np.zeros((width, most, 2))
    counts, common = levels.copy(), np.full(width, -1, np.int64)

    def bin_block(block: slice) -> Ints:
        progress.check()
        columns, listed = np.array(data.x[:, block].T, np.float64, order="C"), np.zeros(rows, np.uint32)
        bin_columns(
            columns, np.sort(columns), counts[block], common[block], ranges[block], codes[block], listed
        )
        return listed

    step = max(_BLOCK_CELLS // rows, 2)
    listed = sum(
        parallel_map(bin_block, [slice(j, j + step) for j in range(0, width, step)]),
        np.zeros(rows, np.uint32),
    )
    first = np.cumsum(np.concatenate([[1], counts + 1]), dtype=np.int64)
    skipped = np.where(common >= 0, first[:-1] + common, 0)
    low, high = np.zeros((2, first[-1]))
    column, code = np.nonzero(np.arange(most) < (counts * (levels == 0))[:, None])
    low[first[column] + code], high[first[column] + code] = ranges[column, code].T

    row_start = np.zeros(rows + 1, np.uint64)
    np.cumsum(listed, dtype=np.uint64, out=row_start[1:])
    slots, visits = np.empty(int(row_start[-1]), np.uint32), np.empty(rows, np.uint32)

    def list_block(begin: int) -> None:
        progress.check()
        end = min(begin + _BLOCK_ROWS, rows)
        list_slots(codes, first, skipped, row_start, begin, end, slots)
        visits[begin:end] = begin + np.argsort(listed[begin:end], kind="stable")

    parallel_map(list_block, range(0, rows, _BLOCK_ROWS))
    return Bins(codes, first, skipped, levels > 0, low, high, slots, row_start, visits)
