"""What is done to the window. A scene yields lines of the table: measure, value, unit and target.

Nothing is imported here that the app would not have loaded by itself, lest it be spared the work.
"""

import json
import os
import sys
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

import main
from engine.data.samples import samples
from engine.folds import Method, Validation
from engine.run import Spec
from gui import application, file_dialogs
from gui.widgets.card import Card
from tests.benchmarks.window_watch import LEFT, Watch

FOLDER = Path(sys.argv[2])
# Ten folds would repeat the same work, and take ten times as long.
UNTESTED, HELD_OUT = Validation(Method.NONE), Validation(Method.HOLDOUT)
UNPRUNED = {"cp": 0.0, "minsplit": 2, "cp_folds": 0, "prune": "none"}
PICTURES = {
    "logistic": "coefficients",
    "bayes": "densities",
    "knn": "neighbours",
    "svm": "support_vectors",
    "neural": "loss_curve",
    "baseline": "baseline",
}
ENSEMBLE_VIEWS = ("growth", "bootstrap", "votes", "decorrelation", "player", "bias_variance")
# At a million rows these work for minutes, so only their first seconds are watched.
_GLIMPSE_SECONDS = 2


def _since_launch():
    return time.time() - float(os.environ["LAUNCHED"])


def _warmed_up(app):
    app.wait_until(lambda: app.window.warm_up.isRunning() and not app.window.warm_up.current)
    app.wait(0.5)


def _tree_follows_click(app):
    start = time.perf_counter()

    def drawn():
        app.wait_until(lambda: app.workspace.run and app.host.live and app.host.view.canvas.chart)
        QApplication.sync()

    app.step("sample", QTest.mouseClick, app.window.start_page.tiles["titanic"], LEFT, wait=drawn)
    return time.perf_counter() - start


def start(app):
    assert QTest.qWaitForWindowExposed(app.window)
    QApplication.sync()
    yield "Warm start, to a window that is painted and takes input", _since_launch(), " s", 1
    app.step("loading", lambda: None, wait=partial(_warmed_up, app))
    yield "Warm start, until all is loaded behind the start page", _since_launch() - 0.5, " s", None
    yield app.longest_pause("loading behind the start page")
    yield "A sample's tree after the click, once all is loaded", _tree_follows_click(app), " s", 0.5
    yield app.longest_pause("opening that sample")


def hasty_start(app):
    _tree_follows_click(app)
    yield "Warm start, to the tree of a sample clicked at once", _since_launch(), " s", None
    app.settle()


def first_start(app):
    yield "First start, to the tree of a sample clicked at once", _tree_follows_click(app), " s", None
    app.step("compiling the rest", lambda: None, wait=partial(_warmed_up, app))
    yield "First start, until all is compiled", _since_launch() - 0.5, " s", None
    yield app.longest_pause("first start")


def _open(app, name, **changes):
    app.workspace.history.setClean()
    if name in samples():
        app.window.documents.open_sample(name)
    else:
        app.window.documents.open(FOLDER / f"{name}.csv", "y")
    if changes:
        app.wait_until(lambda: not app.workspace.file_worker.current)
        app.workspace.change("", **changes)


def _show(app, key):
    app.workspace.show_view(key)
    app.settle()
    return app.host.view


def _add(app, learner, **params):
    app.workspace.add_model(Spec(learner, params))


def _sweep(app, plot):
    """From side to side and back, across the middle."""
    left, right = plot.box.viewRange()[0]
    shares = [0.05 + 0.9 * abs(step) / 50 for step in range(-50, 51)]
    points = [plot.pixel(left + share * (right - left), 0.5) for share in shares]
    return app.frame(plot.viewport(), points)


def drags(app):
    frames = {}
    for name in ("thousand", "million"):
        _open(app, name, models=(), validation=UNTESTED)
        _add(app, "logistic")  # every row has a score of its own
        view = _show(app, "threshold")
        frames[name] = max(_sweep(app, view.roc), _sweep(app, view.scores))
    yield "A frame of the threshold drag, 1,000 rows", frames["thousand"], " ms", 16.7
    yield "A frame of the threshold drag, 1,000,000 rows", frames["million"], " ms", 16.7
    yield "The second over the first", frames["million"] / frames["thousand"], "×", 1.5
    _open(app, "spam", validation=HELD_OUT)
    app.settle()
    app.workspace.set_params("", cp=0.0, prune="none")
    yield "A frame of the pruning drag, spam", _sweep(app, _show(app, "tree").pruning.plot), " ms", 33.3
    _show(app, "growth")
    app.step("comparing", app.host.empty.action.click)
    yield app.longest_pause("“Compare ensembles” on spam")
    yield "A frame of scrubbing those ensembles", _sweep(app, app.host.view.plot), " ms", 33.3


def panning(app):
    _open(app, "many", models=(), validation=UNTESTED)
    _add(app, "tree", **UNPRUNED)
    canvas = _show(app, "tree").canvas
    path = [QPoint(100 + 8 * abs(step), 300) for step in range(-40, 41)]
    frames = []
    for factor in (1.5, 3, 4, 4, 4):
        canvas.zoom(factor)
        frames.append(app.frame(canvas, path))
    leaves = int(canvas.splits.sum()) + 1
    yield (
        f"A frame of panning a tree of {leaves:,} leaves, at the slowest of 5 zooms",
        max(frames),
        " ms",
        33.3,
    )


def _visit(app, keys, wait=None):
    for key in keys:
        app.step(key, app.workspace.show_view, key, wait=wait)
        assert app.workspace.view == key


def _general_views():
    from gui.view_registry import VIEWS

    return [key for key in VIEWS if key not in (*PICTURES.values(), *ENSEMBLE_VIEWS, "residuals")]


def _glimpse(app):
    end = time.monotonic() + _GLIMPSE_SECONDS
    app.wait(0.2)
    app.wait_until(lambda: not app.workspace.busy or time.monotonic() > end)
    app.wait(0.05)


def views(app):
    _open(app, "spam", validation=HELD_OUT)
    _show(app, "tree")
    for learner in (*PICTURES, "adaboost", "boosting", "forest"):
        app.step(learner, _add, app, learner)
    yield app.longest_pause("adding and fitting a model on spam")
    _visit(app, [*ENSEMBLE_VIEWS, *_general_views()], partial(_glimpse, app))
    for entry in app.workspace.models:
        if entry.spec.learner in PICTURES:
            app.workspace.select(entry.id)
            _visit(app, [PICTURES[entry.spec.learner]], partial(_glimpse, app))
    yield app.longest_pause("opening a view for the first time, spam")


def other_shapes(app):
    """26 classes, then a regression."""
    letter = Path(__file__).parents[1] / "data" / "letter.csv"
    app.step("letter", app.window.documents.open, letter, "lettr")
    app.step("testing", partial(app.workspace.change, "", validation=HELD_OUT))
    for learner in ("lda", "bayes", "logistic"):
        app.step(learner, _add, app, learner)
    app.step("forest", partial(_add, app, "forest", trees=30))
    _visit(app, ["growth", "votes", *_general_views()], partial(_glimpse, app))
    yield app.longest_pause("fits and views of 26 classes")
    app.step("concrete", _open, app, "concrete")
    app.step("boosting", _add, app, "boosting")
    _visit(app, ["residuals", "growth", "player", "map", "compare", "data"], partial(_glimpse, app))
    yield app.longest_pause("fits and views of a regression")


def reopening(app):
    from engine.lessons.catalogue import catalogue

    _open(app, "spam")
    app.settle()
    _add(app, "forest")
    _show(app, "threshold")
    path = FOLDER / "spam.timberline"
    _saving(app, path.name, app.window.documents.keeper.save_as)
    _open(app, "iris")
    app.settle()
    app.step("opening", app.window.documents.open, path)
    yield app.longest_pause("saving and opening a project with a forest")
    app.step("starting", app.window.course.open, catalogue()[2].path)
    for step in range(4):
        app.step(f"step {step + 2}", app.window.course.player.move, 1)
    yield app.longest_pause("starting a lesson and stepping through it")


def _saving(app, name, action, *arguments):
    from unittest.mock import Mock

    path = FOLDER / name
    file_dialogs.QFileDialog = Mock()  # the system's own dialog is not ours to time
    file_dialogs._chosen = lambda _dialog: path
    app.step(name, action, *arguments)
    assert path.stat().st_size


def exports(app):
    from gui.export import actions

    _open(app, "spam")
    for key in ("tree", "threshold"):
        card = _show(app, key).findChild(Card)
        card.export_menu.aboutToShow.emit()
        for action in card.export_menu.actions()[1:4]:
            _saving(app, f"{key}.{action.text()[-4:-1].lower()}", action.trigger)
    yield app.longest_pause("exporting a figure")
    _saving(app, "report.pdf", actions.save_report, app.window, ".pdf")
    yield app.longest_pause("writing a report")


def large(app):
    workspace = app.workspace
    delay = app.cancel_delay(partial(_open, app, "million"), workspace.file_worker, 0.2)
    yield "Cancel, while reading 1,000,000 rows", delay, " ms", 200
    app.step("reading", partial(_open, app, "million", validation=UNTESTED))
    yield app.longest_pause("reading 1,000,000 rows and growing their tree")
    _visit(app, _general_views(), partial(_glimpse, app))
    yield app.longest_pause("opening a view, 1,000,000 rows")
    app.step("cell", _show(app, "threshold").matrix.chosen.emit, 0, 0)
    yield app.longest_pause("listing the rows of a matrix cell, 1,000,000 rows")
    _saving(app, "million.timberline", app.window.documents.keeper.save_as)
    scores = _show(app, "predict").scores.menu()
    scores.aboutToShow.emit()
    _saving(app, "scores.csv", scores.actions()[0].trigger)
    yield app.longest_pause("saving, 1,000,000 rows")
    _show(app, "tree")
    workspace.change("", models=(), validation=UNTESTED)
    grow = partial(_add, app, "tree", **UNPRUNED)
    delay = max(app.cancel_delay(grow, workspace.fits.worker, after) for after in (0.15, 0.5, 1))
    yield "Cancel, inside one unpruned tree of 1,000,000 rows (worst of 3 moments)", delay, " ms", 200
    workspace.change("", models=())
    app.step("huge tree", grow)
    yield app.longest_pause("growing and drawing that tree")


def large_ensembles(app):
    _open(app, "million", models=(), validation=UNTESTED)
    _show(app, "growth")
    for learner in ("logistic", "bayes", "boosting", "forest"):
        params = {"trees": 5} if learner in ("boosting", "forest") else {}
        app.step(f"fitting {learner}", partial(_add, app, learner, **params))
        _visit(app, [PICTURES.get(learner, "growth")], partial(_glimpse, app))
    _visit(
        app, [*ENSEMBLE_VIEWS, "importance", "dependence", "compare", "two_models"], partial(_glimpse, app)
    )
    yield app.longest_pause("other models and their views, 1,000,000 rows")
    _show(app, "growth")
    delays = [
        app.cancel_delay(partial(_add, app, learner), app.workspace.fits.worker, 1)
        for learner in ("forest", "boosting", "adaboost")
    ]
    yield "Cancel, in an ensemble on 1,000,000 rows (worst of 3 kinds)", max(delays), " ms", 200


def wide(app):
    delay = max(
        app.cancel_delay(partial(_open, app, "wide"), app.workspace.file_worker, after)
        for after in (0.2, 0.6)
    )
    yield "Cancel, while reading 20,000 columns", delay, " ms", 200
    app.step("reading", partial(_open, app, "wide", validation=UNTESTED))
    _visit(app, ["data"])
    app.step("sorting", app.host.view.rows.table.horizontalHeader().sectionClicked.emit, 1)
    buttons = app.host.view.findChildren(QPushButton)
    app.step("filter", next(each for each in buttons if each.text().startswith("Filter")).click)
    yield app.longest_pause("20,000 columns")


def _give_up(*error):
    sys.__excepthook__(*error)
    os._exit(1)


def _run_window(file):
    app = Watch(application.start(file), "verbose" in sys.argv[3:])
    sys.excepthook = _give_up  # the app would carry on
    scene = globals()[sys.argv[1]]
    if scene not in (start, hasty_start, first_start):
        _warmed_up(app)
    print(json.dumps(list(scene(app))), flush=True)
    app.workspace.history.setClean()
    app.window.close()


if __name__ == "__main__":  # the process that compiles imports this file too
    application.run_window = _run_window
    main.main([])
