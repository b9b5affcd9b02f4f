"""The row of controls above a map: its axes, and what becomes of the other predictors."""

from enum import StrEnum
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from engine.data.dataset import Dataset
from engine.maps.generated import FRAME, SHAPE
from engine.maps.plane import Plane, axis_names, plane_of, telling_pair
from engine.maps.scatter import Scatter, scatter_of
from engine.maps.surface import Slice
from engine.wording import counted, listed, quoted
from gui.view import View
from gui.widgets.axis_pickers import AxisPickers
from gui.widgets.case_picker import CasePicker
from gui.widgets.controls import Label, Picker, boxed, button, check_box, row
from gui.widgets.generator_bar import GeneratorBar, generated_table, start_generated

_MOST_NAMED = 3


class Others(StrEnum):
    TYPICAL = "Slice at typical values"
    CASE = "Slice through a row"
    REFIT = "Refit on the axes alone"


class PlaneBar(QWidget):
    """On generated data it gives way to the generator's controls. The first of `modes` is the default."""

    def __init__(self, view: View, modes: tuple[Others, ...]) -> None:
        super().__init__()
        self._view, self._modes = view, modes
        self._picked: tuple[str, str] | None = None
        self._about = ""  # the target for which the user picked
        self._case_position = 0
        self._axes = AxisPickers(self._pick)
        self.across, self.up = self._axes.across, self._axes.up
        options = {mode: mode.value for mode in modes}
        self.others = Picker("The other predictors", options, lambda _: view.redraw())
        self.case = CasePicker(view.workspace)
        self.far_rows = check_box("Far rows", view.redraw, tip="Widen the axes to take in every row.")
        self.generator = GeneratorBar(view.workspace)
        tip = "Start new work on made-up rows, whose truth is known and which you can paint."
        self._generate = button("Generate data", self.generate, tip=tip)
        axes = Label("Across", "muted"), self.across, Label("Up", "muted"), self.up
        self._own_data = boxed(
            row(*axes, self.others, self.case, self.far_rows, None, self._generate, margins=(4, 0, 0, 0))
        )
        self.setLayout(row(self._own_data, self.generator, None, stretch=(10_000, 0, 1), spacing=0))
        for waiting in (self.generator, self.others, self.case, self.far_rows):
            waiting.hide()

    @property
    def refits(self) -> bool:
        return bool(self.others.value == Others.REFIT)

    @property
    def case_id(self) -> int | None:
        """The row that the slice goes through, if it is not at typical values."""
        on_show = self.case.isVisibleTo(self)
        return int(self._view.data.row_ids[self._case_position]) if on_show else None

    def generate(self) -> None:
        window: Any = self.window()
        shape = SHAPE.default if self._view.data.schema.classes else "curve"
        start_generated(window.documents, self._view.workspace.view, shape)

    def scatter(self) -> Scatter | None:
        """Call it in `refresh`. The rows on the chosen plane, or None until they have been placed."""
        view, data = self._view, self._view.data
        table = generated_table(view.workspace)
        self._own_data.setVisible(table is None)
        self.generator.setVisible(table is not None)
        if table:
            self.generator.follow(table.recipe)
        if not (names := table.names[:2] if table else self._names(data)):
            return None
        frame, crop = FRAME if table else 0.0, not self.far_rows.isChecked()
        across, up = names
        found = view.compute(
            "Placing the rows",
            (data, names, frame, crop),
            lambda _: scatter_of(data, plane_of(data, across, up, frame, crop)),
        )
        if found:
            self._follow(found.plane, data)
        return found

    def sentence(self, plane: Plane, through: Slice | None) -> str:
        """Which model the map shows, when it cannot show the whole of the real one."""
        if not (count := plane.others(self._view.data.schema)):
            return ""
        if self.refits:
            axes = listed([quoted(name) for name in plane.predictors])
            return f"Refitted on {axes} alone: not the real model."
        why = "at typical values" if self.case_id is None else f"as in row {self.case_id + 1:,}"
        if through and 0 < count == plane.others(through.schema) <= _MOST_NAMED:
            return f"A slice of the real model at {listed(through.held)} ({why.removeprefix('at ')})."
        return f"A slice of the real model, with {counted(count, 'other predictor')} held {why}."

    def title(self, name: str, plane: Plane) -> str:
        """The same in brief, so that an exported figure says it too."""
        if not plane.others(self._view.data.schema):
            return name
        return f"{name} ({'refitted' if self.refits else 'a slice'})"

    def _names(self, data: Dataset) -> tuple[str, str] | None:
        names, target, picked = axis_names(data.schema), data.schema.target.name, self._picked
        if not (picked and self._about == target and picked[0] in names and picked[1] in (*names, target)):
            picked = self._view.compute("Choosing the axes", data, partial(telling_pair, data))
        if picked:
            self._axes.offer(names, picked, target)
        return picked

    def _follow(self, plane: Plane, data: Dataset) -> None:
        has_others = bool(plane.others(data.schema))
        self.others.setVisible(has_others and len(self._modes) > 1)
        self.case.setVisible(has_others and self.others.value == Others.CASE)
        self._case_position = self.case.follow(data)
        self.far_rows.setVisible(plane.x.cropped or plane.y.cropped or self.far_rows.isChecked())

    def _pick(self) -> None:
        self._picked, self._about = self._axes.pair, self._view.data.schema.target.name
        self._view.redraw()
