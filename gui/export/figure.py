"""A card drawn for paper: its title and all of its content, without its controls."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Protocol, runtime_checkable

import pyqtgraph as pg
from PySide6.QtCore import (
    QBuffer,
    QCoreApplication,
    QEvent,
    QMarginsF,
    QPoint,
    QRect,
    QRectF,
    QSize,
    QSizeF,
    Qt,
)
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter, QPen, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractGraphicsShapeItem,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QGraphicsLineItem,
    QGraphicsView,
    QLabel,
    QLineEdit,
    QScrollArea,
    QWidget,
)

from gui.export.svg import clipping_children, portable
from gui.theme import theme
from gui.widgets.card import Card
from gui.widgets.plot_frame import PlotFrame

SCREEN_DPI = 96
_MARGIN = 8
_SHARPNESS = 3  # pixels to one on screen: about 300 dots an inch
_MOST_PIXELS = 40_000_000
_LONGEST_SIDE = 30_000
_INSTRUCTION = re.compile(r"(?<=\.) (Click|Choose|Drag|Pick|Point|Press|Select|Try|Move) .*?(\.(?= |$)|$)")
_CONTROLS = (QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit)


@runtime_checkable
class Whole(Protocol):
    """Content that can be larger than what is on show."""

    def whole_size(self) -> QSizeF: ...

    def paint_whole(self, painter: QPainter) -> None: ...


class _SharpPainter(QPainter):
    """Qt counts a plot's line widths in the image's own pixels, so a sharper image would be fainter."""

    def setPen(self, pen: Any) -> None:
        super().setPen(_widened(pen, self) if isinstance(pen, QPen) else pen)


def _widened(pen: QPen, painter: QPainter) -> QPen:
    wider = QPen(pen)
    if pen.isCosmetic():
        wider.setWidthF((pen.widthF() or 1) * painter.device().devicePixelRatioF())
    return wider


class Figure:
    """Make it and use it within `on_paper`."""

    def __init__(self, card: Card) -> None:
        self.title = card.title
        header = card.header.geometry()
        below = [child for child in _children(card) if child.y() > header.bottom()]
        self._parts = [(isinstance(each, QScrollArea) and each.widget()) or each for each in below]
        sizes = [_full_size(part) for part in self._parts]
        self._boxes: list[QRect] = []
        top, grown = header.bottom() - theme.px(24) - _MARGIN, 0
        for child, size in zip(below, sizes, strict=True):
            self._boxes.append(QRect(QPoint(child.x(), child.y() - top + grown), size))
            grown += size.height() - child.height()
        right, bottom = max(box.right() for box in self._boxes), max(box.bottom() for box in self._boxes)
        self.size = QSize(right + _MARGIN, bottom + _MARGIN)

    def image(self) -> QImage:
        width, height = self.size.width(), self.size.height()
        ratio = min(_SHARPNESS, math.sqrt(_MOST_PIXELS / width / height), _LONGEST_SIDE / max(width, height))
        image = QImage(self.size * ratio, QImage.Format.Format_RGB32)
        image.fill(QColor(theme.colours.surface))
        image.setDevicePixelRatio(ratio)
        self.paint(_SharpPainter(image))
        image.setDevicePixelRatio(1)
        image.setDotsPerMeterX(round(SCREEN_DPI * ratio / 0.0254))
        image.setDotsPerMeterY(image.dotsPerMeterX())
        return image

    def svg(self) -> bytes:
        return portable(self._plain_svg())

    def cut_texts(self) -> int:
        """How many of its texts end short."""
        return self._plain_svg().count("…".encode())

    def _plain_svg(self) -> bytes:
        buffer, generator = QBuffer(), QSvgGenerator()
        generator.setOutputDevice(buffer)
        generator.setTitle(self.title)
        generator.setDescription("")
        generator.setResolution(SCREEN_DPI)
        generator.setSize(self.size)
        generator.setViewBox(QRect(QPoint(), self.size))
        self.paint(QPainter(generator))
        return bytes(buffer.data().data())

    def pdf(self) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setTitle(self.title)
        writer.setResolution(SCREEN_DPI)
        inches = QSizeF(self.size) / SCREEN_DPI
        writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
        writer.setPageMargins(QMarginsF())
        self.paint(QPainter(writer))
        return bytes(buffer.data().data())

    def paint(self, painter: QPainter) -> None:
        with painter:
            painter.fillRect(QRect(QPoint(), self.size), QColor(theme.colours.surface))
            painter.setPen(QColor(theme.colours.ink))
            painter.setFont(theme.font(bold=True))
            line = QRect(_MARGIN + 4, _MARGIN, self.size.width() - 2 * _MARGIN, theme.px(24))
            painter.drawText(
                line,
                0,
                painter.fontMetrics().elidedText(self.title, Qt.TextElideMode.ElideRight, line.width()),
            )
            for part, box in zip(self._parts, self._boxes, strict=True):
                _paint_widget(painter, part, box.topLeft())


def without_instructions(text: str) -> str:
    """Paper cannot be clicked or dragged."""
    return _INSTRUCTION.sub("", text)


def png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


@contextmanager
def on_paper() -> Iterator[None]:
    with theme.printing():
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        yield


def _full_size(widget: QWidget) -> QSize:
    return widget.whole_size().toSize() if isinstance(widget, Whole) else widget.size()


def _children(widget: QWidget) -> list[QWidget]:
    """Those on show, without the controls and the labels in line with them."""
    children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    shown = [child for child in children if child.isVisibleTo(widget) and not child.isWindow()]
    controls = [child.geometry() for child in shown if isinstance(child, _CONTROLS)]

    def names_a_control(child: QWidget) -> bool:
        middle = child.geometry().center().y()
        return isinstance(child, QLabel) and any(box.top() < middle < box.bottom() for box in controls)

    return [child for child in shown if not isinstance(child, _CONTROLS) and not names_a_control(child)]


def _paint_widget(painter: QPainter, widget: QWidget, at: QPoint) -> None:
    painter.save()
    painter.translate(at)
    if isinstance(widget, Whole):
        widget.paint_whole(painter)
    elif isinstance(widget, QGraphicsView):
        _paint_plot(painter, widget)
    elif isinstance(widget, QLabel) and widget.textFormat() == Qt.TextFormat.PlainText:
        _paint_label(painter, widget)
    else:
        widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag(0))
        for child in _children(widget):
            _paint_widget(painter, child, child.pos())
    painter.restore()


def _paint_label(painter: QPainter, label: QLabel) -> None:
    """Its own colour is the style sheet's, which stays that of the screen."""
    colours = {"muted": theme.colours.muted, "warning": theme.colours.warning}
    painter.setPen(QColor(colours.get(label.property("role"), theme.colours.ink)))
    painter.setFont(label.font())
    flags = label.alignment().value | Qt.TextFlag.TextWordWrap * label.wordWrap()
    painter.drawText(label.contentsRect().adjusted(max(label.indent(), 0), 0, 0, 0), flags, label.text())


def _paint_plot(painter: QPainter, plot: QGraphicsView) -> None:
    with ExitStack() as undo:
        for item in plot.scene().items():
            if isinstance(item, PlotFrame):
                undo.enter_context(item.on_paper())
            if hasattr(item, "setExportMode"):  # in which points are shapes, not small pictures
                item.setExportMode(True, {"antialias": True})
                undo.callback(item.setExportMode, False)
            if isinstance(item, pg.ViewBox) and isinstance(painter.device(), QSvgGenerator):
                undo.enter_context(clipping_children(item))
            for pen, set_pen in _own_pens(item):
                undo.callback(set_pen, pen)
                set_pen(_widened(pen, painter))
        plot.render(painter, QRectF(plot.viewport().geometry()), plot.viewport().rect())


def _own_pens(item: Any) -> list[tuple[QPen, Callable[[QPen], None]]]:
    """Those that never pass through _SharpPainter.setPen."""
    return (
        [(item.pen(), item.setPen)]
        if isinstance(item, QAbstractGraphicsShapeItem | QGraphicsLineItem)
        else []
    )
