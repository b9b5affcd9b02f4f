"""The menu of the learners that suit the data."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from engine.analysis import starting_spec
from engine.models.registry import FAMILIES, learner
from gui.text import button_text, tooltip
from gui.theme import theme
from gui.workspace import Workspace

COMPARE_TIP = "Add a tree, bagging, a random forest and both boosters, and watch them grow."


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
        for family, keys in FAMILIES.items():
            heading = self.addAction(family)
            heading.setEnabled(False)
            heading.setFont(theme.font(11, bold=True))
            for method in map(learner, keys):
                if prepared.data.schema.task in method.tasks:
                    spec = starting_spec(method, prepared, workspace.positive)
                    add = partial(workspace.add_model, spec, method.title)
                    self.addAction(button_text(method.title), add).setToolTip(tooltip(method.summary))
            self.addSeparator()
        self.addAction("Compare ensembles", partial(compare_ensembles, workspace)).setToolTip(
            tooltip(COMPARE_TIP)
        )


def compare_ensembles(workspace: Workspace) -> None:
    from engine.ensembles.comparing import standard_ensembles  # not at start-up

    assert workspace.prepared
    workspace.add_models("Compare ensembles", standard_ensembles(workspace.prepared.data.schema), reuse=True)
    workspace.show_view("growth")
