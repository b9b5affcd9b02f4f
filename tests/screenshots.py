"""Makes the pictures in docs/images: `uv run python -m tests.screenshots`."""

import os
import tempfile

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtWidgets import QApplication

from engine.ensembles.comparing import standard_ensembles
from gui.application import set_up
from gui.main_window import MainWindow
from gui.theme import theme
from gui.widgets.generator_bar import start_generated
from tests.gui.driver import Driver
from tests.support import TESTS

IMAGES = TESTS.parent / "docs" / "images"


def scenes(app):
    """Sets the window up for each picture in turn, and yields its name."""
    workspace = app.workspace
    yield "start"
    app.open("titanic")
    yield "tree"
    app.show("tuning")
    yield "tuning"
    app.add("logistic")
    app.show("coefficients")
    yield "coefficients"
    app.add("forest")
    app.show("threshold")
    yield "threshold"
    app.show("compare")
    yield "compare"

    app.open("penguins")
    app.show("data")
    yield "data"
    app.open("iris")
    app.show("pick_split")
    yield "pick-split"

    app.open("spam")
    workspace.set_params("Prune", cp=0.0, prune=0.004)
    yield "pruning"
    workspace.remove_model(0)
    workspace.add_models("Compare ensembles", standard_ensembles(workspace.prepared.data.schema))
    app.show("growth")
    yield "growth"

    app.open("iris")
    start_generated(app.window.documents)
    app.settle()
    for learner in ("logistic", "knn", "adaboost"):
        app.add(learner)
    app.click(app.show("map").side_by_side)
    yield "map"
    theme.choose("dark")
    app.show("player").transport.go_to(12)
    yield "player"
    theme.choose("light")


def main():
    set_up(QApplication([]))
    window = MainWindow()
    window.documents.may_discard = lambda: True
    window.show()
    app = Driver(window)
    for name in scenes(app):
        app.settle()
        if focused := window.focusWidget():
            focused.clearFocus()
        app.shot(IMAGES / f"{name}.png")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["TIMBERLINE_HOME"]:
        main()
