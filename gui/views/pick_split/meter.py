"""What a split does: the mix on each of its sides, and the impurity before and after."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gui.text import shortened
from gui.theme import theme

_LINE, _BAR, _GAP = 18, 7, 7


@dataclass(frozen=True)
class Reading:
    label: str
    figure: str
    parts: tuple[tuple[float, str], ...] = ()  # side by side: a share of the bar, and its colour
    bold: bool = False


class Meter(QWidget):
    def __init__(self, lines: int) -> None:
        super().__init__()
        self.readings: list[Reading] = []
        self._lines = lines
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(theme.px(200), self._lines * theme.px(_LINE + _BAR + _GAP))

    def show_readings(self, readings: list[Reading]) -> None:
        self.readings = readings
        self.setAccessibleDescription("; ".join(f"{each.label}: {each.figure}" for each in readings))
        self.updateGeometry()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for index, reading in enumerate(self.readings):
                top = index * theme.px(_LINE + _BAR + _GAP)
                _paint(painter, QRectF(6, top, self.width() - 12, theme.px(_LINE)), reading)


def _paint(painter: QPainter, line: QRectF, reading: Reading) -> None:
    font = theme.font(12, reading.bold)
    metrics = QFontMetrics(font)
    left_over = line.width() - metrics.horizontalAdvance(reading.label) - 12
    figure = shortened(reading.figure, metrics, max(left_over, line.width() * 0.45))
    room = int(line.width()) - metrics.horizontalAdvance(figure) - 10
    painter.setFont(font)
    painter.setPen(QColor(theme.colours.ink))
    painter.drawText(line, Qt.AlignmentFlag.AlignLeft, shortened(reading.label, metrics, room))
    painter.drawText(line, Qt.AlignmentFlag.AlignRight, figure)
    bar = QRectF(line.left(), line.bottom(), line.width(), theme.px(_BAR))
    painter.fillRect(bar, QColor(theme.colours.border))
    for share, colour in reading.parts:
        bar.setWidth(share * line.width())
        painter.fillRect(bar, QColor(colour))
        bar.moveLeft(bar.right())
