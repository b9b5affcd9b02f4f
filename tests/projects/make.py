"""Writes this version's kept projects: python -m tests.projects.make

Between them they hold every learner and every stored class. Once a version is out, its files never change.
"""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine import __version__
from engine.analysis import Analysis, Project, run_model, starting_spec
from engine.data.choices import TwoClass, default_choices
from engine.data.filters import Condition, Filter
from engine.data.prepare import prepare
from engine.data.reading import read_table
from engine.folds import Method, Validation
from engine.maps.generated import generate
from engine.models.registry import learners
from engine.project.predicting import Predictor
from engine.project.saving import save_project
from engine.run import PROBABILITIES, Partition, Spec
from tests.support import data_path

FOLDER = Path(__file__).parent
NEW_ROWS = FOLDER / "new_rows.csv"
SMALL = {"trees": 3, "units": 2, "steps": 20, "splits": '{"1": {"column": "bill_length_mm", "cut": 44}}'}
NAMES = ("two_classes", "three_classes", "numbers", "generated")


def small_table():
    header, *rows = data_path("penguins").read_text(encoding="utf-8").splitlines()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "penguins.csv"
        path.write_text("\n".join([header, *rows[3::7]]), encoding="utf-8")
        return replace(read_table(path), source="")


def choices_for(name):
    if name == "generated":
        table = generate("moons", rows=30)
        return table, default_choices(table, "class")
    table = small_table()
    choices = default_choices(table, "body_mass_g" if name == "numbers" else "species")
    if name == "two_classes":
        heavy = Filter("body_mass_g", Condition.ABOVE, 3000)
        choices = replace(choices, two_class=TwoClass("Chinstrap"), filters=(heavy,))
    return table, choices


def small_spec(method, prepared, **values):
    """The defaults, but for those of these values that the learner has a setting for."""
    given = {p.name: values[p.name] for p in method.parameters if p.name in values}
    return Spec(method.key, starting_spec(method, prepared, 0).params | given)


def project_of(name):
    table, choices = choices_for(name)
    prepared = prepare(table, choices)
    analysis = Analysis(
        table, choices, Validation(Method.HOLDOUT if name == "numbers" else Method.CV, folds=3)
    )
    for method in learners()[: 3 if name == "generated" else None]:
        if prepared.data.schema.task in method.tasks:
            analysis = analysis.with_model(small_spec(method, prepared, **SMALL))
    if name == "two_classes":
        analysis = analysis.with_model(Spec("tree", {"loss": ((0.0, 1.0), (3.0, 0.0))}, "smote", "platt"))
        analysis = analysis.with_model(Spec("svm", {"kernel": "linear"}, "weights", "isotonic"))
    runs = tuple(run_model(prepared, entry.spec, analysis.validation) for entry in analysis.models)
    return Project(analysis, prepared, runs, 2, {PROBABILITIES: 0.3}, Partition.TRAINING, "compare")


def answers_of(project):
    """Each model's predictions for the new rows, and the sum of squares of its kept scores."""
    return {
        entry.name: [
            *Predictor.of(project, run).read(NEW_ROWS)[1].scores.ravel().tolist(),
            *(float(np.square(scored.scores).sum()) for scored in run.predictions),
        ]
        for entry, run in zip(project.analysis.models, project.runs, strict=True)
    }


if __name__ == "__main__":
    folder = FOLDER / __version__
    folder.mkdir(exist_ok=True)
    for name in NAMES:
        project = project_of(name)
        save_project(project, folder / f"{name}.timberline")
        (folder / f"{name}.json").write_text(json.dumps(answers_of(project)) + "\n", encoding="utf-8")
