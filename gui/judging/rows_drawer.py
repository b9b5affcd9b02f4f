"""Some of the scored rows, shown under a view and marked in the others."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QWidget

from engine.arrays import Ints
from engine.run import Predictions, Run
from engine.wording import counted, fixed, number
from gui.marks import NO_MARKS, Marks
from gui.theme import theme
from gui.view import View
from gui.widgets.card import Card
from gui.widgets.controls import IconButton
from gui.widgets.controls.layouts import UNLIMITED
from gui.widgets.rows_table import RowsTable
from gui.widgets.table import Cell
from gui.workspace import Workspace

_HEIGHT = 170
_HEIGHT_FOR_BOTH = 600  # of a view whose cards can spare that much


class RowsDrawer(Card):
    closed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        table = RowsTable()
        close = IconButton("x", "Close the rows", self.dismiss)
        super().__init__("Rows", table, close)
        self.table, self._workspace = table, workspace
        self._marks: Marks | None = None
        self._shown: object = None
        self._spare: tuple[View, QBoxLayout, QWidget] | None = None
        self.hide()

    def may_replace(self, view: View, cards: QBoxLayout, spare: QWidget) -> None:
        """In a low view the rows take the place of `spare`, one of the `cards`, rather than crush them."""
        self._spare = view, cards, spare

    def show_rows(self, title: str, run: Run, predictions: Predictions, among: Ints, aside: str = "") -> None:
        """`among` are positions in the predictions. A narrow title does without the `aside`."""
        rows, scores = predictions.rows[among], predictions.scores
        extra: dict[str, Callable[[int], Cell]]
        if scores.ndim == 1:
            extra = {
                "Predicted": lambda i: _cell(scores[among[i]], number),
                "Residual": lambda i: _cell(predictions.truth[among[i]] - scores[among[i]], number),
            }
        else:
            positive = self._workspace.positive
            text = fixed if predictions.are_probabilities else number
            name = f"Score for {run.data.schema.classes[positive]}"
            extra = {name: lambda i: _cell(scores[among[i], positive], text)}
        self.table.show_rows(run.data, rows, extra)
        self.set_title(f"{title}: {counted(len(rows), 'row')}{aside}")
        self._find_room()
        self.show()
        self._shown = self._basis(predictions)
        self._marks = Marks(run.data.row_ids[rows], title + aside)
        self._workspace.mark(self._marks)

    def close_if_stale(self, predictions: Predictions) -> None:
        is_current = self._shown == self._basis(predictions)
        if self._marks and not (is_current and self._workspace.marks is self._marks):
            self._close()

    def dismiss(self) -> None:
        self._close()
        self._workspace.mark(NO_MARKS)

    def _find_room(self) -> None:
        self.setFixedHeight(theme.px(_HEIGHT))
        if self._spare:
            view, cards, spare = self._spare
            low = view.height_in_sight < theme.px(_HEIGHT_FOR_BOTH)
            spare.setHidden(low)
            cards.removeWidget(self)
            if low:
                self.setMinimumHeight(0)
                self.setMaximumHeight(UNLIMITED)
                place = cards.indexOf(spare)
                cards.insertWidget(place + 1, self, cards.stretch(place))
            elif whole := view.layout():
                whole.addWidget(self)

    def _basis(self, predictions: Predictions) -> object:
        """All that decides which rows are in a cell of the matrix."""
        return predictions, self._workspace.positive, self._workspace.threshold

    def _close(self) -> None:
        self._marks = self._shown = None
        self.hide()
        if self._spare:
            self._spare[2].show()
        self.closed.emit()


def _cell(value: float, text: Callable[[float], str]) -> Cell:
    return Cell(text(value), value, tip=repr(float(value)))
