"""One case to predict: a row of the data, whose values can be typed over or blanked."""

import math
import sys
from collections.abc import Collection, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.data.schema import Column
from engine.models.parameters import Number
from gui.theme import theme
from gui.turns import in_turn
from gui.widgets.case_picker import CasePicker
from gui.widgets.controls import IconButton, Label, Picker, ShortLabel, boxed, button, column, row, scrolling
from gui.widgets.number_field import NumberField
from gui.workspace import Workspace

_MOST_FIELDS = 30  # the others are found by name
_NEW_FIELDS_A_TURN = 6  # of the event loop, as making them all would stall the window
_MISSING = -1
_MOST_CHARACTERS = 11


class _AnyNumber(Number):
    @property
    def expected(self) -> str:
        return "a number"


class _BriefField(NumberField):
    def text_of(self, value: float) -> str:
        """Rounded where its end, which may be the exponent, would be out of sight."""
        text = super().text_of(value)
        return text if len(text) <= _MOST_CHARACTERS else f"{value:.5g}"


class ValueField(QWidget):
    edited = Signal(float)
    rejected = Signal(str)

    def __init__(self, predictor: Column) -> None:
        super().__init__()
        self.name = ShortLabel(predictor.name)
        self.input: Picker | NumberField
        if predictor.is_category:
            options = {_MISSING: "(missing)", **dict(enumerate(predictor.levels))}
            self.input = Picker(predictor.name, options, self._edited)
        else:
            most, name = sys.float_info.max, predictor.name
            self.input = _BriefField(
                _AnyNumber(name=name, label=name, help="", automatic="(missing)", low=-most, high=most)
            )
            self.input.setButtonSymbols(NumberField.ButtonSymbols.NoButtons)
            self.input.edited.connect(self._edited)
            self.input.rejected.connect(self.rejected)
        self.blank = IconButton("eraser", f"Blank {predictor.name}", lambda: self.edited.emit(math.nan))
        for part in (self.name, self.input):  # so that the fields line up, whatever they hold
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(row(self.name, self.input, self.blank, stretch=(5, 3, 0), spacing=4))

    def show_value(self, value: float, matters: bool) -> None:
        missing = math.isnan(value)
        if isinstance(self.input, Picker):
            self.input.set_value(_MISSING if missing else int(value))
        else:
            self.input.set_value(None if missing else value)
        self.input.setMinimumWidth(theme.px(104))
        self.setMinimumHeight(self.sizeHint().height())
        self.name.setFont(theme.font(bold=matters))
        self.blank.setEnabled(not missing)

    def _edited(self, value: float | None) -> None:
        missing = value is None or (isinstance(self.input, Picker) and value == _MISSING)
        self.edited.emit(math.nan if missing else value)


class CaseEditor(QWidget):
    """Call `follow` on each refresh and change of case. Edits last until another row is chosen."""

    edited = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.position = 0  # of the chosen row in the data
        self.fields: dict[int, ValueField] = {}
        self._data: Dataset | None = None
        self._typed: dict[int, float] = {}
        self._order: list[int] = []
        self._shown: list[int] = []
        self._mattering: Collection[int] = ()
        self.picker = CasePicker(workspace)
        self._restore = IconButton("arrow-counter-clockwise", "Back to the row’s own values", self.restore)
        self.search = QLineEdit(placeholderText="Find a variable")
        self.search.setAccessibleName("Find a variable")
        self.search.textChanged.connect(self._show_fields)
        self.problem = Label(role="warning", wrap=True)
        self._more = Label(role="muted", wrap=True)
        self._list = column(spacing=3)
        fields = scrolling(boxed(column(self._list, self._more, None, margins=(0, 0, 2, 0))))
        top = row(self.picker, self._restore, None, button("Blank all", self._blank_all, "link"), spacing=2)
        self.setLayout(column(top, self.search, self.problem, fields, stretch=fields, margins=(6, 2, 0, 0)))

    @property
    def values(self) -> Floats:
        """The case, coded like a row of the data's `x`."""
        assert self._data is not None
        values: Floats = self._data.x[self.position].copy()
        values[list(self._typed)] = list(self._typed.values())
        return values

    @property
    def is_edited(self) -> bool:
        """If so, the row's true outcome says nothing about the case."""
        return self._data is not None and not np.array_equal(self.values, self._data.x[self.position], True)

    def follow(self, data: Dataset, first: Sequence[int] = ()) -> Floats:
        """Show the workspace's case and return its `values`. The predictors in `first` head the list."""
        position = self.picker.follow(data)
        if data is not self._data or position != self.position:
            self._typed = {}
            self.problem.hide()
        if self._data is None or data.schema.predictors != self._data.schema.predictors:
            self._list_only([])
            for field in self.fields.values():
                field.deleteLater()
            self.fields = {}
            self.search.blockSignals(True)
            self.search.clear()
            self.search.blockSignals(False)
        self._data, self.position = data, position
        self._order = list(dict.fromkeys([*first, *range(len(data.schema.predictors))]))
        self.search.setVisible(len(self._order) > _MOST_FIELDS)
        self._show_fields()
        return self.values

    def stress(self, predictors: Collection[int]) -> None:
        """Show these predictors' names in bold."""
        self._mattering = predictors
        self._show_fields()

    def set_value(self, predictor: int, value: float) -> None:
        self._change({**self._typed, predictor: value})

    def restore(self) -> None:
        self._change({})

    def _blank_all(self) -> None:
        self._change(dict.fromkeys(self._order, math.nan))

    def _change(self, typed: dict[int, float]) -> None:
        self._typed = typed
        self.problem.hide()
        self._show_fields()
        self.edited.emit()

    def _refuse(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.show()

    def _show_fields(self) -> None:
        assert self._data is not None
        names, wanted, values = self._data.schema.names, self.search.text().strip().casefold(), self.values
        found = [j for j in self._order if wanted in names[j].casefold()]
        listed = found[:_MOST_FIELDS]
        unmade = [place for place, j in enumerate(listed) if j not in self.fields][_NEW_FIELDS_A_TURN:]
        self._list_only(listed[: unmade[0]] if unmade else listed)
        if unmade:
            in_turn(self, self._show_fields)
        for j in self._shown:
            self.fields[j].show_value(float(values[j]), j in self._mattering)
        more = len(found) - len(listed)
        self._more.setText(
            f"Find the other {more:,} by name." if more else "" if found else "None is so named."
        )
        self._restore.setEnabled(self.is_edited)

    def _list_only(self, predictors: list[int]) -> None:
        kept = len(self._shown) if predictors[: len(self._shown)] == self._shown else 0
        for j in self._shown[kept:]:
            self._list.removeWidget(self.fields[j])
            self.fields[j].hide()
        self._shown = predictors
        before: QWidget = self.fields[predictors[kept - 1]].blank if kept else self.search
        for j in predictors[kept:]:
            field = self.fields.get(j) or self._new_field(j)
            self._list.addWidget(field)
            field.show()
            self.setTabOrder(before, field.input)
            self.setTabOrder(field.input, field.blank)
            before = field.blank

    def _new_field(self, predictor: int) -> ValueField:
        assert self._data is not None
        field = self.fields[predictor] = ValueField(self._data.schema.predictors[predictor])
        field.edited.connect(partial(self.set_value, predictor))
        field.rejected.connect(self._refuse)
        return field
