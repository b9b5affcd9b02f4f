"""Puts the Data view's four panels together."""

from PySide6.QtWidgets import QSizePolicy

from engine.data.browsing import overview
from engine.data.distribution import distribution
from engine.data.prepare import Prepared
from engine.data.table import Table
from engine.data.uses import uses
from engine.wording import counted, quoted, quoted_list
from gui.theme import theme
from gui.view import View
from gui.views.data.column_detail import ColumnDetail
from gui.views.data.column_list import ColumnList
from gui.views.data.notes import Notes
from gui.views.data.rows import Rows
from gui.widgets.controls import column, row
from gui.workspace import Workspace


class DataView(View):
    needs_run = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._name = ""
        self._table: Table | None = None
        self.columns = ColumnList(workspace)
        self.detail = ColumnDetail(workspace)
        self.rows = Rows(self)
        self.notes = Notes(workspace)
        self.columns.chosen.connect(self._choose)
        self.rows.column_chosen.connect(self._choose)
        for card in (self.columns, self.detail, self.rows, self.notes):
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        above, below = (
            row(self.columns, self.detail, stretch=(5, 6)),
            row(self.notes, self.rows, stretch=(5, 6)),
        )
        self.setLayout(column(above, below, stretch=(6, 5)))

    def refresh(self) -> None:
        prepared = self.workspace.prepared
        assert prepared
        table = prepared.table
        if self._name not in table.positions:
            self._name = prepared.data.schema.names[0]
        name = self._name
        self.setMinimumWidth(theme.px(720))
        self.say(*_caption(prepared))
        self.notes.show_notes(prepared)
        seen = self.compute(
            "Counting missing values", prepared, lambda progress: overview(prepared, progress)
        )
        spread = self.compute("Counting values", (prepared, name), lambda _: distribution(prepared, name))
        used_as = uses(table, prepared.choices)
        if seen and spread:
            self._table = table
        self.setEnabled(table is self._table)  # until then the panels still show another table
        if seen:
            self.columns.show_columns(prepared, used_as, seen.missing, name)
            self.rows.show_rows(prepared, seen.fates)
        if spread:
            self.detail.show_column(prepared, used_as[name], spread)

    def marks_changed(self) -> None:
        self.redraw()

    def _choose(self, name: str) -> None:
        self._name = name
        self.redraw()


def _caption(prepared: Prepared) -> tuple[str, str]:
    schema = prepared.data.schema
    target = quoted(schema.target.name)
    goal = f"which has {len(schema.classes)} classes," if schema.classes else "a number (regression),"
    caption = (
        f"The models learn {target}, {goal} from {counted(len(schema.predictors), 'predictor')} "
        f"in {counted(len(prepared.data), 'row')}. Click a bar to mark its rows."
    )
    leaks = prepared.giveaways
    return caption, f"Suspiciously good: {target} can be read off {quoted_list(leaks)}." if leaks else ""
