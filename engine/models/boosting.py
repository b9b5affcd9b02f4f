"""Gradient boosting: each round fits small trees to what the rounds before still get wrong."""

from dataclasses import dataclass, replace
from functools import partial
from queue import SimpleQueue

import numpy as np

from engine.arrays import Bools, Floats
from engine.boosting.abilities import Round
from engine.boosting.binning import make_bins
from engine.boosting.booster import Booster, RoundLog
from engine.boosting.grower import Grower, Sapling
from engine.boosting.losses import newton_steps
from engine.boosting.objectives import LogLoss, SquaredError
from engine.boosting.packing import pack
from engine.boosting.settings import bins_setting, depth_setting, rate_setting, rounds_setting
from engine.data.dataset import Dataset
from engine.data.schema import Column
from engine.folds import hold_out
from engine.models.learner import BOTH_TASKS, Learner
from engine.models.parameters import Number, Params, Switch
from engine.parallel import CORES, parallel_map
from engine.progress import Progress
from engine.trees.statistics import described
from engine.trees.tree import Tree
from engine.wording import counted

_SET_ASIDE = 0.15
_PATIENCE = 20  # rounds
_CELLS_FOR_THREADS = 20_000  # a class's tree on a smaller table is grown before a thread has woken


@dataclass(frozen=True, eq=False)
class GradientBoosting(Booster):
    learning_rate: float
    labels: tuple[int, ...]  # the class that each of a round's trees speaks for

    def _residuals(self, index: int, training: Dataset) -> Floats:
        scores = self.predict_first(training.x, index)
        if scores.ndim == 1:
            return (training.y - scores)[:, None]
        return (training.y[:, None] == np.arange(scores.shape[1])) - scores

    def round(self, index: int, training: Dataset) -> Round:
        residuals = self._residuals(index, training)
        size = np.abs(residuals).max(axis=1)
        trees = tuple(self.grove[index * self.per_round + k] for k in range(self.per_round))
        return Round(
            trees, self.learning_rate, size / (size.mean() or 1), residuals=residuals[:, self.labels]
        )

    def member(self, index: int, training: Dataset) -> Tree:
        """Whatever the task, a member is a regression tree on residuals, so it has no class counts."""
        residuals = self._residuals(index // self.per_round, training)[:, self.labels[index % self.per_round]]
        schema = replace(training.schema, target=Column("residual"))
        return described(self.grove[index], replace(training, schema=schema, y=residuals))


class _Rounds:
    """Plays round after round. A round's trees share the threads; a lone tree shares its rows among them."""

    def __init__(
        self, data: Dataset, params: Params, weights: Floats, learning: Bools, progress: Progress
    ) -> None:
        classes = bool(data.schema.classes)
        self.objective = (
            LogLoss(data, weights, learning) if classes else SquaredError(data, weights, learning)
        )
        self._penalty = float(classes if params["penalty"] is None else params["penalty"])
        self._rate, self._progress = params["learning_rate"], progress
        bins = make_bins(data, params["bins"], 1, progress)
        trees = len(self.objective.labels)
        self._threads = min(CORES, trees) if data.x.size >= _CELLS_FOR_THREADS else 1
        self._idle: SimpleQueue[Grower] = SimpleQueue()
        for _ in range(self._threads):
            self._idle.put(
                Grower(bins, params["depth"], self._penalty, self.objective.least_mass, None, trees == 1)
            )

    def play(self, weights: Floats) -> list[Sapling]:
        grow, labels = partial(self._grow, weights), self.objective.labels
        return parallel_map(grow, labels) if self._threads > 1 else [grow(label) for label in labels]

    def _grow(self, weights: Floats, label: int) -> Sapling:
        grower, objective = self._idle.get(), self.objective
        try:
            unit = objective.load(grower, label, weights)
            sapling = grower.grow(self._progress)
            limits, sapling.gain_unit = (self._penalty, objective.longest_step), unit * unit
            newton_steps(sapling.nodes, sapling.sums, label, *limits, self._rate * unit, sapling.value)
            objective.step(label, grower.ends, sapling.value)
            return sapling
        finally:
            self._idle.put(grower)


def _fit(data: Dataset, params: Params, seed: int, progress: Progress) -> GradientBoosting:
    aside = hold_out(data, _SET_ASIDE, seed) if params["early_stopping"] else np.zeros(data.real_rows, bool)
    watched, learning = np.flatnonzero(aside), data.with_derived(~aside)
    weights = data.row_weights / data.row_weights.mean() * learning
    rounds = _Rounds(data, params, weights, learning, progress)
    log, random = RoundLog(params["trees"], progress), np.random.default_rng(seed)
    saplings: list[Sapling] = []
    kept, lowest = 1, np.inf
    for index in range(params["trees"]):
        drawn = weights
        if params["subsample"] < 1:
            drawn = weights * data.with_derived(random.random(data.real_rows) < params["subsample"])
        saplings += rounds.play(drawn)
        log.record(index, rounds.objective.end_round())
        if not len(watched):
            kept = index + 1
        elif (loss := (rounds.objective.losses(watched) * data.row_weights[watched]).sum()) < lowest:
            kept, lowest = index + 1, loss
        elif index + 1 - kept >= _PATIENCE:
            break
    labels = rounds.objective.labels
    grove = pack(saplings[: kept * len(labels)])
    notes = (_stopping_note(len(watched), kept, params["trees"]),) if params["early_stopping"] else ()
    importance = grove.nodes.importance(data.x.shape[1])
    start = rounds.objective.start
    return GradientBoosting(
        grove, start, len(labels), 1.0, importance, notes, params["learning_rate"], labels
    )


def _stopping_note(watched: int, kept: int, asked: int) -> str:
    if not watched:
        return "There were too few rows to set any aside, so boosting did not stop early."
    rows = f"the {counted(watched, 'training row')} set aside"
    if kept == asked:
        return f"The loss on {rows} was still falling at round {kept:,}. More rounds may help."
    return f"Early stopping kept {kept:,} of {asked:,} rounds: that is where the loss on {rows} was lowest."


BOOSTING = Learner(
    key="boosting",
    title="Gradient boosting",
    summary="Small trees in turn, each fitted to the errors that are left",
    fit=_fit,
    tasks=BOTH_TASKS,
    parameters=(
        rounds_setting("Each round adds a tree, or a tree a class when there are three or more."),
        depth_setting(3),
        rate_setting(0.1, "The share of each tree’s step that is taken (shrinkage). Less needs more rounds."),
        Number(
            name="subsample",
            label="Share of rows",
            help="Each round learns from about this share of the rows, drawn afresh (stochastic boosting).",
            default=1.0,
            low=0.05,
            high=1,
        ),
        Switch(
            name="early_stopping",
            label="Stop early",
            help=f"Set {_SET_ASIDE:.0%} of the training rows aside, and stop where their loss is lowest.",
            default=False,
        ),
        Number(
            name="penalty",
            label="Leaf penalty",
            help="Shortens the steps of small leaves (L2, λ). Automatic is 1 for classes, 0 for a number.",
            low=0,
            high=1000,
            tuning=(0, 50),
            higher_is_simpler=True,
            advanced=True,
        ),
        bins_setting(255),
    ),
)
