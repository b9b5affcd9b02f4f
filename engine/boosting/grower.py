"""The memory that growing needs, and the threads that share it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.boosting.binning import Bins
from engine.boosting.growing import BEGIN, CHOOSE, NODE, STATE, WHOLE_TREE, advance
from engine.parallel import CORES, parallel_map
from engine.progress import Progress

CELLS_FOR_A_THREAD = 250_000  # with less to do, waking a thread costs more than it saves
CELLS_FOR_A_SUM = 4


class Work(NamedTuple):
    pairs: Floats  # each row's pull and mass; a row with no mass only rides along
    channel: Ints  # which of the histogram's channels each row adds to
    ends: Ints  # the leaf that each row reaches
    depth: int
    limits: Floats  # the penalty on a leaf's value, and the least mass that a leaf may have
    state: NDArray[Any]
    nodes: NDArray[Any]
    sums: Floats  # each node's pairs, summed by channel
    left_sums: Floats
    sides: Ints  # nodes by bins
    levels: Ints
    stack: Ints
    rows: Ints  # grouped by block, then by node
    spare: Ints
    spans: Ints  # blocks by nodes: where in `rows` the node's begin and end
    histograms: Floats  # blocks by buffers by cells
    pool: Floats
    order: Ints  # the slots in the order that they are scanned
    means: Floats  # by slot: the mean pull of a category's level
    scratch: Floats  # the worth that a split must beat, then one side's running sums


@dataclass(eq=False)
class Sapling:
    """A tree as grown. Its booster then sets what each node says: its `value`, and its label in `nodes`."""

    nodes: NDArray[Any]
    sums: Floats
    levels: Ints  # as in Tree.levels
    value: Floats
    gain_unit: float = 1.0  # turns the nodes' gains into improvements that compare between trees


class Grower:
    """Grows tree after tree on the same rows. Fill `pairs`, call `grow`, and read the leaves in `ends`."""

    def __init__(
        self,
        bins: Bins,
        depth: int,
        penalty: float,
        least_mass: float,
        channel: Ints | None = None,
        threads: bool = True,
    ) -> None:
        rows = bins.codes.shape[1]
        channels = 1 if channel is None else int(channel.max()) + 1
        nodes, cells = min(2 ** (depth + 1), 2 * rows), int(bins.first[-1]) * 2 * channels
        # Each block clears and subtracts histograms of its own, which on a wide table outweighs its rows.
        worthwhile = len(bins.slots) // max(CELLS_FOR_A_THREAD, CELLS_FOR_A_SUM * cells)
        blocks = max(min(CORES, worthwhile), 1) if threads else 1
        spans = np.zeros((blocks, nodes, 2), np.int64)
        spans[:, 0] = (np.arange(blocks)[:, None] + np.arange(2)) * rows // blocks
        self._bins = bins
        widest = int(np.diff(bins.first).max(initial=1))
        self._work = Work(
            pairs=np.zeros(2 * rows),
            channel=np.zeros(rows, np.int64) if channel is None else np.array(channel, np.int64),
            ends=np.zeros(rows, np.uint32),
            depth=int(depth),
            limits=np.array([penalty, least_mass], np.float64),
            state=np.zeros(1, STATE),
            nodes=np.zeros(nodes, NODE),
            sums=np.zeros((nodes, 2 * channels)),
            left_sums=np.zeros((nodes, 2 * channels)),
            sides=np.zeros((nodes, widest), np.uint8),
            levels=np.empty(nodes + min(nodes * widest, depth * rows), np.int32),
            stack=np.zeros(depth + 2, np.int64),
            rows=np.empty(rows, np.uint32),
            spare=np.empty(rows, np.uint32),
            spans=spans,
            histograms=np.empty((blocks, 2 * depth - 1, cells)),
            pool=np.empty(cells),
            order=np.arange(bins.first[-1], dtype=np.int64),
            means=np.empty(bins.first[-1]),
            scratch=np.zeros(1 + 2 * channels),
        )
        self.pairs, self.ends, self._state = self._work.pairs, self._work.ends, self._work.state[0]

    def grow(self, progress: Progress) -> Sapling:
        work = self._work

        def step(task: int) -> None:
            advance(self._bins, work, task, progress.stop_flag)

        if len(work.spans) == 1:
            step(WHOLE_TREE)
        else:
            step(BEGIN)
            parallel_map(step, range(len(work.spans)))
            while not self._state["finished"]:
                progress.check()
                step(CHOOSE)
                parallel_map(step, range(len(work.spans)))
        progress.check()
        count, levels = self._state["count"], work.levels[: self._state["entries"]].copy()
        nodes = np.frombuffer(bytearray(work.nodes[:count].tobytes()), NODE)  # `copy` would go field by field
        return Sapling(nodes, work.sums[:count].copy(), levels, np.zeros(count))
