"""What both scripts are written from. Users' text gets into them only as quoted text or as a plain name."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from engine import __version__
from engine.analysis import Project
from engine.data.dataset import Dataset
from engine.data.schema import Column, Schema
from engine.errors import UserError
from engine.fitting import CALIBRATION_FOLDS
from engine.folds import Method, Validation
from engine.models.parameters import Params
from engine.models.registry import learner
from engine.project.predicting import Predictor
from engine.run import GivenScore, Run
from engine.scripts.outline import comment, readable
from engine.wording import free_name, spreadsheet_text

DATA_FILE, R_FILE, PYTHON_FILE = "data.csv", "analysis.R", "analysis.py"
ROW, FOLD, WEIGHT = "row", "test_fold", "row_weight"
RESAMPLING = ("over", "under", "smote")

# R's keywords, and what R would find among the columns in place of our own names.
_TAKEN = (
    "if", "else", "repeat", "while", "function", "for", "next", "break", "in", "TRUE", "FALSE", "NULL", "Inf",
    "NaN", "NA", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_", "train", "weights", "residual",
    ROW, FOLD, WEIGHT,
)  # fmt: skip


@dataclass(frozen=True)
class Step:
    """One fitted model."""

    name: str  # in the scripts
    title: str
    run: Run
    params: Params
    threshold: float

    @property
    def is_resampled(self) -> bool:
        return self.balance in RESAMPLING

    @property
    def balance(self) -> str:
        return self.run.spec.balance if self.run.data.schema.classes else "none"

    @property
    def is_weighted(self) -> bool:
        return self.run.training.weights is not None

    @property
    def without_weights(self) -> str:
        """A remark for a library's learner that takes no row weights."""
        return " It takes no row weights, and Timberline does." if self.is_weighted else ""

    def scorer(self, score: str, balances: dict[str, str]) -> str:
        """The call, spelled alike in both languages, that makes what scores new rows from training rows."""
        balance = f", {balances[self.balance]}" if self.balance in balances else ""
        plain = f"scorer(fit_{self.name}, {score}{balance})"
        return f"calibrated({plain}, {self.run.spec.calibrate})" if self.run.calibrator else plain

    @property
    def may_be_refused(self) -> bool:
        """The libraries refuse small or flat classes here. That must not stop the models that follow."""
        return self.run.spec.learner in ("lda", "qda", "bayes", "svm")

    @property
    def training_file(self) -> str:
        return f"{self.name}_training.csv"

    @property
    def cp_fold(self) -> str:
        return f"{self.name}_cp_fold"

    @property
    def left_out(self) -> str:
        """In place of the code for a learner that has no recipe."""
        return "\n".join(comment(f"Left out, as there is no code for its kind: {readable(self.title)}."))

    @property
    def remarks(self) -> list[str]:
        """Where either script parts from Timberline, whatever the learner."""
        remarks = []
        if self.is_resampled:
            stand_in = ", with plain copies in place of SMOTE's blends" * (self.balance == "smote")
            remarks.append(
                f"The final model learns from Timberline's own balanced rows. "
                f"Test folds draw theirs anew{stand_in}, so the test figures will differ."
            )
        if self.run.calibrator and not isinstance(self.run.model, GivenScore):
            remarks.append(
                f"The tested scores are calibrated on {CALIBRATION_FOLDS} inner folds, which are drawn anew, "
                "so the figures will differ a little."
            )
        return remarks


@dataclass(frozen=True)
class Plan:
    table_name: str
    data: Dataset
    validation: Validation
    positive: int
    steps: tuple[Step, ...]
    columns: dict[str, Column]  # by plain name: the predictors, any score columns, then the target
    unfitted: tuple[str, ...]

    @property
    def schema(self) -> Schema:
        return self.data.schema

    @property
    def tests(self) -> bool:
        return self.validation.method != Method.NONE

    @property
    def predictors(self) -> list[str]:
        return list(self.columns)[: len(self.schema.predictors)]

    @property
    def target(self) -> str:
        return list(self.columns)[-1]

    def name_of(self, original: str) -> str:
        return next(name for name, column in self.columns.items() if column.name == original)

    def opening(self, how_to_run: str) -> list[str]:
        tested = {
            Method.CV: f"Each row is tested by a model fitted without its {FOLD}, as in Timberline.",
            Method.HOLDOUT: f"Rows whose {FOLD} is 1 are held out for testing, as in Timberline.",
            Method.NONE: "No row is kept back, so the figures are of the training rows, and optimistic.",
        }
        renamed = [f"#   {name} is {readable(c.name)}" for name, c in self.columns.items() if name != c.name]
        return [
            # No user's text in the first two lines, where Python looks for the name of an encoding.
            f"# Written by Timberline {__version__}. {how_to_run}",
            "#",
            *comment(f"The analysis of {readable(self.table_name)}."),
            *comment(f"{DATA_FILE} holds the rows in use. {tested[self.validation.method]}"),
            *(["# These columns have plainer names here:", *renamed] if renamed else []),
            *(
                line
                for name in self.unfitted
                for line in comment(f"Left out, as not fitted: {readable(name)}.")
            ),
        ]


def make_plan(project: Project) -> Plan:
    analysis, data = project.analysis, project.prepared.data
    pairs = list(zip(analysis.models, project.runs, strict=True))
    fitted = [(entry, run) for entry, run in pairs if run]
    if not fitted:
        raise UserError("There is no code to show until a model has been fitted.")
    names = _plain_names([run.spec.learner for _, run in fitted], ())
    steps = tuple(
        Step(
            name,
            entry.name,
            run,
            learner(run.spec.learner).complete(run.spec.params),
            Predictor.of(project, run).threshold,
        )
        for name, (entry, run) in zip(names, fitted, strict=True)
    )
    used = {c.name: c for each in (data, *(step.run.data for step in steps)) for c in each.schema.predictors}
    columns = [*used.values(), data.schema.target]
    stand_ins = [*(f"x{j + 1}" for j in range(len(used))), "outcome"]  # for names in another alphabet
    wanted = [c.name if _stem(c.name) else other for c, other in zip(columns, stand_ins, strict=True)]
    plain = _plain_names(wanted, (*_TAKEN, *(step.cp_fold for step in steps)))
    return Plan(
        analysis.table.name,
        data,
        analysis.validation,
        analysis.positive_class(data),
        steps,
        dict(zip(plain, columns, strict=True)),
        tuple(entry.name for entry, run in pairs if run is None),
    )


def _plain_names(names: list[str], reserved: Iterable[str]) -> list[str]:
    """Names that need no quoting in an R formula. One that is plain already keeps itself."""
    taken = set(reserved)
    stems = [_stem(name) for name in names]
    result = [""] * len(names)
    for j in sorted(range(len(names)), key=lambda j: stems[j] != names[j]):
        result[j] = free_name(stems[j], taken.__contains__, "_")
        taken.add(result[j])
    return result


def _stem(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    stem = re.sub(r"[^A-Za-z0-9_.]+", "_", letters).strip("_")[:60]
    return stem if stem[:1].isalpha() or not stem else f"x{stem}"


def written_levels(column: Column) -> list[str]:
    """The labels as the data file has them, where a spreadsheet must not take one for a formula."""
    taken, written = set(column.levels), []
    for label in column.levels:
        if (text := spreadsheet_text(" ".join(label.splitlines()))) != label:
            while text in taken:
                text = "'" + text
            taken.add(text)
        written.append(text)
    return written
