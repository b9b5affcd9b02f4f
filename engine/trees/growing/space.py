"""The buffers in which one thread grows trees."""

from typing import Any

import numpy as np

from engine.arrays import Ints
from engine.trees.growing import records
from engine.trees.growing.huddling import spare_rows


class Space:
    """Has room for the largest trees there could be: memory that is never touched costs nothing.

    `slots` says how much of `Bench.levels` each variable needs.
    """

    def __init__(self, rules: dict[str, Any], sample: records.Sample, slots: Ints, trees: int) -> None:
        width, rows = sample.ranks.shape
        spare = spare_rows(rows, width, rules["tried"])
        self.sample = sample._replace(cases=sample.cases.view(np.uint8).copy().view(records.CASE))
        self.spare = sample._replace(
            ranks=np.empty((width, spare), np.int32), cases=np.empty(spare, records.CASE)
        )
        self.rules = np.array([tuple(rules[name] for name in records.RULES.names or ())], records.RULES)
        self.state = np.zeros(1, records.STATE)
        most_levels = int(slots.max(initial=0))
        self.bench = records.Bench(
            rows=np.empty(rows + 1, np.int32),
            items=np.empty(rows + records.MOST_CELLS + 1, records.ITEM),
            keys=np.empty(rows + 2, np.int64),
            spare=np.empty(rows + 2, np.int64),
            buckets=np.empty(max(1 << records.RADIX_BITS, most_levels), np.int32),
            counts=np.zeros(records.MOST_CELLS, np.int32),
            sums=np.zeros((records.AXIS + 1, rules["classes"] + 2)),
            totals=np.zeros(2, records.TOTAL),
            bins=np.empty(records.MOST_BINS + 1, records.BIN),
            runs=np.empty(most_levels, records.LEVEL),
            found=np.zeros(width, records.FOUND),
            levels=np.empty(slots.sum(), np.int32),
            variables=np.arange(width, dtype=np.int64),
            flat_until=np.empty(width, np.int32),
            curve=np.zeros(0),
        )
        self.bench.found["score"] = np.nan
        # In a forest, one row that was drawn many times can fill a leaf.
        leaves = min(rows // (rules["minbucket"] if rules["cart"] else 1) + 1, 1 << min(rules["depth"], 40))
        self.growth = records.Growth(
            np.empty(2 * leaves, records.NODE),
            np.empty((2 * leaves * rules["cart"], rules["classes"])),
            np.empty(leaves * (rules["competitors"] + rules["surrogates"]), records.OTHER),
            np.empty(8 * rows * trees * (most_levels > 0), np.int32),
        )
        self.packed = records.Packed(
            *(np.empty(2 * leaves * trees, records.NODE[name]) for name in records.Packed._fields)
        )
