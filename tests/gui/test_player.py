import numpy as np
import pytest

from gui.theme import theme
from gui.widgets.generator_bar import start_generated


@pytest.fixture
def player(app):
    start_generated(app.window.documents, "player")
    app.settle()
    app.add("adaboost", trees=6)
    return app.host.view


def test_rows_that_a_tree_gets_wrong_are_larger_in_the_next_round(app, player):
    plot, first = player.grid.cards[0].plot, player.frames[0].step
    error = first.wrong.mean()
    assert np.ptp(plot.dots.data[:, 2]) == 0 and len(plot.rings.data) == first.wrong.sum()
    assert (
        player.grid.cards[0].note.text() == f"Weighted error {error:.1%}, say α = {np.log(1 / error - 1):.2f}"
    )
    app.click("Next round")
    widths = plot.dots.data[:, 2]
    assert (widths[first.wrong][0] / widths[~first.wrong][0]) ** 2 == pytest.approx(1 / error - 1)
    assert player.transport.position.text() == "Round 2 of 6"


def test_playing_runs_to_the_end_and_stops_when_the_view_is_left(app, player):
    app.click("Play")
    app.show("map")
    assert not player.transport.playing
    app.show("player")
    app.pick(player.transport.speed, "Fast")
    app.click("Play")
    app.wait_until(lambda: player.frames[0].stages == 6)
    assert not player.transport.playing
    app.drag(player.chart.plot, (np.log10(3), 0.15))
    assert player.frames[0].stages == 3


def test_one_click_compares_stumps_depth_two_and_a_forest(app, player):
    app.click(player.compare)
    assert [card.title for card in player.grid.cards] == [
        "Boosted stumps",
        "Boosted depth 2",
        "Random forest",
    ]
    assert [frame.film.run.spec.params for frame in player.frames] == [
        {"trees": 6},
        {"trees": 6, "depth": 2},
        {"trees": 6},
    ]
    assert [frame.stages for frame in player.frames] == [6, 6, 6] and len(app.workspace.models) == 4
    app.click("Back to one model")
    assert len(player.grid.cards) == 2


def test_with_many_predictors_it_plays_a_refit_and_the_tree_of_the_positive_class(app):
    app.open("iris")
    app.add("boosting", trees=3)
    player = app.show("player")
    assert "not the real model" in player.caption and "the one for “virginica”" in player.caption
    app.pick(player.bar.others, "Slice at typical values")
    assert player.frames[0].film.run is app.workspace.run


def test_with_two_classes_the_steps_are_towards_the_positive_one(app):
    app.open("titanic")
    app.add("boosting", trees=2)
    view = app.show("player")
    assert view.frames[0].film.scatter.plane.predictors == ("age", "sex")  # a number, and not two categories
    towards_yes = view.frames[0].step.chart.tree.value
    app.pick(app.sidebar.question.positive, "no")
    assert view.frames[0].step.chart.tree.value == pytest.approx(-towards_yes)
    assert "score of “no”" in view.caption and view.tree.scene().colours[-1].name() == theme.class_colour(0)
