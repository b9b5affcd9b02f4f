"""Training and cross-validated error at each value of a setting."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.ensembles.members import first_stages
from engine.errors import UserError
from engine.evaluation.decision import default_threshold
from engine.fitting import Fitted, fit_spec
from engine.folds import assign_folds, rows_on_offer
from engine.models.abilities import Staged
from engine.models.parameters import Number
from engine.progress import Progress
from engine.run import Run, Spec
from engine.running import applicable, cross_validate
from engine.tuning.measures import measure_titles, measured

_STAGES = "trees"


@dataclass(frozen=True, eq=False)
class Errors:
    """One measure at each value; NaN where it is not known."""

    training: Floats
    validated: Floats  # the mean over the folds, weighted by their sizes
    standard_error: Floats
    best: int | None  # the simplest of those with the least error
    one_se: int | None  # the simplest within one standard error of that

    @property
    def limit(self) -> float:
        return (
            np.nan if self.best is None else float(self.validated[self.best] + self.standard_error[self.best])
        )


@dataclass(frozen=True, eq=False)
class TuningCurve:
    parameter: Number
    values: tuple[float, ...]
    fold_sizes: Ints
    held_out: int  # rows that had no part, so that they remain a fair test
    table: dict[str, Floats]  # for each measure, values by folds, with the training rows as a last fold
    problems: tuple[str, ...] = ()
    complete: bool = False

    def errors(self, measure: str) -> Errors:
        by_fold = self.table[measure][:, :-1]
        done = ~np.isnan(by_fold).all(axis=0)
        validated, spread = np.full((2, len(self.values)), np.nan)
        if done.sum() >= 2:
            by_fold, shares = by_fold[:, done], self.fold_sizes[done] / self.fold_sizes[done].sum()
            # Squares are averaged, so that an RMSE is that of all the rows together.
            unit = np.nanmax(by_fold) or 1
            by_fold, power = by_fold / unit, 2 if measure == "rmse" else 1
            validated = (by_fold**power @ shares) ** (1 / power) * unit
            spread = by_fold.std(axis=1, ddof=1) / np.sqrt(done.sum()) * unit
        errors = Errors(self.table[measure][:, -1], validated, spread, None, None)
        if np.isnan(validated).all() or not self.complete:
            return errors
        errors = replace(errors, best=self._simplest(validated, np.nanmin(validated)))
        return replace(errors, one_se=self._simplest(validated, errors.limit))

    def _simplest(self, errors: Floats, limit: float) -> int:
        return int(
            np.flatnonzero(errors <= limit * (1 + 1e-12))[-1 if self.parameter.higher_is_simpler else 0]
        )


Scores = tuple[int, int, Floats, NDArray[Any]]  # the value's position, the fold, predictions and truth


def tune(
    run: Run, parameter: Number, values: tuple[float, ...], positive: int, progress: Progress
) -> TuningCurve:
    """All else stays as in the run, the folds too. The curve so far is on offer as a preview."""
    validation, data = run.validation, rows_on_offer(run.data, run.validation)
    folds = assign_folds(data, validation.folds, validation.seed)
    sizes = np.bincount(folds)
    if len(sizes) < 2:
        raise UserError("Tuning needs at least two training rows.")
    table = {
        key: np.full((len(values), len(sizes) + 1), np.nan) for key in measure_titles(data.schema, run.loss)
    }
    problems: list[str] = []

    def so_far(complete: bool = False) -> TuningCurve:
        copies = {key: errors.copy() for key, errors in table.items()}
        return TuningCurve(
            parameter, values, sizes, len(run.data) - len(data), copies, tuple(problems), complete
        )

    trial = _Trial(run, data, folds, parameter, values, progress, lambda: progress.preview(so_far()))
    threshold = default_threshold(run, positive)
    progress.preview(so_far())
    for index, fold, scores, truth in (
        trial.by_stages() if _is_staged(run, parameter) else trial.by_refits(problems)
    ):
        for key, error in measured(scores, truth, positive, threshold, run.loss).items():
            table[key][index, fold] = error
    return so_far(complete=True)


def _is_staged(run: Run, parameter: Number) -> bool:
    """Whether the first stages of a long fit are the very model that a short fit gives."""
    depends_on_length = run.calibrator is not None or run.spec.params.get("early_stopping")
    return parameter.name == _STAGES and isinstance(run.model, Staged) and not depends_on_length


@dataclass(frozen=True, eq=False)
class _Trial:
    run: Run
    data: Dataset
    folds: Ints
    parameter: Number
    values: tuple[float, ...]
    progress: Progress
    show: Callable[[], None]

    def _spec(self, value: float) -> Spec:
        return applicable(self.data, self.run.spec.with_settings({self.parameter.name: value}))

    def _fit(self, data: Dataset, value: float) -> Fitted:
        return fit_spec(data, self._spec(value), self.run.validation.seed, self.progress.quiet(), lean=True)

    def by_refits(self, problems: list[str]) -> Iterator[Scores]:
        data, quiet = self.data, self.progress.quiet()
        for index, value in enumerate(self.values):
            self.progress(index / len(self.values), f"Trying {self.parameter.label} = {value:g}")
            try:
                own = self._fit(data, value).score(data, quiet)
                found = cross_validate(data, self._spec(value), self.run.validation, quiet)
            except UserError as error:
                problems.append(f"At {value:g}: {error}")
                continue
            yield index, -1, own.raw if own.calibrated is None else own.calibrated, data.y
            for fold in range(self.folds.max() + 1):
                yield index, fold, found.scores[found.folds == fold], found.truth[found.folds == fold]
            self.show()

    def by_stages(self) -> Iterator[Scores]:
        """One fit a fold, cut short at each value."""
        count = self.folds.max() + 1
        for fold in range(-1, count):
            self.progress((fold + 1) / (count + 1), f"Testing on fold {max(fold, 0) + 1} of {count}")
            fitted = self._fit(self.data.take(self.folds != fold), self.values[-1])
            tested = self.data if fold < 0 else self.data.take(self.folds == fold)
            for index, value in enumerate(self.values):
                self.progress.check()
                yield index, fold, first_stages(fitted.model, int(value), fitted.training)(tested.x), tested.y
            self.show()
