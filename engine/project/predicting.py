"""Predicting rows that a model has not seen. A row's answer never depends on the other rows."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.analysis import Project
from engine.arrays import Floats, Ints
from engine.data.new_rows import Encoded, encode_table, options_like
from engine.data.reading import read_table
from engine.data.table import Table
from engine.evaluation.decision import predicted_classes, threshold_for
from engine.progress import Progress
from engine.run import Run
from engine.wording import counted, number, quoted

NO_ANSWER = -1
_BLOCK_ROWS = 5_000  # few enough for Cancel to act soon, even with neighbours or a kernel


@dataclass(frozen=True, eq=False)
class Answers:
    scores: Floats  # as from Run.predict; NaN where there is none
    flags: tuple[str, ...]  # one a row, "" if there is nothing to say
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Predictor:
    """A fitted model, the table that it learned from, and the rule that turns its scores into classes."""

    run: Run
    table: Table
    positive: int
    threshold: float

    @staticmethod
    def of(project: Project, run: Run) -> "Predictor":
        positive = project.analysis.positive_class(project.prepared.data)
        threshold = threshold_for(run, positive, project.thresholds)
        return Predictor(run, project.analysis.table, positive, threshold)

    @property
    def rule(self) -> str:
        schema, score = self.run.data.schema, "probability" if self.run.gives_probabilities else "score"
        if len(schema.classes) == 2:
            label = quoted(schema.classes[self.positive])
            return f"A row is predicted as {label} when its {score} is above {number(self.threshold)}."
        if schema.classes:
            return f"Each row gets its {'likeliest' if self.run.loss is None else 'least costly'} class."
        return f"Each row gets an estimate of {quoted(schema.target.name)}."

    def classes(self, scores: Floats) -> Ints:
        """Each row's class, or NO_ANSWER."""
        chosen = predicted_classes(scores, self.positive, self.threshold, self.run.loss)
        return np.where(np.isnan(scores).any(axis=1), NO_ANSWER, chosen)

    def read(self, path: Path, progress: Progress = Progress()) -> tuple[Table, Answers]:
        schema = self.run.data.schema
        rows = read_table(path, options_like(self.table, schema), progress.part(0, 0.4))
        encoded = encode_table(rows, schema, self.table, progress.part(0.4, 0.5))
        return rows, self._answers(encoded, progress.part(0.5, 1))

    def _answers(self, encoded: Encoded, progress: Progress) -> Answers:
        x, blocks = encoded.x, []
        for start in range(0, len(x) or 1, _BLOCK_ROWS):
            progress(start / (len(x) or 1), "Predicting")
            blocks.append(self.run.predict(x[start : start + _BLOCK_ROWS]))
        flags, notes = list(encoded.flags), list(encoded.notes)
        blank = np.flatnonzero(np.isnan(x).all(axis=1)).tolist()
        for row in blank:
            flags[row] = flags[row] or "every predictor is missing"
        if blank:
            notes.append(f"No predictor has a usable value in {counted(len(blank), 'row')}.")
        return Answers(np.concatenate(blocks), tuple(flags), tuple(notes))
