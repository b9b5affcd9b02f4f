"""Starting the window."""

import gc
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from engine import __version__
from engine.warm_up import warm_up_all
from gui.appearance import remembered_appearance
from gui.faults import Faults
from gui.main_window import MainWindow
from gui.theme import theme
from gui.widgets.logo import icon
from gui.worker import Job


class Application(QApplication):
    """macOS hands over a double-clicked file as an event, and not as an argument."""

    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def set_up(application: QApplication) -> None:
    application.setApplicationName("Timberline")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("timberline")
    application.setWindowIcon(icon())
    # Every Qt call gives up the GIL. By default the UI thread would wait 5 ms each time to get it back.
    sys.setswitchinterval(0.0002)
    theme.install()


def start(file: Path | None) -> MainWindow:
    """Show the window first; load the engine and the plots behind it."""
    gc.disable()
    application = Application(sys.argv[:1])
    theme.scheme, theme.zoom = remembered_appearance()
    set_up(application)
    window = MainWindow()
    Faults(window)
    application.file_opened.connect(window.documents.open, Qt.ConnectionType.QueuedConnection)
    window.documents.start_up()
    window.show()
    application.processEvents()
    # Libraries make many objects that live for good. Frozen, they no longer lengthen the collector's pauses.
    window.warm_up.submit(
        Job("Starting", warm_up_all, on_done=lambda _: gc.freeze(), on_preview=lambda _: gc.freeze())
    )
    if file:
        window.documents.open(file)
    from pyqtgraph.util.garbage_collector import GarbageCollector

    # Python's own collector could free a Qt object on a worker thread. This one runs on the UI thread.
    window.setProperty("collector", GarbageCollector(interval=1.0))
    return window


def run_window(file: Path | None) -> int:
    _window = start(file)
    return QApplication.exec()
