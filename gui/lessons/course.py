"""Entering and leaving lessons, with the user's own work kept safe meanwhile."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from engine.lessons import SUFFIX
from engine.progress import Progress
from gui.file_dialogs import ask_for_file
from gui.keeper import Aside
from gui.theme import theme
from gui.worker import Job

if TYPE_CHECKING:
    from engine.lessons.staging import Stage, Staged
    from gui.lessons.player import Player
    from gui.main_window import MainWindow


class Course(QObject):
    changed = Signal()  # whether a lesson is on

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._aside: Aside | None = None
        self._opening: Job | None = None
        self._interrupted: tuple[Path, int] | None = None
        self._had_sidebar = True
        self._presenting = theme.presenting
        window.documents.lesson_asked.connect(self.open)
        # Whatever is about to replace the work on show must ask about the user's own, not the lesson's.
        window.documents.discarding.connect(self._interrupt)
        window.documents.discarding_refused.connect(self._resume)
        window.workspace.failed.connect(self._stay_out)
        theme.changed.connect(self._follow_presenting)

    @property
    def active(self) -> bool:
        return self._aside is not None

    @cached_property
    def player(self) -> "Player":
        """Built on first use, so that the start page need not wait for it."""
        from gui.lessons.player import Player

        return Player(self._window, self)

    def ask_and_open(self) -> None:
        if path := ask_for_file(self._window, "Open a lesson file", "Lessons", SUFFIX):
            self.open(path)

    def open(self, path: Path, index: int = 0) -> None:
        """If the file or that step has a mistake, nothing changes."""
        from gui.view_registry import VIEWS

        def read(progress: Progress) -> tuple["Stage", "Staged"]:
            from engine.lessons.reading import read_lesson
            from engine.lessons.staging import Stage

            stage = Stage(read_lesson(path, list(VIEWS)))
            return stage, stage.set_up(min(index, len(stage.lesson.steps) - 1), progress)

        self._stop_opening()
        workspace = self._window.workspace
        self._opening = workspace.file_worker.submit(
            Job("Opening the lesson", read, self._enter, workspace.failed.emit)
        )

    def reopen(self) -> None:
        """For an author: the same step, from the file as it is now."""
        self.open(self.player.lesson.path, self.player.index)

    def leave(self) -> None:
        self._stop_opening()
        if aside := self._aside:
            self._aside = None
            self.player.end()
            self._window.documents.keeper.bring_back(aside)
            self._window.menus.appearance.sidebar.setChecked(self._had_sidebar)
            self.changed.emit()

    def _interrupt(self) -> None:
        self._interrupted = (self.player.lesson.path, self.player.index) if self.active else None
        self.leave()

    def _resume(self) -> None:
        if self._interrupted:
            self.open(*self._interrupted)

    def _stay_out(self) -> None:
        """If the work could not be saved, it stays on show with the reason."""
        self._interrupted = None

    def _enter(self, opened: tuple["Stage", "Staged"]) -> None:
        if self._aside is None:
            self._aside = self._window.documents.keeper.set_aside()
            self._put_sidebar_away()
        self.player.begin(*opened)
        self.changed.emit()

    def _stop_opening(self) -> None:
        if self._opening:
            self._opening.cancel()

    def _put_sidebar_away(self) -> None:
        sidebar = self._window.menus.appearance.sidebar
        self._had_sidebar = sidebar.isChecked()
        sidebar.setChecked(False)

    def _follow_presenting(self) -> None:
        """Leaving presentation mode brings the sidebar back, which has to wait until the lesson is over."""
        if self.active and self._presenting != theme.presenting:
            self._put_sidebar_away()
        self._presenting = theme.presenting
