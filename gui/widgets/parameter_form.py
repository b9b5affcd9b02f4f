"""A form made from declared parameters."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from engine.data.prepare import Prepared
from engine.models import parameters as declared
from engine.models.parameters import Parameter, Params
from gui.text import tooltip
from gui.widgets.class_grid import ClassGrid
from gui.widgets.controls import Label, Picker, boxed, button, check_box, column
from gui.widgets.glossary import TermLabel, explained_by
from gui.widgets.number_field import NumberField

Field = tuple[QWidget, Callable[[Any], None]]  # the widget, and how to show a value in it

_A_NUMBER = "a number"


class ParameterForm(QWidget):
    edited = Signal(str, object)

    def __init__(self, parameters: Sequence[Parameter], prepared: Prepared, unfolded: bool = False) -> None:
        super().__init__()
        self._prepared = prepared
        self._values: dict[str, Any] = {}
        self._showers: dict[str, Callable[[Any], None]] = {}
        self.fields: dict[str, QWidget] = {}
        self.problem = Label(role="warning", wrap=True)
        self.problem.hide()
        task = prepared.data.schema.task
        unfit = (declared.Hidden,) if prepared.data.schema.classes else (declared.Hidden, declared.PerClass)
        self.parameters = [p for p in parameters if p.only_for in (None, task) and not isinstance(p, unfit)]
        self._advanced: QWidget | None = None  # made when it is first unfolded
        self.more = button("", lambda: self._unfold(not self.unfolded), role="link")
        basic = self._grid([p for p in self.parameters if not p.advanced])
        self._column = column(basic, self.problem, self.more, spacing=5)
        self.setLayout(self._column)
        self.more.setVisible(any(p.advanced for p in self.parameters))
        self._unfold(unfolded)

    def show_values(self, values: Params) -> None:
        for parameter in self.parameters:
            value = values.get(parameter.name, parameter.default)
            if parameter.name not in self._values or value != self._values[parameter.name]:
                self._values[parameter.name] = value
                if show := self._showers.get(parameter.name):
                    show(value)
        for field in self.fields.values():
            if isinstance(field, NumberField) and field.parameter.usual:
                field.show_usual(field.parameter.usual(self._prepared.data.schema, self._values))

    def _unfold(self, unfolded: bool) -> None:
        self.unfolded = unfolded
        if unfolded and self._advanced is None:
            self._advanced = self._grid([p for p in self.parameters if p.advanced])
            self._column.insertWidget(1, self._advanced)
            values, self._values = self._values, {}
            self.show_values(values)
        if self._advanced:
            self._advanced.setVisible(unfolded)
        self.more.setText("Fewer settings" if unfolded else "More settings")

    def _grid(self, parameters: list[Parameter]) -> QWidget:
        grid = settings_grid()
        for index, parameter in enumerate(parameters):
            field, self._showers[parameter.name] = self._field(parameter, partial(self._edit, parameter.name))
            self.fields[parameter.name] = field
            add_setting(grid, index, parameter.label, field, parameter.help, parameter.name)
        return boxed(grid)

    def _edit(self, name: str, value: Any) -> None:
        self.problem.hide()
        self._values[name] = value
        self._showers[name](value)
        self.edited.emit(name, value)

    def _complain(self, message: str) -> None:
        self.problem.setText(message)
        self.problem.show()

    def _field(self, parameter: Parameter, edit: Callable[[Any], None]) -> Field:
        classes = self._prepared.data.schema.classes
        match parameter:
            case declared.Number():
                number = self._number(parameter, edit)
                return number, number.set_value
            case declared.Choice(or_number=declared.Number() as number_parameter):
                return self._choice_or_number(parameter, number_parameter, edit)
            case declared.Switch():
                box = check_box("", lambda: edit(box.isChecked()))
                return box, box.setChecked
            case declared.PerClass():
                opener = button("", lambda: self._open_grid(parameter, edit))
                return opener, lambda value: opener.setText("Set…" if value is None else "Change…")
            case declared.Choice():
                options = dict(parameter.options)
            case declared.NumberColumn():
                options = {name: name for name in self._prepared.number_columns}
            case _:
                options = {name: name for name in classes}
        picker = Picker(parameter.label, options, edit)
        return picker, picker.set_value

    def _number(self, parameter: declared.Number, edit: Callable[[Any], None]) -> NumberField:
        field = NumberField(parameter)
        field.edited.connect(edit)
        field.rejected.connect(self._complain)
        return field

    def _choice_or_number(
        self, choice: declared.Choice, number: declared.Number, edit: Callable[[Any], None]
    ) -> Field:
        field = self._number(number, edit)
        field.set_value(number.default if number.default is not None else number.low)
        options = {**choice.options, _A_NUMBER: number.label}
        picker = Picker(choice.label, options, lambda key: edit(field.value if key == _A_NUMBER else key))

        def show(value: Any) -> None:
            picker.set_value(value if value in choice.options else _A_NUMBER)
            field.setVisible(value not in choice.options)
            if value not in choice.options:
                field.set_value(value)

        return boxed(column(picker, field, spacing=4)), show

    def _open_grid(self, parameter: declared.PerClass, edit: Callable[[Any], None]) -> None:
        classes = self._prepared.data.schema.classes
        ClassGrid(parameter, classes, self._values.get(parameter.name), edit, self).open()


def settings_grid() -> QGridLayout:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setVerticalSpacing(5)
    grid.setColumnStretch(0, 5)
    grid.setColumnStretch(1, 6)
    return grid


def add_setting(grid: QGridLayout, index: int, name: str, field: QWidget, help_text: str, term: str) -> Label:
    label = TermLabel(name, term, role="muted", wrap=True)
    explained_by(field, term)
    field.setAccessibleName(name)
    for position, widget in enumerate((label, field)):
        widget.setToolTip(tooltip(help_text))
        # The columns keep their shares whatever they hold, so that all forms line up.
        policy = widget.sizePolicy()
        policy.setHorizontalPolicy(policy.Policy.Ignored)
        widget.setSizePolicy(policy)
        grid.addWidget(widget, index, position)
    return label
