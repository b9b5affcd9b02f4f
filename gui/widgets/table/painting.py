"""Painting a cell. Qt's own delegate would come back to Python seven times for each."""

from typing import Any

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QTableView

from gui.text import shortened
from gui.theme import swatch, theme
from gui.widgets.table.cells import Cells, Index

MARGIN = 8
SWATCH_ROOM = 23
_SWATCH = 16
_SELECTED, _ENABLED = QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_Enabled
_ONE_LINE = Qt.TextFlag.TextSingleLine


class CellPainter(QStyledItemDelegate):
    def __init__(self, cells: Cells, table: QTableView) -> None:
        super().__init__(table)
        self._cells = cells

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        cells, colours, column, state = self._cells, theme.colours, index.column(), option.state
        cell = cells.cell(index.row(), column)
        if state & _SELECTED:
            painter.fillRect(option.rect, QColor(colours.selection))
        box = option.rect.adjusted(MARGIN + cells.indent(column), 0, -MARGIN, 0)
        if cell.swatch:
            patch = QRect(box.left(), box.center().y() - _SWATCH // 2 + 1, _SWATCH, _SWATCH)
            swatch(cell.swatch).paint(painter, patch)
            box.adjust(SWATCH_ROOM, 0, 0, 0)
        painter.setFont(theme.font(cells.text_size, cell.bold, figures=cell.value is not None))
        ink = colours.muted if cell.muted else colours.ink if state & _ENABLED else colours.faint
        painter.setPen(QColor(ink))
        text = shortened(cell.text, painter.fontMetrics(), box.width() + 1)
        painter.drawText(box, cells.alignment(column) | _ONE_LINE, text)
