"""Writing a file in the background, and saying how it went."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from PySide6.QtWidgets import QMainWindow, QWidget

from engine.progress import Progress
from gui.questions import quit_anyway
from gui.worker import Job

if TYPE_CHECKING:
    from gui.main_window import MainWindow

_MESSAGE_MS = 6000


class _Writing(Job):
    """Quitting would leave the user without a file that they count on."""


def write_in_background(widget: QWidget, path: Path, write: Callable[[Progress], Any]) -> None:
    """`widget` is in the main window, which tells how it went."""
    window = cast("MainWindow", widget.window())

    def done(_: Any) -> None:
        announce(window, f"Saved {path.name} in {path.parent}.")

    workspace = window.workspace
    workspace.file_worker.submit(_Writing(f"Saving {path.name}", write, done, workspace.failed.emit))


def may_stop_writing(window: "MainWindow") -> bool:
    """Asks, if a file is still to be written."""
    job = next((job for job in window.workspace.file_worker.unfinished if isinstance(job, _Writing)), None)
    return job is None or quit_anyway(window, job.title)


def announce(widget: QWidget, message: str) -> None:
    if isinstance(window := widget.window(), QMainWindow):
        window.statusBar().showMessage(message, _MESSAGE_MS)
