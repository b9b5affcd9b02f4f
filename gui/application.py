"""Starting the window."""

import gc
import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from engine import __version__
from gui.appearance import remembered_appearance
from gui.collector import Collector
from gui.faults import Faults
from gui.main_window import MainWindow
from gui.preloading import Preloader
from gui.theme import theme
from gui.widgets.logo import icon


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
    window.fit_screen()
    window.documents.start_up()
    preloader = Preloader(window)
    window.show()
    application.processEvents()
    Collector(window, lambda: window.workspace.busy or window.warm_up.current is not None)
    preloader.start()
    if file:
        window.documents.open(file)
    return window


def run_window(file: Path | None) -> int:
    window = start(file)
    # Leaving at once, the app waits for no compiling and for no tidying of memory.
    window.closed.connect(lambda: os._exit(0))
    return QApplication.exec()
