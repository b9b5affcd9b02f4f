"""From a degenerate file to all that can be made of it: a result, or a clear message."""

import ast
import json
import re
from itertools import product
from random import Random

import pytest

from engine.data.choices import default_choices
from engine.data.prepare import prepare
from engine.data.reading import read_table
from engine.errors import UserError
from engine.folds import Method, Validation
from engine.project.opening import open_project
from engine.project.saving import save_project
from engine.run import BALANCE, CALIBRATE
from engine.scripts.data_files import export_scripts
from engine.scripts.plan import PYTHON_FILE, make_plan
from gui.report.command import write_report
from main import main
from tests.stress.screen import painted_text
from tests.stress.tables import DEGENERATE, written
from tests.stress.tour import THOROUGH, add_every_model, small_specs, tour

NOT_A_NUMBER = re.compile(r"\b(nan|None)\b")


def ways_to_fit(prepared, seed):
    """Learners, each with ways to test, balance and calibrate it that change from table to table."""
    classes = bool(prepared.data.schema.classes)
    others = list(product(Method, *((p.options if classes else ["none"]) for p in (BALANCE, CALIBRATE))))
    random, specs = Random(seed), small_specs(prepared)
    for spec in specs if THOROUGH else random.sample(specs, 4):
        for way in random.sample(others, 3 if THOROUGH else 1):
            settings = [word for name, value in spec.params.items() for word in ("--set", f"{name}={value}")]
            flags = zip(("--validation", "--balance", "--calibrate"), way, strict=True)
            yield ["--model", spec.learner, *settings, *(str(word) for flag in flags for word in flag)]


@pytest.mark.parametrize("name", DEGENERATE)
def test_the_commands(name, faults, tmp_path, capsys):
    file, saved = str(written(DEGENERATE[name], tmp_path / "table.csv")), str(tmp_path / "project")

    def run(*words):
        faults.trail.append(" ".join(words))
        status, (out, err) = main(list(words)), capsys.readouterr()
        assert (status, len(err.splitlines())) in ((0, 0), (2, 1)) or faults.found
        faults.expect(not NOT_A_NUMBER.search(out), f"{words[0]} prints nan", re.findall(r".*\bnan\b.*", out))
        return out if status == 0 else None

    assert json.loads(run("inspect", file, "--json"))["rows"] == len(DEGENERATE[name])
    try:
        table = read_table(tmp_path / "table.csv")
        prepared = prepare(table, default_choices(table, "y"))
    except UserError:
        assert run("fit", file, "--target", "y", "--model", "tree") is None
        return
    for way in ways_to_fit(prepared, name):
        if run("fit", file, "--target", "y", "--save", saved, *way):
            predicted = run("predict", saved, file, "--output", str(tmp_path / "predicted.csv"))
            faults.expect(predicted, "a saved model cannot predict its own rows")
    faults.assert_none()


@pytest.mark.parametrize(("name", "size"), [("huge values", "large"), ("tiny values", "small")])
def test_numbers_beyond_drawing_are_fitted_and_a_picture_of_them_says_why_it_is_empty(
    name, size, app, tmp_path
):
    app.open(written(DEGENERATE[name], tmp_path / "table.csv"))
    app.add("lda")
    assert (app.workspace.predictions.scores.argmax(axis=1) == app.workspace.predictions.truth).all()
    for key in ("map", "densities", "dependence"):
        app.show(key)
        assert any(f"The numbers in “x” are too {size} to draw" in text for text in painted_text(app.window))
    with pytest.raises(UserError, match=f"too {size} to predict"):
        prepare(app.workspace.analysis.table, default_choices(app.workspace.analysis.table, "x"))


@pytest.mark.parametrize("name", DEGENERATE if THOROUGH else ["two rows"])
def test_the_window_the_report_and_the_code(name, app, faults, tmp_path):
    app.open(written(DEGENERATE[name], tmp_path / f"{name}.csv"), "y")
    workspace = app.workspace
    if workspace.analysis is None:
        assert app.window.banner.isVisible()
        faults.assert_none()
        return
    method = Method.NONE if len(DEGENERATE[name]) < 4 else Method.CV
    workspace.change("Change validation", validation=Validation(method, folds=3))
    add_every_model(app)
    for key in tour(app, faults):
        wrong = [text for text in painted_text(app.window) if re.search(r"\bnan\b", text)]
        faults.expect(not wrong, f"{key} shows nan", wrong)
    with faults.during("saving and reopening"):
        save_project(workspace.snapshot(), tmp_path / "project")
        project = open_project(tmp_path / "project")
    with faults.during("the code"):
        export_scripts(make_plan(project), tmp_path)
        ast.parse((tmp_path / PYTHON_FILE).read_text(encoding="utf-8"))
    if THOROUGH:
        with faults.during("the report"):
            write_report(project, tmp_path / "report.html")
    faults.assert_none()
