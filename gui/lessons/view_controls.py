"""Setting a view's own controls by their names, as the student would."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QAbstractButton, QSlider, QWidget

from engine.wording import quoted, suggestion
from gui.turns import in_turn, steps_waiting
from gui.view_host import ViewHost
from gui.widgets.controls import Picker, Segments
from gui.widgets.table import TableView
from gui.widgets.tree_drawing import TreeCanvas
from gui.workspace import Workspace

Chooser = Picker | Segments | TableView | TreeCanvas
_KINDS = (TableView, TreeCanvas, Picker, Segments, QSlider, QAbstractButton)


class ViewControls(QObject):
    """A view offers some controls only once it has computed something, so each waits for its turn."""

    failed = Signal(str)

    def __init__(self, host: ViewHost, workspace: Workspace) -> None:
        super().__init__(host)
        self._host, self._workspace = host, workspace
        self.waiting: list[tuple[str, Any]] = []
        for worker in workspace.workers:
            worker.changed.connect(self._go_on, Qt.ConnectionType.QueuedConnection)

    def set(self, controls: Mapping[str, Any]) -> None:
        self.waiting = list(controls.items())
        self._go_on()

    def _go_on(self) -> None:
        while self.waiting:
            if steps_waiting():  # such as the first drawing of the view
                in_turn(self, self._go_on)
                return
            name, value = self.waiting[0]
            offered = self._offered()
            if self._workspace.busy and _is_command(offered.get(name)):
                return
            if name not in offered:
                hint = suggestion(name, list(offered), "controls") if offered else ""
                problem = f"This view has no control {quoted(name)}. {hint}"
            else:
                problem = _operate(offered[name], value)
            if problem and self._workspace.busy:
                return
            self.waiting = self.waiting[1:]
            if problem:
                self.failed.emit(problem)

    def _offered(self) -> dict[str, QWidget]:
        found = [each for kind in _KINDS for each in self._host.findChildren(kind)]
        usable = (each for each in found if each.isVisibleTo(self._host) and each.isEnabled())
        return {name: each for each in usable if (name := _name(each))}


def _is_command(control: QWidget | None) -> bool:
    """Pressed too early, it would act on a view that has nothing to show yet."""
    return isinstance(control, QAbstractButton) and not control.isCheckable()


def _name(control: QWidget) -> str:
    if isinstance(control, TreeCanvas):
        return "Node"
    if isinstance(control, TableView):  # the others are results, and may have a million rows
        return "Columns" if control.accessibleName() == "Columns" else ""
    return control.accessibleName() or (control.text() if isinstance(control, QAbstractButton) else "")


def _operate(control: QWidget, value: Any) -> str:
    """What is wrong with the value, or nothing once it is set."""
    name = quoted(_name(control))
    if isinstance(control, Chooser):
        return _choose(control, str(value))
    if isinstance(control, QSlider):
        if type(value) is not int or not control.minimum() <= value <= control.maximum():
            return f"{name} takes a whole number from {control.minimum()} to {control.maximum()}."
        control.setSliderPosition(value)  # as a drag does: some views heed nothing else
    elif not isinstance(value, bool):
        return f"{name} takes true or false."
    elif isinstance(control, QAbstractButton) and control.isChecked() != value:
        control.click()
    return ""


def _labels(control: Chooser) -> list[str]:
    if isinstance(control, Picker):
        return [control.itemText(index) for index in range(control.count())]
    if isinstance(control, Segments):
        return [each.text() for each in control.buttons.values()]
    if isinstance(control, TableView):
        return [control.cells.cell(row, 0).text for row in range(len(control.cells.order))]
    return [str(number) for number in control.chart.tree.numbers] if control.chart else []


def _choose(control: Chooser, label: str) -> str:
    if label not in (labels := _labels(control)):
        return (
            f"{quoted(_name(control))} has no choice {quoted(label)}. {suggestion(label, labels, 'choices')}"
        )
    index = labels.index(label)
    if isinstance(control, Picker):
        control.setCurrentIndex(index)
        control.activated.emit(index)
    elif isinstance(control, Segments):
        list(control.buttons.values())[index].click()
    elif isinstance(control, TableView):
        control.setCurrentIndex(control.cells.index(index, 0))
    else:
        control.select(index)
        control.node_chosen.emit(index)
    return ""
