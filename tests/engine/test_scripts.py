"""The generated scripts are really run. Those for R are skipped where R or one of its packages is missing."""

import csv
import json
import os
import re
import runpy
import shutil
import subprocess
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from engine.analysis import Analysis, Project, first_project, run_model
from engine.data.choices import default_choices
from engine.data.prepare import prepare
from engine.data.reading import read_table
from engine.evaluation.summary import summarise
from engine.folds import Method, Validation
from engine.models.registry import MODULES, learners
from engine.run import Spec
from engine.scripts import python_models, r_models
from engine.scripts.data_files import export_scripts, new_folder
from engine.scripts.plan import make_plan
from engine.scripts.python_script import python_script
from engine.scripts.r_script import r_script
from tests.projects.make import small_spec
from tests.support import data_path

PACKAGES = 'c("rpart", "pROC", "randomForest", "MASS", "e1071", "nnet", "jsonlite")'
SMALL = {"trees": 12, "units": 3, "steps": 60}
NASTY = {
    "sex": 'sex"); stop("ran',
    "age": "âge (années)\n`x`",
    "survived": "sur vécu's \\",
    "passengerClass": "=1+1",
}
LABELS = {"male": 'mâle "x" \\ \'', "female": "=cmd|x", "yes": "<b>oui</b> 😀", "no": "NO, nö"}


@cache
def has_r():
    check = f"stopifnot({PACKAGES} %in% .packages(all.available = TRUE))"
    return shutil.which("Rscript") and not subprocess.run(["Rscript", "-e", check]).returncode


def splits(data):
    """For the tree by hand: a category at the root, and a number below it."""
    category = next(column for column in data.schema.predictors if column.is_category)
    j = next(j for j, column in enumerate(data.schema.predictors) if not column.is_category)
    root = {"column": category.name, "left": category.levels[:1], "right": category.levels[1:]}
    return json.dumps({1: root, 3: {"column": data.schema.names[j], "cut": np.nanmean(data.x[:, j])}})


def exported(folder, frame, target, more=(), validation=Validation(folds=3), every=True, **chosen):
    frame.to_csv(folder / "recoding=x.csv", index=False, quoting=csv.QUOTE_NONNUMERIC)
    table = read_table(folder / "recoding=x.csv")
    choices = replace(default_choices(table, target), **chosen)
    prepared, analysis = prepare(table, choices), Analysis(table, choices, validation)
    for method in learners() if every else ():
        if prepared.data.schema.task in method.tasks:
            analysis = analysis.with_model(
                small_spec(method, prepared, splits=splits(prepared.data), **SMALL)
            )
    for spec in more:
        analysis = analysis.with_model(spec)
    runs = tuple(run_model(prepared, entry.spec, validation) for entry in analysis.models)
    plan = make_plan(Project(analysis, prepared, runs))
    export_scripts(plan, folder)
    return plan, folder


@pytest.fixture(scope="module", params=["two classes", "three classes", "numbers", "options"])
def work(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("code")
    titanic = pd.read_csv(data_path("titanic"))[::3]
    if request.param == "two classes":
        noise = np.random.default_rng(0).normal(size=(2, len(titanic))).round(2)
        frame = titanic.replace(LABELS).rename(columns=NASTY).assign(**{"if": noise[0], "train": noise[1]})
        return exported(folder, frame, NASTY["survived"])
    penguins = pd.read_csv(data_path("penguins"))
    if request.param == "three classes":
        frame = penguins[["species", "bill_depth_mm", "body_mass_g", "sex"]]
        loss = Spec("tree", {"loss": ((0, 1, 1), (5, 0, 4), (1, 1, 0))})
        return exported(folder, frame, "species", [loss], Validation(Method.HOLDOUT))
    if request.param == "numbers":
        return exported(folder, penguins, "body_mass_g", validation=Validation(Method.NONE))
    specs = [
        Spec("tree", {"prune": "1se", "cp": 0.001, "criterion": "information", "priors": (0.4, 0.6)}),
        Spec("tree", {"prune": 0.02, "minbucket": 3}, "smote"),
        Spec("tree", {}, "under", "platt"),
        Spec("logistic", {}, "weights"),
        Spec("logistic", {"ridge": 2.0}),
        Spec("lda", {"priors": (0.5, 0.5)}, "over"),
        Spec("boosting", {"trees": 5, "subsample": 0.5}, "weights"),
    ]
    frame = titanic[["survived", "sex", "age", "passengerClass"]].assign(w=np.arange(len(titanic)) % 3 + 1.0)
    orders = {"passengerClass": tuple(sorted(map(str, set(frame.passengerClass)), reverse=True))}
    return exported(folder, frame, "survived", specs, every=False, weight_column="w", orders=orders)


@cache
def run_r(folder, names):
    if not has_r():
        pytest.skip("needs R")
    keep = f"""
    source("analysis.R")
    found <- lapply(setNames(nm = c{names}), function(name) {{
      model <- get(paste0(name, "_model"))
      list(scores = get(paste0(name, "_scores")), classes = classes,
           nodes = if (inherits(model, "rpart")) cbind(as.numeric(rownames(model$frame)), model$frame$n),
           cp = if (inherits(model, "rpart")) model$cptable,
           coefficients = if (inherits(model, c("glm", "multinom"))) c(t(coef(model))))
    }})
    json <- jsonlite::toJSON(found, digits = NA, na = "null", null = "null")
    writeLines(json, "found.json", useBytes = TRUE)
    """
    (folder / "check.R").write_text(keep, encoding="utf-8")
    done = subprocess.run(
        ["Rscript", "check.R"], cwd=folder, capture_output=True, env=os.environ | {"LC_ALL": "C"}
    )
    assert done.returncode == 0, done.stderr.decode()
    return json.loads((folder / "found.json").read_text(encoding="utf-8")), done.stdout.decode()


def scores_of(step, found):
    ours = step.run.on("training" if step.run.validation.method == Method.NONE else None)
    return ours, np.array(found, float)[ours.rows].reshape(ours.scores.shape)


def assert_as_good(plan, step, found):
    ours, theirs = scores_of(step, found)
    key = "auc" if plan.schema.classes else "r2"
    quality = [
        summarise(replace(ours, scores=scores), plan.schema, plan.positive, 0.5)["metrics"][key]
        for scores in (ours.scores, theirs)
    ]
    assert quality[1] == pytest.approx(quality[0], abs=0.06), step.name


def is_exact(step, learners):
    plain = not (step.is_resampled or step.run.calibrator or step.params.get("ridge"))
    if step.run.spec.learner == "manual":
        return step.run.validation.method != Method.CV
    return step.run.spec.learner in learners and plain and step.params.get("prune") != "1se"


def test_every_learner_has_code_in_both_languages():
    assert r_models.RECIPES.keys() == python_models.RECIPES.keys() == MODULES.keys()


def test_r_gives_our_trees_coefficients_and_scores(work):
    plan, folder = work
    found, printed = run_r(folder, tuple(step.name for step in plan.steps))
    for step in plan.steps:
        theirs = found[step.name]
        assert tuple(theirs["classes"] or ()) == plan.schema.classes
        assert_as_good(plan, step, theirs["scores"])
        if is_exact(step, ("tree", "logistic", "lda", "qda", "bayes", "knn", "column")):
            ours, scores = scores_of(step, theirs["scores"])
            np.testing.assert_allclose(scores, ours.scores, atol=1e-4, err_msg=step.name)
        summary = step.run.model.summary(plan.schema) if theirs["nodes"] or theirs["coefficients"] else {}
        if theirs["nodes"]:
            assert theirs["nodes"] == [[node["id"], node["n"]] for node in summary["nodes"]], step.name
        if theirs["nodes"] and step.params["prune"] == "none" and not step.params["loss"]:
            np.testing.assert_allclose(theirs["cp"], [list(row.values())[:5] for row in summary["cp_table"]])
        if theirs["coefficients"] and len(plan.schema.classes) == 2 and not step.params["ridge"]:
            estimates = [row["estimate"] for row in summary["coefficients"]]
            np.testing.assert_allclose(theirs["coefficients"], estimates, rtol=1e-6)
    if is_exact(first := plan.steps[0], ("tree",)):
        metrics = summarise(first.run.on(), plan.schema, plan.positive, 0.5)["metrics"]
        label, key = ("AUC:", "auc") if plan.schema.classes else ("RMSE:", "rmse")
        assert float(printed.split(label)[1].split()[0]) == pytest.approx(metrics[key], rel=1e-6)


@pytest.mark.filterwarnings("ignore")
def test_scikit_learn_gives_our_logistic_scores_and_comes_close_on_the_rest(work):
    plan, folder = work
    found = runpy.run_path(str(folder / "analysis.py"))
    assert tuple(found["CLASSES"]) == plan.schema.classes
    for step in plan.steps:
        assert_as_good(plan, step, found[f"{step.name}_scores"])
        if is_exact(step, ("logistic", "column")):
            ours, scores = scores_of(step, found[f"{step.name}_scores"])
            np.testing.assert_allclose(scores, ours.scores, atol=1e-4, err_msg=step.name)


@pytest.fixture(scope="module", params=["Kyphosis", "Species"])
def calibrating(request, tmp_path_factory):
    frame = pd.read_csv(data_path({"Kyphosis": "kyphosis", "Species": "iris"}[request.param]))
    raw = frame.columns[2]
    frame["chance"] = (frame[raw] / (frame[raw].max() + 1)).round(1) ** 3
    frame.loc[5, [raw, "chance"]] = np.nan
    specs = [
        Spec("column", {"column": column}, calibrate=method)
        for column in (raw, "chance")
        for method in ("platt", "isotonic")
    ]
    specs += [Spec("logistic", {"ridge": 5.0}, "weights", "platt"), Spec("baseline", calibrate="isotonic")]
    return exported(tmp_path_factory.mktemp("code"), frame, request.param, specs, every=False)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("language", ["R", "Python"])
def test_the_scripts_calibrate(calibrating, language):
    plan, folder = calibrating
    names = tuple(step.name for step in plan.steps)
    if language == "R":
        found = {name: each["scores"] for name, each in run_r(folder, names)[0].items()}
    else:
        made = runpy.run_path(str(folder / "analysis.py"))
        found = {name: made[f"{name}_scores"] for name in names}
    for step in plan.steps:
        ours, theirs = scores_of(step, found[step.name])
        if step.run.spec.learner == "column":  # with nothing to fit, the inner folds make no difference
            np.testing.assert_allclose(theirs, ours.scores, atol=1e-5, err_msg=step.name)
        elif step.run.spec.learner == "logistic":
            assert np.abs(theirs - ours.scores).mean() < np.abs(ours.uncalibrated - ours.scores).mean() / 2


def test_the_data_file_holds_no_formula(work):
    with (work[1] / "data.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell.startswith("=")]


@pytest.mark.parametrize("write", [r_script, python_script])
def test_comments_show_names_in_their_own_letters(tmp_path, write):
    frame = pd.DataFrame({"ηλικία": np.arange(20) * 1.5, "исход": ["жив", "умер"] * 10})
    plan, _ = exported(tmp_path, frame, "исход", [Spec("baseline")], every=False)
    assert '#   x1 is "ηλικία"\n#   outcome is "исход"' in write(plan)
    assert '"жив", "умер"' in write(plan)


def test_both_scripts_name_the_classes_of_the_matrix_and_r_keeps_a_trees_ties(tmp_path, capsys):
    x, chance = np.random.default_rng(0).random((2, 146))
    frame = pd.DataFrame({"x": x, "y": np.where(chance < 0.2 + x / 3, "ill", "well")})
    plan, _ = exported(tmp_path, frame, "y", [Spec("tree", {"cp": 0.0, "minsplit": 12})], Validation(), False)
    ours = plan.steps[0].run.on()
    runpy.run_path(str(tmp_path / "analysis.py"))
    for printed in (capsys.readouterr().out, run_r(tmp_path, ("tree", "tree"))[1]):
        ill = re.search(r"^ *ill +(\d+) +(\d+)$", printed, re.MULTILINE)
        assert int(ill[1]) + int(ill[2]) == sum(frame.y == "ill")
    assert int(ill[1]) == sum(ours.scores[ours.truth == 0, 0] > 0.5)
    auc = summarise(ours, plan.schema, plan.positive, 0.5)["metrics"]["auc"]
    assert float(printed.split("AUC:")[1].split()[0]) == pytest.approx(auc, rel=1e-6)


def test_earlier_scripts_are_never_replaced(tmp_path):
    new_folder(tmp_path, "a/b?.csv").mkdir()
    assert new_folder(tmp_path, "a/b?.csv") == tmp_path / "b code 2"


def test_a_model_that_a_library_refuses_does_not_stop_the_rest(tmp_path, capsys):
    frame = pd.DataFrame({"x": np.arange(21) * 1.5, "y": [*"ab" * 10, "lone"]})
    exported(tmp_path, frame, "y", [Spec("qda"), Spec("baseline")], every=False)
    assert "baseline_scores" in runpy.run_path(str(tmp_path / "analysis.py"))
    assert "Refused:" in capsys.readouterr().out


@pytest.mark.parametrize(("models", "write"), [(r_models, r_script), (python_models, python_script)])
def test_a_learner_with_no_recipe_is_left_out_by_name(models, write, monkeypatch):
    project = first_project(read_table(data_path("iris")))
    run = run_model(project.prepared, Spec("tree"), Validation(Method.NONE))
    monkeypatch.delitem(models.RECIPES, "tree")
    code = write(make_plan(replace(project, runs=(run,))))
    assert '# Left out, as there is no code for its kind: "Tree".' in code and "fit_tree" not in code
