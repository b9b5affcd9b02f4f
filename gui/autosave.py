"""Keeping a copy of unsaved work, and offering it back after a crash."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from engine.analysis import Project
from gui.document import Document
from gui.questions import question
from gui.worker import Job, Worker

DELAY_MS = 3000
# After a slow autosave the next waits this many times as long, so that a large table does not hog the disk.
_REST = 20


class Autosaver(QObject):
    """Its jobs take turns on one thread, so a removal always comes after the write that it undoes."""

    due = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.enabled = False
        self.worker = Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.due)
        self._writing: dict[Document, Job] = {}
        self._offered: list[Document] = []
        self._has_complained = False

    def soon(self) -> None:
        if self.enabled and not self._timer.isActive():
            self._timer.start()

    def write(self, document: Document, project: Project) -> None:
        started = time.monotonic()

        def done(_: None) -> None:
            self._has_complained = False
            self._timer.setInterval(max(DELAY_MS, round(1000 * _REST * (time.monotonic() - started))))

        job = Job(
            "Autosaving", lambda progress: document.write_autosave(project, progress), done, self._complain
        )
        self._writing[document] = self.worker.submit(job)

    def remove(self, document: Document) -> None:
        if job := self._writing.pop(document, None):
            job.cancel()
        if job or document.autosave.exists():
            self.worker.submit(Job("Tidying", lambda _: document.remove_autosave(), cancellable=False))

    def stop(self) -> None:
        """What has not been removed by now is written out in full."""
        self.enabled = False
        self._timer.stop()
        for job in self._writing.values():
            job.cancellable = False
        self.worker.stop()
        for document in (*self._writing, *self._offered):
            document.release()

    def offer_recovery(self, window: QWidget, recover: Callable[[Document], None]) -> None:
        """One abandoned autosave after another, until one is taken."""
        if (document := Document.abandoned()) is None:
            return
        self._offered.append(document)
        box = question(
            window,
            f"Recover your unsaved work on {document.name}?",
            f"Timberline closed unexpectedly. It kept a copy on {document.autosaved_at():%d %B at %H:%M}.",
        )
        yes = box.addButton("Recover", QMessageBox.ButtonRole.AcceptRole)
        no = box.addButton("Discard", QMessageBox.ButtonRole.DestructiveRole)
        box.setEscapeButton(box.addButton("Not now", QMessageBox.ButtonRole.RejectRole))
        box.setDefaultButton(yes)

        def answered() -> None:
            box.deleteLater()
            if box.clickedButton() is yes:
                recover(document)
                return
            if box.clickedButton() is no:
                self.remove(document)
            self.offer_recovery(window, recover)

        box.finished.connect(answered)
        box.open()

    def _complain(self, problem: str) -> None:
        if not self._has_complained:
            self._has_complained = True
            self.failed.emit(f"Autosave is not working, so save your work yourself. {problem}")
