"""Reading a lesson's quantities off a piece of work."""

import math
from dataclasses import dataclass

from engine.analysis import Project
from engine.errors import UserError
from engine.evaluation.decision import threshold_for
from engine.lessons.lesson import blaming
from engine.lessons.phrases import Mention
from engine.lessons.quantities import QUANTITIES
from engine.lessons.subject import Subject
from engine.run import Run
from engine.wording import quoted


@dataclass(frozen=True, eq=False)
class Situation:
    project: Project
    row: int  # the case's row id
    earlier: "Situation | None" = None  # at the start of the step

    def read(self, mention: Mention) -> float | None:
        if mention.before and self.earlier:
            return self.earlier.read(mention)
        with blaming(mention.text):
            value = QUANTITIES[mention.quantity].read(self._subject(mention))
        return None if value is None or math.isnan(value) else float(value)

    def run_named(self, name: str) -> Run:
        """The selected model's, if there is no name."""
        project = self.project
        for entry, run in zip(project.analysis.models, project.runs, strict=True):
            if run and (entry.name == name if name else entry.id == project.selected):
                return run
        raise UserError(f"There is no fitted model {quoted(name)}." if name else "No model is fitted.")

    def _subject(self, mention: Mention) -> Subject:
        project, run = self.project, self.run_named(mention.model)
        predictions = run.on(mention.partition or project.partition)
        if mention.partition not in (None, predictions.partition):
            raise UserError(f"This model was not scored on {mention.partition} rows.")
        positive = project.analysis.positive_class(project.prepared.data)
        chosen = project.thresholds if mention.threshold is None else {run.scale: mention.threshold}
        threshold = threshold_for(run, positive, chosen)
        return Subject(run, predictions, positive, threshold, self.row, mention.detail, self.run_named)
