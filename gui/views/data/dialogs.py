"""Ordering labels, making two classes, and filtering rows."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from engine.data.choices import TwoClass, chosen_column, chosen_kind, with_order
from engine.data.distribution import Distribution
from engine.data.filters import COMPARISONS, Condition, Filter
from engine.data.labels import number_label
from engine.data.limits import MOST_LEVELS
from engine.data.prepare import Prepared
from engine.data.schema import Column, Kind
from engine.data.typed import typed_number
from engine.errors import UserError
from engine.wording import quoted
from gui.theme import theme
from gui.widgets.controls import IconButton, Label, Picker, button, column, row
from gui.widgets.dialog import Dialog
from gui.workspace import Workspace


def _label_list(name: str) -> QListWidget:
    labels = QListWidget()
    labels.setAccessibleName(name)
    labels.setSpacing(theme.px(2))
    labels.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return labels


class OrderDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace, category: Column) -> None:
        super().__init__(parent, "Order the labels", "Use this order")
        self._workspace, self._name = workspace, category.name
        self.levels = _label_list("Labels, from low to high")
        self.levels.addItems(category.levels)
        self.levels.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.levels.setCurrentRow(0)
        about = Label(
            f"Drag the labels of {quoted(category.name)} into order, lowest first. "
            "A tree then splits only between neighbours.",
            wrap=True,
        )
        up = IconButton("arrow-up", "Move up", lambda: self._move(-1))
        down = IconButton("arrow-down", "Move down", lambda: self._move(1))
        body = column(about, row(self.levels, column(up, down, None)))
        self.set_body(body, *([button("No order", self._drop_order)] if category.ordered else []))
        self.resize(theme.px(360), theme.px(340))

    def confirm(self) -> None:
        levels = [self.levels.item(index).text() for index in range(self.levels.count())]
        self._workspace.change_data("Order labels", with_order(self._workspace.choices, self._name, levels))

    def _move(self, step: int) -> None:
        place = self.levels.currentRow()
        if 0 <= place + step < self.levels.count():
            self.levels.insertItem(place + step, self.levels.takeItem(place))
            self.levels.setCurrentRow(place + step)

    def _drop_order(self) -> None:
        self._workspace.change_data("Remove order", with_order(self._workspace.choices, self._name, None))
        self.accept()


class TwoClassDialog(Dialog):
    def __init__(
        self, parent: QWidget, workspace: Workspace, prepared: Prepared, spread: Distribution
    ) -> None:
        super().__init__(parent, "Make two classes", "Make two classes")
        self._workspace, self._target = workspace, spread.column
        self._facts = prepared.table.facts_of(self._target.name)
        now = prepared.choices.two_class or TwoClass()
        name = quoted(self._target.name)
        self.label = Picker("Class", {level: level for level in self._target.levels[:MOST_LEVELS]})
        self.label.set_value(now.label)
        self.cut = QLineEdit()
        self.cut.setAccessibleName("Cut")
        self.cut.setText(f"{spread.median:.6g}" if now.cut is None else number_label(now.cut))
        if self._target.is_category:
            body = column(
                Label(f"Predict whether {name} is this class or any other:", wrap=True), self.label, None
            )
        else:
            body = column(Label(f"Predict whether {name} is above:", wrap=True), self.cut, None)
        self.set_body(body, *([button("Undo the split", self._drop)] if prepared.choices.two_class else []))
        self.setMinimumWidth(theme.px(380))

    def confirm(self) -> None:
        if self._target.is_category:
            two_class = TwoClass(label=self.label.value)
        else:
            two_class = TwoClass(cut=typed_number(self.cut.text(), Kind.NUMBER, self._facts))
        self._workspace.change_data("Make two classes", replace(self._workspace.choices, two_class=two_class))

    def _drop(self) -> None:
        self._workspace.change_data("Restore the target", replace(self._workspace.choices, two_class=None))
        self.accept()


class FilterDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace, prepared: Prepared) -> None:
        super().__init__(parent, "Filter rows", "Add filter")
        self._workspace, self._table = workspace, prepared.table
        self.column = Picker(
            "Column", {name: name for name in self._table.names}, lambda _: self._show_column()
        )
        self.condition = Picker("Condition", on_pick=lambda _: self._show_condition())
        self.value = QLineEdit()
        self.value.setAccessibleName("Value")
        self.labels = _label_list("Labels")
        pickers = row(self.column, self.condition, self.value, stretch=(3, 2, 2))
        self.set_body(column(Label("Use only the rows where"), pickers, self.labels, None))
        self.setMinimumWidth(theme.px(440))
        self._show_column()

    @property
    def _kind(self) -> Kind:
        return chosen_kind(self._table, self._workspace.choices, self.column.value)

    def confirm(self) -> None:
        name, condition, choices = self.column.value, self.condition.value, self._workspace.choices
        added = Filter(name, condition)
        if condition in COMPARISONS:
            text = self.value.text().strip()
            number = typed_number(text, self._kind, self._table.facts_of(name))
            added = replace(added, number=number, labels=(text,) if self._kind == Kind.DATE else ())
        elif condition != Condition.PRESENT:
            items = (self.labels.item(index) for index in range(self.labels.count()))
            added = replace(
                added, labels=tuple(i.text() for i in items if i.checkState() == Qt.CheckState.Checked)
            )
            if not added.labels:
                raise UserError("Tick at least one label.")
        if added not in choices.filters:
            self._workspace.change_data("Filter rows", replace(choices, filters=(*choices.filters, added)))

    def _show_column(self) -> None:
        self.labels.clear()
        conditions = [*COMPARISONS, Condition.PRESENT]
        if self._kind not in (Kind.NUMBER, Kind.DATE):
            labels = chosen_column(self._table, self._workspace.choices, self.column.value)[0].levels
            self.labels.addItems(labels[:MOST_LEVELS])
            for index in range(self.labels.count()):
                self.labels.item(index).setCheckState(Qt.CheckState.Unchecked)
            conditions = [Condition.ONE_OF, Condition.NONE_OF, Condition.PRESENT]
        self.condition.set_options({condition: condition.value for condition in conditions})
        self.value.setPlaceholderText("2024-01-31" if self._kind == Kind.DATE else "a number")
        self._show_condition()

    def _show_condition(self) -> None:
        self.value.setVisible(self.condition.value in COMPARISONS)
        self.labels.setVisible(self.condition.value in (Condition.ONE_OF, Condition.NONE_OF))
        self.complain("")
        self.adjustSize()
