"""Every class at once: the full matrix, each class against the rest, and the averages."""

import numpy as np
from PySide6.QtGui import QResizeEvent

from engine.evaluation.class_curves import ClassCurves
from engine.evaluation.multiclass import ClassTable, overall
from engine.evaluation.summary import baseline_note, row_notes
from engine.evaluation.text import MEANINGS, SHORT_TITLES
from engine.wording import fixed, number, quoted
from gui.judging.curve_plots import ROC_LABELS, start_unit_square
from gui.judging.matrix_card import MatrixCard
from gui.judging.rows_drawer import RowsDrawer
from gui.judging.standings import metric_cell
from gui.text import sentences
from gui.theme import faded, theme
from gui.view import View
from gui.widgets.card import Card
from gui.widgets.controls import boxed, column, row
from gui.widgets.legend import Key
from gui.widgets.plot import SOLID, Plot
from gui.widgets.table import Cell, TableView
from gui.workspace import Workspace

_MOST_KEYS = 8
_AVERAGES = {
    "macro": "The mean over classes, each counting the same.",
    "weighted": "The mean over classes, each counting by its rows.",
}


class ClassesView(View):
    uses_partition = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._measured: ClassCurves | None = None
        self._picked: int | None = None
        self._order: list[int] = []  # the classes as the matrix lists them
        self.matrix_card = MatrixCard()
        self.matrix = self.matrix_card.matrix
        self.matrix.chosen.connect(self._show_rows)
        self.plot = Plot(ROC_LABELS[0], "True positive rate")
        self.table = TableView(sortable=True)
        self.table.row_chosen.connect(self._pick)
        self.drawer = RowsDrawer(workspace)
        self.drawer.closed.connect(lambda: self.matrix.light(()))
        curves = Card("Each class against the rest", self.plot)
        right = boxed(column(curves, Card("By class", self.table), stretch=curves))
        self._cards = row(self.matrix_card, right)
        self.setLayout(column(self._cards, self.drawer, stretch=self._cards))
        self.drawer.may_replace(self, self._cards, right)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.table.share_height(self.height_in_sight)

    def refresh(self) -> None:
        predictions, positive, loss = self.predictions, self.workspace.positive, self.run.loss
        key = (predictions, positive, self.workspace.threshold)
        self._measured = self.compute("Measuring", key, lambda progress: ClassCurves.of(*key, loss, progress))
        self.drawer.close_if_stale(predictions)
        if self._measured is None:
            return
        classes, table = self.run.data.schema.classes, self._measured.table
        self._order = [1 - positive, positive] if len(classes) == 2 else list(range(len(classes)))
        names, colours = [classes[k] for k in self._order], [theme.class_colour(k) for k in self._order]
        self.matrix.set_counts(table.matrix[np.ix_(self._order, self._order)], names, colours)
        share = 49 if len(classes) > _MOST_KEYS else 45  # per cent of the width
        self._cards.setStretch(0, share)
        self._cards.setStretch(1, 100 - share)
        self._fill_table(table, classes)
        self._draw_curves(self._measured, classes)
        self._describe(self._measured, classes)

    def threshold_settled(self) -> None:
        self.redraw()

    def marks_changed(self) -> None:
        self.drawer.close_if_stale(self.predictions)

    def _fill_table(self, table: ClassTable, classes: tuple[str, ...]) -> None:
        keys = list(table.each[0])
        lines = [
            [
                Cell(f"{name.capitalize()} mean", tip=_AVERAGES[name], bold=True),
                *(metric_cell(k, values[k]) for k in keys),
            ]
            for name, values in table.averages.items()
        ]
        for k, values in enumerate(table.each):
            lines.append(
                [
                    Cell(classes[k], swatch=theme.class_colour(k)),
                    *(metric_cell(key, values[key]) for key in keys),
                ]
            )
        tips = ["Choose a class to pick out its curve.", *(MEANINGS[key] for key in keys)]
        self.table.set_rows(["Class", *(SHORT_TITLES[key] for key in keys)], lines, tips)

    def _draw_curves(self, measured: ClassCurves, classes: tuple[str, ...]) -> None:
        start_unit_square(self.plot)
        picked = self._picked if self._picked in range(len(classes)) else None
        many, keys = len(classes) > _MOST_KEYS, []
        for k, curve in enumerate(measured.curves):
            colour, dash = theme.class_colour(k), SOLID if many else theme.model_dash(k)
            if measured.table.each[k]["auc"] is None:
                continue
            shade = colour if picked in (None, k) else faded(colour, 0.25)
            self.plot.line(*curve, shade, 1 if many and k != picked else 2, dash)
            if not many or k == picked:
                keys.append(Key(classes[k], colour, dash=dash))
        self.plot.set_legend(keys or [Key("A curve for each class, in its colour", "transparent")])

    def _describe(self, measured: ClassCurves, classes: tuple[str, ...]) -> None:
        matrix, rows = measured.table.matrix, self.predictions.partition.describe(len(self.predictions.rows))
        rule = f"its {'likeliest' if self.run.loss is None else 'cheapest'} class"
        if len(classes) == 2:
            name = quoted(classes[self.workspace.positive])
            rule = f"{name} if its score is above {number(self.workspace.threshold)}"
        values = overall(matrix)
        figures = ", ".join(
            f"{key.replace('_', ' ').replace('mcc', 'MCC')} {fixed(values[key])}"
            for key in ("accuracy", "balanced_accuracy", "kappa", "mcc")
        )
        auc = f"{'Hand-Till ' * (len(classes) > 2)}AUC {fixed(measured.auc)}"
        notes = [
            *row_notes(self.predictions),
            baseline_note(int(matrix.trace()), measured.table.sizes, classes),
        ]
        hint = " Choose a class to pick out its curve." * (len(classes) > _MOST_KEYS)
        self.say(f"On {rows}, each gets {rule}: {figures}, {auc}.{hint}", sentences(*notes))

    def _pick(self, line: int) -> None:
        self._picked = line - len(_AVERAGES)
        if self._measured:
            self._draw_curves(self._measured, self.run.data.schema.classes)

    def _show_rows(self, *place: int) -> None:
        if self._measured is None:
            return
        if place in self.matrix.lit:
            self.drawer.dismiss()
            return
        truth, predicted = (self._order[k] for k in place)
        among = np.flatnonzero(
            (self.predictions.truth == truth) & (self._measured.table.predicted == predicted)
        )
        classes = self.run.data.schema.classes
        title = f"Truly {classes[truth]}, predicted {classes[predicted]}"
        self.drawer.show_rows(title, self.run, self.predictions, among)
        self.matrix.light({(place[0], place[1])})
