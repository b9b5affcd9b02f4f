"""Reading the window as a person sees it."""

import html
import re
import time

from PySide6.QtCore import QBuffer, QEvent, QPoint
from PySide6.QtGui import QPainter, QTextDocumentFragment
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QGraphicsView,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QScrollBar,
    QTabBar,
    QWidget,
)

_CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
)


def turn(seconds=0.0):
    """As the event loop would."""
    end = time.monotonic() + seconds
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if time.monotonic() >= end:
            return
        time.sleep(0.002)


def shown(root, kind=QWidget):
    return [widget for widget in root.findChildren(kind) if widget.isVisible()]


def controls(root):
    """Without the parts of other controls, such as a spin box's line of text."""
    return [
        widget
        for widget in shown(root)
        if isinstance(widget, _CONTROLS)
        and not isinstance(widget, QScrollBar | QHeaderView)
        and not isinstance(widget.parent(), _CONTROLS)
    ]


def name_of(widget):
    return widget.accessibleName() or (widget.text() if isinstance(widget, QAbstractButton) else "")


def drawing(widget):
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setSize(widget.size())
    generator.setResolution(widget.logicalDpiX())
    with QPainter(generator) as painter:
        widget.render(painter, QPoint())
    return bytes(buffer.data().data()).decode()


def painted_text(widget):
    """Every piece of text that is really drawn, whichever way it got there."""
    return [html.unescape(text) for text in re.findall(r"<text[^>]*>([^<]*)</text>", drawing(widget))]


def as_read(text):
    """A tooltip, which Qt takes for markup if it looks like it."""
    return QTextDocumentFragment.fromHtml(text).toPlainText() if re.search(r"<\w+>", text) else text
