"""The errors of a tree's nested subtrees, and the ways to choose one."""

from functools import cache
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QTableView, QWidget

from engine.models.parameters import Params
from engine.trees.abilities import CpTable
from engine.trees.subtrees import prune_setting
from engine.wording import fixed, number
from gui.theme import faded, theme
from gui.widgets.card import Card
from gui.widgets.controls import IconButton, Label, button, column, row
from gui.widgets.legend import Key
from gui.widgets.plot import DASHED, SOLID, Plot
from gui.widgets.table import Cell, TableView
from gui.workspace import Workspace

_MOST_DOTS = 40
_MOST_TICKS = 6
_KEY_PAUSE_MS = 350
_VALLEY = (-2, 5)  # in standard errors from the smallest xerror
_COLUMNS = {
    "cp": "The complexity at which pruning gives this tree.",
    "Leaves": "One more than rpart’s nsplit.",
    "Training": "The error on the training rows, as a share of the root’s (rel error).",
    "xerror": "The cross-validated error, as a share of the root’s.",
    "xstd": "The standard error of xerror.",
}


class PruningPanel(QWidget):
    moved = Signal()  # `row` changed, ahead of the model

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.row = 0
        self._workspace = workspace
        self._cps: CpTable | None = None
        self._params: Params = {}
        self._drawn: tuple[Any, ...] = ()
        self._holding = False
        self._model_id: int | None = None
        self._settle_soon = QTimer(self, singleShot=True, interval=_KEY_PAUSE_MS)
        self._settle_soon.timeout.connect(self._settle)

        self.plot = Plot("Leaves", "Error (root = 1)", draggable=True)
        self.plot.dragged.connect(self._dragged)
        self.plot.released.connect(self._settle)
        self.plot.stepped.connect(lambda step: self._step_to(self.row + step))
        self.table = TableView()
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.table.row_chosen.connect(self._step_to)
        self.table.verticalScrollBar().rangeChanged.connect(
            self._scroll_to_row, Qt.ConnectionType.QueuedConnection
        )
        self.buttons = {
            "full": button("Full tree", self.grow_fully, tip="Grow the full tree (cp 0) and prune nothing."),
            "min": button(
                "Smallest error", lambda: self._prune("min"), tip="The smallest cross-validated error."
            ),
            "1se": button(
                "1-SE",
                lambda: self._prune("1se"),
                tip="The smallest tree within one standard error of the smallest cross-validated error.",
            ),
        }
        for each in self.buttons.values():
            each.setCheckable(True)
        self.new_folds = button("New folds", self._new_folds, tip="Deal the rows into other cp folds.")
        self.magnify = IconButton("magnifying-glass-plus", "Magnify the valley", self._show_row)
        self.magnify.setCheckable(True)
        hint = Label("Drag to cut the tree back", role="muted")
        curve = Card("Pruning", self.plot, hint, self.magnify, term="pruning")
        curve.body.addLayout(row(*self.buttons.values(), self.new_folds, spacing=3, margins=(0, 4, 0, 0)))
        table = Card("cp table", self.table, term="cp")
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self._cards = column(curve, table, stretch=(5, 3))
        self.setLayout(self._cards)

    def follow(self, cps: CpTable, chosen_row: int, params: Params) -> None:
        """A drag under way keeps its place, unless another tree has come."""
        same = self._cps is not None and np.array_equal(cps.cp, self._cps.cp)
        if not same or self._model_id != self._workspace.selected:
            self._settle_soon.stop()
            self._holding = False
        self._cps, self._params, self._model_id = cps, params, self._workspace.selected
        if not self._holding:
            self.row = chosen_row
        if (drawn := (cps, self._model_id, theme.look)) != self._drawn:
            self._drawn = drawn
            self._draw(cps)
            self._fill_table(cps)
        for each in (self.new_folds, self.magnify, self.buttons["min"], self.buttons["1se"]):
            each.setEnabled(cps.validated)
        self._show_row()

    def summary(self) -> str:
        """What the row on show scores."""
        assert self._cps is not None
        cps, row = self._cps, self.row
        validated = (
            f", cross-validated {fixed(cps.xerror[row], 2)} ± {fixed(cps.xstd[row], 2)}" * cps.validated
        )
        error = (
            "Error" if self._workspace.run and self._workspace.run.data.schema.classes else "Squared error"
        )
        return f"{error} against the root’s: training {fixed(cps.rel_error[row], 2)}{validated}."

    def grow_fully(self) -> None:
        self._set("Grow the full tree", cp=0.0, prune="none")

    def _prune(self, rule: str) -> None:
        self._set("Prune", prune=rule)

    def _new_folds(self) -> None:
        self._set("Draw new folds", fold_draw=(self._params["fold_draw"] + 1) % 1_000_000)

    def _set(self, text: str, **params: Any) -> None:
        self._settle_soon.stop()
        self._holding = False
        if self._model_id == self._workspace.selected and any(
            self._params[k] != v for k, v in params.items()
        ):
            self._workspace.set_params(text, **params)
        self._show_row()

    def _dragged(self, x: float) -> None:
        self._settle_soon.stop()
        self._move_to(round(x))

    def _step_to(self, row: int) -> None:
        self._move_to(row)
        self._settle_soon.start()

    def _move_to(self, row: int) -> None:
        if self._cps is not None and (row := min(max(row, 0), len(self._cps) - 1)) != self.row:
            self.row, self._holding = row, True
            self._show_row()
            self.moved.emit()

    def _settle(self) -> None:
        if self._holding and self._cps is not None:
            self._set("Prune", prune=prune_setting(self._cps, self.row))

    def _show_row(self) -> None:
        assert self._cps is not None
        cps, row, prune = self._cps, self.row, self._params["prune"]
        low, high = self._error_range(cps)
        self.plot.set_range((-0.3, len(cps) - 0.7), (low, high))
        self._line.setValue(row)
        error = (cps.xerror if cps.validated else cps.rel_error)[row]
        self._knob.setPos(row, min(error, high - 0.03 * (high - low)))
        self.table.choose_row(row)
        self._scroll_to_row()
        rule = "full" if (self._params["cp"], prune) == (0, "none") else prune
        for key, each in self.buttons.items():
            each.setChecked(key == rule and not self._holding)

    def _error_range(self, cps: CpTable) -> tuple[float, float]:
        """On the whole scale, one standard error can be thinner than the curve."""
        if self.magnify.isChecked() and cps.validated and (unit := cps.xstd[cps.best_row]) > 0:
            low, high = (float(cps.xerror[cps.best_row] + steps * unit) for steps in _VALLEY)
            return max(low, 0), high
        return 0, 1.03 * float(np.nanmax([1, *(cps.xerror + cps.xstd)]))

    def _scroll_to_row(self) -> None:
        self.table.scrollTo(self.table.cells.index(self.row, 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where height is short, the plot needs it more than the table does."""
        self.table.setMinimumHeight(theme.px(72))
        self._cards.setStretch(1, 3 if self.height() > theme.px(400) else 0)

    def _draw(self, cps: CpTable) -> None:
        plot, colours, x = self.plot, theme.colours, np.arange(len(cps))
        colour = theme.model_colour(self._model_id or 0)
        plot.clear()
        few = len(cps) <= _MOST_DOTS
        curves = [("Training", cps.rel_error, colours.faint, "s")]
        if cps.validated:
            curves.append(("Validated (xerror)", cps.xerror, colour, "o"))
            plot.error_bars(
                x, cps.xerror - cps.xstd, cps.xerror + cps.xstd, faded(colour, 0.8 if few else 0.3)
            )
            plot.guide(cps.one_se_limit, colours.ink, width=1.5)
        for _, errors, colour, symbol in curves:
            plot.line(x, errors, colour, 1.6 if len(cps) < 200 else 1)
            if few:
                plot.points(x, errors, colour, symbol, size=6 if len(cps) < 15 else 4)
        keys = [Key(name, colour, symbol) for name, _, colour, symbol in curves]
        plot.set_legend(keys + [Key("1-SE", colours.ink, dash=DASHED)] * cps.validated)
        self._line = plot.guide(0, colours.ink, upright=True, dash=SOLID)
        self._knob = plot.handle(0, 0)
        ticks = x[:: -(-len(cps) // _MOST_TICKS)].tolist()
        plot.name_ticks("bottom", [f"{cps.nsplit[i] + 1:,}\n{number(cps.cp[i], 2)}" for i in ticks], ticks)
        plot.set_labels("Leaves, with cp below", "Error (root = 1)")
        plot.set_axis("bottom", lines=2)

    def _fill_table(self, cps: CpTable) -> None:
        columns, best_row = (cps.cp, cps.nsplit + 1, cps.rel_error, cps.xerror, cps.xstd), cps.best_row

        @cache
        def cell(row: int, column: int) -> Cell:
            value = float(columns[column][row])
            text = number(value, 3) if column == 0 else f"{value:,.0f}" if column == 1 else fixed(value)
            best = column == 3 and row == best_row
            return Cell(text, value, bold=best, tip="The smallest" if best else number(value, 8))

        count = 5 if cps.validated else 3
        self.table.set_source(list(_COLUMNS)[:count], len(cps), cell, list(_COLUMNS.values())[:count])
