"""A model's error across the range of one setting, and a click to adopt a value."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import partial

import numpy as np

from engine.models.parameters import Number
from engine.models.registry import learner
from engine.run import Run
from engine.tuning.curve import Errors, TuningCurve, tune
from engine.tuning.measures import measure_titles
from engine.tuning.values import tunable, usual_range, values_between
from engine.wording import counted
from gui.text import tooltip
from gui.theme import theme
from gui.view import View
from gui.views.tuning import figures
from gui.widgets.card import Card
from gui.widgets.controls import Label, Picker, button, column, row
from gui.widgets.number_field import NumberField
from gui.widgets.setting_plot import SettingPlot, value_text
from gui.widgets.table import TableView
from gui.workspace import Workspace

_TUNED = "This value was chosen on these very folds, so the model’s score on them is now a little optimistic."
_PRUNED = "Each tree is also pruned as the Prune setting says, which can hide the effect of this one."


class TuningView(View):
    without_ability = "This model has no number to tune."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.curve: TuningCurve | None = None
        self._errors: Errors | None = None
        self._ranges: dict[tuple[str, str], tuple[float, float]] = {}  # typed for a learner's setting
        self._tuned: set[tuple[int, str, float]] = set()
        self.setting = Picker("Setting to tune", on_pick=lambda _: self.redraw())
        self.measure = Picker("Kind of error", on_pick=lambda _: self.redraw())
        self.ends = [NumberField(Number(name="", label="", help="", low=0, high=1)) for _ in range(2)]
        for field, name in zip(self.ends, ("From", "To"), strict=True):
            field.setAccessibleName(name)
            field.lineEdit().setPlaceholderText("")
            field.edited.connect(self._range_typed)
            field.rejected.connect(workspace.failed)
        self.plot = SettingPlot(draggable=True)
        self.plot.released.connect(self._clicked)
        self.plot.stepped.connect(self._step)
        self.table = TableView()
        self.table.row_chosen.connect(self._adopt)
        self.use_best = button("Use the best", lambda: self._adopt(self._picks[0]))
        tip = "The simplest value whose error is within one standard error of the best."
        self.use_one_se = button("Use the 1-SE choice", lambda: self._adopt(self._picks[1]), "primary", tip)
        self.card = Card("Error", self.plot, self.measure, term="tuning")
        span = Label("from", "muted"), self.ends[0], Label("to", "muted"), self.ends[1]
        controls = row(
            Label("Tune", "muted"),
            self.setting,
            *span,
            None,
            self.use_best,
            self.use_one_se,
            margins=(4, 0, 0, 0),
        )
        cards = row(self.card, Card("At each value", self.table, term="one_se"), stretch=(4, 3))
        self.setLayout(column(controls, cards, stretch=cards))

        workspace.replaced.connect(self._forget)

    @classmethod
    def suits(cls, run: Run) -> bool:
        return bool(tunable(run.spec.learner, run.data.schema))

    def refresh(self) -> None:
        run, positive = self.run, self.workspace.positive
        parameter = self._show_controls()
        values = values_between(parameter, *self._range(parameter))
        others = learner(run.spec.learner).complete(run.spec.params)
        rest = replace(run.spec, params={name: v for name, v in others.items() if name != parameter.name})
        key = (run.data, rest, run.validation, values, positive)
        self.curve = self.compute("Tuning", key, partial(tune, run, parameter, values, positive))
        self._errors = self.curve.errors(self.measure.value) if self.curve else None
        for made, name, index in zip(
            (self.use_best, self.use_one_se), ("best", "1-SE"), self._picks, strict=True
        ):
            made.setEnabled(index is not None)
            made.setText(f"Use {name}: {'…' if index is None else value_text(values[index])}")
        if (curve := self.curve) and (errors := self._errors) and (entry := self.workspace.entry):
            current = self._current(parameter)
            self.card.set_title(f"{entry.name}: error by {parameter.label.lower()}")
            as_percent = self.measure.value == "error"
            self.plot.begin(parameter, values, self.measure.currentText() + ", %" * as_percent)
            self.plot.set_axis("left", scale=100 if as_percent else 1)
            figures.draw(self.plot, curve, errors, theme.model_colour(entry.id), current)
            figures.fill(self.table, curve, errors, current, as_percent)
            self.say(figures.caption(curve, errors, current, as_percent), self._warning(curve))

    @property
    def _picks(self) -> tuple[int | None, int | None]:
        return (self._errors.best, self._errors.one_se) if self._errors else (None, None)

    def _show_controls(self) -> Number:
        run = self.run
        parameters = {each.name: each for each in tunable(run.spec.learner, run.data.schema)}
        self.setting.set_options({name: each.label for name, each in parameters.items()})
        self.measure.set_options(measure_titles(run.data.schema, run.loss))
        parameter = parameters[self.setting.value]
        self.setting.setToolTip(tooltip(parameter.help))
        for field, end in zip(self.ends, self._range(parameter), strict=True):
            field.parameter = replace(parameter, default=parameter.low)  # an end cannot be automatic
            field.set_value(end)
        return parameter

    def _range(self, parameter: Number) -> tuple[float, float]:
        typed = self._ranges.get((self.run.spec.learner, parameter.name))
        return typed or usual_range(parameter, self.run.data)

    def _current(self, parameter: Number) -> float | None:
        assert self.workspace.entry
        return parameter.read(self.workspace.entry.spec.params.get(parameter.name, parameter.default))

    def _warning(self, curve: TuningCurve) -> str:
        if curve.problems:
            return curve.problems[0]
        if (self.workspace.selected, curve.parameter.name, self._current(curve.parameter)) in self._tuned:
            held = counted(curve.held_out, "held-out row")
            return (
                f"The {held} had no part in tuning, so they remain a fair test." if curve.held_out else _TUNED
            )
        return _PRUNED if self.run.spec.params.get("prune", "none") != "none" else ""

    def _forget(self) -> None:
        self._ranges.clear()
        self._tuned.clear()

    def _range_typed(self) -> None:
        low, high = sorted(field.value or 0 for field in self.ends)
        self._ranges[self.run.spec.learner, self.setting.value] = (low, high)
        self.redraw()

    def _adopt(self, index: int | None) -> None:
        if self.curve and index is not None and self.workspace.selected is not None:
            parameter, value = self.curve.parameter, self.curve.values[index]
            self._tuned.add((self.workspace.selected, parameter.name, value))
            self.workspace.set_params(f"Set {parameter.label.lower()}", **{parameter.name: value})
            self.redraw()  # for the warning, also where the model had this value already

    def _step(self, steps: int) -> None:
        if self.curve:
            values, current = self.curve.values, self._current(self.curve.parameter) or 0
            here = bisect_right(values, current) - 1 if steps > 0 else bisect_left(values, current)
            self._adopt(min(max(here + steps, 0), len(values) - 1))

    def _clicked(self, x: float, _y: float) -> None:
        if self.curve:
            self._adopt(int(np.abs(self.plot.places - x).argmin()))
