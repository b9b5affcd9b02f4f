"""Growing one tree, depth first.

Two steps take turns. In the first, each block of rows follows the newest splits and sums its own histograms,
so blocks can go to different threads. In the second, their histograms are pooled and the next splits chosen.
"""

from typing import Any

import numpy as np

from engine.arrays import Ints
from engine.boosting.histograms import combine, fill
from engine.boosting.splitting import split_node
from engine.instructions import at
from engine.jit import bare_kernel, bare_subroutine
from engine.trees.codes import BELOW_LEFT, LEVELS, NO_SIDE

NODE = np.dtype(
    [
        *((name, np.float64) for name in ("cut", "gain")),
        *((name, np.int32) for name in ("left", "variable", "test", "missing", "label", "parent", "depth")),
    ],
    align=True,
)
# Nodes from `moved` up to `count` have yet to get their rows. `waiting` is the height of the stack,
# and `entries` the length of the tree's list of levels.
STATE = np.dtype([(name, np.int64) for name in ("count", "moved", "waiting", "finished", "entries")])

# Tasks for `advance`, besides a block's number.
BEGIN, CHOOSE, WHOLE_TREE = -1, -2, -3


@bare_subroutine
def _buffer(nodes: Any, node: int) -> int:
    """Going depth first, two histograms a level are enough. Left children have odd numbers."""
    return 2 * nodes[node].depth - (node & 1)


@bare_subroutine
def _partition(rows: Ints, spare: Ints, codes: Ints, sides: Ints) -> int:
    """Move the rows that go left to the front, keeping their order, and count them."""
    lefts = rights = at(0)
    for i in range(len(rows)):
        row = rows[i]
        side = at(sides[codes[row]] & 1)
        rows[lefts] = spare[rights] = row
        lefts += at(1) - side
        rights += side
    for i in range(rights):
        rows[lefts + at(i)] = spare[i]
    return len(rows) - int(np.int64(rights))


@bare_subroutine
def _move_rows(bins: Any, work: Any, block: int) -> None:
    state, nodes, spans, histograms = work.state[0], work.nodes, work.spans[block], work.histograms[block]
    channels = work.sums.shape[1] // 2
    rows, summed = work.rows, -1
    if state.moved == 0:
        summed = 0
        for row in range(spans[0, 0], spans[0, 1]):
            rows[at(row)] = bins.visits[at(row)]
    for left in range(max(state.moved, 1), state.count, 2):
        parent = nodes[left].parent
        begin, end = spans[parent, 0], spans[parent, 1]
        codes, sides = bins.codes[nodes[parent].variable], work.sides[parent]
        if nodes[left].depth == work.depth:
            for i in range(begin, end):
                row = rows[at(i)]
                work.ends[row] = left + (sides[codes[row]] & 1)
            continue
        middle = begin + _partition(rows[begin:end], work.spare[begin:end], codes, sides)
        spans[left, 0], spans[left, 1], spans[left + 1, 0], spans[left + 1, 1] = begin, middle, middle, end
        summed = left + (end - middle < middle - begin)
    if summed >= 0:
        own = histograms[_buffer(nodes, summed)]
        fill(own, bins, rows[spans[summed, 0] : spans[summed, 1]], work.pairs, work.channel, channels)
        if summed:  # the larger child's histogram is what remains of the parent's
            sibling = summed + 2 * (summed & 1) - 1
            combine(
                histograms[_buffer(nodes, sibling)],
                histograms[_buffer(nodes, nodes[summed].parent)],
                own,
                -1.0,
            )
    if state.finished:
        for node in range(state.count):
            if nodes[node].left == 0 and nodes[node].depth < work.depth:
                for i in range(spans[node, 0], spans[node, 1]):
                    work.ends[rows[at(i)]] = node


@bare_subroutine
def _add_node(work: Any, parent: int, depth: int) -> None:
    state = work.state[0]
    node = work.nodes[state.count]
    node.parent, node.depth, node.left, node.variable, node.missing = parent, depth, 0, -1, 0
    node.cut, node.gain, node.test = 0.0, 0.0, BELOW_LEFT
    state.count += 1


@bare_subroutine
def _list_levels(work: Any, node: int, codes: int) -> None:
    """Note the side of each level that the node saw, as Tree.levels does."""
    start = end = work.state[0].entries
    for code in range(codes):
        if work.sides[node, code] < NO_SIDE:
            end += 1
            work.levels[end] = 2 * code + work.sides[node, code]
    work.levels[start], work.state[0].entries = end - start, end + 1
    work.nodes[node].cut, work.nodes[node].test = start, LEVELS


@bare_subroutine
def _choose_splits(bins: Any, work: Any) -> None:
    """Search the nodes that have just been summed, then add children until some need histograms."""
    state, nodes, sums = work.state[0], work.nodes, work.sums
    rules = (work.scratch[1:], work.scratch[:1], work.means, work.limits[0], work.limits[1])
    for node in range(state.count - 1, max(state.count - 3, -1), -1):
        histogram = work.histograms[0, _buffer(nodes, node)]
        for block in range(1, len(work.histograms)):
            combine(work.pool, histogram, work.histograms[block, _buffer(nodes, node)], 1.0)
            histogram = work.pool
        for cell in range(sums.shape[1]):
            sums[node, cell] = histogram[cell]
        split_node(histogram, bins, work.order, rules, nodes[node], work.sides[node], work.left_sums[node])
        column = nodes[node].variable
        if column >= 0 and bins.unordered[column]:
            _list_levels(work, node, bins.first[column + 1] - bins.first[column])
        if column >= 0:
            work.stack[state.waiting] = node
            state.waiting += 1
    state.moved = state.count
    while state.waiting:
        state.waiting -= 1
        parent, left = work.stack[state.waiting], state.count
        nodes[parent].left = left
        for _ in range(2):
            _add_node(work, parent, nodes[parent].depth + 1)
        for cell in range(sums.shape[1]):
            sums[left, cell] = work.left_sums[parent, cell]
            sums[left + 1, cell] = sums[parent, cell] - sums[left, cell]
        if nodes[left].depth < work.depth:
            return
    state.finished = 1


@bare_kernel
def advance(bins: Any, work: Any, task: int, stop: Ints) -> None:
    """Do one step of the growth or, when the rows form one block, all of them."""
    state = work.state[0]
    if task in (BEGIN, WHOLE_TREE):
        state.count = state.moved = state.waiting = state.finished = state.entries = 0
        _add_node(work, -1, 0)
    while task != BEGIN and not stop[0]:
        if task != CHOOSE:
            _move_rows(bins, work, max(task, 0))
        if task >= 0 or state.finished:
            return
        _choose_splits(bins, work)
        if task == CHOOSE:
            return
