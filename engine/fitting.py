"""One fit of a spec, with its balancing and calibration, and the same fit repeated over folds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.balancing import balanced
from engine.calibrating import Calibrator, fit_calibrator
from engine.classifiers.abilities import Stoppable
from engine.data.dataset import Dataset
from engine.errors import UserError
from engine.folds import assign_folds
from engine.models.abilities import OutOfBag, Staged
from engine.models.learner import Model
from engine.models.registry import learner
from engine.parallel import parallel_map
from engine.progress import Progress
from engine.run import GivenScore, Partition, Predictions, Run, Spec
from engine.selecting import evenly

Predict = Callable[[Floats], Floats]

CALIBRATION_FOLDS = 5
_ROWS_TRIED = 2000


@dataclass(frozen=True, eq=False)
class Scored:
    """Scores for every row of some data, NaN where there is none."""

    raw: Floats
    calibrated: Floats | None = None
    staged_errors: Floats | None = None

    @property
    def known(self) -> Bools:
        return ~np.isnan(self.raw if self.raw.ndim == 1 else self.raw.sum(axis=1))

    def as_predictions(
        self, partition: Partition, data: Dataset, rows: Ints, folds: Ints | None = None
    ) -> Predictions:
        known = self.known
        return Predictions(
            partition,
            rows[known],
            data.y[rows[known]],
            (self.raw if self.calibrated is None else self.calibrated)[known],
            left_out=int((~known).sum()),
            folds=None if folds is None else folds[known],
            uncalibrated=None if self.calibrated is None else self.raw[known],
            staged_errors=self.staged_errors,
        )


@dataclass(frozen=True, eq=False)
class Fitted:
    data: Dataset  # the real rows on offer
    kept: Bools  # those of them that balancing kept
    training: Dataset
    model: Model
    calibrator: Calibrator | None = None

    def score(self, data: Dataset, progress: Progress) -> Scored:
        if isinstance(self.model, Staged):
            raw, errors = self.model.predict_staged(data.x, data.y, progress.quiet())
        elif isinstance(self.model, Stoppable):
            raw, errors = self.model.predict_or_stop(data.x, progress.quiet()), None
        else:
            raw, errors = self.model.predict(data.x), None
        return Scored(raw, None if self.calibrator is None else self.calibrator.apply(raw), errors)

    def out_of_bag(self, progress: Progress) -> Scored | None:
        """Rows that undersampling dropped are out of every bag. They restore the real class mix."""
        if not isinstance(self.model, OutOfBag):
            return None
        if self.data.groups is not None:
            return None  # a tree has met the group of most rows outside its bag
        if self.kept.all():
            return Scored(self.model.oob_scores, None, self.model.oob_errors)
        dropped = self.score(self.data.take(~self.kept), progress)
        raw = np.empty((len(self.data), dropped.raw.shape[1]))
        raw[self.kept], raw[~self.kept] = self.model.oob_scores, dropped.raw
        if dropped.staged_errors is None:
            return Scored(raw)
        sizes = np.array([self.kept.sum(), (~self.kept).sum()])
        return Scored(raw, None, _mean_curve([self.model.oob_errors, dropped.staged_errors], sizes))


def predictor(fit: Fitted | Run, progress: Progress) -> Predict:
    """Gives the calibrated predictions, and stops when asked if the model is a slow one."""
    model, calibrator, quiet = fit.model, fit.calibrator, progress.quiet()

    def predict(x: Floats) -> Floats:
        scores = model.predict_or_stop(x, quiet) if isinstance(model, Stoppable) else model.predict(x)
        return scores if calibrator is None else calibrator.apply(scores)

    return predict


def fit_spec(data: Dataset, spec: Spec, seed: int, progress: Progress, lean: bool = False) -> Fitted:
    """All that is learned is learned from `data`. A lean fit may skip the model's explanations."""
    method = learner(spec.learner)
    calibrating = spec.calibrate != "none"
    own_share = 1 / CALIBRATION_FOLDS if calibrating else 1.0
    training, kept = balanced(data, spec.balance, seed, progress)
    # A lean fit may also skip the out-of-bag scores, which save calibration its inner folds.
    fit = (
        method.lean_fit if lean and method.lean_fit and not (calibrating and method.threaded) else method.fit
    )
    model = fit(training, method.complete(spec.params), seed, progress.part(0, own_share))
    fitted = Fitted(data, kept, training, model)
    if not calibrating:
        return fitted
    unseen = _unseen_scores(fitted, spec, seed, progress.part(own_share, 1))
    known = unseen.known
    return replace(fitted, calibrator=_calibrator(spec, unseen.raw[known], data.y[known], progress))


def _unseen_scores(fitted: Fitted, spec: Spec, seed: int, progress: Progress) -> Scored:
    """A score for each training row from a model that did not learn from it."""
    data = fitted.data
    _check_rows_to_calibrate(len(data))
    if isinstance(fitted.model, GivenScore):
        return fitted.score(data, progress)
    folds = assign_folds(data, CALIBRATION_FOLDS, seed)
    plain = replace(spec, calibrate="none")
    return fitted.out_of_bag(progress) or score_folds(data, plain, folds, seed, progress, "Calibrating")


def _check_rows_to_calibrate(rows: int) -> None:
    if rows < CALIBRATION_FOLDS:
        raise UserError(f"Calibration needs at least {CALIBRATION_FOLDS} scored training rows, not {rows}.")


def _calibrator(spec: Spec, scores: Floats, truth: Ints, progress: Progress) -> Calibrator:
    _check_rows_to_calibrate(len(truth))
    return fit_calibrator(spec.calibrate, scores, truth, progress)


def cross_calibrated(scored: Scored, data: Dataset, spec: Spec, seed: int, progress: Progress) -> Scored:
    """The model's own calibrator learned from the out-of-bag scores, so it must not be judged on them."""
    folds, known = assign_folds(data, 2 * CALIBRATION_FOLDS, seed), scored.known
    calibrated = np.empty_like(scored.raw)
    for fold in np.unique(folds):
        others = known & (folds != fold)
        calibrator = _calibrator(spec, scored.raw[others], data.y[others], progress)
        calibrated[folds == fold] = calibrator.apply(scored.raw[folds == fold])
    return replace(scored, calibrated=calibrated)


def score_folds(
    data: Dataset, spec: Spec, folds: Ints, seed: int, progress: Progress, doing: str = "Testing"
) -> Scored:
    """Pooled out-of-fold scores. A fold's model is dropped as soon as it has scored its rows."""
    sizes = np.bincount(folds)
    begun = count()

    def score_fold(fold: int) -> tuple[Scored, bool]:
        done = next(begun)
        progress(done / len(sizes), f"{doing} on fold {done + 1} of {len(sizes)}")
        try:
            fitted = fit_spec(data.take(folds != fold), spec, seed, progress.quiet(), lean=True)
        except UserError as error:
            raise UserError(f"With fold {fold + 1} held out: {error}") from error
        scored = fitted.score(data.take(folds == fold), progress)
        return scored, _ignores_predictors(fitted, scored.raw)

    numbers = range(len(sizes))
    threaded = learner(spec.learner).threaded
    results = [score_fold(fold) for fold in numbers] if threaded else parallel_map(score_fold, numbers)
    parts = [scored for scored, _ in results]
    constant = np.array([is_constant for _, is_constant in results])
    calibrated = [part.calibrated for part in parts if part.calibrated is not None]
    curves = [part.staged_errors for part in parts if part.staged_errors is not None]
    return Scored(
        _pooled([part.raw for part in parts], folds, constant),
        _pooled(calibrated, folds, constant) if calibrated else None,
        _mean_curve(curves, sizes) if len(curves) == len(parts) else None,
    )


def _ignores_predictors(fitted: Fitted, scores: Floats) -> bool:
    """Whether a classifier gives every row the same scores, as the baseline and a lone root do."""
    if scores.ndim == 1 or not (scores == scores[0]).all():
        return False
    # A fold of one row, or of like rows, proves nothing, so try rows from all over the training data.
    others = evenly(fitted.data.x, _ROWS_TRIED).copy()
    return bool((fitted.model.predict(others) == scores[0]).all())


def _pooled(parts: list[Floats], folds: Ints, constant: Bools) -> Floats:
    """Back in row order. Folds whose model is constant share their mean score.

    Such a model scores a fold lower the more positives the fold took from its training rows. Pooled as they
    are, those scores would rank the rows worse than chance.
    """
    stacked = np.concatenate(parts)
    pooled = np.empty_like(stacked)
    pooled[np.argsort(folds, kind="stable")] = stacked
    levels = [part[0] for part, is_constant in zip(parts, constant, strict=True) if is_constant]
    if levels:
        pooled[constant[folds]] = levels[0] + np.mean(np.array(levels) - levels[0], axis=0)
    return pooled


def _mean_curve(curves: list[Floats], sizes: Ints) -> Floats:
    """A fold that stopped early keeps its last error."""
    longest = max(map(len, curves))
    padded = [np.pad(curve, (0, longest - len(curve)), mode="edge") for curve in curves]
    return np.average(padded, axis=0, weights=sizes)
