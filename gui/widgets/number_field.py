"""A field for a declared Number."""

import math

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox

from engine.data.numbers import sign_of
from engine.data.typed import parse_typed
from engine.errors import UserError
from engine.models.parameters import Integer, Number
from engine.wording import quoted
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
        self._usual = parameter.tuning[0] if parameter.tuning else 0.0  # steps start here, if it is empty
        self.setAccessibleName(parameter.label)
        self.lineEdit().setPlaceholderText(parameter.automatic if parameter.default is None else "")
        self._typing = False
        self.lineEdit().textEdited.connect(self._began_typing)
        self.editingFinished.connect(self._typed)

    def set_value(self, value: float | None) -> None:
        """What is being typed stays, unless the value has changed under it."""
        if not (self._typing and value == self.value):
            self._show(value)

    def show_usual(self, usual: float) -> None:
        """What automatic comes to."""
        self._usual = usual
        self.lineEdit().setPlaceholderText(f"{usual:,.4g} (automatic)")

    def text_of(self, value: float) -> str:
        return f"{value:.10g}"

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
        start = self._usual if self.value is None else self.value
        value = _next_rung(parameter, start, steps) if parameter.log else start + steps * _step(parameter)
        self._accept(parameter.read(min(max(round(value, 10), parameter.low), parameter.high)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _began_typing(self) -> None:
        self._typing = True

    def _typed(self) -> None:
        if not self._typing:
            return
        try:
            value = _read(self.parameter, self.text().strip())
        except UserError as error:
            self._show(self.value)
            self.rejected.emit(str(error))
        else:
            self._accept(value)

    def _accept(self, value: float | None) -> None:
        changed = value != self.value
        self._show(value)
        if changed:
            self.edited.emit(value)

    def _show(self, value: float | None) -> None:
        self.value, self._typing = value, False
        self.lineEdit().setText("" if value is None else self.text_of(value))
        self.lineEdit().setCursorPosition(0)


def _read(parameter: Number, text: str) -> float | None:
    # 30% must not pass for 30.
    number = math.nan if sign_of(text) else parse_typed(text, whole=isinstance(parameter, Integer))
    try:
        return parameter.read(text if math.isnan(number) else number)
    except UserError:
        raise UserError(f"{parameter.label} must be {parameter.expected}, not {quoted(text)}.") from None


def _step(parameter: Number) -> float:
    low, high = parameter.tuning or (parameter.low, parameter.high)
    return 1 if isinstance(parameter, Integer) else 10 ** math.floor(math.log10(min(high - low, 10) / 5))


def _next_rung(parameter: Number, value: float, steps: int) -> float:
    rungs = [rung for rung in _LADDER if rung >= 1 or not isinstance(parameter, Integer)]
    if steps > 0 and value == 0 and parameter.tuning and parameter.tuning[0] > 0:
        return parameter.tuning[0]  # the rungs below it do next to nothing
    if steps > 0:
        return min((rung for rung in rungs if rung > value), default=value)
    return max((rung for rung in rungs if rung < value), default=parameter.low)
