"""The table on screen: its sizes, its sorting and its keys."""

import heapq
import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product
from typing import Any

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QFontMetrics, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView, QToolTip

from engine.glossary import term_for
from engine.wording import counted
from gui.theme import theme
from gui.widgets.focus import ring_if_by_keyboard
from gui.widgets.glossary import look_up
from gui.widgets.table.cells import TEXT_SIZES, Cell, Cells
from gui.widgets.table.clipboard import copy_table
from gui.widgets.table.painting import MARGIN, SWATCH_ROOM, CellPainter

MOST_CELLS_COPIED = 200_000
_MEASURED_ROWS = 40
_MEASURED_COLUMNS = 60
_FIRST_COLUMNS = 15  # the later ones are measured on fewer rows
_PADDING = 2 * MARGIN + 1
_LONGEST_HEADER = 160  # over narrower cells, in a table that has to scroll
_PIXELS_A_LINE = 74
_LINE_HEIGHTS = (25, 24, 26, 23, 27, 22, 28)  # from the best to the worst


class TableView(QTableView):
    row_chosen = Signal(int)  # by the user's mouse or keys; the row as it was given, whatever the sorting
    name_widths: tuple[int, ...] = (480, 300, 270, 240, 210, 180, 150, 120)  # tried in turn

    def __init__(self, sortable: bool = False) -> None:
        super().__init__()
        self.cells = Cells(self)
        self._text_widths: list[tuple[int, int]] = []  # of each column's header, and of its cells
        self._most_lines = 0
        self._quiet = False
        self.setModel(self.cells)
        self.setItemDelegate(CellPainter(self.cells, self))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.horizontalHeader()
        # Sharing the table's selection, the header would ask each of a million rows whether it is selected.
        header.setSelectionModel(QItemSelectionModel(self.cells, self))
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setSectionsClickable(sortable)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._sort_again)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._explain_header)
        self._sortable = sortable
        self.selectionModel().currentRowChanged.connect(self._current_changed)

    def set_rows(
        self, headers: Sequence[str], rows: Sequence[Sequence[Cell | str]], tips: Sequence[str] = ()
    ) -> None:
        """`tips` explain the headers."""
        self.set_source(headers, len(rows), lambda row, column: rows[row][column], tips)

    def set_source(
        self,
        headers: Sequence[str],
        row_count: int,
        cell: Callable[[int, int], Cell | str],
        tips: Sequence[str] = (),
    ) -> None:
        """For tables too long to build: `cell(row, column)` is called as cells come into view."""
        cells = self.cells
        same_shape = (list(headers), row_count) == (list(cells.headers), len(cells.order))
        if not same_shape:
            cells.beginResetModel()
        cells.headers, cells.header_tips, cells.order = headers, tips, range(row_count)
        cells.source = lru_cache(1)(cell)  # Qt asks about each cell several times running
        self._measure()
        self._sort()
        if not same_shape:
            cells.endResetModel()
        self._spread()
        self.viewport().update()

    def hug_rows(self, most: int) -> None:
        """Be just as tall as the rows need, up to so many."""
        self._most_lines = most
        self._spread()

    def share_height(self, height: int) -> None:
        """Hug the rows, but leave most of this height to the plots below."""
        self.hug_rows(max(height // theme.px(_PIXELS_A_LINE), 3))

    def choose_row(self, row: int | None) -> None:
        """Select a row without signalling it."""
        self._quiet = True
        if row is None:
            self.selectionModel().clear()
        else:
            # Not selectRow, which toggles the row while Ctrl is down, as it is on the way to another view.
            flags = QItemSelectionModel.SelectionFlag
            line = self.cells.index(self.cells.order.index(row), max(self.columnAt(0), 0))
            self.selectionModel().setCurrentIndex(line, flags.ClearAndSelect | flags.Rows)
        self._quiet = False

    def texts(self, rows: Sequence[int] | None = None) -> list[list[str]]:
        """The headers, then the rows as shown."""
        columns = range(len(self.cells.headers))
        shown = range(len(self.cells.order)) if rows is None else rows
        return [list(self.cells.headers), *([self.cells.cell(row, j).text for j in columns] for row in shown)]

    def copy(self, selection_only: bool = False) -> None:
        spans = [range(part.top(), part.bottom() + 1) for part in self.selectionModel().selection()]  # type: ignore[attr-defined]
        rows = sorted({row for span in spans for row in span}) if selection_only else []
        wanted = rows if len(rows) > 1 else range(len(self.cells.order))
        most = max(MOST_CELLS_COPIED // max(len(self.cells.headers), 1), 1)
        copy_table(self.texts(wanted[:most]))
        if len(wanted) > most:
            QToolTip.showText(
                self.mapToGlobal(self.rect().center()), f"Copied only the first {counted(most, 'row')}."
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy(selection_only=True)
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        # Qt would also choose the first row, and choosing a row can change the model.
        ring_if_by_keyboard(self, event)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()

    def _explain_header(self, at: QPoint) -> None:
        section = self.horizontalHeader().logicalIndexAt(at)
        if section >= 0 and (term := term_for(self.cells.headers[section])):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction(f"Look up {term.title}", lambda: look_up(term.key, self))
            menu.popup(self.horizontalHeader().mapToGlobal(at))

    def _current_changed(self, current: QModelIndex) -> None:
        if current.isValid() and not self._quiet:
            self.row_chosen.emit(self.cells.order[current.row()])

    def _measure(self) -> None:
        cells = self.cells
        metrics = {
            (bold, figures): QFontMetrics(theme.font(bold=bold, figures=figures))
            for bold in (False, True)
            for figures in (False, True)
        }

        def width(cell: Cell) -> int:
            text = metrics[cell.bold, cell.value is not None].horizontalAdvance(cell.text)
            return min(text + 2 + SWATCH_ROOM * bool(cell.swatch), theme.px(self.name_widths[0]))

        self._text_widths, cells.numeric = [], []
        for j, header in enumerate(cells.headers[:_MEASURED_COLUMNS]):
            rows = _MEASURED_ROWS if j < _FIRST_COLUMNS else _MEASURED_ROWS // 10
            sample = [cells.cell(row, j) for row in range(min(len(cells.order), rows))]
            longest = heapq.nlargest(3, sample, key=lambda cell: len(cell.text) + cell.bold)
            self._text_widths.append((width(Cell(header)), max(map(width, longest), default=0)))
            cells.numeric.append(any(cell.value is not None for cell in sample))

    def _spread(self) -> None:
        room = self.viewport().width()
        self.cells.text_size, widths = self._squeezed(room)
        for j, width in enumerate(widths):
            self.setColumnWidth(j, width + max(room - sum(widths), 0) // len(widths))
        self._fit_lines(scrolls_sideways=sum(widths) > room)

    def _squeezed(self, room: int) -> tuple[int, list[int]]:
        """The text size and column widths. Names are cut and text shrinks, if that saves scrolling."""

        def widths(size: int, longest_name: float, longest_header: float = math.inf) -> list[int]:
            found = []
            for j, (header, body) in enumerate(self._text_widths):
                width = max(min(header, longest_header), body)
                width = width if self.cells.numeric[j] else min(width, longest_name)
                found.append(math.ceil(width * size / TEXT_SIZES[0]) + _PADDING + self.cells.indent(j))
            return found

        limits = [theme.px(width) for width in self.name_widths]
        if sum(widths(TEXT_SIZES[-1], limits[-1])) <= room:
            for longest_name, size in product(limits, TEXT_SIZES):
                if sum(found := widths(size, longest_name)) <= room:
                    return size, found
        return TEXT_SIZES[0], widths(TEXT_SIZES[0], theme.px(200), theme.px(_LONGEST_HEADER))

    def _fit_lines(self, scrolls_sideways: bool) -> None:
        """Lines stretch or shrink a little, so that the edge cuts none of them in half."""
        heights, lines = [theme.px(height) for height in _LINE_HEIGHTS], len(self.cells.order)
        if self._most_lines:
            bar = self.horizontalScrollBar().sizeHint().height() * scrolls_sideways
            room = heights[0] * min(lines, self._most_lines)
            self.setFixedHeight(
                self.horizontalHeader().sizeHint().height() + room + bar + 2 * self.frameWidth()
            )
        else:
            room = self.viewport().height()
        best = min(heights, key=lambda height: (height * lines > room) * max(room % height, 4))
        self.verticalHeader().setDefaultSectionSize(best)

    def _sort_again(self) -> None:
        current = self.currentIndex().row()
        chosen = self.cells.order[current] if current >= 0 else None
        self.horizontalHeader().setSortIndicatorShown(True)
        self._sort()
        self.choose_row(chosen)
        self.viewport().update()

    def _sort(self) -> None:
        header, cells = self.horizontalHeader(), self.cells
        by = header.sortIndicatorSection()
        if not self._sortable or not 0 <= by < len(cells.headers):
            return
        cells.order = range(len(cells.order))
        column = [cells.cell(row, by) for row in cells.order]
        numeric = any(cell.value is not None for cell in column)
        blank = {row for row, c in enumerate(column) if numeric and (c.value is None or math.isnan(c.value))}
        keys: list[Any] = [cell.value if numeric else cell.text.casefold() for cell in column]
        falling = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        filled = sorted(
            (row for row in cells.order if row not in blank), key=keys.__getitem__, reverse=falling
        )
        cells.order = [*filled, *sorted(blank)]
