"""The one routing rule: the primary split, else the first surrogate that can tell, else the default side."""

from typing import Any

from engine.arrays import Ints
from engine.instructions import at
from engine.jit import bare_kernel, bare_subroutine
from engine.trees.codes import BELOW_LEFT, BY_DEFAULT, LEVELS, NO_SIDE, UNWANTED


@bare_subroutine
def side_of(test: int, cut: float, levels: Ints, value: float) -> int:
    """Where one split sends one value."""
    if value != value:
        return NO_SIDE
    if test != LEVELS:
        return (test & 1) ^ (value >= cut)
    first, count = int(cut) + 1, levels[int(cut)]
    while count > 1:
        half = count >> 1
        first += half * ((levels[at(first + half)] >> 1) <= value)
        count -= half
    entry = levels[at(first)]
    return entry & 1 if entry >> 1 == value else NO_SIDE


@bare_subroutine
def remember_sides(test: int, cut: float, levels: Ints, rows: int, memo: Ints) -> int:
    """Note the sides of a category's first levels, if so many rows repay it. Returns how many were noted."""
    if test != LEVELS:
        return 0
    count = (levels[int(cut) + levels[int(cut)]] >> 1) + 1
    count *= count <= rows and count <= len(memo)
    for level in range(count):
        memo[at(level)] = side_of(test, cut, levels, float(level))
    return count


@bare_subroutine
def _stand_in(
    surrogates: Any, levels: Ints, cells: Any, row: int, node: int, default: int
) -> tuple[int, int]:
    """The side for a row that the primary split cannot place, and what decided it."""
    first, variable, cut, test = surrogates
    x, row_step, column_step = cells
    if len(first):
        for k in range(first[node], first[node + 1]):
            side = side_of(test[k], cut[k], levels, x[row * row_step + variable[k] * column_step])
            if side != NO_SIDE:
                return side, k - first[node]
    return default, BY_DEFAULT


@bare_subroutine
def _deal(
    splits: Any, node: int, cells: Any, rows: Ints, dealt: Ints, memo: Ints, ends: Ints, trail: Ints
) -> tuple[int, int]:
    """Put the rows that go left at the front of `dealt`, and those that go right at its back. Count both."""
    (_, variable, cuts, tests, missing), surrogates, levels = splits
    x, row_step, column_step = cells
    test, cut, column = tests[at(node)], cuts[at(node)], x[at(variable[at(node)] * column_step) :]
    front, back, done = 0, len(rows) - 1, 0
    # Nearly all the work is of this kind, so it has a loop with nothing else in it.
    while test == BELOW_LEFT and done < len(rows):
        row = rows[at(done)]
        side = side_of(BELOW_LEFT, cut, levels, column[at(row * row_step)])
        if side == NO_SIDE:
            break
        dealt[at(front)] = dealt[at(back)] = row
        front, back, done = front + (side ^ 1), back - side, done + 1
    noted = remember_sides(test, cut, levels, len(rows), memo)
    for i in range(done, len(rows)):
        row = rows[at(i)]
        value = column[at(row * row_step)]
        side = memo[at(int(value))] if 0 <= value < noted else side_of(test, cut, levels, value)
        if side == NO_SIDE:
            side, decider = _stand_in(surrogates, levels, cells, row, node, missing[node])
            if len(trail):
                trail[node] = decider
            if side == NO_SIDE:
                ends[row] = node
                continue
        dealt[at(front)] = dealt[at(back)] = row
        front, back = front + (side ^ 1), back - side
    return front, len(rows) - 1 - back


@bare_kernel
def descend(splits: Any, roots: Ints, cells: Any, rows: Ints, ends: Ints, scratch: Any, trail: Ints) -> None:
    """Write to `ends`, by tree and row, the node where each of `rows` stops, unless it says UNWANTED there.

    The rows go down together, so each split is read once and no row makes the processor guess a branch. A
    node deals its run of rows from one half of `queue` to the same run in the other half. A `trail` with room
    notes, by node, what stood in for the primary split.
    """
    left, (queue, stack, memo) = splits[0][0], scratch
    for tree in range(len(roots)):
        own_ends, count = ends[tree], 0
        for i in range(len(rows)):
            queue[at(count)] = rows[at(i)]
            count += own_ends[at(rows[at(i)])] != UNWANTED
        stack[0], stack[1], stack[2], top = roots[tree], 0, count, 3
        while top:
            top -= 3
            node, first, count = stack[at(top)], stack[at(top + 1)], stack[at(top + 2)]
            child = left[at(node)]
            if child == 0:
                for i in range(first, first + count):
                    own_ends[at(queue[at(i)])] = node
                continue
            start = first + len(rows) if first < len(rows) else first - len(rows)
            run, dealt = queue[at(first) : at(first + count)], queue[at(start) :]
            lefts, rights = _deal(splits, node, cells, run, dealt, memo, own_ends, trail)
            stack[at(top)], stack[at(top + 1)], stack[at(top + 2)] = child + 1, start + count - rights, rights
            top += 3 * (rights > 0)
            stack[at(top)], stack[at(top + 1)], stack[at(top + 2)] = child, start, lefts
            top += 3 * (lefts > 0)
