"""One tree of a fitted model, together with the rows as that tree met them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Ints
from engine.boosting.abilities import Boosted
from engine.data.dataset import Dataset
from engine.data.schema import Column
from engine.models.manual import OPTIMISTIC
from engine.models.parameters import Params
from engine.models.registry import learner
from engine.run import Run
from engine.trees.abilities import Bagged, HasCpTable, HasTrees
from engine.trees.chart import TreeChart, chart_of
from engine.trees.probing import Probe
from engine.trees.routing import reaches, route
from engine.trees.tree import Tree

_ANY_SIZE = {"minsplit": 2, "minbucket": 1}


@dataclass(frozen=True, eq=False)
class Study:
    """Its cached parts go through all rows: not for the UI thread."""

    chart: TreeChart
    data: Dataset  # with the weights of a bootstrap or a boosting round, or with residuals as the target
    params: Params
    is_member: bool = False  # of an ensemble, whose trees keep no competitors and no surrogates
    is_bootstrap: bool = False

    @property
    def tree(self) -> Tree:
        return self.chart.tree

    @property
    def warning(self) -> str:
        return OPTIMISTIC if self.params.get("splits") else ""

    @cached_property
    def variables(self) -> list[int]:
        """Those that the tree splits on, from the top down, and then those of its surrogates."""
        tree = self.tree
        asked = tree.variable[np.concatenate(tree.tiers)]
        if tree.surrogates is not None:
            asked = np.append(asked, tree.surrogates.variable)
        return [int(j) for j in asked[np.sort(np.unique(asked, return_index=True)[1])] if j >= 0]

    @cached_property
    def probe(self) -> Probe:
        return Probe(self.data, self.params)

    @cached_property
    def ends(self) -> Ints:
        return route(self.tree, self.data.x)

    def rows(self, node: int) -> Ints:
        """The positions in `data` of the rows that pass through a node."""
        return np.flatnonzero(reaches(self.tree, node, self.ends) & self.probe.used)

    def row_ids(self, rows: Ints) -> Ints:
        """Of those that are real, not made by balancing."""
        return self.data.row_ids[rows[rows < self.data.real_rows]]

    def count_marked(self, row_ids: Ints) -> Ints:
        """How many of these rows of the table pass through each node."""
        real = self.data.real_rows
        ends = self.ends[:real][np.isin(self.data.row_ids[:real], row_ids)]
        return self.tree.summed_up(np.bincount(ends, minlength=len(self.tree)))


def study_of(run: Run, index: int = 0, unpruned: bool = False) -> Study:
    model, data = run.model, run.training
    assert isinstance(model, HasTrees)
    tree = model.full_tree if unpruned and isinstance(model, HasCpTable) else model.member(index, data)
    if isinstance(model, Bagged):
        data = replace(data, weights=model.bag(index, data).astype(np.float64))
        return Study(chart_of(tree, data), data, _ANY_SIZE, is_member=True, is_bootstrap=True)
    if isinstance(model, Boosted):
        data = _in_round(model, index, model.tree_count // model.stages, data)
        return Study(chart_of(tree, data, "step"), data, _ANY_SIZE, is_member=True)
    return Study(chart_of(tree, data), data, learner(run.spec.learner).complete(run.spec.params))


def _in_round(model: Boosted, index: int, trees_a_round: int, data: Dataset) -> Dataset:
    played = model.round(index // trees_a_round, data)
    if played.residuals is None:
        return replace(data, weights=played.emphasis)
    name, classes = "residual", data.schema.classes
    if classes:
        name += f" for {classes[played.trees[index % trees_a_round].label[0]]}"
    residuals = np.ascontiguousarray(played.residuals[:, index % trees_a_round])
    return replace(data, schema=replace(data.schema, target=Column(name)), y=residuals)
