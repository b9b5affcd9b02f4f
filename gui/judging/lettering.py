"""Names and totals written in the margins of a matrix."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from gui.text import wrapped

_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


def write(painter: QPainter, box: QRectF, text: str, upright: bool = False) -> None:
    """In the middle of the box. What is too long takes several lines if they fit, or else is cut short."""
    length, depth = (box.height(), box.width()) if upright else (box.width(), box.height())
    metrics = painter.fontMetrics()
    if len(text) > 2 and metrics.horizontalAdvance(text) > length:
        text = wrapped(text, painter.font(), length - 6, int(depth / metrics.height()))
    painter.save()
    painter.translate(box.center())
    painter.rotate(-90 if upright else 0)
    painter.drawText(QRectF(-length / 2, -depth / 2, length, depth), _CENTRED, text)
    painter.restore()
