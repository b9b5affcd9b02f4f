import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def test_a_value_is_adopted_by_button_click_or_key_without_tuning_again(app):
    app.open("iris")
    view = app.show("tuning")
    app.pick(view.setting, "Depth")
    curve, errors = view.curve, view.curve.errors("error")
    assert errors.training[:2] == pytest.approx([50 / 150, 6 / 150]) and view.warning == ""
    app.click("Use 1-SE: 2")
    found = app.workspace.run.on()
    assert app.workspace.run.spec.params == {"depth": 2} and "a little optimistic" in view.warning
    assert errors.validated[1] == pytest.approx((found.scores.argmax(axis=1) != found.truth).mean())
    app.drag(view.plot, (6.8, 0.2))
    assert app.workspace.run.spec.params == {"depth": 7}
    QTest.keyClick(view.plot, Qt.Key.Key_Left)
    app.settle()
    assert app.workspace.run.spec.params == {"depth": 6} and view.curve is curve
    app.type(view.ends[1], "3")
    assert view.curve.values == (1, 2, 3)

    app.open("penguins")
    app.workspace.set_params("Set depth", depth=2)
    view = app.show("tuning")
    app.pick(view.setting, "Depth")
    assert view.curve.values[-1] == 12 and view.warning == ""


def test_a_model_with_no_number_offers_another(app):
    app.open("iris")
    app.add("baseline")
    view = app.show("tuning")
    app.click("Show Tree")
    assert view.curve.parameter.name == "cp" and "150 rows in 10 folds" in view.caption


def test_adopting_the_value_that_the_model_has_already_also_warns(app):
    app.open("iris")
    app.workspace.set_params("Set depth", depth=2)
    view = app.show("tuning")
    app.pick(view.setting, "Depth")
    assert view.warning == ""
    app.click("Use 1-SE: 2")
    assert "a little optimistic" in app.host.warning.text()
