"""The import panel: every choice in reading a file, with a live preview."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QSizePolicy, QSpinBox, QWidget

from engine.data.choices import Choices
from engine.data.options import DECIMALS, ENCODINGS, SEPARATORS, ReadOptions, Source
from engine.data.preview import Preview, preview
from engine.data.table import Table
from engine.data.uses import carried_over
from engine.progress import Progress
from gui.background import Background
from gui.text import capitalised, tooltip
from gui.theme import theme
from gui.widgets.card import Card
from gui.widgets.controls import Label, Picker, boxed, check_box, column, row, scrolling
from gui.widgets.dialog import Dialog
from gui.widgets.table import Cell, TableView
from gui.widgets.table_cells import table_cell
from gui.worker import Job
from gui.workspace import Workspace

_PREVIEW_ROWS = 200
_PICKED: dict[str, tuple[str, Mapping[Any, str], str]] = {
    "sheet": ("Sheet", {}, "The sheet of the workbook that holds the table."),
    "encoding": ("Encoding", ENCODINGS, "How letters are stored. Change it if accented letters look wrong."),
    "separator": ("Separator", SEPARATORS, "What stands between the cells of a row."),
    "decimal": ("Decimal mark", DECIMALS, "Whether one and a half is 1.5 or 1,5. The other marks thousands."),
    "header": ("First row", {True: "names", False: "values"}, "Whether the first row names the columns."),
}
_SWITCHED = {
    "na_is_missing": ("NA in text means missing", "Untick it where NA, N/A or NULL is a real label."),
    "merge_case": (
        "Yes and yes are one label",
        "Merge labels that differ only in case or a final full stop.",
    ),
    "fill_short_rows": ("Fill short rows with missing", "Accept a row that ends before the last column."),
}


class ImportPanel(Dialog):
    """With no `source` it reads the open table again, as a step that can be undone."""

    chosen = Signal(object, object)  # the source and the ReadOptions

    def __init__(self, workspace: Workspace, parent: QWidget | None, source: Source | None = None) -> None:
        super().__init__(parent, "Import settings", "Open" if source else "Read again")
        self.workspace = workspace
        self._open_table = workspace.analysis.table if source is None and workspace.analysis else None
        self.source = source or (self._open_table and self._open_table.origin) or ""
        self._background = Background(workspace.view_worker, self)
        self._background.arrived.connect(self._refresh)
        self.finished.connect(self._background.drop_unfinished)

        self.table = TableView()
        self.lines = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.lines.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.lines.setFont(theme.fixed_font())
        self.notes = Label(role="muted", wrap=True)
        self._lines_card = Card("The file begins", self.lines, exportable=False)
        previews = column(
            self._lines_card, Card("It is read as", self.table, exportable=False), stretch=(2, 5)
        )
        side = scrolling(boxed(column(self._form(), self.notes, None, spacing=14, margins=(0, 0, 6, 0))))
        side.setFixedWidth(theme.px(310))
        self.set_body(row(side, previews, stretch=previews))
        self.resize(min(theme.px(940), self.screen().availableSize().width()), 580)
        self._show_options(self._open_table.asked if self._open_table else ReadOptions())
        self._refresh()

    @property
    def options(self) -> ReadOptions:
        picked: dict[str, Any] = {name: picker.value for name, picker in self.pickers.items()}
        picked |= {name: box.isChecked() for name, box in self.switches.items()}
        skip = self.skip.value()
        missing = tuple(text for part in self.missing.text().split(";") if (text := part.strip()))
        return ReadOptions(**picked, skip_lines=None if skip < 0 else skip, missing=missing)

    def confirm(self) -> None:
        if self._open_table:
            _read_again(self.workspace, self.source, self.options)
        else:
            self.chosen.emit(self.source, self.options)

    def _form(self) -> QWidget:
        self._fields = QFormLayout()
        self._fields.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.pickers: dict[str, Picker] = {}
        for name, (title, options, tip) in _PICKED.items():
            self.pickers[name] = Picker(title, _offered(options), lambda _: self._refresh())
            self._add_field(title, self.pickers[name], tip)
        self.skip = QSpinBox(minimum=-1, maximum=9999, value=-1)
        self.skip.setSpecialValueText("Automatic")
        self.missing = QLineEdit(placeholderText="such as -999; unknown")
        self._add_field("Skip lines", self.skip, "How many lines stand above the table.")
        self._add_field(
            "Also missing", self.missing, "More spellings of a missing value, between semicolons."
        )
        self.skip.valueChanged.connect(self._refresh)
        self.missing.textEdited.connect(self._refresh)
        self.switches = {
            name: check_box(text, self._refresh, tip=tip) for name, (text, tip) in _SWITCHED.items()
        }
        return boxed(column(self._fields, *self.switches.values()))

    def _add_field(self, title: str, field: QWidget, tip: str) -> None:
        field.setAccessibleName(title)
        field.setToolTip(tooltip(tip))
        field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._fields.addRow(Label(title, role="muted"), field)

    def _show_options(self, options: ReadOptions) -> None:
        self._show_sheets(self._open_table.sheets if self._open_table else ())
        for name, picker in self.pickers.items():
            picker.set_value(getattr(options, name))
        for name, box in self.switches.items():
            box.setChecked(getattr(options, name))
        self.missing.setText("; ".join(options.missing))
        self.skip.setValue(-1 if options.skip_lines is None else options.skip_lines)

    def _refresh(self) -> None:
        source, options = self.source, self.options
        found = self._background.get(
            "Previewing", options, lambda progress: preview(source, options, progress)
        )
        if found:
            self._show_preview(found)
        elif self._background.problem:
            self.complain(self._background.problem)

    def _show_preview(self, found: Preview) -> None:
        self._show_sheets(found.sheets)
        self.complain(found.problem)
        self.ok.setEnabled(found.table is not None)
        self.lines.setPlainText("\n".join(f"{n:>3}  {line}" for n, line in enumerate(found.lines, 1)))
        self.notes.setText("\n\n".join(found.table.notes) if found.table else "")
        if found.table is None:
            self.table.set_rows([], [])
            return
        table = found.table

        def cell(index: int, j: int) -> Cell:
            return table_cell(table, index - 1, j) if index else Cell(table.columns[j].kind, muted=True)

        self.table.set_source(table.names, min(len(table), _PREVIEW_ROWS) + 1, cell)
        self._name_automatic_choices(table)

    def _show_sheets(self, sheets: tuple[str, ...]) -> None:
        self.pickers["sheet"].set_options(_offered({name: name for name in sheets}, capitals=False))
        self._lines_card.setVisible(not sheets)
        text_file = not sheets and not isinstance(self.source, str)
        for name, shown in (("sheet", bool(sheets)), ("encoding", text_file), ("separator", not sheets)):
            self._fields.setRowVisible(self.pickers[name], shown)

    def _name_automatic_choices(self, table: Table) -> None:
        for name, picker in self.pickers.items():
            settled = getattr(table.options, name)
            found = str(_PICKED[name][1].get(settled, settled)).split(" (")[0]
            picker.setItemText(0, f"Automatic: {found}" if picker.value is None else "Automatic")
        skipped = table.options.skip_lines
        self.skip.setSpecialValueText(f"Automatic: {skipped}" if self.skip.value() < 0 else "Automatic")


def _offered(options: Mapping[Any, str], capitals: bool = True) -> dict[Any, str]:
    titles = {value: capitalised(text) if capitals else text for value, text in options.items()}
    return {None: "Automatic", **titles}


def _read_again(workspace: Workspace, source: Source, options: ReadOptions) -> None:
    assert workspace.analysis
    old, choices = workspace.analysis.table, workspace.choices

    def read(progress: Progress) -> tuple[Table, Choices]:
        from engine.data.reading import read_source

        table = read_source(source, options, progress)
        return table, carried_over(old, choices, table)

    def adopt(result: tuple[Table, Choices]) -> None:
        if workspace.analysis and workspace.analysis.table is old:  # or other work was opened meanwhile
            workspace.change_data("Change import settings", result[1], result[0])

    workspace.file_worker.submit(Job(f"Reading {old.name}", read, adopt, workspace.failed.emit))
