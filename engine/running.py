"""Running a spec: the final fit, then validation."""

import time
from dataclasses import replace
from itertools import count

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.errors import UserError
from engine.folds import Method, Validation, assign_folds, hold_out
from engine.models.abilities import OutOfBag, Staged
from engine.models.learner import Model
from engine.models.registry import learner
from engine.parallel import parallel_map
from engine.progress import Progress
from engine.run import Partition, Predictions, Run, Spec


def run_spec(data: Dataset, spec: Spec, validation: Validation, progress: Progress) -> Run:
    """Fit and validate. While the folds are fitted, the final model is on offer as a preview."""
    method = learner(spec.learner)
    if data.schema.task not in method.tasks:
        raise UserError(
            f"{method.title} cannot predict “{data.schema.target.name}”: it does no {data.schema.task}."
        )
    held = np.zeros(len(data), bool)
    if validation.method == Method.HOLDOUT:
        held = hold_out(data, validation.holdout_share, validation.seed)
        if not held.any():
            raise UserError(f"{len(data)} rows are too few to hold any out.")
    training = data.take(~held) if held.any() else data
    final_share = 1 / (validation.folds + 1) if validation.method == Method.CV else 1.0

    started = time.perf_counter()
    model = method.fit(training, method.complete(spec.params), validation.seed, progress.part(0, final_share))
    seconds = time.perf_counter() - started

    trained = np.flatnonzero(~held)
    found = [_predictions(Partition.TRAINING, data, trained, *_score(model, training, progress))]
    if isinstance(model, OutOfBag):
        found.insert(0, _predictions(Partition.OUT_OF_BAG, data, trained, model.oob_scores, model.oob_errors))
    if held.any():
        scored = _score(model, data.take(held), progress)
        found.insert(0, _predictions(Partition.HELD_OUT, data, np.flatnonzero(held), *scored))
    run = Run(spec, validation, data, training, model, seconds, tuple(found), model.notes)
    if validation.method != Method.CV:
        return run
    progress.preview(replace(run, complete=False))
    out_of_fold = cross_validate(data, spec, validation, progress.part(final_share, 1))
    return replace(run, predictions=(out_of_fold, *run.predictions))


def cross_validate(data: Dataset, spec: Spec, validation: Validation, progress: Progress) -> Predictions:
    """Pooled out-of-fold scores. A fold's model is dropped as soon as it has scored its rows."""
    method = learner(spec.learner)
    params = method.complete(spec.params)
    folds = assign_folds(data, validation.folds, validation.seed)
    sizes = np.bincount(folds)
    begun = count()

    def score_fold(fold: int) -> tuple[Floats, Floats | None]:
        done = next(begun)
        progress(done / len(sizes), f"Testing on fold {done + 1} of {len(sizes)}")
        model = (method.lean_fit or method.fit)(
            data.take(folds != fold), params, validation.seed, progress.quiet()
        )
        return _score(model, data.take(folds == fold), progress)

    numbers = range(len(sizes))
    scored = [score_fold(fold) for fold in numbers] if method.threaded else parallel_map(score_fold, numbers)
    stacked = np.concatenate([scores for scores, _ in scored])
    pooled = np.empty_like(stacked)
    pooled[np.argsort(folds, kind="stable")] = stacked
    curves = [errors for _, errors in scored if errors is not None]
    staged = _mean_curve(curves, sizes) if curves else None
    found = _predictions(Partition.OUT_OF_FOLD, data, np.arange(len(data)), pooled, staged)
    return replace(found, folds=folds[found.rows])


def _score(model: Model, data: Dataset, progress: Progress) -> tuple[Floats, Floats | None]:
    if isinstance(model, Staged):
        return model.predict_staged(data.x, data.y, progress.quiet())
    return model.predict(data.x), None


def _mean_curve(curves: list[Floats], sizes: Ints) -> Floats:
    """A fold that stopped early keeps its last error."""
    longest = max(map(len, curves))
    padded = [np.pad(curve, (0, longest - len(curve)), mode="edge") for curve in curves]
    return np.average(padded, axis=0, weights=sizes)


def _predictions(
    partition: Partition, data: Dataset, rows: Ints, scores: Floats, staged_errors: Floats | None
) -> Predictions:
    scored = ~np.isnan(scores.reshape(len(rows), -1)).any(axis=1)
    kept = rows[scored]
    left_out = len(rows) - len(kept)
    return Predictions(partition, kept, data.y[kept], scores[scored], left_out, staged_errors=staged_errors)
