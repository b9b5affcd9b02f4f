"""Keeping the work on show safe: whether it has changed, saving it, and autosaving it until then."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from engine.analysis import Project
from engine.progress import Progress
from engine.project import SUFFIX
from engine.wording import listed
from gui.autosave import Autosaver
from gui.document import Document
from gui.file_dialogs import ask_to_save
from gui.history import UndoSteps
from gui.questions import save_first
from gui.worker import Job
from gui.workspace import Workspace
from gui.writing import announce


@dataclass(frozen=True)
class Aside:
    document: Document
    project: Project | None
    modified: bool
    undo_steps: UndoSteps


class Keeper(QObject):
    saved = Signal(Path)

    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(window)
        self._workspace, self._window = workspace, window
        self.document = Document()
        self.autosaver = Autosaver(self)
        self._kept: tuple[Any, ...] = ()  # the viewpoint when the work was opened or saved
        self._autosaved: tuple[Any, ...] = ()
        self._saving: Job | None = None
        self._lent = False  # the workspace holds something other than the user's work
        self.autosaver.due.connect(self.autosave)
        self.autosaver.failed.connect(workspace.failed)
        workspace.replaced.connect(self._start_afresh)
        workspace.changed.connect(self._follow)
        workspace.threshold_settled.connect(self._follow)
        # Queued, because the stack also signals while it is being destroyed.
        workspace.history.indexChanged.connect(self._follow, Qt.ConnectionType.QueuedConnection)
        workspace.history.cleanChanged.connect(self._show_state, Qt.ConnectionType.QueuedConnection)

    @property
    def modified(self) -> bool:
        return (
            not self._lent and self._workspace.analysis is not None and not self._workspace.history.isClean()
        )

    def adopt(self, document: Document, modified: bool = False) -> None:
        """Say what the project that has just come on show is."""
        if modified:
            self._workspace.history.resetClean()
        self.document = document
        self._kept = self._viewpoint()
        self._show_state()

    def set_aside(self) -> Aside:
        """Before something else, such as a lesson, takes over the workspace. The autosave stays meanwhile."""
        self.wait_for_save()
        aside = Aside(self.document, self.snapshot(), self.modified, self._workspace.history.steps())
        self.autosave()
        self.document, self._lent = Document(), True
        self._workspace.restore(None)
        return aside

    def bring_back(self, aside: Aside) -> None:
        self._workspace.restore(aside.project)
        self._workspace.history.restore(aside.undo_steps)
        self._lent = False
        self.adopt(aside.document, aside.modified)

    def may_discard(self) -> bool:
        """Asks, if there is anything to lose, and waits for any saving to succeed."""
        self.wait_for_save()
        wish = save_first(self._window, self.document.name) if self.modified else False
        if wish and self.save():
            self.wait_for_save()
            return not self.modified
        return wish is False

    def save(self) -> bool:
        """Whether saving has begun."""
        return self._write(self.document.path) if self.document.path else self.save_as()

    def save_as(self) -> bool:
        name = Path(self.document.name).stem
        path = ask_to_save(self._window, "Save the project", name, "Timberline projects", SUFFIX)
        return path is not None and self._write(path)

    def wait_for_save(self) -> None:
        while self._saving:
            self._pause()

    def autosave(self) -> None:
        project = self._workspace.snapshot()
        if self.autosaver.enabled and project and self.modified:
            state = (*_decisions(project), project.runs)
            if state != self._autosaved:
                self._autosaved = state
                self.autosaver.write(self.document, project)

    def shut_down(self) -> None:
        self.autosaver.remove(self.document)
        self.autosaver.stop()

    def _write(self, path: Path) -> bool:
        if (project := self.snapshot()) is None:
            return False
        document = self.document

        def write(progress: Progress) -> None:
            from engine.project.saving import save_project

            save_project(project, path, progress)

        def ended() -> None:
            self._saving = None if self._saving is job else self._saving

        def done(_: None) -> None:
            ended()
            document.path, document.name = path, path.name
            if document is self.document:
                self._mark_saved(project)
            self.saved.emit(path)

        def failed(problem: str) -> None:
            ended()
            self._workspace.failed.emit(problem)

        job = self._saving = Job(f"Saving {path.name}", write, done, failed, cancellable=False)
        self._workspace.file_worker.submit(job)
        return True

    def _mark_saved(self, project: Project) -> None:
        now, history = self._workspace.snapshot(), self._workspace.history
        if now and _decisions(now) == _decisions(project):
            history.setClean()
        else:
            history.resetClean()
        self._kept = self._viewpoint()
        self._show_state()
        models = zip(project.analysis.models, project.runs, strict=True)
        unfitted = listed([entry.name for entry, run in models if run is None])
        rest = f" Not fitted yet, so left to be fitted on opening: {unfitted}." if unfitted else ""
        announce(self._window, f"Saved {self.document.name}.{rest}")

    def snapshot(self) -> Project | None:
        """After an undo, the rows take a moment to be prepared again."""
        while self._workspace.prepared is None and self._workspace.file_worker.current:
            self._pause()
        return self._workspace.snapshot()

    def _pause(self) -> None:
        """Until the file worker has news. The window is drawn meanwhile, but takes no input."""
        loop = QEventLoop()
        self._workspace.file_worker.changed.connect(loop.quit)
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)

    def _start_afresh(self) -> None:
        self.autosaver.remove(self.document)
        self._autosaved = ()
        self.adopt(Document())

    def _viewpoint(self) -> tuple[Any, ...]:
        """A saved project predicts with its selected model, so there the selection counts as a change."""
        project = self._workspace.snapshot()
        return _decisions(project)[: 3 if self.document.path else 2] if project else ()

    def _follow(self) -> None:
        """The threshold and the selection are no undo steps, so the undo stack has to be told of them."""
        now = self._viewpoint()
        if self._workspace.history.isClean() and now[:1] == self._kept[:1] and now != self._kept:
            self._workspace.history.resetClean()
        self._show_state()

    def _show_state(self) -> None:
        analysis, document = self._workspace.analysis, self.document
        if analysis and not document.path:
            document.name = analysis.table.name
        name = document.name.replace("[*]", "[*][*]")
        self._window.setWindowTitle(f"{name}[*] – Timberline" if analysis else "Timberline[*]")
        self._window.setWindowModified(self.modified)
        if self.modified:
            self.autosaver.soon()
        else:
            self._autosaved = ()
            self.autosaver.remove(document)


def _decisions(project: Project) -> tuple[Any, ...]:
    return project.analysis, project.thresholds, project.selected
