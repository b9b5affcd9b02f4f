"""The menu of the learners that suit the data."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from engine.analysis import starting_spec
from engine.models.registry import learners
from gui.text import button_text, tooltip
from gui.workspace import Workspace


class AddModelMenu(QMenu):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("&Add", parent)
        self._workspace = workspace
        self.setToolTipsVisible(True)
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        workspace, prepared = self._workspace, self._workspace.prepared
        if prepared is None:
            return
        for method in learners():
            if prepared.data.schema.task in method.tasks:
                add = partial(
                    workspace.add_model, starting_spec(method, prepared, workspace.positive), method.title
                )
                self.addAction(button_text(method.title), add).setToolTip(tooltip(method.summary))
