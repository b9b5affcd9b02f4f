"""The training rows that vote on one case."""

from typing import cast

import numpy as np

from engine.classifiers.abilities import HasNeighbours
from engine.maps.scatter import Scatter
from engine.pictures.neighbourhood import Neighbourhood, neighbourhood
from engine.selecting import largest
from engine.wording import counted, fixed, listed, number, percent, quoted
from gui.text import sentences
from gui.theme import faded, theme
from gui.view import View
from gui.widgets.card import Card
from gui.widgets.case_picker import CasePicker
from gui.widgets.controls import column, row
from gui.widgets.legend import Key
from gui.widgets.pair_plot import PairPlot
from gui.widgets.rows_table import RowsTable, value_cell
from gui.widgets.table import Cell, TableView
from gui.workspace import Workspace

_MOST_LINKS = 200
_THE_CASE = Cell("the case", 0, bold=True)


class NeighboursView(View):
    ability = HasNeighbours
    without_ability = "This view needs a nearest-neighbours model."
    suggests = "knn"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot, self.case = PairPlot(self.redraw, draggable=True), CasePicker(workspace)
        self.table, self.votes = RowsTable(), TableView()
        self.votes.hug_rows(4)
        self._votes_card = Card("The vote", self.votes)
        self._table_card = Card("Neighbours", self.table, self.case, term="knn")
        side = column(self._table_card, self._votes_card, stretch=self._table_card)
        self.setLayout(row(Card("Rows", self.plot, *self.plot.pickers), side, stretch=(5, 4)))
        self.plot.pressed.connect(self._pick)
        self.plot.stepped.connect(self.case.number.stepBy)

    def refresh(self) -> None:
        model, training, data = cast(HasNeighbours, self.run.model), self.run.training, self.run.data
        position = self.case.follow(data)
        case, row_id = data.x[position], int(data.row_ids[position])
        scatter = self.plot.placed(self.background, training)
        near = self.compute(
            "Finding neighbours", (model, row_id), lambda _: neighbourhood(model, training, case, row_id)
        )
        if scatter is None or near is None:
            return
        self._show_plot(scatter, near, position)
        self._show_tables(near, position, scatter.plane.predictors)
        self.say(f"{self._sentence(near, position, model.k)} {scatter.note}".strip())

    def case_changed(self) -> None:
        self.redraw()

    def marks_changed(self) -> None:
        self.redraw()

    def _pick(self, x: float, y: float) -> None:
        if (scatter := self.plot.scatter) and (
            position := scatter.nearest((x, y), self.plot.reach(25))
        ) is not None:
            self.workspace.set_case(int(scatter.data.row_ids[position]))

    def _show_plot(self, scatter: Scatter, near: Neighbourhood, position: int) -> None:
        plot, ink, linked = self.plot, theme.colours.ink, near.rows[:_MOST_LINKS]
        scatter = scatter.including(scatter.data.row_ids[linked])
        voting, marked = np.isin(scatter.rows, near.rows), scatter.among(self.workspace.marks.row_ids)
        plot.show_rows(scatter, np.where(voting, 1.3, 1), voting | marked)
        plot.show_rings(voting)
        case = np.column_stack(scatter.plane.places(self.run.data, np.array([position])))
        case = case[np.isfinite(case).all(axis=1)]
        ends = np.column_stack([scatter.x[voting], scatter.y[voting]])[: _MOST_LINKS * len(case)]
        plot.behind.draw(
            np.stack([ends, case.repeat(len(ends), axis=0)], axis=1), theme.pen(faded(ink, 0.55))
        )
        items = [plot.points(case[:, 0], case[:, 1], ink, "star", 17)]
        if near.outline is not None:
            across, up = (
                near.outline[:, scatter.data.schema.names.index(name)] for name in scatter.plane.predictors
            )
            items.append(plot.line(across, up, theme.colours.muted, 1))
        plot.overlay(*items)
        plot.set_legend(
            [*plot.row_keys(), Key("The case", ink, "star"), Key("Neighbour", ink, "o", hollow=True)]
        )

    def _show_tables(self, near: Neighbourhood, position: int, plotted: tuple[str, ...]) -> None:
        training, classes = self.run.training, self.run.training.schema.classes
        data, distances = self.run.data, near.distances.tolist()
        self.table.show_lines(
            data.schema,
            1 + len(distances),
            lambda i: (training, near.rows[i - 1]) if i else (data, position),
            {"Distance": lambda i: Cell(fixed(distances[i - 1]), distances[i - 1]) if i else _THE_CASE},
            plotted,
        )
        self._table_card.set_title(f"The case (with its {counted(len(near.rows), 'neighbour')})")
        self._votes_card.setVisible(bool(classes))
        if classes:
            counts = near.counts
            voted = [k for k in largest(near.answer).tolist() if counts[k] or len(classes) < 4]
            rows = [
                [
                    Cell(classes[k], swatch=theme.class_colour(k)),
                    Cell(f"{counts[k]:,}", counts[k]),
                    Cell(
                        percent(near.answer[k], 0), near.answer[k], bold=near.answer[k] == near.answer.max()
                    ),
                ]
                for k in voted
            ]
            self.votes.set_rows(
                ["Class", "Neighbours", "Share" if training.weights is None else "Weighted share"], rows
            )

    def _sentence(self, near: Neighbourhood, position: int, k: int) -> str:
        data, best = self.run.data, near.answer.max()
        truth = value_cell(data.schema.target, data.y[position]).text
        if classes := data.schema.classes:
            winners = [
                quoted(label) for label, share in zip(classes, near.answer, strict=True) if share == best
            ]
            verdict = f"give {percent(best, 0)} {'each ' * (len(winners) > 1)}to {listed(winners)}; "
            verdict += f"truly it is {quoted(truth)}"
        else:
            verdict = f"average {number(best)}; truly it is {truth}"
        rows = "other training rows" if near.left_itself_out else "training rows"
        parts = [f"The {rows} nearest to row {data.row_ids[position] + 1:,} {verdict}."]
        if len(near.rows) > k:
            parts.append(f"With k = {k}, ties at the last distance let {len(near.rows):,} vote.")
        if np.isnan(data.x[position]).any() or np.isnan(self.run.training.x[near.rows]).any():
            parts.append("A missing value counts as the mean or the commonest level.")
        if data.x.shape[1] > 2:
            parts.append("Distance takes in all the predictors, not just these two.")
        return sentences(*parts, "Click a point to follow it.")
