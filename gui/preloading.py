"""Getting ready for the first click while the start page is on show.

Threads that share the GIL take longer together than one after the other, so the stages take turns.
"""

from collections.abc import Iterator
from importlib import import_module
from threading import Event

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLineEdit

from engine.data.schema import Task
from engine.progress import Progress
from engine.warm_up import warm_up, warm_up_all
from gui.main_window import MainWindow
from gui.view_registry import VIEWS
from gui.widgets.icons import themed_icon
from gui.worker import Job

_FIRST = "tree"  # the view, and the learner
_POLL_MS = 50


class Preloader(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._settled = Event()  # what the user asked for first is on screen
        # PySide sets up each class on first use, which two threads must not do at once. This uses them all.
        import_module("pyqtgraph")

    def start(self) -> None:
        """The imports go to the file worker, so that a file that is opened meanwhile queues behind them."""
        self._window.workspace.file_worker.submit(
            Job(
                "Starting",
                self._import,
                on_done=lambda _: self._in_steps(self._build()),
                on_preview=lambda _: self._window.warm_up.submit(Job("Starting", self._load_the_rest)),
                cancellable=False,
            )
        )

    def _import(self, progress: Progress) -> None:
        """On a worker's thread, which may import widgets but makes none."""
        from engine.compiler import compile_apart

        compile_apart(self._window.status.compiling.emit)
        VIEWS[_FIRST].load()
        progress.preview(None)  # LLVM loads the tree's kernels without the GIL, so that can overlap
        for module in ("engine.data.reading", "engine.project.opening", "gui.workbench"):
            import_module(module)

    def _load_the_rest(self, progress: Progress) -> None:
        warm_up(_FIRST, Task.CLASSIFICATION)
        while not self._settled.wait(_POLL_MS / 1000):
            progress.check()
        warm_up_all(progress)
        for entry in VIEWS.values():
            progress.check()
            entry.load()

    def _in_steps(self, steps: Iterator[int]) -> None:
        """At each `yield` the event loop gets a turn of that many milliseconds."""
        if (wait := next(steps, None)) is not None:
            QTimer.singleShot(wait, self, lambda: self._in_steps(steps))

    def _build(self) -> Iterator[int]:
        themed_icon("export")
        yield 0
        workbench = self._window.workbench
        yield 0
        if workbench.views.host.view is None:
            workbench.views.host.show_view(_FIRST)
            yield 0
            workbench.ensurePolished()
        while self._window.workspace.busy:
            yield _POLL_MS
        yield _POLL_MS
        # Qt's first standard icon is slow: it reads the desktop's icon theme, then loads the image plug-ins.
        QIcon.hasThemeIcon("edit-clear")
        yield 0
        QLineEdit().setClearButtonEnabled(True)
        self._settled.set()
