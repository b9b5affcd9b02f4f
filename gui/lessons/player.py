"""Putting a lesson's steps on show, and checking what the student does."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject

from engine.errors import UserError
from engine.lessons.catalogue import Listing, catalogue
from engine.lessons.lesson import Lesson, step_name
from engine.lessons.situation import Situation
from engine.lessons.staging import Stage, Staged, judge
from gui.background import Background
from gui.lessons.panel import Panel
from gui.lessons.view_controls import ViewControls
from gui.worker import Job

if TYPE_CHECKING:
    from gui.lessons.course import Course
    from gui.main_window import MainWindow


class Player(QObject):
    def __init__(self, window: "MainWindow", course: "Course") -> None:
        super().__init__(window)
        self._workspace = workspace = window.workspace
        self._host, self._course = window.workbench.views.host, course
        self._stage: Stage | None = None
        self._job: Job | None = None
        self._dragging = False
        self.index = 0
        self.staged: Staged | None = None  # None while a step is being set up, or if it could not be
        self.panel = Panel(window)
        self.page = self.panel.page
        self.controls = ViewControls(self._host, workspace)
        self._checks = Background(workspace.view_worker, self)

        self.panel.step_asked.connect(self.go_to)
        self.panel.moved.connect(self._pressed)
        self.panel.restarted.connect(lambda: self.move(0))
        self.panel.left.connect(course.leave)
        self.page.asking.chosen.connect(self._answer)
        self.page.asking.typed.connect(self._answer_typed)
        self.page.asking.gave_up.connect(self.reveal)
        self.controls.failed.connect(self._warn)
        for signal in (workspace.changed, workspace.case_changed, self._checks.arrived):
            signal.connect(self._check)
        workspace.threshold_moved.connect(partial(self._threshold_moved, True))
        workspace.threshold_settled.connect(partial(self._threshold_moved, False))
        workspace.file_worker.changed.connect(self._notice_cancelling)

    @property
    def lesson(self) -> Lesson:
        assert self._stage
        return self._stage.lesson

    def begin(self, stage: Stage, first: Staged) -> None:
        self._stop()
        self._stage = stage
        self.panel.begin(stage.lesson, self._number(), "Next lesson" if self._following() else "Finish")
        self._arrive(first)
        self.panel.take_focus()

    def end(self) -> None:
        self._stop()
        self._stage = None
        self._checks.begin_round()
        self._checks.drop_unused()
        self.panel.end()
        self._host.forget_views()

    def move(self, steps: int) -> None:
        if 0 <= self.index + steps < len(self.lesson.steps):
            self.go_to(self.index + steps)

    def go_to(self, index: int) -> None:
        assert self._stage
        self._stop()
        self.index = index
        self.panel.show_place(index)
        self.page.show_message("Setting up this step…")
        job = Job("Setting up the step", partial(self._stage.set_up, index), self._arrive, self._fail)
        self._job = self._workspace.file_worker.submit(job)

    def reveal(self) -> None:
        """Does the task, or gives the answer."""
        if self.staged and self.staged.step.task:
            self.page.asking.answered = True
            self._show_end(self.staged)
        elif self.staged and self.staged.step.question and not self.page.asking.answered:
            self._answer(None)

    def advance(self) -> None:
        """A clicker has one key for going on, so the answer comes before the next step."""
        if self.staged and self.staged.prompt and not self.page.asking.answered:
            self.reveal()
        elif self._job is None:
            self._pressed(1)

    # Steps

    def _pressed(self, steps: int) -> None:
        if self.index + steps < len(self.lesson.steps):
            self.move(steps)
        elif following := self._following():
            self._course.open(following.path)
        else:
            self._course.leave()

    def _number(self) -> int | None:
        return next((each.number for each in catalogue() if each.path == self.lesson.path), None)

    def _following(self) -> Listing | None:
        return next((each for each in catalogue() if each.number - 1 == self._number()), None)

    def _stop(self) -> None:
        job, self._job, self.staged = self._job, None, None
        if job:
            job.cancel()
        self.controls.set({})

    def _arrive(self, staged: Staged) -> None:
        self._job, self.index = None, staged.step.number - 1
        self._show(staged.start, staged.step.start.controls)
        self.panel.show_step(staged)
        self.staged = staged
        if (view := staged.step.start.view) != self._workspace.view:
            self._warn(f"The view “{view}” does not suit this step’s data or model.")
        self._check()

    def _fail(self, problem: str) -> None:
        self._job = None
        self.page.show_message("", problem)

    def _notice_cancelling(self) -> None:
        if self._job and self._job.cancelled:
            self._fail("Cancelled. “Start this step again” sets it up.")

    def _warn(self, problem: str) -> None:
        step = self.lesson.steps[self.index]
        self.page.warn(f"{step_name(self.lesson.path, step.number, step.title)}: {problem}")

    def _show(self, situation: Situation, controls: Mapping[str, Any] | None) -> None:
        """With `controls`, the view starts afresh: the step's words know nothing of earlier picks."""
        self._dragging = False
        if controls is not None:
            self._host.forget_views()
        self._workspace.restore(situation.project)
        self._workspace.set_case(situation.row)
        self.controls.set(controls or {})

    def _show_end(self, staged: Staged) -> None:
        start, end = staged.step.start, staged.step.end
        same_view = (start.view, start.controls) == (end.view, end.controls) and not self.controls.waiting
        self._show(staged.end, None if same_view else end.controls)

    # Questions and tasks

    def _answer_typed(self, text: str) -> None:
        if self.staged:
            try:
                self._answer(self.staged.guess_from(text))
            except UserError as error:
                self.page.asking.hint(str(error))

    def _answer(self, guess: float | None) -> None:
        if staged := self.staged:
            self._show_end(staged)
            self.panel.next.setFocus()
            self.page.show_answer(staged, guess)

    def _threshold_moved(self, dragging: bool) -> None:
        self._dragging = dragging
        self._check()

    def _check(self) -> None:
        staged, workspace = self.staged, self._workspace
        if staged is None or staged.step.task is None or (project := workspace.snapshot()) is None:
            return
        if any(workspace.fits[entry.id].pending for entry in workspace.models):
            return
        row = workspace.case
        key = (
            staged,
            project.runs,
            workspace.positive,
            project.selected,
            project.thresholds,
            project.partition,
            row,
        )
        self._checks.begin_round()
        verdict = self._checks.get("Checking the task", key, lambda _: judge(staged, project, row))
        if verdict:
            self.page.show_verdict(verdict, settled=not self._dragging)
        elif problem := self._checks.problem:
            self.page.show_unchecked(problem)
