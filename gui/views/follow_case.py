"""One case's way from the root to a leaf, and what stands in when a value is missing."""

import numpy as np
from PySide6.QtWidgets import QTextEdit

from engine.trees.explaining import Journey, journey_of
from engine.trees.study import Study
from engine.wording import counted
from gui.text import escaped
from gui.theme import theme
from gui.tree_parts.one_tree_view import OneTreeView
from gui.widgets.card import Card
from gui.widgets.case_editor import CaseEditor
from gui.widgets.controls import boxed, check_box, column, row
from gui.widgets.rows_table import value_cell
from gui.widgets.tree_drawing import TreeCanvas
from gui.workspace import Workspace

_PANEL_WIDTH = 310


class FollowCaseView(OneTreeView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._folded_for: tuple[object, ...] = ()
        self.canvas = TreeCanvas()
        self.path_only = check_box(
            "Only the path", self.redraw, tip="Collapse the branches that the case misses."
        )
        self.card = Card("", self.canvas, self.member_picker, self.path_only, self.canvas.zoom_buttons())
        self.editor = CaseEditor(workspace)
        self.editor.edited.connect(self.redraw)
        self.steps = QTextEdit(readOnly=True, tabChangesFocus=True)
        cards = (
            Card("The case", self.editor, exportable=False),
            Card("Its path", self.steps, exportable=False),
        )
        self._panel = boxed(column(*cards, stretch=(5, 4)))
        self.setLayout(row(self.card, self._panel, stretch=(7, 3)))

    def case_changed(self) -> None:
        self.redraw()

    def refresh(self) -> None:
        self._panel.setMinimumWidth(theme.px(_PANEL_WIDTH))
        if (study := self.study()) is None:
            return
        self.card.set_title(self.tree_name)
        self.canvas.show_tree(study.chart)
        case = self.editor.follow(self.run.data, study.variables)
        journey = self.compute(
            "Following the case", (study, case.tobytes()), lambda _: journey_of(study, case)
        )
        if journey is None:
            return
        self.canvas.emphasise(path_end=journey.end, notes=journey.detours)
        self._fold(study, journey)
        self.editor.stress(journey.variables)
        self._list_steps(journey.sentences, self._arrival(study, journey.end))
        self.say(self._caption(study, journey))

    def _fold(self, study: Study, journey: Journey) -> None:
        only = self.path_only.isChecked()
        if (state := (study, only and journey.end, only)) != self._folded_for:
            self._folded_for = state
            off_path = np.full(len(study.tree), only)
            off_path[study.tree.lineage(journey.end)] = False
            self.canvas.collapse(off_path)

    def _list_steps(self, sentences: list[str], arrival: str) -> None:
        items = "".join(f'<li style="margin-bottom: 5px">{escaped(each)}</li>' for each in sentences)
        self.steps.document().setIndentWidth(theme.px(24))
        self.steps.setHtml(f"<ol>{items}</ol><b>{escaped(arrival)}</b>")

    def _arrival(self, study: Study, end: int) -> str:
        chart = study.chart
        rows = counted(int(chart.size[end]), "training row")
        return f"Node {chart.tree.numbers[end]}: {rows}, {chart.verdict(end)}."

    def _caption(self, study: Study, journey: Journey) -> str:
        data, position, chart = self.run.data, self.editor.position, study.chart
        row_name = f"Row {data.row_ids[position] + 1:,}"
        result = f"{'adds a step of' if chart.shows_steps else 'predicts'} {chart.outcome(journey.end)}"
        if self.editor.is_edited:
            opening, truth = f"{row_name}, as you changed it,", ""
        else:
            opening = row_name
            target = data.schema.target
            truth = f" In truth, {target.name} = {value_cell(target, data.y[position]).text}."
        hint = " Blank a value in bold to see what stands in for it." * (
            bool(journey.variables) and not journey.detours
        )
        return (
            f"{opening} ends in node {chart.tree.numbers[journey.end]} (ringed), which {result}.{truth}{hint}"
        )
