"""The menu bar."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from gui.appearance import Appearance
from gui.lessons.menu import LessonsMenu
from gui.widgets.add_model_menu import AddModelMenu
from gui.widgets.glossary import look_up_focused

if TYPE_CHECKING:
    from gui.main_window import MainWindow

Standard = QKeySequence.StandardKey


class Menus(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.window, self.workspace = window, window.workspace
        self._need_data: list[QAction] = []
        self._need_model: list[QAction] = []
        bar = window.menuBar()
        window.documents.fill_menu(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_view(bar.addMenu("&View"))
        self._fill_model(bar.addMenu("&Model"))
        self.lessons = LessonsMenu(window.course, bar)
        bar.addMenu(self.lessons)
        self.help = bar.addMenu("&Help")
        self.help.addAction("&Glossary", QKeySequence("F1"), partial(look_up_focused, window))
        self.help.addAction("&About Timberline", self._about)
        self.workspace.changed.connect(self._follow)
        self._follow()

    def _fill_edit(self, menu: QMenu) -> None:
        undo, redo = (
            self.workspace.history.createUndoAction(menu),
            self.workspace.history.createRedoAction(menu),
        )
        undo.setShortcuts(Standard.Undo)
        redo.setShortcuts(
            list(dict.fromkeys([*QKeySequence.keyBindings(Standard.Redo), QKeySequence("Ctrl+Y")]))
        )
        menu.addActions([undo, redo])
        menu.addSeparator()
        menu.addAction("&Cancel the work in progress", QKeySequence("Esc"), self._escape)

    def _fill_view(self, menu: QMenu) -> None:
        self._need_data += [
            menu.addAction("Ne&xt view", QKeySequence("Ctrl+PgDown"), partial(self._step_view, 1)),
            menu.addAction("Pre&vious view", QKeySequence("Ctrl+PgUp"), partial(self._step_view, -1)),
        ]
        menu.addSeparator()
        self.appearance = Appearance(self.window, menu)

    def _fill_model(self, menu: QMenu) -> None:
        self._need_data.append(menu.addMenu(AddModelMenu(self.workspace, menu)))
        self._need_model += [
            menu.addAction("&Duplicate", QKeySequence("Ctrl+D"), self.workspace.duplicate_model),
            menu.addAction("&Rename", QKeySequence("F2"), self._rename),
            menu.addAction("Re&move", lambda: self.workspace.remove_model()),
            menu.addSeparator(),
            menu.addAction("&Next model", QKeySequence("Ctrl+Down"), partial(self._step_model, 1)),
            menu.addAction("&Previous model", QKeySequence("Ctrl+Up"), partial(self._step_model, -1)),
        ]

    def _follow(self) -> None:
        for action in self._need_data:
            action.setEnabled(self.workspace.analysis is not None)
        for action in self._need_model:
            action.setEnabled(self.workspace.entry is not None)

    def _escape(self) -> None:
        if self.workspace.busy:
            self.workspace.cancel()
        elif self.appearance.present.isChecked():
            self.appearance.present.trigger()

    def _step_view(self, step: int) -> None:
        self.window.workbench.views.step(step)

    def _step_model(self, step: int) -> None:
        ids = [entry.id for entry in self.workspace.models]
        self.workspace.select(ids[(ids.index(self.workspace.selected or 0) + step) % len(ids)])

    def _rename(self) -> None:
        self.appearance.sidebar.setChecked(True)
        self.window.workbench.sidebar.models.rename()

    def _about(self) -> None:
        from gui.about import About

        about = About(self.window)
        about.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        about.open()
