import pytest

from tests.gui.dialogs import choose


@pytest.mark.parametrize(
    ("before", "model", "after"),
    [
        ("tree", "Logistic regression", "coefficients"),
        ("tree", "Nearest neighbours", "neighbours"),
        ("bootstrap", "Tree", "tree"),
        ("rules", "Tree", "rules"),
        ("threshold", "LDA", "threshold"),
        ("data", "LDA", "data"),
    ],
)
def test_a_new_model_is_shown_in_a_view_that_can_show_it(app, before, model, after):
    app.open("iris")
    app.show(before)
    menu = app.sidebar.models.add.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == model).trigger()
    app.settle()
    assert (app.workspace.view, app.host.live) == (after, True)


def test_a_view_chosen_during_the_fit_stays(app):
    app.open("iris")
    choose(app.sidebar.models.add.menu(), "LDA")
    app.workspace.show_view("rules")
    app.settle()
    assert app.workspace.view == "rules"
