"""A figure as the report's HTML holds it: a PNG for a browser, or its recorded strokes for a PDF."""

import base64
import re
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QPainter, QPicture, QPyTextObject, QTextDocument, QTextFormat

from gui.export.figure import Figure, png


@dataclass(frozen=True)
class Picture:
    title: str
    source: str  # a data URI
    size: QSize


def bitmap(figure: Figure) -> Picture:
    return _picture(figure, "image/png", png(figure.image()))


def recording(figure: Figure) -> Picture:
    strokes = QPicture()
    figure.paint(QPainter(strokes))
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    strokes.save(buffer)
    return _picture(figure, f"image/x-qpicture;width={figure.size.width()}", bytes(buffer.data().data()))


def _picture(figure: Figure, kind: str, content: bytes) -> Picture:
    return Picture(figure.title, f"data:{kind};base64,{base64.b64encode(content).decode()}", figure.size)


class Recordings(QPyTextObject):
    """Plays each in the place of an image, so that lines stay sharp and text stays text."""

    def intrinsicSize(self, document: QTextDocument, position: int, style: QTextFormat) -> QSizeF:
        return QSizeF(style.toImageFormat().width(), style.toImageFormat().height())

    def drawObject(
        self,
        painter: QPainter,
        box: QRectF | QRect,
        document: QTextDocument,
        position: int,
        style: QTextFormat,
    ) -> None:
        _, width, content = re.split(";width=|;base64,", style.toImageFormat().name())
        strokes = QPicture()
        strokes.setData(base64.b64decode(content))
        painter.save()
        painter.translate(box.topLeft())
        painter.scale(*[box.width() / int(width)] * 2)
        strokes.play(painter)
        painter.restore()
