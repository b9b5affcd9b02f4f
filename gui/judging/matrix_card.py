"""The confusion matrix with the controls for how it is laid out."""

from PySide6.QtGui import QShowEvent

from engine.evaluation.metrics import Counts
from gui.judging.matrix import CELLS, SHOWN_AS, Matrix
from gui.judging.sides import Sides
from gui.settings import settings
from gui.widgets.card import Card
from gui.widgets.controls import IconButton, Picker

# Kept between sessions: a course sticks to one way round.
_TRUTH_IN_COLUMNS = "matrix/truth_in_columns"


class MatrixCard(Card):
    def __init__(self, title: str = "Confusion matrix") -> None:
        matrix = Matrix()
        shown_as = Picker("Show the matrix as", SHOWN_AS, self._show_as)
        swap = IconButton("swap", "Swap rows and columns", self._swap)
        super().__init__(title, matrix, shown_as, swap, term="confusion_matrix")
        self.matrix, self.shown_as, self.swap = matrix, shown_as, swap

    def set_counts(self, counts: Counts, sides: Sides) -> None:
        self.matrix.set_counts([[counts.tn, counts.fp], [counts.fn, counts.tp]], sides.names, sides.colours)

    def light_cells(self, cells: frozenset[str]) -> None:
        self.matrix.light({CELLS[cell] for cell in cells})

    def showEvent(self, event: QShowEvent) -> None:
        self.matrix.truth_in_columns = bool(settings().value(_TRUTH_IN_COLUMNS, False, bool))

    def _show_as(self, way: str) -> None:
        self.matrix.shown_as = way
        self.matrix.update()

    def _swap(self) -> None:
        self.matrix.truth_in_columns = not self.matrix.truth_in_columns
        settings().setValue(_TRUTH_IN_COLUMNS, self.matrix.truth_in_columns)
        self.matrix.update()
