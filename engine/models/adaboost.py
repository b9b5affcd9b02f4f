"""AdaBoost (SAMME): each round gives more weight to the rows that the last tree got wrong."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from engine.arrays import Floats, Ints
from engine.boosting.abilities import Round
from engine.boosting.binning import make_bins
from engine.boosting.booster import Booster, RoundLog
from engine.boosting.grower import Grower, Sapling
from engine.boosting.losses import grid_for, reweigh, weighted_pairs
from engine.boosting.packing import pack
from engine.boosting.settings import bins_setting, depth_setting, rate_setting, rounds_setting
from engine.data.dataset import Dataset
from engine.data.schema import Schema
from engine.models.learner import Learner
from engine.models.parameters import Params
from engine.odds import best_scale
from engine.progress import Progress
from engine.trees.grove import Grove
from engine.trees.routing import route
from engine.trees.statistics import described
from engine.trees.summing import sum_trees
from engine.trees.tree import Tree

_GRID = grid_for(1.0)
_ROUNDING = 1e-9
_ROWS_FOR_SHARPNESS = 2_000


@dataclass(frozen=True, eq=False)
class AdaBoost(Booster):
    errors: Floats  # each round's weighted error

    @property
    def says(self) -> Floats:
        return self.grove.nodes.value[self.grove.roots]

    def first(self, stages: int, training: Dataset) -> Self:
        cut = super().first(stages, training)
        return replace(
            cut, errors=self.errors[:stages], sharpness=_sharpness(cut.grove, self.start, training)
        )

    def _weights(self, index: int, training: Dataset) -> Floats:
        """A row's weight grew with every say against it, which is to shrink with every say for it."""
        support = self.totals(training.x, index)[np.arange(len(training)), training.y]
        weights = training.row_weights * np.exp(support[np.isfinite(support)].min() - np.abs(support))
        return weights / weights.sum()

    def round(self, index: int, training: Dataset) -> Round:
        tree, weights = self.grove[index], self._weights(index, training)
        wrong = tree.label[route(tree, training.x)] != training.y
        say, error = float(self.says[index]), float(self.errors[index])
        return Round((tree,), say, weights * len(weights), weights, wrong, error)

    def ballots(self, row: Floats) -> tuple[Ints, Floats]:
        return self._leaves(row)

    def member(self, index: int, training: Dataset) -> Tree:
        return described(self.grove[index], training, self._weights(index, training) * len(training))

    def summary(self, schema: Schema) -> dict[str, Any]:
        return super().summary(schema) | {"says": self.says.tolist(), "weighted_errors": self.errors.tolist()}


class _Rounds:
    """Keeps the rows' weights and the votes so far."""

    def __init__(self, data: Dataset, params: Params, progress: Progress) -> None:
        self._y, self._weights = np.array(data.y, np.int64), data.row_weights / data.row_weights.sum()
        self.present = np.flatnonzero(np.bincount(self._y, self._weights))
        # Two classes share one channel of the histograms, by pulling in opposite directions.
        self._two = len(self.present) == 2
        channel = (
            None if self._two else np.searchsorted(self.present, self._y).clip(max=len(self.present) - 1)
        )
        self._pulls = np.where(self._two & (self._y == self.present[0]), -1.0, 1.0)
        bins = make_bins(data, params["bins"], 1 if self._two else len(self.present), progress)
        self._grower = Grower(bins, params["depth"], 0.0, _GRID, channel)
        self._votes = np.zeros((len(data.schema.classes), len(data)))
        self._leader = np.full(len(data), self.present[0], np.int64)

    def grow(self, progress: Progress) -> tuple[Sapling, float]:
        """A tree whose nodes vote for their heaviest class, and its weighted error."""
        weighted_pairs(self._grower.pairs, self._pulls, 1.0, self._weights, _GRID)
        sapling = self._grower.grow(progress)
        pulls, mass = sapling.sums[:, ::2], sapling.sums[:, 1::2].sum(axis=1)
        if self._two:
            winner, right = (pulls[:, 0] > 0).astype(np.int64), (mass + np.abs(pulls[:, 0])) / 2
        else:
            winner, right = pulls.argmax(axis=1), pulls.max(axis=1)
        sapling.nodes["label"] = self.present[winner]
        return sapling, float((mass - right)[sapling.nodes["left"] == 0].sum() / mass[0])

    def admit(self, sapling: Sapling, say: float) -> float:
        """Give the newest tree its say and reweigh the rows. Returns the share that the vote gets wrong."""
        rows, labels = len(self._y), sapling.nodes["label"].astype(np.int64)
        sapling.value += say
        sapling.gain_unit = say * rows / (2 if self._two else 1)
        return (
            reweigh(self._weights, self._y, self._grower.ends, labels, say, self._votes, self._leader) / rows
        )


def _fit(data: Dataset, params: Params, _seed: int, progress: Progress) -> AdaBoost:
    rounds, log = _Rounds(data, params, progress), RoundLog(params["trees"], progress)
    classes, stop = len(rounds.present), ""
    saplings: list[Sapling] = []
    errors: list[float] = []
    while len(saplings) < params["trees"] and not stop:
        sapling, error = rounds.grow(progress)
        if error == 0:  # its say would be infinite; outvoting all the others comes to the same
            say = sum(earlier.value[0] for earlier in saplings) + np.log(2 * len(data) * classes)
            stop = f"round {len(saplings) + 1:,}, whose tree gets every training row right"
        elif error >= 1 - 1 / classes - _ROUNDING:
            say, stop = 0.0, f"round {len(saplings) + 1:,}, whose tree does no better than guessing"
            if saplings:
                break
        else:
            say = params["learning_rate"] * np.log((1 - error) / error * (classes - 1))
        log.record(len(saplings), rounds.admit(sapling, say))
        saplings.append(sapling)
        errors.append(error)
    grove, start = pack(saplings), np.full(len(data.schema.classes), -np.inf)
    start[rounds.present] = 0
    importance, notes = (
        grove.nodes.importance(data.x.shape[1]),
        (f"AdaBoost stopped at {stop}.",) * bool(stop),
    )
    return AdaBoost(grove, start, 1, _sharpness(grove, start, data), importance, notes, np.array(errors))


def _sharpness(grove: Grove, start: Floats, data: Dataset) -> float:
    """Theory reads the votes as log odds. Once they fit every row they claim too much: scale them down.

    The scale has the least log loss on Platt's targets, which doubt every label by about one part in n.
    """
    rows = np.flatnonzero(data.row_weights)
    rows = rows[:: -(-len(rows) // _ROWS_FOR_SHARPNESS)]
    present = np.isfinite(start)
    votes = sum_trees(grove, data.x[rows], start)
    own, votes = votes[np.arange(len(rows)), data.y[rows]], votes[:, present]
    doubt = 2 / (len(rows) + 2)
    wanted = (1 - doubt) * own + doubt * votes.mean(axis=1)
    return best_scale(votes, wanted, data.row_weights[rows], (1e-6, 1.0), 1.004, Progress())[1]


ADABOOST = Learner(
    key="adaboost",
    title="AdaBoost",
    summary="Stumps in turn, each weighting the rows that the last got wrong",
    fit=_fit,
    parameters=(
        rounds_setting("Each round adds one tree to the vote."),
        depth_setting(1),
        rate_setting(1.0, "Scales each tree’s say, and with it the reweighting. Textbook AdaBoost has 1."),
        bins_setting(4096),
    ),
)
