"""The account of rows, the filters, and what was assumed."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from engine.data.filters import Filter
from engine.data.prepare import Prepared
from engine.wording import counted
from gui.import_panel import ImportPanel
from gui.views.data.dialogs import FilterDialog
from gui.widgets.card import Card
from gui.widgets.controls import IconButton, Label, boxed, button, column, row, rule, scrolling
from gui.workspace import Workspace


class Notes(Card):
    def __init__(self, workspace: Workspace) -> None:
        self._area = scrolling(QWidget())
        add_filter = button("Filter…", self._ask_filter, tip="Use only the rows that meet a condition.")
        self._import = button("Import…", self._ask_import, tip="Change how the file is read.")
        super().__init__("Notes", self._area, add_filter, self._import, exportable=False)
        self.workspace = workspace
        self._prepared: Prepared | None = None

    def show_notes(self, prepared: Prepared) -> None:
        if prepared is self._prepared:
            return
        self._prepared = prepared
        self._import.setVisible(prepared.table.origin is not None)
        account = prepared.account
        left_out = account.read - account.used
        totals = f"{counted(account.read, 'row')} read, {left_out:,} left out, {account.used:,} used."
        notes = [note for note in (*prepared.notes, *prepared.table.notes) if note not in account.sentences]
        lines: list[QWidget | QLayout] = [Label(text, wrap=True) for text in (totals, *account.sentences)]
        lines += [self._filter_line(each) for each in prepared.choices.filters]
        lines += [
            rule(),
            *(Label(note, "muted", wrap=True) for note in notes or ["Nothing had to be assumed."]),
        ]
        if prepared.table.credit:
            lines += [rule(), Label(f"Source: {prepared.table.credit}.", "muted", wrap=True)]
        content = boxed(column(*lines, None, spacing=6, margins=(6, 6, 8, 2)))
        if old := self._area.takeWidget():
            old.deleteLater()
        self._area.setWidget(content)
        content.setAutoFillBackground(False)

    def _filter_line(self, shown: Filter) -> QLayout:
        label = Label(f"Filter: {shown}", wrap=True)
        return row(
            label, IconButton("x", f"Remove the filter {shown}", partial(self._remove, shown)), stretch=label
        )

    def _remove(self, unwanted: Filter) -> None:
        choices = self.workspace.choices
        filters = tuple(each for each in choices.filters if each != unwanted)
        self.workspace.change_data("Remove filter", replace(choices, filters=filters))

    def _ask_filter(self) -> None:
        assert self._prepared
        FilterDialog(self, self.workspace, self._prepared).open()

    def _ask_import(self) -> None:
        ImportPanel(self.workspace, self.window()).open()
