import csv
import json

import numpy as np
import pandas as pd
import pytest

from engine.project.exporting import export_scores
from engine.project.opening import open_project
from engine.project.predicting import Predictor
from engine.run import Partition
from main import main
from tests.projects.make import FOLDER
from tests.support import data_path

TITANIC = data_path("titanic")


def fit(folder, *words, file=TITANIC, target="survived"):
    path = folder / "work.timberline"
    assert main(["fit", str(file), "--target", target, "--save", str(path), *words]) == 0
    return path


def predict(project, text):
    source, output = project.with_name("new.csv"), project.with_name("out.csv")
    source.write_text(text, encoding="utf-8")
    assert main(["predict", str(project), str(source), "--output", str(output)]) == 0
    with output.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    return fit(tmp_path_factory.mktemp("tree"), "--model", "tree", "--validation", "none")


def test_rows_keep_their_text_and_get_the_shares_of_their_leaf(tree):
    rows = predict(tree, "id,passengerClass,age,sex\n007,1st,29.50,female\n008,3rd,40,male\n")
    assert list(rows[0]) == ["id", "passengerClass", "age", "sex", "predicted", "p_no", "p_yes"]
    assert [(row["id"], row["age"], row["predicted"]) for row in rows] == [
        ("007", "29.50", "yes"),
        ("008", "40", "no"),
    ]
    assert [float(row["p_yes"]) for row in rows] == pytest.approx(
        [339 / 466, 136 / 800]
    )  # as rpart prints them


@pytest.mark.parametrize("index", range(15))
def test_an_answer_depends_on_neither_the_other_rows_nor_the_column_order(index, tmp_path):
    project = open_project(sorted(FOLDER.glob("*/three_classes.timberline"))[-1])
    predictor = Predictor.of(project, project.runs[index % len(project.runs)])
    frame = pd.read_csv(FOLDER / "new_rows.csv")
    together = predictor.read(FOLDER / "new_rows.csv")[1].scores
    for row in range(len(frame)):
        frame.iloc[[row], ::-1].to_csv(tmp_path / "one.csv", index=False)
        np.testing.assert_array_equal(predictor.read(tmp_path / "one.csv")[1].scores[0], together[row])


def test_the_saved_threshold_and_positive_class_decide(tmp_path):
    project = fit(tmp_path, "--model", "tree", "--positive", "no", "--threshold", "0.25")
    (row,) = predict(project, "sex,age,passengerClass\nfemale,30,1st\n")
    assert (row["predicted"], float(row["p_no"])) == ("no", pytest.approx(127 / 466))


def test_an_unseen_category_is_flagged_on_its_row_and_counts_as_missing(tree, capsys):
    seen, unseen, blank = predict(tree, "sex,age,passengerClass\nmale,4,3rd\nmale,4,crew\nmale,4,\n")
    assert (seen["flag"], unseen["flag"]) == ("", "passengerClass: “crew” was not seen in training")
    assert unseen["p_yes"] == blank["p_yes"]
    assert "counts as missing" in capsys.readouterr().out


def test_formulas_stay_text_and_our_columns_keep_their_names(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n" + "-1,=A1\n2,é\n" * 15, encoding="utf-8")
    project = fit(tmp_path, "--model", "tree", file=tmp_path / "a.csv", target="y")
    (row,) = predict(project, "x,predicted,@note\n-1,old,=1+1\n")
    assert row == {
        "x": "-1", "predicted_input": "old", "'@note": "'=1+1", "predicted": "'=A1", "p_=A1": "1", "p_é": "0"
    }  # fmt: skip
    assert project.with_name("out.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_a_file_with_decimal_commas_gives_the_clean_files_output(tree):
    clean = predict(tree, "sex,age,passengerClass\nmale,9.25,2nd\nmale,9.75,2nd\n")
    assert predict(tree, "sex;age;passengerClass\nmale;9,25;2nd\nmale;9,75;2nd\n") == clean
    assert [row["predicted"] for row in clean] == ["yes", "no"]


def test_regression_writes_one_estimate(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n" + "".join(f"{n},{n / 2}\n" for n in range(41)), encoding="utf-8")
    project = fit(tmp_path, "--model", "baseline", file=tmp_path / "a.csv", target="y")
    (row,) = predict(project, "x\n3\n")
    assert (list(row), float(row["predicted"])) == (["x", "predicted"], pytest.approx(10))


@pytest.mark.parametrize(
    ("output", "text", "message"),
    [
        ("out.csv", "sex,passengerClass\nmale,1st\n", "lacks the column “age”"),
        ("new.csv", "sex,age,passengerClass\nmale,1,1st\n", "would replace new.csv"),
        ("gone/out.csv", "sex,age,passengerClass\nmale,1,1st\n", "there is no folder"),
    ],
)
def test_a_mistake_gives_one_line_and_writes_nothing(tree, tmp_path, capsys, output, text, message):
    (tmp_path / "new.csv").write_text(text, encoding="utf-8")
    assert main(["predict", str(tree), str(tmp_path / "new.csv"), "--output", str(tmp_path / output)]) == 2
    assert message in capsys.readouterr().err
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == [text]


@pytest.mark.parametrize("partition", [Partition.OUT_OF_FOLD, Partition.OUT_OF_BAG])
def test_exported_scores_give_the_reported_figures(tmp_path, capsys, partition):
    project = open_project(fit(tmp_path, "--model", "forest", "--set", "trees=25", "--json"))
    reported, run = json.loads(capsys.readouterr().out), project.runs[0]
    export_scores(Predictor.of(project, run), project.prepared, run.on(partition), tmp_path / "scores.csv")
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert (scores.survived.to_numpy() == pd.read_csv(TITANIC).survived[scores.row - 1].to_numpy()).all()
    accuracy = (scores.predicted == scores.survived).mean()
    if partition == Partition.OUT_OF_FOLD:
        assert (accuracy, set(scores.fold)) == (
            pytest.approx(reported["metrics"]["accuracy"]),
            set(range(1, 11)),
        )
    else:
        assert 1 - accuracy == pytest.approx(reported["oob_error"])
