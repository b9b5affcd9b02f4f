"""Why a tree is only its root, and what may be done about it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.models.parameters import PerClass
from engine.models.registry import learner
from engine.trees.study import Study
from gui.widgets.class_grid import ClassGrid
from gui.widgets.controls import Label, button, column, row
from gui.workspace import Workspace


class RootHelp(QWidget):
    def __init__(self, workspace: Workspace, grow_fully: Callable[[], None]) -> None:
        super().__init__()
        self._workspace = workspace
        self._classes: tuple[str, ...] = ()
        self.reason = Label(wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.priors = button(
            "Use equal priors", self._equal_priors, "primary", "Count every class as equally common."
        )
        self.costs = button("Set costs…", self._ask_costs, tip="Make some mistakes cost more than others.")
        self.grow = button("Grow the full tree", grow_fully)
        self.by_hand = button("Pick the split", lambda: workspace.show_view("pick_split"), "primary")
        for remedy in (self.priors, self.costs, self.grow, self.by_hand):
            remedy.hide()  # until the reason is known
        buttons = row(None, self.priors, self.costs, self.grow, self.by_hand, None)
        self.setLayout(column(self.reason, buttons, spacing=12, margins=(40, 12, 40, 28)))

    def explain(self, study: Study, reason: str) -> None:
        params, self._classes = study.params, study.chart.classes
        can_weigh = len(self._classes) > 1 and "priors" in params
        advice = " Equal priors or costs make a rare class count for more." if can_weigh else ""
        self.reason.setText(f"This tree is only its root. {reason}{advice}")
        self.priors.setVisible(can_weigh and params["priors"] is None)
        self.costs.setVisible(can_weigh)
        self.grow.setVisible("cp" in params and (params["cp"], params["prune"]) != (0, "none"))
        self.by_hand.setVisible("splits" in params)

    def _equal_priors(self) -> None:
        self._workspace.set_params("Use equal priors", priors=(1 / len(self._classes),) * len(self._classes))

    def _ask_costs(self) -> None:
        workspace = self._workspace
        assert workspace.entry
        spec = workspace.entry.spec
        loss = next(each for each in learner(spec.learner).parameters if each.name == "loss")
        assert isinstance(loss, PerClass)
        dialog = ClassGrid(
            loss,
            self._classes,
            spec.params.get("loss"),
            lambda costs: workspace.set_params("Set costs", loss=costs),
            self,
        )
        dialog.open()
