"""The table's rows: all of them, those used, those left out or those marked."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Signal

from engine.arrays import Bools, Ints
from engine.data.browsing import sorted_rows
from engine.data.prepare import Prepared
from engine.wording import counted
from gui.marks import NO_MARKS
from gui.theme import theme
from gui.view import View
from gui.widgets.card import Card
from gui.widgets.controls import Segments
from gui.widgets.table import Cell, TableView
from gui.widgets.table_cells import table_cell


class Rows(Card):
    column_chosen = Signal(str)

    def __init__(self, view: View) -> None:
        self.table = TableView()
        self.subset = Segments("Rows to show", on_pick=lambda _: view.redraw())
        super().__init__("Rows", self.table, self.subset)
        self._view = view
        self._marks = NO_MARKS
        self._sorting: tuple[str, bool] | None = None  # a column's name, and whether its values fall
        self._rows: Ints = np.zeros(0, np.int64)
        self._drawn: object = None
        self.table.horizontalHeader().setSectionsClickable(True)
        self.table.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.table.row_chosen.connect(lambda index: view.workspace.set_case(int(self._rows[index])))

    def show_rows(self, prepared: Prepared, fates: Ints) -> None:
        marks = self._view.workspace.marks
        subsets = {"all": "All"}
        subsets |= {"used": "Used", "left out": "Left out"} if prepared.account.left_out else {}
        subsets |= {"marked": "Only marked"} if len(marks.row_ids) else {}
        self.subset.set_options(subsets, "marked" if marks is not self._marks else None)
        self.subset.setVisible(len(subsets) > 1)
        self._marks, subset = marks, self.subset.value
        sorting = self._sorting if self._sorting and self._sorting[0] in prepared.table.positions else None

        def find(_: object) -> tuple[Ints, Bools]:
            marked = np.zeros(len(fates), bool)
            marked[marks.row_ids] = True
            wanted = {"all": fates >= -1, "used": fates < 0, "left out": fates >= 0, "marked": marked}[subset]
            rows = np.flatnonzero(wanted)
            return sorted_rows(prepared, rows, *sorting) if sorting else rows, marked

        found = self._view.compute("Finding the rows", (prepared, marks, subset, sorting), find)
        if found is None or self._drawn == (drawn := (prepared, marks, subset, sorting, theme.look)):
            return
        self._drawn, (self._rows, marked) = drawn, found
        title = counted(len(self._rows), "row")
        self.set_title(f"{title}: {marks.description}" if subset == "marked" and marks.description else title)
        self._fill(prepared, fates, marked, sorting)

    def _fill(self, prepared: Prepared, fates: Ints, marked: Bools, sorting: tuple[str, bool] | None) -> None:
        table, rows = prepared.table, self._rows

        def cell(index: int, column: int) -> Cell:
            row = int(rows[index])
            shown = table_cell(table, row, column - 1) if column else Cell(f"{row + 1:,}", row, muted=True)
            if fates[row] >= 0:
                return replace(
                    shown, muted=True, tip=f"Left out because {prepared.account.left_out[fates[row]][0]}."
                )
            return (
                Cell(f"● {shown.text}", row, tip="Marked", bold=True) if marked[row] and not column else shown
            )

        headers = ["Row", *table.names]
        if sorting:
            headers[table.index(sorting[0]) + 1] += " ↓" if sorting[1] else " ↑"
        self.table.set_source(headers, len(rows), cell)

    def _sort_by(self, section: int) -> None:
        prepared = self._view.workspace.prepared
        if section == 0 or prepared is None:
            self._sorting = None
            self._view.redraw()
            return
        name = prepared.table.names[section - 1]
        self._sorting = (name, self._sorting == (name, False))
        self.column_chosen.emit(name)
