"""The list of columns, where predictors are ticked on and off."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QStyledItemDelegate, QStyleOptionViewItem

from engine.arrays import Ints
from engine.data.choices import Choices, chosen_kind, with_predictors
from engine.data.prepare import Prepared
from engine.data.uses import Use, uses, with_use
from gui.theme import theme
from gui.widgets.card import Card
from gui.widgets.controls import IconButton, opens_menu
from gui.widgets.table import Cell, Index, TableView
from gui.workspace import Workspace

_TICK_WIDTH = 28
_HEADERS = {
    "Name": "Tick the columns that the models may use.",
    "Kind": "Whether the column holds numbers or labels.",
    "Role": "What the column is used for.",
    "Missing": "The rows with no value, among those that the filters keep.",
}


class _Ticks(QStyledItemDelegate):
    def __init__(self, table: "TickTable") -> None:
        super().__init__(table)
        self._table = table

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if self._table.ticked(index.row()) is None:
            return
        option.features |= QStyleOptionViewItem.ViewItemFeature.HasCheckIndicator
        option.checkState = (
            Qt.CheckState.Checked if self._table.ticked(index.row()) else Qt.CheckState.Unchecked
        )


class TickTable(TableView):
    """Rows have a tick box, worked by a click on it or by Space, unless `ticked` gives None."""

    name_widths = (*TableView.name_widths, 100, 80)
    toggled = Signal(list)

    def __init__(self, ticked: Callable[[int], bool | None]) -> None:
        super().__init__()
        self.ticked = ticked
        self.setItemDelegateForColumn(0, _Ticks(self))
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # neighbours tend to differ at the end
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def selected(self) -> list[int]:
        spans = self.selectionModel().selection()
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})  # type: ignore[attr-defined]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self.rowAt(round(event.position().y()))
        if row >= 0 and event.button() == Qt.MouseButton.LeftButton and event.position().x() < _TICK_WIDTH:
            self.toggled.emit(self.selected if row in self.selected else [row])
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.selected:
            self.toggled.emit(self.selected)
        else:
            super().keyPressEvent(event)

    def _squeezed(self, room: int) -> tuple[int, list[int]]:
        """The names take whatever room the other columns leave."""
        size, widths = super()._squeezed(room - _TICK_WIDTH)
        return size, [room - sum(widths[1:]), *widths[1:]] if widths else []


class ColumnList(Card):
    chosen = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        self.table = TickTable(self._ticked)
        self.search = QLineEdit(placeholderText="Find a column")
        self.search.setAccessibleName("Find a column")
        self.search.setClearButtonEnabled(True)
        self.search.setMaximumWidth(theme.px(140))
        more = IconButton("checks", "Tick several columns")
        super().__init__("Columns", self.table, self.search, more)
        self.workspace = workspace
        self._names: list[str] = []
        self._uses: dict[str, Use] = {}
        self._shown: tuple[Prepared, Ints, str] | None = None
        self.menu = QMenu(more)
        self.menu.addAction("Tick all in the list", lambda: self._set_use(self._names, Use.PREDICTOR))
        self.menu.addAction("Untick all in the list", lambda: self._set_use(self._names, Use.IGNORED))
        self.menu.addAction("Tick only the selected", self._use_only_selected)
        opens_menu(more, self.menu)
        more.setPopupMode(IconButton.ToolButtonPopupMode.InstantPopup)
        self.search.textChanged.connect(self._fill)
        self.table.row_chosen.connect(lambda row: self.chosen.emit(self._names[row]))
        self.table.toggled.connect(self._toggle)
        workspace.replaced.connect(self.search.clear)

    def show_columns(self, prepared: Prepared, used_as: dict[str, Use], missing: Ints, current: str) -> None:
        self._uses, self._shown = used_as, (prepared, missing, current)
        self._fill()

    def _ticked(self, row: int) -> bool | None:
        use = self._uses[self._names[row]]
        return None if use == Use.TARGET else use == Use.PREDICTOR

    def _fill(self) -> None:
        if self._shown is None:
            return
        prepared, missing, current = self._shown
        table, wanted = prepared.table, self.search.text().strip().casefold()
        names = self._names = [name for name in table.names if wanted in name.casefold()]

        def cell(row: int, part: int) -> Cell:
            name = names[row]
            use, count = self._uses[name], int(missing[table.index(name)])
            unused = use in (Use.IGNORED, Use.ID)
            if part == 0:
                return Cell(name, tip=name, bold=use == Use.TARGET, muted=unused)
            if part == 1:
                kind = chosen_kind(table, prepared.choices, name).capitalize()
                return Cell("Ordered" if name in prepared.choices.orders else kind, muted=True)
            if part == 2:
                leaks = name in prepared.giveaways
                swatch = theme.colours.warning if leaks else None
                return Cell(
                    use, swatch=swatch, tip=why(prepared, name, use), bold=use == Use.TARGET, muted=unused
                )
            return Cell(f"{count:,}", count, muted=not count)

        self.table.set_source(list(_HEADERS), len(names), cell, list(_HEADERS.values()))
        row = names.index(current) if current in names else None
        if row != self.table.currentIndex().row():
            self.table.choose_row(row)

    def _toggle(self, rows: list[int]) -> None:
        assert self._shown
        # The latest choices, which may be ahead of those on show.
        latest = uses(self._shown[0].table, self.workspace.choices)
        names = [self._names[row] for row in rows if latest[self._names[row]] != Use.TARGET]
        ticked = all(latest[name] == Use.PREDICTOR for name in names)
        self._change(
            with_use(
                self._shown[0].table, self.workspace.choices, names, Use.IGNORED if ticked else Use.PREDICTOR
            )
        )

    def _set_use(self, names: list[str], use: Use) -> None:
        assert self._shown
        changed = [name for name in names if self._uses[name] in (Use.PREDICTOR, Use.IGNORED)]
        self._change(with_use(self._shown[0].table, self.workspace.choices, changed, use))

    def _use_only_selected(self) -> None:
        assert self._shown
        names = [self._names[row] for row in self.table.selected]
        self._change(with_predictors(self._shown[0].table, self.workspace.choices, names))

    def _change(self, choices: Choices) -> None:
        if choices != self.workspace.choices:
            self.workspace.change_data("Change predictors", choices)


def why(prepared: Prepared, name: str, use: Use) -> str:
    """What there is to say about a column's role, if anything."""
    reason = prepared.table.facts_of(name).reason
    if name in prepared.giveaways:
        return "It gives the target away. Is it known before the outcome is?"
    return f"Not a predictor by default, because {reason}." if reason and use != Use.TARGET else ""
