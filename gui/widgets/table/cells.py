"""What a table holds, in the form that Qt asks for."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView

from gui.text import tooltip
from gui.theme import theme

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
TEXT_SIZES = (13, 12, 11)
_INDENT = 13
_INDENT_TEXT = "\N{EM SPACE}"  # as wide, for a header


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None  # a cell with a value sorts by it and lines up on the right
    swatch: str | None = None
    tip: str = ""
    bold: bool = False
    muted: bool = False


NOT_APPLICABLE = Cell("–", math.nan, muted=True)


class Cells(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.headers: Sequence[str] = ()
        self.header_tips: Sequence[str] = ()
        self.order: Sequence[int] = ()
        self.numeric: list[bool] = []
        self.text_size = TEXT_SIZES[0]
        self.source: Callable[[int, int], Cell | str] = lambda row, column: ""

    def cell(self, row: int, column: int) -> Cell:
        found = self.source(self.order[row], column)
        return Cell(found) if isinstance(found, str) else found

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.order)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.headers)

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        right = column >= len(self.numeric) or self.numeric[column]
        return Qt.AlignmentFlag.AlignVCenter | (
            Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
        )

    def indent(self, column: int) -> int:
        """Text that follows a column of numbers would otherwise read as part of it."""
        return _INDENT * (self.numeric[column - 1 : column + 1] == [True, False])

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        """For tooltips, screen readers, and a column that has a delegate of its own."""
        if role not in (Role.DisplayRole, Role.ToolTipRole, Role.FontRole, Role.ForegroundRole):
            return None
        cell = self.cell(index.row(), index.column())
        if role == Role.DisplayRole:
            return cell.text
        if role == Role.ToolTipRole:
            return tooltip(cell.tip or (cell.text if len(cell.text) > 24 else ""))
        if role == Role.FontRole:
            return theme.font(self.text_size, cell.bold)
        return QColor(theme.colours.muted) if cell.muted else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.headers):
            return None
        if role == Role.DisplayRole:
            return _INDENT_TEXT * bool(self.indent(section)) + self.headers[section]
        if role == Role.FontRole:
            return theme.font(self.text_size)
        if role == Role.ToolTipRole:
            return tooltip((self.header_tips or self.headers)[section])
        return self.alignment(section) if role == Role.TextAlignmentRole else None
