"""The arrangements that keep the window from stalling. Their timings are in tests/benchmarks."""

import gc
import threading
import weakref

import numpy as np
import pytest

from engine.errors import Cancelled
from engine.evaluation.multiclass import hand_till
from engine.progress import Progress
from engine.run import Spec
from gui.collector import Collector
from gui.preloading import Preloader
from gui.theme import theme
from gui.worker import Job


def test_a_sample_opens_in_the_view_that_was_built_behind_the_start_page(app, monkeypatch):
    monkeypatch.setattr("gui.preloading.warm_up_all", lambda _: None)
    monkeypatch.setattr("engine.kernel_cache.fill", None)  # to be put back afterwards
    Preloader(app.window).start()
    app.wait_until(lambda: "workbench" in vars(app.window) and app.host.view)
    built = app.host.view
    assert app.window.start_page.isVisible()
    app.click(app.window.start_page.tiles["titanic"])
    gc.unfreeze()
    assert app.host.view is built and built.canvas.isVisible()
    assert "1,309 training rows" in app.host.caption.text()


def test_a_slow_view_does_not_hold_up_the_scores(app):
    app.open("titanic")
    released = threading.Event()
    app.workspace.view_worker.submit(Job("Slow", lambda _: released.wait()))
    try:
        app.workspace.add_model(Spec("baseline"))
        scores = app.sidebar.models.list
        app.wait_until(lambda: scores.topLevelItem(1).text(1) != "…")
        assert float(scores.topLevelItem(1).text(1)) == pytest.approx(0.5, abs=0.01)
    finally:
        released.set()


def test_a_hidden_plot_takes_the_new_theme_when_it_is_shown(app):
    app.open("titanic")
    theme.choose("light")
    plot = app.show("threshold").roc
    app.show("tree")
    theme.choose("dark")
    app.show("threshold")
    assert plot.backgroundBrush().color().name() == theme.colours.surface


def test_garbage_of_a_worker_is_freed_on_the_ui_thread(app):
    class Loop:
        def __init__(self):
            self.itself = self

    freed_by = []

    def litter(_):
        for _ in range(2_000):
            weakref.finalize(Loop(), lambda: freed_by.append(threading.current_thread()))

    collector = Collector(app.window, lambda: False)
    collector.timeout.emit()  # freezes what is there
    app.workspace.view_worker.submit(Job("Littering", litter))
    app.wait_until(lambda: len(freed_by) > 1_000)
    collector.stop()
    gc.unfreeze()
    assert set(freed_by) == {threading.main_thread()}


def test_cancel_stops_the_auc_of_many_classes():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        hand_till(np.eye(3), np.arange(3), progress)


def test_settings_that_are_made_on_unfolding_show_the_models_values(app):
    app.open("titanic")
    app.workspace.set_params("Leaves", minbucket=5)
    app.click("More settings")
    assert app.sidebar.settings.form.fields["minbucket"].text() == "5"


def test_the_status_bar_says_when_code_is_being_compiled(app):
    status = app.window.status
    app.workspace.view_worker.submit(Job("", lambda _: status.compiling.emit(True)))
    app.wait_until(lambda: "compiling" in status.text.text() and status.bar.isVisible())
    status.compiling.emit(False)
    app.wait_until(lambda: not status.bar.isVisible())
