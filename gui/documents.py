"""Opening, saving and closing work: the File menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu

from engine import lessons
from engine.analysis import Project, first_project
from engine.data.options import ReadOptions
from engine.data.samples import samples
from engine.data.table import Table
from engine.errors import UserError
from engine.progress import Progress
from engine.project import SUFFIX
from gui.document import Document
from gui.export import actions
from gui.file_dialogs import ask_to_open
from gui.keeper import Keeper
from gui.recent import RecentFiles
from gui.settings import settings
from gui.workspace import Workspace

if TYPE_CHECKING:
    from gui.main_window import MainWindow

Standard = QKeySequence.StandardKey


class Documents(QObject):
    discarding = Signal()  # before the user is asked whether the work on show may go
    discarding_refused = Signal()
    lesson_asked = Signal(Path)

    def __init__(self, workspace: Workspace, window: "MainWindow") -> None:
        super().__init__(window)
        self.workspace = workspace
        self.window = window
        self.keeper = Keeper(workspace, window)
        self.recent = RecentFiles(self)
        self._unreadable: tuple[str, Path | str] | None = None
        self._need_data: list[QAction] = []
        self.keeper.saved.connect(self.recent.remember)
        workspace.replaced.connect(self._enable_actions)
        # Queued, so that the offer is added after the window has put up the bare message.
        workspace.failed.connect(self._offer_import_panel, Qt.ConnectionType.QueuedConnection)

    def start_up(self) -> None:
        """Before the window is shown: put it where it was, start autosaving and offer any lost work."""
        if isinstance(geometry := settings().value("window/geometry"), QByteArray):
            self.window.restoreGeometry(geometry)
            self.window.setWindowState(self.window.windowState() & ~Qt.WindowState.WindowFullScreen)
        self.keeper.autosaver.enabled = True
        QTimer.singleShot(0, self, partial(self.keeper.autosaver.offer_recovery, self.window, self._recover))

    def shut_down(self) -> None:
        """Once the user has agreed to close the window."""
        settings().setValue("window/geometry", self.window.saveGeometry())
        self.keeper.shut_down()

    def fill_menu(self, menu: QMenu) -> None:
        menu.addAction("&Open…", Standard.Open, self.ask_and_open)
        recent_menu = menu.addMenu("Open &recent")
        recent_menu.aboutToShow.connect(partial(self.recent.fill_menu, recent_menu, self.open))
        sample_menu = menu.addMenu("Open a sa&mple")
        for sample in samples().values():
            sample_menu.addAction(sample.title, partial(self.open_sample, sample.key))
        menu.addAction("Open with &import settings…", self.ask_and_import)
        menu.addAction("&Paste a table", QKeySequence("Ctrl+Shift+V"), self.paste)
        menu.addSeparator()
        self._need_data = [
            menu.addAction("&Save", Standard.Save, self.save),
            menu.addAction("Save &as…", QKeySequence("Ctrl+Shift+S"), self.keeper.save_as),
            menu.addSeparator(),
            menu.addAction("Save a report as P&DF…", partial(actions.save_report, self.window, ".pdf")),
            menu.addAction("Save a report as &HTML…", partial(actions.save_report, self.window, ".html")),
            menu.addAction("Show &the code…", partial(actions.show_code, self.window)),
            menu.addSeparator(),
            menu.addAction("&Close", Standard.Close, self.close),
        ]
        menu.addAction("&Quit", QKeySequence("Ctrl+Q"), self.window.close)
        self._enable_actions()

    # Opening

    def ask_and_open(self) -> None:
        if path := ask_to_open(self.window, "Open", "Tables, projects and lessons", SUFFIX, lessons.SUFFIX):
            self.open(path)

    def ask_and_import(self) -> None:
        if path := ask_to_open(self.window, "Open with import settings"):
            self._show_import_panel(path)

    def open(self, path: Path, target: str | None = None, options: ReadOptions = ReadOptions()) -> None:
        """A project, a table or a lesson."""
        if path.suffix.lower() == lessons.SUFFIX:
            self.lesson_asked.emit(path)
            return
        document = Document()

        def read(progress: Progress) -> Project:
            # numba and pandas load on the worker's time.
            from engine.data.reading import read_table
            from engine.project.layout import is_project

            if is_project(path):
                from engine.project.opening import open_project

                document.path, document.name = path.absolute(), path.name
                return open_project(path, progress)
            return self._first_project(path, lambda: read_table(path, options, progress), target, progress)

        def opened() -> None:
            self.keeper.adopt(document)
            if path not in [sample.path for sample in samples().values()]:
                self.recent.remember(path.absolute())

        self.replace_work(f"Reading {path.name}", read, opened)

    def replace_work(
        self, title: str, make: Callable[[Progress], Project], then: Callable[[], None] = lambda: None
    ) -> None:
        """Asks before anything is lost: now, and again if the user works on until the project is made."""
        if self.may_discard():
            self.workspace.load(title, make, then, self.may_discard)

    def open_sample(self, key: str) -> None:
        self.open(samples()[key].path, samples()[key].target)

    def paste(self) -> None:
        self._open_text(QGuiApplication.clipboard().text())

    def _open_text(self, text: str, options: ReadOptions = ReadOptions()) -> None:
        def read(progress: Progress) -> Project:
            from engine.data.reading import read_pasted

            return self._first_project(text, lambda: read_pasted(text, options, progress), None, progress)

        self.replace_work("Reading the clipboard", read)

    def _first_project(
        self, source: Path | str, read: Callable[[], Table], target: str | None, progress: Progress
    ) -> Project:
        try:
            return first_project(read(), target, progress)
        except UserError as error:
            if source.is_file() if isinstance(source, Path) else source.strip():
                self._unreadable = str(error), source
            raise

    def _offer_import_panel(self, problem: str) -> None:
        unreadable, self._unreadable = self._unreadable, None
        if unreadable and unreadable[0] == problem:
            self.window.banner.tell(
                problem, "Import settings…", partial(self._show_import_panel, unreadable[1])
            )

    def _show_import_panel(self, source: Path | str) -> None:
        from gui.import_panel import ImportPanel

        panel = ImportPanel(self.workspace, self.window, source)
        panel.chosen.connect(self._import)
        panel.open()

    def _import(self, source: Path | str, options: ReadOptions) -> None:
        if isinstance(source, Path):
            self.open(source, options=options)
        else:
            self._open_text(source, options)

    def _recover(self, document: Document) -> None:
        def read(progress: Progress) -> Project:
            from engine.project.opening import open_project

            return open_project(document.autosave, progress)

        self.replace_work(f"Recovering {document.name}", read, partial(self.keeper.adopt, document, True))

    # Saving and closing

    def save(self) -> bool:
        """Asks for a name if the work has none. Whether saving has begun."""
        return self.keeper.save()

    def may_discard(self) -> bool:
        self.discarding.emit()
        if not (agreed := self.keeper.may_discard()):
            self.discarding_refused.emit()
        return agreed

    def close(self) -> None:
        if self.may_discard():
            self.workspace.restore(None)

    def _enable_actions(self) -> None:
        for action in self._need_data:
            action.setEnabled(self.workspace.analysis is not None)
