"""The report's HTML laid out on A4 pages, as a PDF."""

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from engine import __version__
from gui.colours import LIGHT
from gui.export.figure import SCREEN_DPI
from gui.report.markup import PAGE_WIDTH
from gui.report.pictures import Recordings
from gui.theme import theme

_TOP, _BOTTOM = 60, 76
_ROWS_KEPT_TOGETHER = 10
_SECTION = 2  # the level of its heading
_IMAGE = "\ufffc"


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
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for page in range(document.pageCount()):
            if page:
                writer.newPage()
            painter.save()
            painter.translate((writer.width() - PAGE_WIDTH) / 2, _TOP)
            _paint_footer(painter, document, footer, page)
            _paint_page(painter, document, page)
            painter.restore()
    return bytes(buffer.data().data())


def _laid_out(html: str, writer: QPdfWriter) -> QTextDocument:
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.documentLayout().registerHandler(QTextFormat.ObjectTypes.ImageObject, Recordings(document))
    font = theme.font()
    font.setFeature(QFont.Tag("calt"), 0)  # Inter's raised signs, as in -8.9, could not be copied or searched
    document.setDefaultFont(font)
    document.setUseDesignMetrics(True)
    document.setIndentWidth(18)
    document.setHtml(html)
    document.setDocumentMargin(0)
    document.setPageSize(QSizeF(PAGE_WIDTH, writer.height() - _TOP - _BOTTOM))
    document.pageCount()  # finishes the layout
    _keep_together(document)
    return document


def _keep_together(document: QTextDocument) -> None:
    """Qt has no "keep with next", so a page is broken before any group that would be parted."""
    block, first = document.begin(), None
    while block.isValid():
        if block.next().isValid() and _belongs_with_next(block, block.next()):
            first = first or block
        elif first:
            if _page(document, first, 0) != _page(document, block, -1):
                _break_before(first)
            first = None
        block = block.next()


def _belongs_with_next(block: QTextBlock, following: QTextBlock) -> bool:
    """A heading, whatever leads into a table, the first rows of a table or a printout, and figures
    with their caption."""
    table, next_table = QTextCursor(block).currentTable(), QTextCursor(following).currentTable()
    if table:
        return bool(next_table) and table.cellAt(following.position()).row() < _ROWS_KEPT_TOGETHER
    if _is_printed(block):
        return _is_printed(following) and _near_a_beginning(block, following)
    levels = [each.blockFormat().headingLevel() for each in (block.previous().previous(), block.previous())]
    if _SECTION in levels and following.blockFormat().headingLevel() != _SECTION:
        return True
    return bool(block.blockFormat().headingLevel() or next_table or _IMAGE in block.text())


def _is_printed(block: QTextBlock) -> bool:
    return block.blockFormat().nonBreakableLines()


def _near_a_beginning(line: QTextBlock, following: QTextBlock) -> bool:
    """Of a printout, or of one of its parts, which empty lines divide."""
    within_part = bool(line.text() and following.text())
    for _ in range(_ROWS_KEPT_TOGETHER):
        line = line.previous()
        if not _is_printed(line) or (within_part and not line.text()):
            return True
    return False


def _page(document: QTextDocument, block: QTextBlock, line: int) -> int:
    """Of the block's first line (0) or its last (-1)."""
    top = document.documentLayout().blockBoundingRect(block).top()
    lines = block.layout()
    offset = lines.lineAt(line % lines.lineCount()).y() if lines.lineCount() else 0
    return int((top + offset + 1) // document.pageSize().height())


def _break_before(block: QTextBlock) -> None:
    style = block.blockFormat()
    style.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
    QTextCursor(block).setBlockFormat(style)
    # Left to itself, Qt lays out only a part again, and loses the text between later tables.
    document = block.document()
    document.markContentsDirty(0, document.characterCount())
    document.pageCount()


def _paint_page(painter: QPainter, document: QTextDocument, page: int) -> None:
    height = document.pageSize().height()
    context = QAbstractTextDocumentLayout.PaintContext()
    context.clip = QRectF(0, page * height, PAGE_WIDTH, height)
    context.palette.setColor(QPalette.ColorRole.Text, QColor(LIGHT.ink))
    painter.translate(0, -page * height)
    painter.setClipRect(context.clip)
    context.clip = context.clip.adjusted(0, 2, 0, -2)  # or lines that only touch the page would hide in it
    document.documentLayout().draw(painter, context)


def _paint_footer(painter: QPainter, document: QTextDocument, footer: str, page: int) -> None:
    line = QRectF(0, document.pageSize().height() + 22, PAGE_WIDTH, 16)
    painter.setFont(theme.font(10))
    painter.setPen(QColor(LIGHT.muted))
    short = painter.fontMetrics().elidedText(footer, Qt.TextElideMode.ElideMiddle, PAGE_WIDTH - 100)
    painter.drawText(line, Qt.AlignmentFlag.AlignLeft, short)
    painter.drawText(line, Qt.AlignmentFlag.AlignRight, f"Page {page + 1} of {document.pageCount()}")
