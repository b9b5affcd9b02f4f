"""Running a spec: the final fit, then validation."""

import time
from dataclasses import replace
from typing import Any

import numpy as np

from engine.arrays import Bools, Ints
from engine.data.dataset import Dataset
from engine.errors import UserError
from engine.fitting import Fitted, cross_calibrated, fit_spec, score_folds
from engine.folds import Method, Validation, assign_folds, held_out, rows_on_offer
from engine.models.abilities import OutOfBag
from engine.models.learner import Model
from engine.models.registry import learner
from engine.progress import Progress
from engine.run import BALANCE, CALIBRATE, GivenScore, Partition, Predictions, Run, Spec
from engine.wording import listed, quoted

_BALANCED_BY = {"over": "Oversampling", "under": "Undersampling", "smote": "SMOTE"}


def run_spec(data: Dataset, spec: Spec, validation: Validation, progress: Progress) -> Run:
    """Fit and validate. While the folds are fitted, the final model is on offer as a preview."""
    asked, spec = spec, applicable(data, spec)
    held = held_out(data, validation)
    if validation.method == Method.HOLDOUT and not held.any():
        raise UserError(f"{len(data)} rows are too few to hold any out.")
    folds = assign_folds(data, validation.folds, validation.seed) if validation.method == Method.CV else None
    final_share = 1.0 if folds is None else 1 / (int(folds.max()) + 2)

    started = time.perf_counter()
    fitted = fit_spec(rows_on_offer(data, validation), spec, validation.seed, progress.part(0, final_share))
    seconds = time.perf_counter() - started

    notes = (*fitted.model.notes, *_option_notes(asked, fitted), *_bag_notes(fitted))
    run = Run(asked, validation, data, fitted.training, fitted.model, seconds, (), notes)
    if isinstance(fitted.model, GivenScore) and fitted.calibrator is None:
        return _judged_as_given(run, spec, held, folds, progress)
    found = _of_final_model(fitted, data, held, spec, validation.seed, progress)
    run = replace(run, model=_at_real_mix(fitted, found), predictions=found, calibrator=fitted.calibrator)
    if folds is None:
        return run
    run = replace(run, notes=(*notes, *_small_class_notes(data, folds)))
    progress.preview(replace(run, complete=False))
    out_of_fold = cross_validate(data, spec, validation, progress.part(final_share, 1))
    return replace(run, predictions=(out_of_fold, *found))


def cross_validate(data: Dataset, spec: Spec, validation: Validation, progress: Progress) -> Predictions:
    """Pooled out-of-fold scores, with any balancing and calibration redone inside each fold."""
    if len(data) < 2:
        raise UserError("Cross-validation needs at least two rows.")
    folds = assign_folds(data, validation.folds, validation.seed)
    scored = score_folds(data, applicable(data, spec), folds, validation.seed, progress)
    return scored.as_predictions(Partition.OUT_OF_FOLD, data, np.arange(len(data)), folds)


def applicable(data: Dataset, spec: Spec) -> Spec:
    """The spec, checked, and without the options that only classes have if there are none."""
    method = learner(spec.learner)
    if data.schema.task not in method.tasks:
        raise UserError(
            f"{method.title} cannot predict “{data.schema.target.name}”: it does no {data.schema.task}."
        )
    if not data.schema.classes:
        return replace(spec, balance="none", calibrate="none")
    return replace(spec, balance=BALANCE.read(spec.balance), calibrate=CALIBRATE.read(spec.calibrate))


def _of_final_model(
    fitted: Fitted, data: Dataset, held: Bools, spec: Spec, seed: int, progress: Progress
) -> tuple[Predictions, ...]:
    found, trained = [], np.flatnonzero(~held)
    if held.any():
        scored = fitted.score(data.take(held), progress)
        found.append(scored.as_predictions(Partition.HELD_OUT, data, np.flatnonzero(held)))
    bagged = fitted.out_of_bag(progress)
    if bagged and bagged.known.any():
        if fitted.calibrator:
            bagged = cross_calibrated(bagged, fitted.data, spec, seed, progress)
        found.append(bagged.as_predictions(Partition.OUT_OF_BAG, data, trained))
    return (*found, fitted.score(fitted.data, progress).as_predictions(Partition.TRAINING, data, trained))


def _at_real_mix(fitted: Fitted, found: tuple[Predictions, ...]) -> Model:
    """After undersampling, a model's own out-of-bag error is of the kept rows only. Make it that of all."""
    model: Any = fitted.model
    bagged = [predictions for predictions in found if predictions.partition == Partition.OUT_OF_BAG]
    return replace(model, oob_errors=bagged[0].staged_errors) if bagged and not fitted.kept.all() else model


def _judged_as_given(run: Run, spec: Spec, held: Bools, folds: Ints | None, progress: Progress) -> Run:
    """Nothing is learned, so no row is kept back. The folds and held-out rows serve only to compare."""
    data = run.data
    fitted = fit_spec(data, replace(spec, balance="none"), run.validation.seed, progress.quiet())
    everything = fitted.score(data, progress).as_predictions(Partition.ALL, data, np.arange(len(data)), folds)
    found = [everything]
    if held[everything.rows].any():
        scored = fitted.score(data.take(held), progress)
        found.insert(0, scored.as_predictions(Partition.HELD_OUT, data, np.flatnonzero(held)))
    return replace(run, training=data, model=fitted.model, predictions=tuple(found))


def _option_notes(spec: Spec, fitted: Fitted) -> list[str]:
    if not fitted.data.schema.classes:
        plain = spec.balance == spec.calibrate == "none"
        return [] if plain else ["Balancing and calibration need classes, so they were not used."]
    if spec.balance == "none":
        return []
    if isinstance(fitted.model, GivenScore):
        return ["Balancing has no effect on a score that is not learned."]
    if spec.balance == "weights":
        return ["The training rows were weighted so that each class counts the same."]
    before, after = len(fitted.data), len(fitted.training)
    if before == after:
        return ["The classes are of equal size already, so balancing changed nothing."]
    return [f"{_BALANCED_BY[spec.balance]} turned {before:,} training rows into {after:,}."]


def _bag_notes(fitted: Fitted) -> list[str]:
    note = "Out-of-bag rows test nothing here, as a tree has met other rows of their groups."
    return [note] if isinstance(fitted.model, OutOfBag) and fitted.data.groups is not None else []


def _small_class_notes(data: Dataset, folds: Ints) -> list[str]:
    if not data.schema.classes:
        return []
    count, sizes = int(folds.max()) + 1, np.bincount(data.y, minlength=len(data.schema.classes))
    small = [f"{quoted(data.schema.classes[k])} ({size})" for k, size in enumerate(sizes) if size < count]
    if not small:
        return []
    return [
        f"Fewer rows than the {count} folds: {listed(small)}. Such a class keeps its probability column, "
        "but some folds cannot test it, and its figures are rough."
    ]
