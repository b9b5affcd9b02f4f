"""Permutation importance: how much worse a model does on unseen rows once a predictor is shuffled."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.ensembles.members import misses, out_of_bag
from engine.errors import UserError
from engine.evaluation.decision import default_threshold, predicted_classes
from engine.evaluation.losses import squared
from engine.fitting import Predict, fit_spec, predictor
from engine.folds import Method, assign_folds
from engine.parallel import parallel_map
from engine.progress import Progress
from engine.run import GivenScore, Partition, Run
from engine.running import applicable
from engine.selecting import at_most
from engine.trees.abilities import Bagged

_MOST_ROWS = 2_000
_MOST_SHUFFLES = 10
_CELLS_A_PREDICTOR = 200_000  # few rows are shuffled several times, unless the table is wide
_MOST_FOLDS, _OWN_FOLDS = 10, 5
_TREES_A_PREVIEW = 25
_LOPSIDED = 0.8


class Measure(StrEnum):
    ERROR = "error rate"
    BRIER = "Brier score"
    SQUARED = "mean squared error"


@dataclass(frozen=True, eq=False)
class Permuted:
    rise: Floats  # one a predictor
    standard_error: Floats  # of the rise, over the `count` trees or rows; NaN if there is only one
    baseline: float  # the measure with nothing shuffled
    measure: Measure
    partition: Partition
    count: int  # trees when out of bag, and else rows
    complete: bool


def measures_for(run: Run) -> tuple[Measure, ...]:
    if not run.data.schema.classes:
        return (Measure.SQUARED,)
    # One tree of a forest only votes, so it has no probabilities to score.
    with_brier = run.gives_probabilities and not _has_bags(run)
    return (Measure.ERROR, Measure.BRIER) if with_brier else (Measure.ERROR,)


def usual_measure(run: Run) -> Measure:
    """Where one class has most rows, a model seldom predicts another, so its error rate hardly moves."""
    measures = measures_for(run)
    lopsided = len(measures) > 1 and np.bincount(run.data.y).max() >= _LOPSIDED * len(run.data)
    return Measure.BRIER if lopsided else measures[0]


def permutation_importance(run: Run, measure: Measure, progress: Progress) -> Permuted:
    """Never on rows that the model learned from. With none held out, it is refitted fold by fold."""
    if _has_bags(run):
        return _of_bagged(run, measure, progress)
    best = run.predictions[0]
    if best.partition in (Partition.HELD_OUT, Partition.ALL):
        rows = at_most(best.rows, _MOST_ROWS, run.validation.seed)
        return _summed(
            _shuffled_losses(run, predictor(run, progress), rows, best.rows, measure, progress),
            measure,
            best.partition,
        )
    return _by_folds(run, measure, progress)


def _has_bags(run: Run) -> bool:
    if run.data.groups is not None:  # a saved project may hold out-of-bag scores that part them
        return False
    return isinstance(run.model, Bagged) and any(p.partition == Partition.OUT_OF_BAG for p in run.predictions)


def _summed(losses: Floats, measure: Measure, partition: Partition, complete: bool = True) -> Permuted:
    """`losses` has a line for each tree or row: its loss as it is, then with each predictor shuffled."""
    rises, count = losses[:, 1:] - losses[:, :1], len(losses)
    unit = np.abs(rises).max(initial=0) or 1.0  # squares of squared errors can overflow
    spread = (rises / unit).std(axis=0, ddof=1) * unit if count > 1 else np.full(rises.shape[1], np.nan)
    baseline = float(losses[:, 0].mean())
    return Permuted(
        rises.mean(axis=0), spread / np.sqrt(count), baseline, measure, partition, count, complete
    )


def _swapping(
    x: Floats, variables: Ints, values: Callable[[int], Floats], progress: Progress
) -> Iterator[int]:
    """Yields each variable while other `values` stand in its column of `x`."""
    for variable in variables.tolist():
        progress.check()
        original = x[:, variable].copy()
        x[:, variable] = values(variable)
        yield variable
        x[:, variable] = original


def _of_bagged(run: Run, measure: Measure, progress: Progress) -> Permuted:
    """Breiman's measure: each tree alone, on its own out-of-bag rows."""
    model, training, seed = run.model, run.training, run.validation.seed
    assert isinstance(model, Bagged)

    def tree_losses(index: int) -> Floats | None:
        unseen = training.take(at_most(out_of_bag(model, index, training), _MOST_ROWS, seed + index))
        if not len(unseen):
            return None
        tree, x, random = model.grove[index], unseen.x, np.random.default_rng([seed, index, 1])
        losses = np.full(1 + x.shape[1], np.mean(misses(tree, unseen) ** 2))
        used = np.unique(tree.variable[~tree.is_leaf])
        for variable in _swapping(x, used, lambda j: random.permutation(x[:, j]), progress):
            losses[1 + variable] = np.mean(misses(tree, unseen) ** 2)
        return losses

    found: list[Floats] = []
    for first in range(0, model.tree_count, _TREES_A_PREVIEW):
        if found:
            progress.preview(_summed(np.array(found), measure, Partition.OUT_OF_BAG, complete=False))
        progress(
            first / model.tree_count, f"Shuffling predictors for tree {first + 1:,} of {model.tree_count:,}"
        )
        batch = parallel_map(tree_losses, range(first, min(first + _TREES_A_PREVIEW, model.tree_count)))
        found += [losses for losses in batch if losses is not None]
    return _summed(np.array(found), measure, Partition.OUT_OF_BAG)


def _by_folds(run: Run, measure: Measure, progress: Progress) -> Permuted:
    data, seed = run.data, run.validation.seed
    if len(data) < 2:
        raise UserError("Permutation importance needs at least two rows.")
    count = run.validation.folds if run.validation.method == Method.CV else _OWN_FOLDS
    folds = assign_folds(data, count, seed) % _MOST_FOLDS
    spec = applicable(data, run.spec)
    everyone = np.arange(len(data))
    chosen = at_most(everyone, _MOST_ROWS, seed)
    numbers = np.unique(folds[chosen])
    found: list[Floats] = []
    for done, fold in enumerate(numbers):
        if found:
            progress.preview(_summed(np.concatenate(found), measure, Partition.OUT_OF_FOLD, complete=False))
        progress(done / len(numbers), f"Shuffling predictors in fold {done + 1} of {len(numbers)}")
        fitted = fit_spec(data.take(folds != fold), spec, seed, progress.quiet(), lean=True)
        predict = predictor(fitted, progress)
        rows = chosen[folds[chosen] == fold]
        found.append(_shuffled_losses(run, predict, rows, everyone, measure, progress.quiet()))
    return _summed(np.concatenate(found), measure, Partition.OUT_OF_FOLD)


def _shuffled_losses(
    run: Run, predict: Predict, rows: Ints, donors: Ints, measure: Measure, progress: Progress
) -> Floats:
    """Values come from all the `donors`, since a fold of a few rows has too few of its own to shuffle."""
    data, width = run.data, run.data.x.shape[1]
    shuffles = int(np.clip(min(_MOST_ROWS, _CELLS_A_PREDICTOR // width) // len(donors), 1, _MOST_SHUFFLES))
    copies = data.take(np.tile(rows, shuffles))
    random = np.random.default_rng([run.validation.seed, int(rows[0])])

    def row_losses() -> Floats:
        return _losses(run, predict(copies.x), copies, measure).reshape(shuffles, -1).mean(axis=0)

    def donated(variable: int) -> Floats:
        drawn = [random.choice(donors, len(rows), replace=False) for _ in range(shuffles)]
        return data.x[np.concatenate(drawn), variable]

    losses = [row_losses()]
    for variable in _swapping(copies.x, np.arange(width), donated, progress):
        progress(variable / width, f"Shuffling {data.schema.names[variable]}")
        losses.append(row_losses())
    table = np.column_stack(losses)
    return table[~np.isnan(table).any(axis=1)] if isinstance(run.model, GivenScore) else table


def _losses(run: Run, scores: Floats, data: Dataset, measure: Measure) -> Floats:
    if measure == Measure.SQUARED:
        return (scores - data.y) ** 2
    if measure == Measure.BRIER:
        return squared(scores - (data.y[:, None] == np.arange(scores.shape[1])), scores.shape[1])
    last = scores.shape[1] - 1
    wrong = predicted_classes(scores, last, default_threshold(run, last), run.loss) != data.y
    return np.where(np.isnan(scores[:, last]), np.nan, wrong)
