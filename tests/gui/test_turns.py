from threading import Thread

from PySide6.QtCore import QObject, QTimer
from shiboken6 import delete

from gui.turns import give_way, in_turn, steps_waiting
from gui.widgets.plot import Plot
from tests.benchmarks.window_watch import Paints


def test_steps_run_once_and_in_order_with_other_events_between_them(application, qtbot):
    done, owner, gone = [], QObject(), QObject()

    def first():
        done.append("first")
        QTimer.singleShot(0, lambda: done.append("input"))

    in_turn(owner, first)
    in_turn(gone, lambda: done.append("of a deleted owner"))
    in_turn(owner, first)
    in_turn(owner, lambda: done.append("last"))
    delete(gone)
    qtbot.waitUntil(lambda: not steps_waiting())
    assert done == ["first", "input", "last"]


def test_other_threads_give_way_to_a_step_but_not_for_ever(application, qtbot, monkeypatch):
    def passes_during_a_step(patience):
        other, passed = Thread(target=give_way), []

        def step():
            other.start()
            other.join(patience)
            passed.append(not other.is_alive())

        in_turn(application, step)
        qtbot.waitUntil(lambda: bool(passed) and not other.is_alive(), timeout=30_000)
        return passed[0]

    assert passes_during_a_step(patience=20)
    monkeypatch.setattr("gui.turns._RIGHT_OF_WAY_SECONDS", 600)
    assert not passes_during_a_step(patience=0.1)


def test_a_view_paints_each_plot_once_for_a_new_drawing(app):
    app.open("titanic")
    app.add("forest", trees=10)
    view = app.show("bootstrap")
    counters = {plot: Paints() for plot in view.findChildren(Plot)}
    for plot, paints in counters.items():
        plot.viewport().installEventFilter(paints)
    app.host.refresh()
    app.settle()
    assert [paints.count for paints in counters.values()] == [1, 1, 1]
