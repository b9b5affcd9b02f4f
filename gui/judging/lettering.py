"""Names and totals written in the margins of a matrix."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from gui.text import shortened

_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
_WRAPPED = _CENTRED | Qt.TextFlag.TextWordWrap


def write(painter: QPainter, box: QRectF, text: str, upright: bool = False) -> None:
    """In the middle of the box. What is too long takes several lines if they fit, or else is cut short."""
    length, depth = (box.height(), box.width()) if upright else (box.width(), box.height())
    room, flags = QRectF(-length / 2, -depth / 2, length, depth), _CENTRED
    if len(text) > 2 and painter.fontMetrics().horizontalAdvance(text) > length:
        room.adjust(3, 0, -3, 0)
        needed = painter.boundingRect(room, _WRAPPED, text)
        if needed.width() <= room.width() and needed.height() <= depth:
            flags = _WRAPPED
        else:
            text = shortened(text, painter.fontMetrics(), room.width())
    painter.save()
    painter.translate(box.center())
    painter.rotate(-90 if upright else 0)
    painter.drawText(room, flags, text)
    painter.restore()
