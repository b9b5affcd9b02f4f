"""The report's HTML laid out on A4 pages, as a PDF."""

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
    QTextFormat,
)

from engine import __version__
from gui.colours import LIGHT
from gui.export.figure import SCREEN_DPI
from gui.report.markup import PAGE_WIDTH
from gui.report.paging import Placed, paged
from gui.report.pictures import Recordings
from gui.report.strips import strips_of
from gui.theme import theme

_TOP, _BOTTOM = 60, 76


def pdf(html: str, title: str, footer: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator(f"Timberline {__version__}")
    writer.setResolution(SCREEN_DPI)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    document = _laid_out(html, writer)
    height = writer.height() - _TOP - _BOTTOM
    pages = paged(strips_of(document), height)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.translate((writer.width() - PAGE_WIDTH) / 2, _TOP)
        for number, page in enumerate(pages, 1):
            if number > 1:
                writer.newPage()
            for placed in page:
                _paint_strip(painter, document, placed)
            _paint_footer(painter, height + 22, footer, f"Page {number} of {len(pages)}")
    return bytes(buffer.data().data())


def _laid_out(html: str, writer: QPdfWriter) -> QTextDocument:
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.documentLayout().registerHandler(QTextFormat.ObjectTypes.ImageObject, Recordings(document))
    document.setDefaultFont(theme.font())
    document.setUseDesignMetrics(True)
    document.setIndentWidth(18)
    document.setHtml(html)
    document.setDocumentMargin(0)
    document.setTextWidth(PAGE_WIDTH)
    document.documentLayout().documentSize()  # finishes the layout
    return document


def _paint_strip(painter: QPainter, document: QTextDocument, placed: Placed) -> None:
    strip, context = placed.strip, QAbstractTextDocumentLayout.PaintContext()
    context.clip = QRectF(0, strip.top + 2, PAGE_WIDTH, strip.height - 4)  # Qt draws all that this touches
    context.palette.setColor(QPalette.ColorRole.Text, QColor(LIGHT.ink))
    painter.save()
    painter.translate(PAGE_WIDTH * (1 - placed.scale) / 2, placed.top)
    painter.scale(placed.scale, placed.scale)
    painter.translate(0, -strip.top)
    document.documentLayout().draw(painter, context)
    painter.restore()


def _paint_footer(painter: QPainter, top: float, footer: str, number: str) -> None:
    line = QRectF(0, top, PAGE_WIDTH, 16)
    painter.setFont(theme.font(10))
    painter.setPen(QColor(LIGHT.muted))
    short = painter.fontMetrics().elidedText(footer, Qt.TextElideMode.ElideMiddle, PAGE_WIDTH - 100)
    painter.drawText(line, Qt.AlignmentFlag.AlignLeft, short)
    painter.drawText(line, Qt.AlignmentFlag.AlignRight, number)
