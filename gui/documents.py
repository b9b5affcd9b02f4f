"""Opening and closing work: the File menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from engine.analysis import first_project
from engine.data.options import FILE_SUFFIXES
from engine.data.samples import samples
from engine.data.table import Table
from engine.progress import Progress
from gui.workspace import Workspace


class Documents(QObject):
    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(window)
        self.workspace = workspace
        self.window = window

    def fill_menu(self, menu: QMenu) -> None:
        menu.addAction("&Open…", QKeySequence.StandardKey.Open, self.ask_and_open)
        sample_menu = menu.addMenu("Open a sa&mple")
        for sample in samples().values():
            sample_menu.addAction(sample.title, partial(self.open_sample, sample.key))
        menu.addAction("&Paste a table", QKeySequence("Ctrl+Shift+V"), self.paste)
        menu.addSeparator()
        menu.addAction("&Close", QKeySequence.StandardKey.Close, self.close)
        menu.addAction("&Quit", QKeySequence("Ctrl+Q"), self.window.close)

    def may_discard(self) -> bool:
        return True

    def ask_and_open(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in FILE_SUFFIXES)
        name, _ = QFileDialog.getOpenFileName(self.window, "Open", "", f"Tables ({patterns});;All files (*)")
        if name:
            self.open(Path(name))

    def open(self, path: Path, target: str | None = None) -> None:
        def read(progress: Progress) -> Table:
            from engine.data.reading import read_table  # pandas loads on the worker's time

            return read_table(path, progress=progress)

        self._start(f"Reading {path.name}", read, target)

    def open_sample(self, key: str) -> None:
        self.open(samples()[key].path, samples()[key].target)

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()

        def read(progress: Progress) -> Table:
            from engine.data.reading import read_pasted

            return read_pasted(text, progress=progress)

        self._start("Reading the clipboard", read)

    def close(self) -> None:
        if self.may_discard():
            self.workspace.restore(None)

    def _start(self, title: str, read: Callable[[Progress], Table], target: str | None = None) -> None:
        if self.may_discard():
            self.workspace.load(title, lambda progress: first_project(read(progress), target, progress))
