"""The one window: the start page until there is data, then the sidebar and the views."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from gui.documents import Documents
from gui.lessons.course import Course
from gui.menus import Menus
from gui.start_page import StartPage
from gui.status import Banner, StatusBar
from gui.turns import PaintingInTurn
from gui.widgets.controls import boxed, column, row
from gui.worker import Worker
from gui.workspace import Workspace
from gui.writing import may_stop_writing

if TYPE_CHECKING:
    from gui.sidebar import Sidebar
    from gui.workbench import Workbench

_SIZE = QSize(1280, 720)
_FRAME = QSize(16, 40)  # about what a title bar and borders add


class MainWindow(QMainWindow):
    closed = Signal()  # everything that must be written has been

    def __init__(self) -> None:
        super().__init__()
        PaintingInTurn(self)
        self.workspace = Workspace(self)
        self.warm_up = Worker(self)
        self.banner = Banner()
        self.documents = Documents(self.workspace, self)
        self.course = Course(self)
        self.start_page = StartPage(self.documents, self.course.open)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        self.body = row(self._pages, stretch=self._pages, spacing=0)
        self.setCentralWidget(boxed(column(self.banner, self.body, stretch=self.body, spacing=0)))
        self.status = StatusBar(self.workspace)
        self.setStatusBar(self.status)
        self.menus = Menus(self)
        self.setAcceptDrops(True)
        self.resize(_SIZE)
        self.setWindowTitle("Timberline")
        self.workspace.changed.connect(self._follow)
        self.workspace.failed.connect(self.banner.tell)
        self.workspace.replaced.connect(self.banner.hide)
        self.workspace.history.indexChanged.connect(self.banner.hide)

    def fit_screen(self) -> None:
        """On a small screen the status bar would hang off the edge."""
        room = self.screen().availableSize() - _FRAME
        if _SIZE.boundedTo(room) != _SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    @cached_property
    def sidebar(self) -> "Sidebar":
        from gui.sidebar import Sidebar

        return Sidebar(self.workspace)

    @cached_property
    def workbench(self) -> "Workbench":
        """Built on first use, so that the start page need not wait for it."""
        from gui.workbench import Workbench

        made = Workbench(self.workspace, self.sidebar)
        self._pages.addWidget(made)
        made.show_sidebar(self.menus.appearance.sidebar.isChecked())
        self.menus.appearance.sidebar.toggled.connect(made.show_sidebar)
        return made

    def _follow(self) -> None:
        unbuilt = self._pages.count() == 1
        self._pages.setCurrentWidget(self.workbench if self.workspace.analysis else self.start_page)
        if unbuilt and self.workspace.analysis:
            self.workspace.changed.emit()  # the workbench was not there to hear it

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event):
            event.acceptProposedAction()
            self.start_page.show_drop_target(True)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.start_page.show_drop_target(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.start_page.show_drop_target(False)
        if path := _dropped_file(event):
            self.documents.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (may_stop_writing(self) and self.documents.may_discard()):
            event.ignore()
            return
        self.documents.shut_down()
        self.hide()
        self.workspace.cancel()
        self.workspace.file_worker.stop()
        self.closed.emit()
        self.workspace.shut_down()
        self.warm_up.stop()


def _dropped_file(event: QDropEvent) -> Path | None:
    return next((Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()), None)
