"""The precision-recall curve, and any metrics against the threshold."""

from PySide6.QtWidgets import QGridLayout

from engine.evaluation.metrics import METRICS, Counts
from engine.evaluation.sketch import CurvePicture
from engine.wording import counted, fixed
from gui.judging.curve_plots import PrecisionPlot
from gui.judging.cut_view import CutView
from gui.judging.metric_list import MetricList
from gui.judging.score_plots import MetricsPlot
from gui.widgets.card import Card
from gui.widgets.controls import check_box, column, row
from gui.workspace import Workspace

_AT_FIRST = ("sensitivity", "ppv", "f1")


class PrecisionRecallView(CutView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.curve, self.lines, self.metrics = PrecisionPlot(), MetricsPlot(), MetricList()
        self.steer_with(self.curve, self.lines)
        self.boxes = {
            key: check_box(metric.short_title, self.redraw, key in _AT_FIRST, metric.meaning)
            for key, metric in METRICS.items()
            if key != "error_rate"
        }
        grid = QGridLayout()
        grid.setContentsMargins(6, 2, 0, 2)
        grid.setSpacing(4)
        for index, box in enumerate(self.boxes.values()):
            grid.addWidget(box, *divmod(index, 3))
        lines = Card("Metrics against the threshold", self.lines)
        lines.body.addLayout(grid)
        cards = row(
            Card("Precision and recall", self.curve, term="average_precision"),
            lines,
            self.metrics.in_card(),
            stretch=(36, 36, 28),
        )
        self.setLayout(column(self.bar, cards, stretch=cards))

    def draw(self, picture: CurvePicture) -> None:
        self.curve.draw(picture, self.colour)
        self.lines.draw(picture, [key for key, box in self.boxes.items() if box.isChecked()])

    def follow(self, counts: Counts) -> str:
        self.metrics.set_counts(counts, self.sides.names)
        if not counts.flagged:
            return "flags no row, so precision is undefined."
        precision, recall = (fixed(METRICS[key].of(counts)) for key in ("ppv", "sensitivity"))
        return f"flags {counted(counts.flagged, 'row')}: precision {precision}, recall {recall}."
