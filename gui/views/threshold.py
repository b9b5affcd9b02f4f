"""The ROC curve, the scores, the confusion matrix and the metrics, all following one threshold."""

import numpy as np

from engine.arrays import Floats
from engine.evaluation.comparison import own_pooling_note
from engine.evaluation.decision import in_cell
from engine.evaluation.intervals import joint_rectangle
from engine.evaluation.metrics import Counts
from engine.evaluation.sketch import LEVELS, CurvePicture
from engine.evaluation.text import interval_text
from engine.run import Predictions, Run
from engine.wording import counted
from gui.judging.curve_plots import RocPlot
from gui.judging.cut_view import CutView
from gui.judging.matrix import CELL_AT, CELLS
from gui.judging.matrix_card import MatrixCard
from gui.judging.metric_list import MetricList
from gui.judging.rows_drawer import RowsDrawer
from gui.judging.score_plots import ScoresPlot
from gui.marks import Marks
from gui.theme import theme
from gui.widgets.card import Card
from gui.widgets.controls import Label, Picker, column, row, rule
from gui.widgets.glossary import TermLabel
from gui.workspace import Workspace

_CELL_TITLES = {
    "tn": "True negatives",
    "fp": "False positives",
    "fn": "False negatives",
    "tp": "True positives",
}


def _marked_scores(run: Run, predictions: Predictions, positive: int, marks: Marks) -> tuple[Floats, Floats]:
    marked = np.isin(run.data.row_ids[predictions.rows], marks.row_ids)
    scores, is_positive = predictions.scores[marked, positive], predictions.truth[marked] == positive
    return scores[~is_positive], scores[is_positive]


class ThresholdView(CutView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._open_cell: str | None = None
        self._drawn: object = None
        self.roc, self.scores = RocPlot(), ScoresPlot()
        self.steer_with(self.roc, self.scores)
        self.level = Picker(
            "Confidence level", {level: f"{level:.0%}" for level in LEVELS}, lambda _: self.redraw()
        )
        self.level.set_value(0.95)
        self._box_title = TermLabel("", "confidence_rectangle", "heading")
        self.intervals = {name: Label() for name in ("Sensitivity", "Specificity")}
        self.matrix_card = MatrixCard()
        self.matrix = self.matrix_card.matrix
        self.matrix.chosen.connect(self._choose_cell)
        self.metrics = MetricList()
        self.metrics.pointed.connect(self._light)
        self.drawer = RowsDrawer(workspace)
        self.drawer.closed.connect(self._forget_cell)

        box = column(
            rule(),
            row(self._box_title, None),
            *(row(Label(name, "muted"), None, label) for name, label in self.intervals.items()),
            spacing=3,
            margins=(6, 4, 6, 2),
        )
        curve = Card("ROC curve", self.roc, self.level, term="roc")
        curve.body.addLayout(box)
        middle = column(Card("Scores by class", self.scores, term="score"), self.matrix_card, stretch=(1, 1))
        cards = row(curve, middle, self.metrics.in_card(), stretch=(38, 34, 28))
        self.setLayout(column(self.bar, cards, self.drawer, stretch=cards))
        self.drawer.may_replace(self, cards, curve)

    def draw(self, picture: CurvePicture) -> None:
        drawn = (picture, self.colour, self.level.value, self.sides, theme.look)
        if drawn != self._drawn or self.roc.picture is None:
            self._drawn = drawn
            self.roc.draw(picture, self.colour, self.level.value)
            self.scores.draw(picture, self.sides)
        self._box_title.setText(f"Joint {self.level.value:.0%} confidence box")
        self.drawer.close_if_stale(self.predictions)
        pooled = (self.predictions, self.workspace.positive)
        if note := self.compute("Measuring each fold", pooled, lambda _: own_pooling_note(*pooled)):
            self.notes.append(note)
        key = (self.run, self.predictions, self.workspace.positive, self.workspace.marks)
        marked = (
            self.compute("Marking rows", key, lambda _: _marked_scores(*key)) if len(key[3].row_ids) else None
        )
        self.scores.mark(*marked or (np.empty(0), np.empty(0)))

    def follow(self, counts: Counts) -> str:
        sensitivity, specificity = joint_rectangle(counts, self.level.value)
        assert sensitivity and specificity
        self.roc.show_rectangle(sensitivity, specificity)
        self.intervals["Sensitivity"].setText(interval_text(sensitivity))
        self.intervals["Specificity"].setText(interval_text(specificity))
        self.matrix_card.set_counts(counts, self.sides)
        self.metrics.set_counts(counts, self.sides.names)
        return f"finds {counts.tp:,} of {counts.positives:,}, with {counted(counts.fp, 'false alarm')}."

    def threshold_settled(self) -> None:
        super().threshold_settled()
        if self._open_cell:
            self._show_rows(self._open_cell)

    def marks_changed(self) -> None:
        self.redraw()

    def _choose_cell(self, truth: int, predicted: int) -> None:
        cell = CELL_AT[truth, predicted]
        if cell == self._open_cell:
            self.drawer.dismiss()
        else:
            self._show_rows(cell)

    def _show_rows(self, cell: str) -> None:
        self._open_cell = cell
        among = np.flatnonzero(
            in_cell(self.predictions, self.workspace.positive, self.workspace.threshold, cell)
        )
        truth, predicted = (self.sides.names[k] for k in CELLS[cell])
        aside = f" (truly {truth}, predicted {predicted})"
        self.drawer.show_rows(_CELL_TITLES[cell], self.run, self.predictions, among, aside)
        self._light(frozenset())

    def _forget_cell(self) -> None:
        self._open_cell = None
        self._light(frozenset())

    def _light(self, cells: frozenset[str]) -> None:
        self.matrix_card.light_cells(cells or frozenset([self._open_cell] if self._open_cell else []))
