"""One node in full: its rule, its rows, and how its split was chosen."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QStackedWidget, QTableView, QWidget

from engine.trees.cuts import Cuts
from engine.trees.explaining import Named, NodeAccount
from engine.trees.study import Study
from engine.wording import counted, fixed, number
from gui.theme import theme
from gui.tree_parts.cut_plots import CutPlots
from gui.widgets.card import Card
from gui.widgets.controls import IconButton, Label, Segments, column, scrolling
from gui.widgets.rows_table import RowsTable
from gui.widgets.table import Cell, TableView

_LISTS = {"rivals": "Competitors", "surrogates": "Surrogates", "rows": "Rows"}
_RIVAL_COLUMNS = {
    "Goes left": "The best split of each variable.",
    "Improvement": "The fall in impurity, times the rows that have the variable.",
}
_SURROGATE_COLUMNS = {
    "Goes left": "A stand-in, for rows that miss the split’s variable.",
    "Agrees": "The share of rows that it sends the same way as the split (agree).",
    "Adjusted": "How much of that beats sending all rows with the majority (adj).",
}


class NodePanel(QWidget):
    changed = Signal()  # another split is to be plotted
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._account: NodeAccount | None = None
        self._plotted = ("rivals", 0)
        self._drawn: tuple[object, ...] = ()
        self.rule = Label(wrap=True)
        self.rule.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.rule.setIndent(6)
        self.rule.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._rule_area = scrolling(self.rule)
        self.back = IconButton("x", "Back to pruning", self.closed.emit)
        self.head = Card("", self._rule_area, self.back, exportable=False)
        self.plots = CutPlots()
        self.plot_card = Card("", self.plots)

        self.rivals, self.surrogates, self.rows = TableView(), TableView(), RowsTable()
        self.lists = Segments("What to list", _LISTS, self._show_list)
        self._cards = QStackedWidget()
        for title, table in (
            ("Each variable’s best split", self.rivals),
            ("Stand-ins for missing values", self.surrogates),
            ("The rows in this node", self.rows),
        ):
            self._cards.addWidget(Card(title, table))
            table.setMinimumHeight(theme.px(72))  # two whole lines
        for key, table in (("rivals", self.rivals), ("surrogates", self.surrogates)):
            table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
            table.row_chosen.connect(partial(self._plot, key))
        lists = column(self.lists, self._cards, spacing=3)
        self.setLayout(column(self.head, self.plot_card, lists, stretch=(0, 5, 4), spacing=6))

    @property
    def plotted(self) -> Named | None:
        """The split that the plots are about."""
        key, index = self._plotted
        splits = getattr(self._account, key, [])
        return splits[index] if index < len(splits) else None

    def show_account(self, study: Study, account: NodeAccount) -> None:
        if account is not self._account:
            self._account, self._plotted = account, ("rivals", 0)
            self._fill_tables(study, account)
        chart, node = study.chart, account.node
        self.head.set_title(
            f"Node {chart.tree.numbers[node]}: {counted(int(chart.size[node]), 'row')}, {chart.verdict(node)}"
        )
        rule = "If " + " and ".join(account.conditions) if account.conditions else "The root holds all rows"
        self.rule.setText(f"{rule}. {account.why_leaf}".strip())
        needed = self.rule.heightForWidth(self.head.width() - 16)
        self._rule_area.setFixedHeight(min(needed, 4 * self.rule.fontMetrics().lineSpacing()) + 4)

    def show_cuts(self, cuts: Cuts | None) -> None:
        self.plot_card.setVisible(cuts is not None)
        if self.plotted and (drawn := (cuts, theme.look)) != self._drawn:
            self._drawn = drawn
            assert self._account
            key, index = self._plotted
            own = "Best split" if self._account.why_leaf else "Split"
            kind = "Surrogate" if key == "surrogates" else "Competitor" if index else own
            self.plot_card.set_title(f"{kind}: {self.plotted.text}")
            self.plots.show_cuts(cuts, legend=False)

    def _show_list(self, key: str) -> None:
        self._cards.setCurrentIndex(list(_LISTS).index(key))

    def _plot(self, key: str, index: int) -> None:
        self._plotted = key, index
        (self.rivals if key == "surrogates" else self.surrogates).choose_row(None)
        self.changed.emit()

    def _fill_tables(self, study: Study, account: NodeAccount) -> None:
        rivals = [
            [Cell(each.text, bold=not (i or account.why_leaf)), Cell(number(gain), gain)]
            for i, each in enumerate(account.rivals)
            for gain in [each.split.improvement]
        ]
        surrogates = [
            [
                Cell(each.text),
                *(Cell(fixed(share), share) for share in (each.split.agreement, each.split.adjusted)),
            ]
            for each in account.surrogates
        ]
        _fill(self.rivals, _RIVAL_COLUMNS, rivals)
        _fill(self.surrogates, _SURROGATE_COLUMNS, surrogates)
        self.rivals.choose_row(0 if rivals else None)
        self.rows.show_rows(study.data, account.rows)


def _fill(table: TableView, columns: dict[str, str], rows: list[list[Cell]]) -> None:
    none = [[Cell("None", muted=True), *[Cell("")] * (len(columns) - 1)]]
    table.set_rows(list(columns), rows or none, list(columns.values()))
    table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    table.setEnabled(bool(rows))
    table.choose_row(None)
