"""A field for a declared Number."""

import math

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox

from engine.errors import UserError
from engine.models.parameters import Integer, Number
from gui.theme import theme

_LADDER = [float(f"{digit}e{power}") for power in range(-6, 8) for digit in (1, 2, 5)]


class NumberField(QAbstractSpinBox):
    """Empty means automatic, where the parameter allows it."""

    edited = Signal(object)
    rejected = Signal(str)

    def __init__(self, parameter: Number) -> None:
        super().__init__()
        self.parameter = parameter
        self.value: float | None = None
        self.setAccessibleName(parameter.label)
        self.lineEdit().setPlaceholderText(parameter.automatic if parameter.default is None else "")
        self._typing = False
        self.lineEdit().textEdited.connect(self._began_typing)
        self.editingFinished.connect(self._typed)

    def set_value(self, value: float | None) -> None:
        self.value, self._typing = value, False
        self.lineEdit().setText("" if value is None else f"{value:.10g}")
        self.lineEdit().setCursorPosition(0)

    def sizeHint(self) -> QSize:
        return QSize(theme.px(96), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(60), super().sizeHint().height())

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return (
            QAbstractSpinBox.StepEnabledFlag.StepUpEnabled | QAbstractSpinBox.StepEnabledFlag.StepDownEnabled
        )

    def stepBy(self, steps: int) -> None:
        self._typed()
        parameter = self.parameter
        low, high = parameter.tuning or (parameter.low, parameter.high)
        if self.value is None:
            value = low
        elif parameter.log:
            ahead = [
                rung
                for rung in _LADDER
                if (rung - self.value) * steps > 0 and (rung >= 1 or not isinstance(parameter, Integer))
            ]
            value = (
                (ahead[0] if steps > 0 else ahead[-1])
                if ahead
                else parameter.low
                if steps < 0
                else self.value
            )
        else:
            size = (
                1 if isinstance(parameter, Integer) else 10 ** math.floor(math.log10(min(high - low, 10) / 5))
            )
            value = round(self.value + steps * size, 10)
        self._accept(parameter.read(min(max(value, parameter.low), parameter.high)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _began_typing(self) -> None:
        self._typing = True

    def _typed(self) -> None:
        if not self._typing:
            return
        # A comma marks thousands in a whole number, and decimals in any other.
        text = self.text().strip()
        grouped = isinstance(self.parameter, Integer) and all(len(part) == 3 for part in text.split(",")[1:])
        try:
            self._accept(self.parameter.read(text.replace(",", "" if grouped else ".")))
        except UserError:
            self.set_value(self.value)
            self.rejected.emit(f"{self.parameter.label} must be {self.parameter.expected}, not “{text}”.")

    def _accept(self, value: float | None) -> None:
        changed = value != self.value
        self.set_value(value)
        if changed:
            self.edited.emit(value)
