"""The buffers in which one thread grows trees."""

from typing import Any

import numpy as np

from engine.arrays import Ints
from engine.trees.growing import records


class Space:
    """Has room for the largest trees there could be: memory that is never touched costs nothing.

    `slots` says how much of `Bench.levels` each variable needs.
    """

    def __init__(self, rules: dict[str, Any], rows: int, slots: Ints, trees: int) -> None:
        self.rules = np.array([tuple(rules[name] for name in records.RULES.names or ())], records.RULES)
        self.state = np.zeros(1, records.STATE)
        self.offered = np.arange(len(slots), dtype=np.int64)  # the variables that may give a primary split
        most_levels = int(slots.max(initial=0))
        self.bench = records.Bench(
            rows=np.empty(rows + 1, np.int32),
            items=np.empty(rows + records.MOST_CELLS, records.ITEM),
            keys=np.empty(rows + 2, np.int64),
            spare=np.empty(rows + 2, np.int64),
            buckets=np.empty(max(1 << records.RADIX_BITS, most_levels), np.int32),
            sums=np.zeros((records.AXIS + 1, rules["classes"] + 2)),
            totals=np.zeros(2, records.TOTAL),
            bins=np.empty(records.MOST_BINS + 1, records.BIN),
            runs=np.empty(most_levels, records.LEVEL),
            found=np.zeros(len(slots), records.FOUND),
            levels=np.empty(slots.sum(), np.int32),
            variables=self.offered,
            curve=np.zeros(0),
        )
        # In a forest, one row that was drawn many times can fill a leaf.
        leaves = min(rows // (rules["minbucket"] if rules["cart"] else 1) + 1, 1 << min(rules["depth"], 40))
        self.growth = records.Growth(
            np.empty(2 * leaves * trees, records.NODE),
            np.empty((2 * leaves * rules["cart"], rules["classes"])),
            np.empty(leaves * (rules["competitors"] + rules["surrogates"]), records.OTHER),
            np.empty(8 * rows * trees * (most_levels > 0), np.int32),
        )
        self._scores = self.bench.found["score"]

    def prepared(self, seed: int, first_node: int) -> tuple[records.Bench, records.Growth]:
        """For a tree whose nodes begin at this place. Nothing of the tree before it may show in it."""
        self.state["random"] = seed
        self._scores[:] = np.nan
        bench = self.bench._replace(variables=self.offered.copy())
        return bench, self.growth._replace(nodes=self.growth.nodes[first_node:])
