"""What a student needs for splitting a node by hand, and for comparing that split with CART's."""

from dataclasses import dataclass

from engine.arrays import Ints
from engine.data.dataset import Dataset
from engine.models.manual import MANUAL, fit
from engine.models.parameters import Params
from engine.progress import Progress
from engine.trees.chart import chart_of
from engine.trees.explaining import Named, named
from engine.trees.study import Study
from engine.trees.tree import Split


@dataclass(frozen=True, eq=False)
class Exercise:
    """One node, waiting to be split."""

    rows: Ints
    weight: float  # as the splitting rule counts it
    impurity: float  # Gini, entropy or variance
    best_splits: list[Split]  # one a variable, best first
    best: Named | None

    def impurity_after(self, improvement: float) -> float:
        """The two sides' mean impurity. Rows that miss the variable count as no purer than before."""
        return max(self.impurity - improvement / self.weight, 0)

    def best_of(self, variable: int) -> Split | None:
        return next((split for split in self.best_splits if split.variable == variable), None)


def hand_study(data: Dataset, params: Params, progress: Progress = Progress()) -> Study:
    """The tree that these settings of the hand-grown model give on these rows."""
    params = MANUAL.complete(params)
    return Study(chart_of(fit(data, params, 0, progress).tree, data), data, params)


def exercise_at(study: Study, node: int) -> Exercise:
    rows, probe = study.rows(node), study.probe
    weight, splits = float(study.data.row_weights[rows].sum()), probe.best_splits(rows)
    best = named(study, splits[0]) if splits else None
    return Exercise(rows, weight, probe.impurity(rows) / weight, splits, best)
