"""Starting the window."""

import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from engine import RESOURCES, __version__
from gui.main_window import MainWindow
from gui.theme import theme


def set_up(application: QApplication) -> None:
    application.setApplicationName("Timberline")
    application.setOrganizationName("Timberline")
    application.setApplicationVersion(__version__)
    application.setWindowIcon(QIcon(str(RESOURCES / "icons" / "timberline.svg")))
    # Every Qt call gives up the GIL. By default the UI thread would wait 5 ms each time to get it back.
    sys.setswitchinterval(0.0002)
    theme.install()


def collect_garbage_on_ui_thread() -> object:
    """Python's own collector could free a Qt object on a worker thread. Keep the result alive."""
    from pyqtgraph.util.garbage_collector import GarbageCollector

    return GarbageCollector(interval=1.0)


def run_window(file: Path | None) -> int:
    application = QApplication(sys.argv[:1])
    set_up(application)
    window = MainWindow()
    window.show()
    application.processEvents()
    _collector = collect_garbage_on_ui_thread()
    if file:
        QTimer.singleShot(0, lambda: window.documents.open(file))
    return application.exec()
