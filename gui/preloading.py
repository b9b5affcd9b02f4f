"""Getting ready for the first click while the start page is on show.

Threads that share the GIL take longer together than one after the other, so the stages take turns.
"""

from functools import partial
from importlib import import_module
from threading import Event

from PySide6.QtCore import QObject, QTimer

from engine.data.schema import Task
from engine.glossary import terms
from engine.progress import Progress
from engine.warm_up import warm_up, warm_up_all
from gui.main_window import MainWindow
from gui.turns import in_turn
from gui.view_registry import VIEWS
from gui.widgets.icons import themed_icon
from gui.worker import Job

_FIRST = "tree"  # the view, and the learner
_POLL_MS = 50
_PATIENCE_SECONDS = 1


class Preloader(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._built = Event()  # the widgets that the first tree needs
        self._settled = Event()  # what the user asked for first is on screen
        # PySide sets up each class on first use, which two threads must not do at once. This uses them all.
        import_module("pyqtgraph")

    def start(self) -> None:
        """On the file worker, so that a file that is opened meanwhile waits its turn."""
        job = Job("Starting", self._load_the_first, on_preview=lambda begin: begin(), cancellable=False)
        self._window.workspace.file_worker.submit(job)

    def _load_the_first(self, progress: Progress) -> None:
        """A worker's thread may import widgets but makes none. Each preview is a call for the UI thread."""
        from engine.compiler import compile_apart

        compile_apart(self._window.status.compiling.emit)
        VIEWS[_FIRST].load()
        # LLVM loads the tree's kernels without the GIL, so that much can overlap.
        progress.preview(partial(self._window.warm_up.submit, Job("Starting", self._load_the_rest)))
        for module in ("engine.data.reading", "gui.workbench"):
            import_module(module)
        for entry in VIEWS.values():
            if entry.only_if_suited:  # the tabs ask each of these about the first model
                entry.load()
        progress.preview(self._build)
        self._built.wait(_PATIENCE_SECONDS)  # a window that is closing builds nothing

    def _load_the_rest(self, progress: Progress) -> None:
        warm_up(_FIRST, Task.CLASSIFICATION)
        while not self._settled.wait(_POLL_MS / 1000):
            progress.check()
        terms()
        warm_up_all(progress)
        for entry in VIEWS.values():
            progress.check()
            entry.load()

    def _build(self) -> None:
        window = self._window
        for step in (
            partial(themed_icon, "export"),
            lambda: window.sidebar,
            lambda: window.workbench,
            self._build_first_view,
            lambda: window.workbench.ensurePolished(),
            self._built.set,
            self._wait_until_settled,
        ):
            in_turn(self, step)

    def _build_first_view(self) -> None:
        if self._window.workspace.analysis is None:
            self._window.workbench.views.host.show_view(_FIRST)

    def _wait_until_settled(self) -> None:
        if self._window.workspace.settled:
            self._settled.set()
        else:
            QTimer.singleShot(_POLL_MS, self, self._wait_until_settled)
