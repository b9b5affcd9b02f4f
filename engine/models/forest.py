"""Bagging and the random forest. They differ only in how many predictors each split may try."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.data.schema import Schema
from engine.models.learner import BOTH_TASKS, Learner
from engine.models.parameters import Integer, Params
from engine.progress import Progress
from engine.stored import Stored
from engine.trees import printing
from engine.trees.bagging import draw_bags, grow_bagged
from engine.trees.drawing import streams
from engine.trees.grove import Grove
from engine.trees.grower import Rules
from engine.trees.statistics import described, with_improvements
from engine.trees.summing import sum_staged, sum_trees
from engine.trees.tree import Tree
from engine.wording import number

_NO_DEPTH_LIMIT = 2**31 - 1
_MOST_EXHAUSTIVE_LEVELS = 5


@dataclass(frozen=True, eq=False)
class ForestModel(Stored):
    grove: Grove
    classes: int  # 0 for regression
    tried: int
    seed: int
    importance: Floats  # the mean over the trees
    oob_scores: Floats
    oob_errors: Floats
    notes: tuple[str, ...] = ()

    @property
    def tree_count(self) -> int:
        return len(self.grove)

    @property
    def stages(self) -> int:
        return len(self.grove)

    def bag(self, index: int, training: Dataset) -> Ints:
        return draw_bags(training, streams(self.seed, np.array([index])))[0][0].astype(np.int64)

    def member(self, index: int, training: Dataset) -> Tree:
        tree = described(self.grove[index], training, np.ones(len(training)), self.bag(index, training))
        return with_improvements(tree)

    def predict(self, x: Floats) -> Floats:
        return self.predict_first(x, self.stages)

    def predict_first(self, x: Floats, stages: int) -> Floats:
        stages = min(max(stages, 1), self.stages)
        return self._mean(sum_trees(self.grove, x, np.zeros(self.classes or 1), stages), stages)

    def predict_staged(self, x: Floats, y: NDArray[Any], progress: Progress) -> tuple[Floats, Floats]:
        totals, errors = sum_staged(self.grove, x, y, np.zeros(self.classes or 1), progress, average=True)
        return self._mean(totals, self.stages), errors * (self.classes != 1)

    def _mean(self, totals: Floats, trees: int) -> Floats:
        """Each class's share of the votes, or the mean prediction."""
        return (totals if self.classes else totals[:, 0]) / trees

    def summary(self, schema: Schema) -> dict[str, Any]:
        return {
            "trees": self.tree_count,
            "m": self.tried,
            "oob_error": float(self.oob_errors[-1]),
            "importance": printing.importance_record(self.importance, schema),
        }

    def summary_text(self, schema: Schema) -> str:
        error = self.oob_errors[-1]
        if np.isnan(error):
            shown = "error: undefined, as no row was ever out of bag"
        else:
            shown = f"error: {error:.2%}" if self.classes else f"mean squared error: {number(error, 6)}"
        return (
            f"Trees: {self.tree_count:,}\n"
            f"Predictors tried at each split: {self.tried} of {len(schema.names)}\n"
            f"Out-of-bag {shown}\n\n{printing.importance_text(self.importance, schema)}"
        )


def usual_tried(schema: Schema) -> int:
    """A forest's m: the square root of the predictors for classes, and a third of them for regression."""
    width = len(schema.predictors)
    return max(math.isqrt(width) if schema.classes else width // 3, 1)


def _usual_minsplit(schema: Schema) -> int:
    return 2 if schema.classes else 6


def fit(data: Dataset, params: Params, seed: int, progress: Progress, lean: bool = False) -> ForestModel:
    width, classes = data.x.shape[1], len(data.schema.classes)
    tried = params.get("m", width) or usual_tried(data.schema)
    notes = (f"m is {width}, not {tried}: there are no more predictors.",) if tried > width else ()
    rules = Rules(
        cart=False,
        tried=min(tried, width),
        depth=params["depth"] or _NO_DEPTH_LIMIT,
        minbucket=params["leaf"],
        minsplit=max(params["minsplit"] or _usual_minsplit(data.schema), 2 * params["leaf"]),
        exhaustive=_MOST_EXHAUSTIVE_LEVELS,
    )
    grown = grow_bagged(data, rules, params["trees"], seed, progress, lean)
    return ForestModel(
        grown.grove, classes, rules.tried, seed, grown.importance, grown.oob_scores, grown.oob_errors, notes
    )


_TREES = Integer(
    name="trees",
    label="Trees",
    help="How many trees vote. More never overfit; they only take longer.",
    default=500,
    low=1,
    high=5_000,
    log=True,
    tuning=(1, 500),
)
_TRIED = Integer(
    name="m",
    label="Predictors a split (m)",
    help="How many random predictors a split may choose from (mtry). Fewer make the trees less alike. "
    "Automatic is √p of the p predictors for classes, and p/3 for a number.",
    automatic="√p, or p/3 for a number",
    usual=lambda schema, _: usual_tried(schema),
    low=1,
    high=100_000,
    log=True,
    tuning=(1, 64),
)
_TREE_SIZE = (
    Integer(
        name="depth",
        label="Depth",
        help="The most questions on the way from a root to a leaf.",
        automatic="no limit",
        low=1,
        high=1_000,
        tuning=(1, 20),
    ),
    Integer(
        name="leaf",
        label="Rows in a leaf",
        help="The fewest drawn rows in a leaf.",
        default=1,
        higher_is_simpler=True,
        low=1,
        high=1_000_000,
        log=True,
        tuning=(1, 100),
    ),
    Integer(
        name="minsplit",
        label="Rows to split",
        help="A node with fewer drawn rows is not split. Automatic is 2 for classes and 6 for a number.",
        usual=lambda schema, _: _usual_minsplit(schema),
        higher_is_simpler=True,
        low=2,
        high=1_000_000,
        log=True,
        tuning=(2, 200),
        advanced=True,
    ),
)

FOREST = Learner(
    key="forest",
    title="Random forest",
    summary="Many deep trees vote, each grown on a resample with a few predictors a split.",
    fit=fit,
    lean_fit=partial(fit, lean=True),
    parameters=(_TREES, _TRIED, *_TREE_SIZE),
    tasks=BOTH_TASKS,
    threaded=True,
)

BAGGING = replace(
    FOREST,
    key="bagging",
    title="Bagging",
    summary="Many deep trees vote, each grown on a resample of the rows.",
    parameters=(replace(_TREES, default=100), *_TREE_SIZE),
)
