"""What to predict, and how to test the answer."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from engine.data.choices import with_target
from engine.folds import SEED, Method, Validation
from engine.wording import counted
from gui.widgets.controls import Picker, ShortLabel, column
from gui.widgets.number_field import NumberField
from gui.widgets.parameter_form import add_setting, settings_grid
from gui.workspace import Workspace

_PLANS = (
    *(Validation(Method.CV, folds=folds) for folds in (10, 5, 3, 20)),
    *(Validation(Method.HOLDOUT, holdout_share=share) for share in (0.2, 0.3, 0.5)),
    Validation(Method.NONE),
)


class Question(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._name = ShortLabel(role="title")
        self._size = ShortLabel(role="muted")
        self.target = Picker("Predict", on_pick=self._pick_target)
        self.positive = Picker(
            "Positive class", on_pick=lambda label: workspace.change("Change positive class", positive=label)
        )
        self.plan = Picker("Test by", on_pick=self._pick_plan)
        self.seed = NumberField(SEED)
        self.seed.edited.connect(self._set_seed)
        self.seed.rejected.connect(workspace.failed)
        grid = settings_grid()
        grid.setColumnStretch(0, 3)
        grid.setColumnStretch(1, 8)
        add_setting(
            grid,
            0,
            "Predict",
            self.target,
            "The column that the models learn to predict (the target).",
            "target",
        )
        self._positive_label = add_setting(
            grid,
            1,
            "Positive",
            self.positive,
            "The class that counts as a find, for sensitivity, PPV and the ROC curve.",
            "positive_class",
        )
        add_setting(
            grid,
            2,
            "Test by",
            self.plan,
            "How rows are kept back to test the models (validation). All models get the same rows.",
            "cross_validation",
        )
        add_setting(grid, 3, SEED.label, self.seed, SEED.help, SEED.name)
        self.setLayout(column(column(self._name, self._size, spacing=0), grid))
        workspace.changed.connect(self._follow)

    def _follow(self) -> None:
        analysis, prepared = self.workspace.analysis, self.workspace.prepared
        if analysis is None or prepared is None:
            return
        data, classes = prepared.data, prepared.data.schema.classes
        self._name.setText(analysis.table.name)
        rows = counted(len(analysis.table), "row")
        used = rows if len(data) == len(analysis.table) else f"{len(data):,} of {rows}"
        self._size.setText(f"{used}, {counted(len(data.schema.predictors), 'predictor')}")
        self.target.set_options({name: name for name in analysis.table.names}, self.workspace.choices.target)
        self.positive.set_options(
            {name: name for name in classes}, classes[self.workspace.positive] if classes else None
        )
        self.positive.setVisible(bool(classes))
        self._positive_label.setVisible(bool(classes))
        current = replace(analysis.validation, seed=Validation.seed)
        titles = {plan: plan.title for plan in (*_PLANS, current)}
        if data.folds is not None:
            own = current if current.method == Method.CV else _PLANS[0]
            titles = {own: "Your own folds"} | {
                plan: title for plan, title in titles.items() if plan.method != Method.CV
            }
        self.plan.set_options(titles, current)
        self.seed.set_value(analysis.validation.seed)

    def _pick_target(self, name: str) -> None:
        assert self.workspace.analysis
        table = self.workspace.analysis.table
        self.workspace.change_data("Change target", with_target(table, self.workspace.choices, name))

    def _pick_plan(self, plan: Validation) -> None:
        self.workspace.change("Change validation", validation=replace(plan, seed=int(self.seed.value or 0)))

    def _set_seed(self, seed: int) -> None:
        self.workspace.change("Change seed", validation=replace(self.plan.value, seed=seed))
