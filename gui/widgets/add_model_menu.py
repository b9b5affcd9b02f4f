"""The menu of the learners that suit the data."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from engine.analysis import starting_spec
from engine.models.registry import FAMILIES, learner
from engine.run import Spec
from gui.text import button_text, tooltip
from gui.theme import theme
from gui.workspace import Workspace

COMPARE_TIP = "Add a tree, bagging, a random forest and both boosters, and watch them grow."


class AddModelMenu(QMenu):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("&Add", parent)
        self._workspace = workspace
        self._awaited: tuple[int, str] | None = None  # the model just added, and the view then on show
        workspace.changed.connect(self._show_added)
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
                    add = partial(self._add, spec, method.title)
                    self.addAction(button_text(method.title), add).setToolTip(tooltip(method.summary))
            self.addSeparator()
        self.addAction("Compare ensembles", partial(compare_ensembles, workspace)).setToolTip(
            tooltip(COMPARE_TIP)
        )

    def _add(self, spec: Spec, name: str) -> None:
        self._awaited = self._workspace.add_model(spec, name), self._workspace.view
        self._show_added()

    def _show_added(self) -> None:
        """Where the view on show can say nothing of the new model, its own picture takes over."""
        workspace = self._workspace
        if self._awaited != (workspace.selected, workspace.view):
            self._awaited = None
        elif run := workspace.run:
            from gui.view_registry import VIEWS  # not at start-up

            self._awaited = None
            if not VIEWS[workspace.view].load().suits(run):
                own = ["tree", *(key for key, entry in VIEWS.items() if entry.tab == "Model")]
                workspace.show_view(next(key for key in own if VIEWS[key].load().suits(run)))


def compare_ensembles(workspace: Workspace) -> None:
    from engine.ensembles.comparing import standard_ensembles  # not at start-up

    assert workspace.prepared
    workspace.add_models("Compare ensembles", standard_ensembles(workspace.prepared.data.schema), reuse=True)
    workspace.show_view("growth")
