"""A tree's nodes, their rows and their rectangles, each found from the others."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.maps.outlines import borders
from engine.maps.surface import Surface
from engine.trees.chart import TreeChart, chart_of
from engine.trees.routing import reaches, route
from engine.trees.rules import node_conditions
from engine.trees.tree import Tree
from engine.wording import counted

_MOST_LEVELS_NAMED = 3
_MOST_QUESTIONS = 4


@dataclass(frozen=True, eq=False)
class Links:
    chart: TreeChart
    row_ids: Ints  # of the real training rows
    ends: Ints  # where each of them ends

    def rows_of(self, node: int) -> Ints:
        return self.row_ids[reaches(self.chart.tree, node, self.ends)]

    def node_of(self, row_ids: Ints) -> int | None:
        """The node whose training rows are just these."""
        tree = self.chart.tree
        among, everyone = (
            tree.summed_up(np.bincount(ends, minlength=len(tree)))
            for ends in (self.ends[np.isin(self.row_ids, row_ids)], self.ends)
        )
        found = np.flatnonzero((among == among[0]) & (everyone == among[0]))
        return int(found[-1]) if among[0] and len(found) else None

    def outline(self, node: int, surface: Surface) -> Floats:
        """Around the node's rectangles. Empty if the slice misses them."""
        assert surface.nodes is not None
        inside = np.pad(reaches(self.chart.tree, node, surface.nodes), 1).astype(np.int64)
        return borders(inside, *(np.pad(edges, 1, "edge") for edges in (surface.x_edges, surface.y_edges)))

    def name(self, node: int) -> str:
        return f"node {self.chart.tree.numbers[node]}"

    def sentence(self, node: int) -> str:
        chart = self.chart
        questions = node_conditions(chart, node, _MOST_LEVELS_NAMED)
        path = "; ".join(["…"] * (len(questions) > _MOST_QUESTIONS) + questions[-_MOST_QUESTIONS:])
        rows = counted(int(chart.size[node]), "training row")
        return f"{self.name(node).capitalize()} ({path or 'the root'}) holds {rows}: {chart.verdict(node)}."


def links_of(tree: Tree, training: Dataset) -> Links:
    real = slice(training.real_rows)
    return Links(chart_of(tree, training), training.row_ids[real], route(tree, training.x[real]))
