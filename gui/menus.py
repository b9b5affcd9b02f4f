"""The menu bar."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from gui.theme import theme

if TYPE_CHECKING:
    from gui.main_window import MainWindow

Standard = QKeySequence.StandardKey


class Menus(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.window = window
        bar = window.menuBar()
        window.documents.fill_menu(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_view(bar.addMenu("&View"))

    def _fill_edit(self, menu: QMenu) -> None:
        workspace = self.window.workspace
        undo, redo = workspace.history.createUndoAction(menu), workspace.history.createRedoAction(menu)
        undo.setShortcuts(Standard.Undo)
        redo.setShortcuts(Standard.Redo)
        menu.addActions([undo, redo])
        menu.addSeparator()
        menu.addAction("&Cancel the work in progress", QKeySequence("Esc"), workspace.cancel)

    def _fill_view(self, menu: QMenu) -> None:
        schemes = QActionGroup(menu)
        for scheme, title in (("system", "Follow the &system"), ("light", "&Light"), ("dark", "&Dark")):
            action = schemes.addAction(menu.addAction(title, partial(theme.choose, scheme)))
            action.setCheckable(True)
            action.setChecked(scheme == theme.scheme)
