"""Keeping a fitted Run for every model of the analysis."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from engine.analysis import Analysis, ModelEntry, run_model
from engine.data.prepare import Prepared
from engine.folds import Validation
from engine.models.abilities import GrowingErrors
from engine.run import Run, Spec
from gui.worker import Job, Worker

STOPPED = "Fitting was cancelled."

# A quick model finishes validating within this time, which spares a flash of its training scores.
_PREVIEW_DELAY_MS = 150


@dataclass(eq=False)
class Fit:
    """One model's state. Until `spec` has been fitted, `run` may still be that of its last settings."""

    spec: Spec
    run: Run | None = None
    problem: str = ""
    growing: GrowingErrors | None = None

    @property
    def outdated(self) -> bool:
        return self.run is not None and self.run.spec != self.spec

    @property
    def pending(self) -> bool:
        return not self.problem and (self.run is None or self.outdated or not self.run.complete)


class Fits(QObject):
    """Fits whatever is pending, one model at a time, the selected one first."""

    changed = Signal()
    grew = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self._fits: dict[int, Fit] = {}
        self._order: list[ModelEntry] = []
        self._basis: tuple[Prepared, Validation] | None = None
        self._active: tuple[Fit, Job] | None = None

    def __getitem__(self, model_id: int) -> Fit:
        return self._fits[model_id]

    def follow(
        self,
        analysis: Analysis | None,
        prepared: Prepared | None,
        selected: int | None,
        known: tuple[Run | None, ...] = (),
    ) -> None:
        """Drop what no longer matches and start on what is missing. `known` runs need no fitting."""
        basis = (prepared, analysis.validation) if analysis and prepared else None
        old = self._fits if basis == self._basis else {}
        models = analysis.models if analysis else ()
        self._fits = {entry.id: _carried_over(old.get(entry.id), entry.spec) for entry in models}
        for entry, run in zip(models, known, strict=False):
            self._fits[entry.id] = Fit(entry.spec, run)
        self._order = sorted(models, key=lambda entry: entry.id != selected)
        self._basis = basis
        if self._active and self._active[0] not in self._fits.values():
            self._abandon()
        self._start_next()

    def cancel(self) -> None:
        self._abandon()
        for fit in self._fits.values():
            if fit.pending:
                _give_up(fit, STOPPED)
        self.changed.emit()

    def retry(self) -> None:
        for fit in self._fits.values():
            fit.problem = ""
        self._start_next()
        self.changed.emit()

    def _abandon(self) -> None:
        self.worker.cancel_all()
        self._active = None

    def _start_next(self) -> None:
        entry = next((entry for entry in self._order if self._fits[entry.id].pending), None)
        if self._active or self._basis is None or entry is None:
            return
        prepared, validation = self._basis
        fit = self._fits[entry.id]
        work = partial(run_model, prepared, entry.spec, validation)
        job = Job(
            entry.name, work, partial(self._done, fit), partial(self._failed, fit), partial(self._early, fit)
        )
        self._active = fit, self.worker.submit(job)

    def _early(self, fit: Fit, preview: object) -> None:
        if isinstance(preview, GrowingErrors):
            fit.growing = preview
            self.grew.emit()
        elif isinstance(preview, Run):
            QTimer.singleShot(_PREVIEW_DELAY_MS, self, partial(self._show_final_model, fit, preview))

    def _show_final_model(self, fit: Fit, run: Run) -> None:
        if self._active and self._active[0] is fit:
            fit.run, fit.growing = run, None
            self.changed.emit()

    def _done(self, fit: Fit, run: Run) -> None:
        fit.run, fit.growing = run, None
        self._move_on()

    def _failed(self, fit: Fit, problem: str) -> None:
        _give_up(fit, problem)
        self._move_on()

    def _move_on(self) -> None:
        self._active = None
        self._start_next()
        self.changed.emit()


def _carried_over(old: Fit | None, spec: Spec) -> Fit:
    if old is None or old.spec.learner != spec.learner:
        return Fit(spec)
    return old if old.spec == spec else Fit(spec, old.run)


def _give_up(fit: Fit, problem: str) -> None:
    fit.problem, fit.growing = problem, None
    if fit.outdated:
        fit.run = None
