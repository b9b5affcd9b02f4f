"""An error of ours goes to a log file, and the user gets the chance to save."""

import logging
import sys
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal, Slot
from PySide6.QtWidgets import QMessageBox

from engine.errors import explain
from gui.questions import question
from gui.settings import home

if TYPE_CHECKING:
    from gui.main_window import MainWindow


def log_path() -> Path:
    return home() / "timberline.log"


class _LogFile(RotatingFileHandler):
    def emit(self, record: logging.LogRecord) -> None:
        try:
            log_path().parent.mkdir(parents=True, exist_ok=True)
        except OSError:
            return  # with nowhere to write, the dialog must still appear
        super().emit(record)


class Faults(QObject):
    """Takes over uncaught exceptions, and hears of those that a worker caught, through the log."""

    _logged = Signal()

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.dialog: QMessageBox | None = None
        self._logged.connect(self._offer_to_save, Qt.ConnectionType.QueuedConnection)
        self.handler = _LogFile(log_path(), maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
        self.handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        self.handler.addFilter(self._notice)
        logging.getLogger("timberline").addHandler(self.handler)
        sys.excepthook = self._uncaught

    def _notice(self, record: logging.LogRecord) -> bool:
        self._logged.emit()
        return True

    def _uncaught(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        self._window.banner.tell(explain(error))

    @Slot()
    def _offer_to_save(self) -> None:
        if self.dialog and self.dialog.isVisible():
            return
        advice = f"Your work is still here, and it is safest to save it now. The details are in {log_path()}."
        self.dialog = question(self._window, "Timberline met an unexpected problem.", advice)
        self.dialog.setIcon(QMessageBox.Icon.Warning)
        if self._window.workspace.analysis:
            save = self.dialog.addButton("Save my work…", QMessageBox.ButtonRole.AcceptRole)
            save.clicked.connect(lambda: self._window.documents.save())
        self.dialog.addButton("Carry on", QMessageBox.ButtonRole.RejectRole)
        self.dialog.open()
