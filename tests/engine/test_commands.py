import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from engine.project.opening import open_project
from main import main
from tests.support import TESTS, data_path


@pytest.fixture
def ask(capsys):
    def run(*words):
        assert main([*map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def fit_words(name, target, model="tree"):
    return "fit", data_path(name), "--target", target, "--model", model


def test_inspect_counts_gaps_and_lists_levels(ask):
    found = ask("inspect", data_path("titanic"))
    columns = {column["name"]: column for column in found["columns"]}
    assert found["rows"] == 1309
    assert columns["age"]["missing"] == 263
    assert columns["passengerClass"]["levels"] == ["1st", "2nd", "3rd"]


def test_fit_gives_the_iris_tree(ask):
    found = ask(*fit_words("iris", "Species"), "--validation", "none")
    assert [(n["id"], n["n"]) for n in found["nodes"] if n["leaf"]] == [(2, 50), (6, 54), (7, 46)]
    splits = {node["split"] for node in found["nodes"]}
    assert {"Petal.Length < 2.45", "Petal.Width < 1.75"} <= splits
    assert found["metrics"]["accuracy"] == pytest.approx(144 / 150)
    assert any("optimistic" in note for note in found["notes"])


def test_a_fold_column_sets_the_cp_folds_and_is_no_predictor(ask, tmp_path):
    frame = pd.read_csv(data_path("kyphosis"))
    frame.assign(fold=frame.index % 10 + 1).to_csv(tmp_path / "folds.csv", index=False)
    found = ask(
        "fit", tmp_path / "folds.csv", "--target", "Kyphosis", "--model", "tree", "--fold-column", "fold"
    )
    assert [row["xerror"] for row in found["cp_table"]] == pytest.approx([1, 1.0588235, 1.0588235])
    assert found["importance"] == pytest.approx({"Start": 8.1984422, "Age": 3.1018014, "Number": 1.5218628})
    assert found["positive"] == "present"


def test_a_few_whole_numbers_are_classes_unless_the_task_is_given(ask):
    words = (*fit_words("kyphosis", "Number"), "--validation", "none")
    assert ask(*words)["task"] == "classification"
    assert ask(*words, "--task", "regression")["nodes"][0]["prediction"] == pytest.approx(4.049383)


def test_an_undefined_metric_is_null(ask):
    found = ask(*fit_words("titanic", "survived"), "--threshold", "1")
    assert found["confusion"] == {"tp": 0, "fp": 0, "fn": 500, "tn": 809}
    assert found["metrics"]["ppv"] is None


@pytest.mark.parametrize("threshold", [0.4, 0.5])
def test_score_gives_the_worked_example(ask, threshold):
    words = ("score", data_path("threshold_example"), "--truth", "survived", "--score", "score")
    assert ask(*words, "--threshold", threshold)["scores"][0]["confusion"] == {
        "tn": 134,
        "fp": 19,
        "fn": 40,
        "tp": 75,
    }


def test_the_folds_own_auc_stands_beside_the_pooled_one(ask, capsys, tmp_path):
    words = (*fit_words("threshold_example", "survived"), "--save", tmp_path / "kept")
    found = ask(*words)
    scored = open_project(tmp_path / "kept").runs[0].on()
    truth, scores = scored.truth, scored.scores[:, 1]
    own = [roc_auc_score(truth[scored.folds == k], scores[scored.folds == k]) for k in range(10)]
    assert found["metrics"]["auc"] == pytest.approx(roc_auc_score(truth, scores))
    assert found["over_folds"] == pytest.approx(
        {"metric": "auc", "mean": np.mean(own), "sd": np.std(own, ddof=1)}
    )
    assert any(f"own AUCs average {np.mean(own):.3f}" in note for note in found["notes"])
    main(list(map(str, words)))
    assert f"the AUC averages {np.mean(own):.3f}" in capsys.readouterr().out
    assert "over_folds" not in ask(*words, "--validation", "holdout")


def test_a_class_or_a_column_may_be_called_auto(ask, tmp_path):
    (tmp_path / "cars.csv").write_text("gears,auto\nauto,.9\nauto,.8\nmanual,.2\nmanual,.1\n")
    found = ask("score", tmp_path / "cars.csv", "--truth", "gears", "--score", "auto", "--positive", "auto")
    assert found["scores"][0]["confusion"] == {"tp": 2, "fp": 0, "fn": 0, "tn": 2}


@pytest.mark.parametrize(("more", "auc"), [((), 1), (("--set", "points_to=well"), 0)])
def test_a_column_points_to_the_positive_class_unless_told(ask, tmp_path, more, auc):
    (tmp_path / "lab.csv").write_text("state,lab\nill,90\nill,80\nwell,20\nwell,10\nwell,15\n")
    words = ("fit", tmp_path / "lab.csv", "--target", "state", "--model", "column", "--set", "column=lab")
    found = ask(*words, *more)
    assert (found["positive"], found["metrics"]["auc"]) == ("ill", auc)


def test_a_backwards_score_is_not_flipped(ask, tmp_path):
    (tmp_path / "scores.csv").write_text("truth,a,b\n1,.1,.8\n1,.4,.2\n0,.35,.8\n0,.8,.2\n")
    found = ask("score", tmp_path / "scores.csv", "--truth", "truth", "--score", "a", "--score", "b")
    assert [each["metrics"]["auc"] for each in found["scores"]] == [0.25, 0.5]
    assert 0 < found["delong_p"] <= 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("inspect", "nowhere.csv"), "nowhere.csv"),
        (fit_words("iris", "Specie"), "Species"),
        (fit_words("iris", "Species", "shrub"), "forest"),
        ((*fit_words("iris", "Species"), "--set", "cp=lots"), "cp must be a number"),
        ((*fit_words("iris", "Species"), "--set", "colour=red"), "no setting “colour”"),
        ((*fit_words("iris", "Species"), "--set", "cp"), "NAME=VALUE"),
        ((*fit_words("iris", "Species"), "--positive", "rose"), "rose"),
        ((*fit_words("iris", "Species"), "--seed", "-1"), "seed"),
        ((*fit_words("iris", "Species"), "--threshold", "nan"), "not a number"),
        (fit_words("concrete", "compressive_strength", "logistic"), "compressive_strength"),
        (("score", data_path("iris"), "--truth", "Species", "--score", "Species"), "Species"),
        ((*fit_words("iris", "Species"), "--task", "regression"), "holds labels"),
        (("fitt", "a.csv"), "no command “fitt”"),
    ],
)
def test_a_mistake_gives_one_line_and_status_2(capsys, words, cause):
    with pytest.raises(SystemExit) as stopped:
        sys.exit(main(list(map(str, words))))
    printed = capsys.readouterr()
    assert stopped.value.code == 2
    assert printed.out == ""
    assert len(printed.err.splitlines()) == 1
    assert cause in printed.err


def test_commands_import_no_qt():
    script = "import main, sys; main.main(sys.argv[1:]); assert 'PySide6' not in sys.modules"
    words = map(str, fit_words("iris", "Species"))
    done = subprocess.run([sys.executable, "-c", script, *words], cwd=TESTS.parent, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert b"Petal.Length < 2.45" in done.stdout
