"""The selected model's answers for a typed case and for the rows of a file."""

import math
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QPushButton, QStackedWidget

from engine.arrays import Floats
from engine.data.table import Table
from engine.errors import UserError
from engine.progress import Progress
from engine.project.exporting import FLAG, answer_headers, export_predictions, export_scores
from engine.project.predicting import NO_ANSWER, Answers, Predictor
from engine.run import Predictions
from engine.selecting import largest
from engine.wording import counted, fixed, number, quoted
from gui.file_dialogs import ask_to_open, ask_to_save
from gui.theme import theme
from gui.view import View
from gui.widgets.card import Card
from gui.widgets.case_editor import CaseEditor
from gui.widgets.controls import Label, boxed, button, column, opens_menu, row
from gui.widgets.empty_state import EmptyState
from gui.widgets.table import Cell, TableView
from gui.widgets.table_cells import table_cell
from gui.workspace import Workspace
from gui.writing import write_in_background

_INVITATION = (
    "Choose a file with the same predictor columns, in any order, to get an answer for each of its rows."
)
_MOST_CLASSES_SHOWN = 3


class PredictView(View):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._path: Path | None = None
        self._readings = 0  # so that choosing the same file again reads it again
        self.editor = CaseEditor(workspace)
        self.editor.edited.connect(self.redraw)
        self.answer = Label(role="title", wrap=True)
        self.answer.setMinimumWidth(1)  # a long label with no space must not widen the card
        self.shares = Label(role="muted", wrap=True)
        answer = column(self.answer, self.shares, spacing=2, margins=(6, 4, 6, 6))
        case = Card("One case", boxed(column(answer, self.editor, stretch=self.editor)), exportable=False)

        self.table, self.empty, self._pages = TableView(), EmptyState(), QStackedWidget()
        self.empty.setObjectName("")
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.table)
        self._another = button("Another file…", self._choose_file)
        self._save = button("Save predictions…", self._save_predictions, role="primary")
        self._rows = Card("", self._pages, self._another, self._save, exportable=False)
        self.scores = QPushButton("Save test scores")
        opens_menu(self.scores, QMenu(self.scores))
        about = Label(
            "The scores that this model was judged on, a line for each row.", role="muted", wrap=True
        )
        about.setContentsMargins(6, 0, 6, 4)
        right = column(
            self._rows, Card("Test scores", about, self.scores, exportable=False), stretch=self._rows
        )
        self.setLayout(row(case, right, stretch=(1, 2)))
        workspace.replaced.connect(self._forget_file)

    @property
    def predictor(self) -> Predictor:
        workspace = self.workspace
        assert workspace.prepared
        return Predictor(self.run, workspace.prepared.table, workspace.positive, workspace.threshold)

    def refresh(self) -> None:
        self._show_case()
        for saver in (self._save, self.scores):
            saver.setEnabled(not self.outdated)
        menu = self.scores.menu()
        menu.clear()
        for scored in self.run.predictions:
            menu.addAction(
                f"For {scored.partition.describe(len(scored.rows))}…", partial(self._save_scores, scored)
            )
        self._show_file()

    def case_changed(self) -> None:
        self.redraw()

    def threshold_settled(self) -> None:
        self.redraw()

    def _show_case(self) -> None:
        run, values = self.run, self.editor.follow(self.run.data)
        scores = self.compute(
            "Predicting the case", (run, values.tobytes()), lambda _: run.predict(values[None])
        )
        if scores is None:
            return
        schema = run.data.schema
        if not schema.classes:
            self.answer.setText(f"Predicted: {number(scores[0])}")
            self.shares.setText(f"An estimate of {quoted(schema.target.name)}.")
            return
        self.answer.setText(f"Predicted: {self._predicted(self.predictor, scores).text}")
        likeliest = [
            k for k in largest(scores[0], _MOST_CLASSES_SHOWN) if scores[0, k] or len(scores[0]) == 2
        ]
        shares = ", ".join(f"{fixed(scores[0, k])} for {quoted(schema.classes[k])}" for k in likeliest)
        self.shares.setText(f"{'Probability' if run.gives_probabilities else 'Score'}: {shares}")

    def _show_file(self) -> None:
        predictor, path = self.predictor, self._path
        found: tuple[Table, Answers] | str | None = _INVITATION
        if path:
            key = (predictor.run, path, self._readings)
            found = self.compute(f"Predicting {path.name}", key, partial(_read, predictor, path))
        self.say(predictor.rule)
        if found is None:
            return
        for control in (self._another, self._save):
            control.setVisible(not isinstance(found, str))
        if isinstance(found, str):
            self._rows.set_title("New rows")
            self.empty.explain(found, "Choose a file…", self._choose_file)
            self._pages.setCurrentWidget(self.empty)
            return
        rows, answers = found
        self._rows.set_title(f"{rows.name}: {counted(len(rows), 'row')}")
        self._fill_table(predictor, rows, answers)
        self._pages.setCurrentWidget(self.table)
        self.say(predictor.rule, " ".join(answers.notes[:2]))

    def _fill_table(self, predictor: Predictor, rows: Table, answers: Answers) -> None:
        headers = ["Row", *answer_headers(predictor)]
        first_input = len(headers)

        def cell(line: int, j: int) -> Cell:
            flag = answers.flags[line]
            if j == 0:
                return Cell(f"{'⚠ ' * bool(flag)}{line + 1}", line + 1, tip=flag, muted=not flag)
            if j == 1:
                return self._predicted(predictor, answers.scores[line : line + 1])
            if j < first_input:
                return Cell(fixed(answers.scores[line, j - 2]), answers.scores[line, j - 2])
            if j < first_input + len(rows.columns):
                return table_cell(rows, line, j - first_input)
            return Cell(flag)

        self.table.set_source([*headers, *rows.names, *[FLAG] * bool(answers.notes)], len(rows), cell)

    @staticmethod
    def _predicted(predictor: Predictor, scores: Floats) -> Cell:
        """For one row."""
        if scores.ndim == 1:
            return Cell(number(scores[0]), None if math.isnan(scores[0]) else scores[0], bold=True)
        if (k := int(predictor.classes(scores)[0])) == NO_ANSWER:
            return Cell("no answer", muted=True)
        return Cell(predictor.run.data.schema.classes[k], swatch=theme.class_colour(k), bold=True)

    def _forget_file(self) -> None:
        self._path = None

    def _choose_file(self) -> None:
        if path := ask_to_open(self, "Choose the rows to predict"):
            self._path, self._readings = path, self._readings + 1
            self.redraw()

    def _save_predictions(self) -> None:
        assert self._path
        work = partial(export_predictions, self.predictor, self._path)
        if output := ask_to_save(
            self, "Save the predictions", f"{self._path.stem} predicted", "CSV table", ".csv"
        ):
            write_in_background(self, output, partial(work, output))

    def _save_scores(self, scored: Predictions) -> None:
        if not self.isEnabled() or self.workspace.run is None:  # the model went while the menu was open
            return
        assert self.workspace.prepared and self.workspace.entry
        work = partial(export_scores, self.predictor, self.workspace.prepared, scored)
        name = f"{self.workspace.entry.name} {scored.partition} scores"
        if output := ask_to_save(self, "Save the scores", name, "CSV table", ".csv"):
            write_in_background(self, output, partial(work, output))


def _read(predictor: Predictor, path: Path, progress: Progress) -> tuple[Table, Answers] | str:
    """A problem with the file is shown in the file's place, and leaves the typed case usable."""
    try:
        return predictor.read(path, progress)
    except UserError as error:
        return str(error)
