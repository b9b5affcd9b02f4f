"""Getting ready for the first click while the start page is on show."""

import gc
from collections.abc import Iterator
from importlib import import_module

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QObject, QTimer

from engine.progress import Progress
from engine.warm_up import warm_up_all
from gui.main_window import MainWindow
from gui.view_registry import VIEWS
from gui.widgets.icons import themed_icon
from gui.worker import Job

_FIRST_VIEW = "tree"
_CLASSES_A_STEP = 25
_PLOTS_LOADED = "plots"


def preload(window: MainWindow) -> None:
    _in_steps(window, _begin(window))


def _in_steps(parent: QObject, steps: Iterator[object]) -> None:
    """The event loop gets a turn at each `yield`."""
    if next(steps, steps) is not steps:
        QTimer.singleShot(0, parent, lambda: _in_steps(parent, steps))


def _begin(window: MainWindow) -> Iterator[None]:
    # PySide sets up each class on first use, and pyqtgraph uses them all. Two threads must not do so at once.
    names = [(module, name) for module in (QtCore, QtGui, QtWidgets) for name in dir(module)]
    for index, (module, name) in enumerate(names):
        if index % _CLASSES_A_STEP == 0:
            yield
        getattr(module, name)

    def advanced(stage: object) -> None:
        gc.freeze()  # numba keeps what it has compiled
        if stage == _PLOTS_LOADED:
            _in_steps(window, _build(window))

    window.warm_up.submit(Job("Starting", _load, on_preview=advanced))


def _load(progress: Progress) -> None:
    """On the worker's thread, which may import widgets but makes none."""
    VIEWS[_FIRST_VIEW].load()
    import_module("qtawesome")
    progress.preview(_PLOTS_LOADED)
    warm_up_all(progress)
    for entry in VIEWS.values():
        progress.check()
        entry.load()


def _build(window: MainWindow) -> Iterator[None]:
    themed_icon("export")
    yield
    workbench = window.workbench
    yield
    if workbench.views.host.view is None:
        workbench.views.host.show_view(_FIRST_VIEW)
        yield
        workbench.ensurePolished()
    yield
    # Qt's first standard icon is slow: it reads the desktop's icon theme, then loads the image plug-ins.
    QtGui.QIcon.hasThemeIcon("edit-clear")
    yield
    QtWidgets.QLineEdit().setClearButtonEnabled(True)
