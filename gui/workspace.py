"""The only mutable state. Views read it, ask it for changes and follow its signals."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from engine.analysis import Analysis, ModelEntry, Project
from engine.carrying import carried_to
from engine.data.choices import Choices
from engine.data.prepare import Prepared, prepare
from engine.data.schema import Column
from engine.data.table import Table
from engine.evaluation.decision import threshold_for
from engine.progress import Progress
from engine.run import PROBABILITIES, Partition, Predictions, Run, Spec
from gui.fits import Fit, Fits
from gui.history import History
from gui.marks import NO_MARKS, Marks
from gui.turns import steps_waiting
from gui.worker import Job, Worker


class Workspace(QObject):
    changed = Signal()  # the analysis, the data, a run, the selected model, the partition or the member
    threshold_moved = Signal()  # at every step of a drag
    threshold_settled = Signal()  # at its end
    marks_changed = Signal()
    case_changed = Signal()
    view_changed = Signal()
    replaced = Signal()  # by another project, or by none
    failed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.fits = Fits(self)
        self.file_worker = Worker(self)  # reading, preparing, saving and exporting
        self.view_worker = Worker(self)
        self.score_worker = Worker(self)  # the sidebar's scores wait for no view, and no view for them
        self.history = History(self, self._show)
        self.fits.changed.connect(self.changed)
        self._loading: Job | None = None
        self._reset(None)

    def _reset(self, project: Project | None) -> None:
        self.analysis = project.analysis if project else None
        self.prepared = project.prepared if project else None  # also None for a moment after an undo
        self.selected = project.selected if project else None
        self.partition = project.partition if project else None  # None is each run's most trustworthy
        self.view = project.view if project else "tree"
        self.positive = project.analysis.positive_class(project.prepared.data) if project else 0
        self.member = 0  # which tree of an ensemble is on show
        self.case = 0  # the row id that the views of a single case follow
        self.marks = NO_MARKS
        self._thresholds = dict(project.thresholds) if project else {}
        self._target = project.prepared.data.schema.target if project else None  # that they were set for
        self._prepared_from = (project.analysis.table, project.analysis.choices) if project else None
        self._asked: tuple[Table, Choices] | None = None

    # What is on show

    @property
    def models(self) -> tuple[ModelEntry, ...]:
        return self.analysis.models if self.analysis else ()

    @property
    def entry(self) -> ModelEntry | None:
        return self.analysis.model(self.selected) if self.analysis else None

    @property
    def fit(self) -> Fit | None:
        return self.fits[self.entry.id] if self.entry else None

    @property
    def run(self) -> Run | None:
        return self.fit.run if self.fit else None

    @property
    def runs(self) -> list[tuple[ModelEntry, Run]]:
        """The models that have a run. All share the same rows and folds."""
        return [(entry, run) for entry in self.models if (run := self.fits[entry.id].run)]

    @property
    def predictions(self) -> Predictions | None:
        return self.run.on(self.partition) if self.run else None

    @property
    def choices(self) -> Choices:
        """The latest asked for, so that quick changes build on one another."""
        assert self.analysis
        return (
            self._asked[1]
            if self._asked and self._loading and not self._loading.cancelled
            else self.analysis.choices
        )

    @property
    def threshold(self) -> float:
        return self.threshold_for(self.run) if self.run else 0.5

    def threshold_for(self, run: Run) -> float:
        return threshold_for(run, self.positive, self._thresholds)

    @property
    def any_pending(self) -> bool:
        return any(self.fits[entry.id].pending for entry in self.models)

    @property
    def any_outdated(self) -> bool:
        return any(self.fits[entry.id].outdated for entry in self.models)

    @property
    def busy(self) -> bool:
        return any(worker.current for worker in self.workers)

    @property
    def settled(self) -> bool:
        """All work is done, and on the screen."""
        return not self.busy and not steps_waiting()

    @property
    def workers(self) -> tuple[Worker, ...]:
        return self.file_worker, self.fits.worker, self.view_worker, self.score_worker

    # Whole projects

    def load(
        self,
        title: str,
        work: Callable[[Progress], Project],
        then: Callable[[], None] = lambda: None,
        may_discard: Callable[[], bool] = lambda: True,
    ) -> None:
        """Replace everything with the project that `work` makes. If it fails, nothing changes.

        `may_discard` is asked if the analysis has changed in the meantime.
        """
        before = self.analysis

        def arrived(project: Project) -> None:
            if self.analysis is before or may_discard():
                self.restore(project)
                then()

        self._in_background(title, work, arrived)

    def restore(self, project: Project | None) -> None:
        self._stop_loading()
        self._reset(project)
        self.history.clear()
        self.fits.follow(self.analysis, self.prepared, self.selected, project.runs if project else ())
        self.replaced.emit()
        self.changed.emit()

    def snapshot(self) -> Project | None:
        if self.analysis is None or self.prepared is None:
            return None
        fits = [self.fits[entry.id] for entry in self.models]
        runs = tuple(fit.run if fit.run and fit.run.complete and not fit.outdated else None for fit in fits)
        thresholds = dict(self._thresholds)
        return Project(
            self.analysis, self.prepared, runs, self.selected, thresholds, self.partition, self.view
        )

    def cancel(self) -> None:
        self.file_worker.cancel_all()
        self.view_worker.cancel_all()
        self.fits.cancel()
        if self.analysis and self.prepared is None and self._loading and self._loading.cancelled:
            self._show(self.analysis)  # the cancelled job had taken the place of an undo's

    def shut_down(self) -> None:
        self.cancel()
        for worker in self.workers:
            worker.stop()

    # Changes that can be undone

    def change(self, text: str, **fields: Any) -> None:
        """Set fields of the Analysis as one undo step, named `text`."""
        assert self.analysis
        after = replace(self.analysis, **fields)
        if after != self.analysis:
            self.history.take_step(text, self.analysis, after)

    def change_data(self, text: str, choices: Choices, table: Table | None = None) -> None:
        """New choices, perhaps of a new table. They take effect only if they give usable data."""
        assert self.analysis
        source = (self.analysis.table if table is None else table, choices)
        now, known = self.analysis, self.prepared

        def work(progress: Progress) -> tuple[Column, Prepared]:
            before = (known or prepare(now.table, now.choices, progress.quiet())).data.schema.target
            return before, prepare(*source, progress)

        def usable(found: tuple[Column, Prepared]) -> None:
            before, prepared = found
            models, note = carried_to(self.models, before, prepared.data.schema.target)
            if source != self._prepared_from:
                self._adopt(source, prepared)
            self.change(text, table=source[0], choices=choices, models=models)
            if note:
                self.failed.emit(note)

        self._in_background("Preparing the data", work, usable)
        self._asked = source

    def add_model(self, spec: Spec, name: str = "") -> int:
        return self.add_models(f"Add {name or 'model'}", [(name, spec)])[0]

    def add_models(self, text: str, named: Sequence[tuple[str, Spec]], reuse: bool = False) -> list[int]:
        """Their ids; the first is selected. With `reuse`, a model that is there is not added again."""
        assert self.analysis
        analysis, ids = self.analysis, []
        for name, spec in named:
            same = [entry for entry in analysis.models if reuse and entry.spec == spec]
            analysis = analysis if same else analysis.with_model(spec, name)
            ids.append((same or analysis.models)[-1].id)
        with QSignalBlocker(self):  # so that all is redrawn once
            self.change(text, models=analysis.models)
            self.select(ids[0])
        self.changed.emit()
        return ids

    def edit_model(self, text: str, edited: ModelEntry) -> None:
        self.change(text, models=tuple(edited if entry.id == edited.id else entry for entry in self.models))

    def set_params(self, text: str, **params: Any) -> None:
        """Change settings of the selected model, which then refits."""
        if entry := self.entry:
            self.edit_model(text, replace(entry, spec=entry.spec.with_settings(params)))

    def duplicate_model(self) -> None:
        if entry := self.entry:
            self.add_model(entry.spec, entry.name)

    def remove_model(self, model_id: int | None = None) -> None:
        """The selected one, unless another is named."""
        removed = self.selected if model_id is None else model_id
        self.change("Remove model", models=tuple(entry for entry in self.models if entry.id != removed))

    # Changes of viewpoint

    def select(self, model_id: int, member: int = 0) -> None:
        if (model_id, member) != (self.selected, self.member):
            self.selected, self.member = model_id, member
            self._refit()

    def set_partition(self, partition: Partition | None) -> None:
        self.partition = partition
        self.changed.emit()

    def set_threshold(self, value: float | None, settled: bool = True) -> None:
        """None returns to the default. During a drag pass `settled=False`, then settle on release."""
        scale = self.run.scale if self.run else PROBABILITIES
        self._thresholds.pop(scale, None)
        if value is not None:
            self._thresholds[scale] = float(value)
        self.threshold_moved.emit()
        if settled:
            self.threshold_settled.emit()

    def mark(self, marks: Marks) -> None:
        self.marks = marks
        self.marks_changed.emit()

    def set_case(self, row_id: int) -> None:
        self.case = row_id
        self.case_changed.emit()

    def show_view(self, key: str) -> None:
        self.view = key
        self.view_changed.emit()

    # Keeping the results in step

    def _show(self, analysis: Analysis) -> None:
        self.analysis = analysis
        if self.entry is None:
            self.selected, self.member = analysis.models[-1].id if analysis.models else None, 0
        source = (analysis.table, analysis.choices)
        if source != self._prepared_from:
            # Undo keeps no prepared data, which can be large.
            self.prepared = self._prepared_from = None
            job = self._in_background("Preparing the data", lambda _: prepare(*source), self._prepared_again)
            job.cancellable = False
        self._refit()

    def _prepared_again(self, prepared: Prepared) -> None:
        assert self.analysis
        self._adopt((self.analysis.table, self.analysis.choices), prepared)
        self._refit()

    def _adopt(self, source: tuple[Table, Choices], prepared: Prepared) -> None:
        if self._target != prepared.data.schema.target:
            self._target = prepared.data.schema.target
            self._thresholds.clear()
        self.prepared, self._prepared_from, self.marks = prepared, source, NO_MARKS

    def _refit(self) -> None:
        if self.analysis and self.prepared:
            before, self.positive = self.positive, self.analysis.positive_class(self.prepared.data)
            if self.positive != before:
                self._thresholds.clear()
        self.fits.follow(self.analysis, self.prepared, self.selected)
        self.changed.emit()

    def _in_background(
        self, title: str, work: Callable[[Progress], Any], on_done: Callable[[Any], None]
    ) -> Job:
        def done(result: Any) -> None:
            self._loading = self._asked = None
            on_done(result)

        def failed(problem: str) -> None:
            self._loading = self._asked = None
            self.failed.emit(problem)
            if self.analysis:
                self._show(self.analysis)

        self._stop_loading()
        self._loading = self.file_worker.submit(Job(title, work, done, failed))
        return self._loading

    def _stop_loading(self) -> None:
        if self._loading:
            self._loading.cancel()
        self._loading = self._asked = None
