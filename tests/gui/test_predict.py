import pandas as pd
import pytest

from tests.gui.dialogs import answering, choose


def test_a_typed_case_follows_its_values_and_the_threshold(app):
    app.open("titanic")
    view = app.show("predict")
    assert (view.answer.text(), view.shares.text()) == (
        "Predicted: yes",
        "Probability: 0.727 for “yes”, 0.273 for “no”",
    )
    app.pick(view.editor.fields[0].input, "male")
    assert (view.answer.text(), view.shares.text()) == (
        "Predicted: no",
        "Probability: 0.830 for “no”, 0.170 for “yes”",
    )
    app.workspace.set_threshold(0.1)
    app.settle()
    assert view.answer.text() == "Predicted: yes"
    assert view.caption == "A row is predicted as “yes” when its probability is above 0.1."


def test_a_file_is_predicted_flagged_and_saved(app, tmp_path):
    (tmp_path / "short.csv").write_text("sex,age\nmale,3\n", encoding="utf-8")
    (tmp_path / "new.csv").write_text(
        "age,sex,passengerClass\n30,female,1st\n30,male,crew\n", encoding="utf-8"
    )
    app.open("titanic")
    view = app.show("predict")
    with answering(tmp_path / "short.csv"):
        app.click("Choose a file…")
    assert "lacks the column “passengerClass”" in view.empty.message.text()
    with answering(tmp_path / "new.csv"):
        app.click("Choose a file…")
    assert view.table.texts()[1:] == [
        ["1", "yes", "0.273", "0.727", "30", "female", "1st", ""],
        [
            "⚠ 2",
            "no",
            "0.830",
            "0.170",
            "30",
            "male",
            "crew",
            "passengerClass: “crew” was not seen in training",
        ],
    ]
    assert "counts as missing" in view.warning
    with answering(tmp_path / "out", tmp_path / "scores"):
        app.click("Save predictions…")
        choose(view.scores.menu(), "For 1,309 out-of-fold rows")
    app.settle()
    assert pd.read_csv(tmp_path / "out.csv").predicted.tolist() == ["yes", "no"]
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert scores.p_yes.tolist() == pytest.approx(app.workspace.predictions.scores[:, 1], rel=1e-14)
