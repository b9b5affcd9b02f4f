"""The threshold as a number and a slider, and jumps to the best one for a purpose."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QWidget

from engine.evaluation import best
from engine.evaluation.sketch import CurvePicture, threshold_text
from engine.models.parameters import Number
from engine.run import Run
from gui.widgets.controls import NOTCHES, Label, Picker, boxed, row, slider
from gui.widgets.glossary import TermLabel
from gui.widgets.number_field import NumberField
from gui.worker import Job
from gui.workspace import Workspace


@dataclass(frozen=True)
class _Goal:
    title: str
    find: Callable[..., float] | None = None  # of the curve and each parameter's value
    parameters: tuple[Number, ...] = ()


def _cost(name: str, default: float) -> Number:
    return Number(name=name, label=f"{name} cost", help="", default=default, low=1e-6, high=1e9, log=True)


def _wanted(name: str) -> Number:
    return Number(name=name, label="At least", help="", default=0.9, low=0, high=1, tuning=(0, 0.1))


_BY_HAND = ""
_GOALS = {
    _BY_HAND: _Goal("Jump to…"),
    "default": _Goal("The default"),
    "youden": _Goal("Best Youden index", best.best_youden),
    "f1": _Goal("Best F1", best.best_f1),
    "cost": _Goal("Lowest cost", best.lowest_cost, (_cost("FP", 1), _cost("FN", 5))),
    "sensitivity": _Goal("Wanted sensitivity", best.for_sensitivity, (_wanted("sensitivity"),)),
    "specificity": _Goal("Wanted specificity", best.for_specificity, (_wanted("specificity"),)),
}


class _Threshold(Number):
    @property
    def expected(self) -> str:
        return "a number, such as 0.5"


class _ThresholdField(NumberField):
    def __init__(self, on_step: Callable[[int], None]) -> None:
        super().__init__(
            _Threshold(name="threshold", label="The threshold", help="", default=0.5, low=-1e300, high=1e300)
        )
        self._on_step = on_step
        self.picture: CurvePicture | None = None

    def text_of(self, value: float) -> str:
        return threshold_text(self.picture.curve, value, 4) if self.picture else super().text_of(value)

    def stepBy(self, steps: int) -> None:
        self.editingFinished.emit()
        self._on_step(steps)


class ThresholdBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._picture: CurvePicture | None = None
        self._job: Job | None = None
        self._jumped_to: float | None = None
        self.field = _ThresholdField(self.nudge)
        self.field.edited.connect(workspace.set_threshold)
        self.field.rejected.connect(workspace.failed)
        self.slider = slider("Threshold")
        self.slider.actionTriggered.connect(self._slid)
        self.slider.sliderReleased.connect(self._drop_goal)
        self.slider.sliderReleased.connect(workspace.threshold_settled)
        self.goal = Picker(
            "Jump to a threshold", {key: goal.title for key, goal in _GOALS.items()}, self._jump
        )
        self.fields = {p.name: self._goal_field(p) for goal in _GOALS.values() for p in goal.parameters}
        self._extras = {
            name: boxed(row(Label(f.parameter.label, "muted"), f)) for name, f in self.fields.items()
        }
        self.title = TermLabel("Threshold", "threshold", "heading")
        items = (self.title, self.field, self.slider, self.goal, *self._extras.values())
        self.setLayout(row(*items, stretch=self.slider, margins=(4, 0, 0, 0)))
        self._show_goal(_BY_HAND)

    @property
    def is_tuned(self) -> bool:
        """Whether the threshold was chosen to suit the very rows on show."""
        return self._jumped_to is not None

    def set_picture(self, picture: CurvePicture | None) -> None:
        if picture is not self._picture:
            self._picture = self.field.picture = picture
            self._drop_goal()

    def follow(self, threshold: float) -> None:
        assert self._picture
        if self.is_tuned and threshold != self._jumped_to:
            self._drop_goal()
        self.field.set_value(threshold)
        if not self.slider.isSliderDown():
            low, high = self._picture.span
            self.slider.setValue(round((min(max(threshold, low), high) - low) / (high - low) * NOTCHES))

    def nudge(self, steps: int) -> None:
        if self._picture:
            self._workspace.set_threshold(self._picture.nudged(self._workspace.threshold, steps))

    def _slid(self) -> None:
        if self._picture:
            low, high = self._picture.span
            value = self._picture.rounded(low + (high - low) * self.slider.sliderPosition() / NOTCHES)
            self._workspace.set_threshold(value, settled=not self.slider.isSliderDown())

    def _goal_field(self, parameter: Number) -> NumberField:
        field = NumberField(parameter)
        field.set_value(parameter.default)
        field.edited.connect(lambda: self._jump(self.goal.value))
        field.rejected.connect(self._workspace.failed)
        return field

    def _show_goal(self, key: str) -> None:
        self.goal.set_value(key)
        for name, extra in self._extras.items():
            extra.setVisible(any(name == parameter.name for parameter in _GOALS[key].parameters))

    def _drop_goal(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = self._jumped_to = None
        # Hiding the fields would stretch the slider under the pointer.
        if not self.slider.isSliderDown():
            self._show_goal(_BY_HAND)

    def _jump(self, key: str) -> None:
        goal = _GOALS[key]
        if goal.find:
            self._show_goal(key)
        else:
            self._drop_goal()
        if key == "default":
            self._workspace.set_threshold(None)
        elif goal.find and self._picture:
            if self._job:
                self._job.cancel()
            values = [self.fields[parameter.name].value for parameter in goal.parameters]
            find = partial(goal.find, self._picture.curve, *values)
            arrive = partial(self._arrive, self._workspace, self._workspace.run)
            self._job = self._workspace.view_worker.submit(Job(goal.title, lambda _: find(), arrive))

    def _arrive(self, workspace: Workspace, run: Run | None, threshold: float) -> None:
        """By now other work may be open, and this bar may be gone."""
        if run and workspace.run and workspace.run.model is run.model:
            self._jumped_to = threshold
            workspace.set_threshold(threshold)
