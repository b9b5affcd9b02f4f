"""Naive Bayes: normal densities for numbers, and shares for categories."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.classifiers.algebra import BlockPredictor
from engine.classifiers.classes import SeenClasses, counted_rows, seen_classes
from engine.classifiers.coding import FARTHEST, LEFT_OUT, standardise
from engine.classifiers.gaussians import (
    LEAST_SPREAD,
    PRIORS,
    WIDENED,
    Gaussians,
    class_priors,
    class_rows,
    level_counts,
    row_shares,
)
from engine.classifiers.moments import Moments, column_moments
from engine.data.dataset import Dataset
from engine.models.learner import Learner
from engine.models.parameters import Number, Params
from engine.parallel import parallel_map
from engine.progress import Progress
from engine.stored import Stored
from engine.wording import quoted_list

_CELLS_FOR_A_THREAD = 150_000  # on a smaller class, threads would mostly wait for each other
_CACHED_CELLS = 100_000
UNSEEN_SHARE = 0.001  # as in e1071: a level that a class never showed does not rule it out


@dataclass(frozen=True, eq=False)
class NaiveBayes(BlockPredictor, Stored):
    """A gap, or a level that the training rows lacked, is no evidence either way."""

    classes: SeenClasses
    priors: Floats
    numbers: Ints  # the numeric predictors that vary
    means: Floats  # classes by numbers
    spreads: Floats
    categories: Ints
    shares: tuple[Floats, ...]  # for each category, classes by levels
    notes: tuple[str, ...]

    assumption = (
        "Naive Bayes describes each predictor on its own, as if they were independent within a class."
    )

    @property
    def _width(self) -> int:
        return len(self.numbers) + self.classes.total

    @cached_property
    def _log_variances(self) -> Floats:
        return 2 * (np.log(self.spreads) - np.log(self.spreads.max(axis=0)))

    def _surprises(self, values: Floats) -> Floats:
        """Classes by rows: minus twice the log density of the numbers, but for a constant."""
        heights = self._log_variances
        scores, z = np.empty((len(self.classes), len(values))), np.empty(values.shape)
        plain = True  # no gap, and no value so far out that it must be brought in
        for k, out in enumerate(scores):
            if plain:
                with np.errstate(over="ignore"):
                    np.divide(np.subtract(values, self.means[k], out=z), self.spreads[k], out=z)
                    plain = bool((np.einsum("ij,ij->i", z, z, out=out) < FARTHEST**2).all())
            if not plain:
                z = standardise(values, self.means[k], self.spreads[k])
                np.einsum("ij,ij->i", z, z, out=out)
            out += heights[k].sum() - (0 if plain else np.einsum("ij,j->i", np.isnan(values), heights[k]))
        return scores

    def _predict_block(self, x: Floats) -> Floats:
        values = x if len(self.numbers) == x.shape[1] else x.take(self.numbers, axis=1)
        # A block of a very wide table is too large for the cache.
        parts = np.array_split(values, values.size // _CACHED_CELLS + 1)
        scores = np.concatenate([self._surprises(part) for part in parts], axis=1)
        scores = np.log(self.priors)[:, None] - scores / 2
        for j, shares in zip(self.categories, self.shares, strict=True):
            evidence = np.log(np.where(shares > 0, shares, UNSEEN_SHARE))
            evidence = np.column_stack([evidence * shares.any(axis=0), np.zeros(len(shares))])
            scores += evidence[:, np.fmin(x[:, j], shares.shape[1]).astype(np.int64)]
        return self.classes.probabilities(scores.T)

    def gaussians(self, training: Dataset, predictors: Sequence[int]) -> Gaussians:
        means = np.tile(
            column_moments(training.x[:, predictors], training.row_weights).mean, (len(self.priors), 1)
        )
        spreads = np.full_like(means, LEAST_SPREAD)
        for place, j in enumerate(predictors):
            for own in np.flatnonzero(self.numbers == j):
                means[:, place], spreads[:, place] = self.means[:, own], self.spreads[:, own]
        return Gaussians(self.classes.positions, self.priors, means, spreads, np.zeros(len(means)))

    def level_shares(self, training: Dataset, predictor: int) -> Floats:
        shares = np.zeros((self.classes.total, len(training.schema.predictors[predictor].levels)))
        for own in np.flatnonzero(self.categories == predictor):
            shares[self.classes.positions] = self.shares[own]
        return shares


def _fit(data: Dataset, params: Params, seed: int, progress: Progress) -> NaiveBayes:
    progress.check()
    data = counted_rows(data)
    classes, columns = seen_classes(data), data.schema.predictors
    priors = class_priors(data, classes, params["priors"])
    is_category = np.array([bool(column.levels) for column in columns], bool)
    means, spreads, varies, widened, gappy = _bells(data, classes, progress)
    numbers, categories = np.flatnonzero(varies & ~is_category), np.flatnonzero(varies & is_category)
    shares = []
    for j in categories:
        progress.check()
        counts = level_counts(data, int(j))[classes.positions]
        counts[counts.sum(axis=1) == 0] = row_shares(counts.sum(axis=0, keepdims=True))
        shares.append(row_shares(counts + params["laplace"] * counts.any(axis=0)))
    holed = np.zeros(len(columns), bool)
    holed[categories] = [(table.any(0) & ~table.all(0)).any() for table in shares]

    sentences = [
        (gappy & varies, "Gaps in {} are skipped: a row is judged on the rest."),
        (~varies, LEFT_OUT),
        (widened & varies & ~is_category, f"Constant within a class: {{}}. The spread there {WIDENED}."),
        (
            holed,
            f"Some levels of {{}} never occur in a class. They count there as a share of {UNSEEN_SHARE}.",
        ),
    ]
    notes = [
        text.format(quoted_list([columns[j].name for j in np.flatnonzero(which)]))
        for which, text in sentences
        if which.any()
    ]
    notes += classes.notes(data.schema)
    bells = means[:, numbers], spreads[:, numbers]
    return NaiveBayes(classes, priors, numbers, *bells, categories, tuple(shares), tuple(notes))


def _bells(
    data: Dataset, classes: SeenClasses, progress: Progress
) -> tuple[Floats, Floats, Bools, Bools, Bools]:
    """Means and standard deviations, classes by columns; which columns vary, were widened and have gaps."""
    weights = data.row_weights

    def moments(rows: Ints) -> Moments:
        progress.check()
        return column_moments(data.x.take(rows, axis=0), weights[rows], progress)

    rows = class_rows(classes.number(data.y))
    threaded = data.x.size >= _CELLS_FOR_A_THREAD * len(rows)
    own = parallel_map(moments, rows) if threaded else [moments(some) for some in rows]
    means, spreads = np.array([m.mean for m in own]), np.array([m.spread_of_known for m in own])
    known = np.array([m.known for m in own])
    # Only a column that is flat in some class needs a look at all the rows.
    flat = spreads.min(axis=0) == 0
    overall = column_moments(data.x[:, flat], weights, progress)
    means[:, flat] = np.where(known[:, flat] > 0, means[:, flat], overall.mean)
    stand_in = overall.spread_of_known * np.where(known[:, flat] > 1, LEAST_SPREAD, 1)
    spreads[:, flat] = np.where(spreads[:, flat] > 0, spreads[:, flat], stand_in)
    return means, spreads, spreads.min(axis=0) > 0, flat, known.sum(axis=0) < len(data)


BAYES = Learner(
    key="bayes",
    title="Naive Bayes",
    summary="Multiplies the evidence of each predictor, as if they were independent.",
    fit=_fit,
    parameters=(
        Number(
            name="laplace",
            higher_is_simpler=True,
            label="Smoothing (Laplace)",
            help="Added to the count of every level in every class. It has no effect on numbers.",
            default=0.0,
            low=0,
            high=1000,
            tuning=(0, 10),
        ),
        PRIORS,
    ),
)
