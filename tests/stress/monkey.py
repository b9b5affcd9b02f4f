"""A user who does anything at all, and seldom waits."""

import itertools
import time
from dataclasses import replace
from random import Random

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QMessageBox

from engine.lessons.catalogue import catalogue
from engine.maps.generated import SHAPE
from gui.theme import theme
from gui.view_registry import VIEWS
from gui.widgets.card import Card
from gui.widgets.generator_bar import start_generated
from gui.worker import Job
from tests.gui.dialogs import choose, file_menu
from tests.stress import gestures
from tests.stress.screen import controls, name_of, shown, turn
from tests.stress.tables import DEGENERATE, marked_up, mixed, written
from tests.stress.tour import small_specs

TAGS = {2: "Ω", 3: "Ж", 9: "Ð", 0: "Þ"}
_MOST_MODELS = 6
_WEIGHTS = {
    "use_the_view": 44,
    "use_the_window": 10,
    "switch_view": 12,
    "add_model": 4,
    "select_model": 3,
    "remove_model": 1.5,
    "change_question": 3,
    "undo": 3,
    "redo": 1.5,
    "cancel": 1.5,
    "hold_up": 3,
    "load": 2,
    "begin_lesson": 0.3,
    "save": 0.7,
    "reopen": 0.7,
    "close": 0.2,
    "use_a_menu": 1,
    "resize": 0.2,
}
# These would end the run, or start long work on large data or in another process.
_AVOIDED = ("Quit", "Save a report", "Open a sample", "Lessons")


class Monkey:
    def __init__(self, app, faults, folder, seed):
        self.app, self.faults, self.folder, self.random = app, faults, folder, Random(seed)
        self.window, self.workspace = app.window, app.workspace
        tables = {f"tagged {classes}": mixed(classes, 40 + 9 * classes, tag) for classes, tag in TAGS.items()}
        self._usual = self._write(tables | {"marked up": marked_up(2)})
        self._odd = self._write(DEGENERATE)
        self._numbers = itertools.cycle(range(3))
        self._answerer = QTimer(interval=5)
        self._answerer.timeout.connect(self._answer)
        self._answerer.start()

    def stop(self):
        self._answerer.stop()

    def act(self):
        """Looking for a control and finding none is no action."""
        self._found_nothing = True
        while self._found_nothing:
            self._found_nothing = False
            self._try_something()

    def _try_something(self):
        dialog = QApplication.activeModalWidget() or next(iter(self._other_windows()), None)
        name = self.random.choices(list(_WEIGHTS), list(_WEIGHTS.values()))[0]
        if dialog:
            name = "use_the_dialog"
        elif self.workspace.analysis is None:
            name = self.random.choice(("load", "load", "reopen", "use_a_menu"))
        with self.faults.during(name):
            self.use_the_dialog(dialog) if dialog else getattr(self, name)()
            if (pause := self.random.choice((None, None, 0, 0, 0, 0.005, 0.02))) is not None:
                turn(pause)

    def close_dialogs(self):
        for dialog in self._other_windows():
            dialog.close()

    def choose_file(self, dialog):
        """In place of the file dialog, which would let a random user loose on the disk."""
        dialog.deleteLater()
        if self.random.random() < 0.15:
            return None
        if dialog.fileMode() == QFileDialog.FileMode.Directory:
            return self.folder
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptOpen:
            return self._any_table()
        return self.folder / f"saved {next(self._numbers)}.{dialog.defaultSuffix()}"

    # Actions

    def use_the_view(self):
        host = self.app.host
        if self.random.random() < 0.8:  # or most clicks would come before there is anything to click on
            self._wait_for_the_view()
        # Most export buttons are left out: all lead to the same few lines, which are slow.
        chosen = [
            each for each in controls(host) if name_of(each) != "Copy or save" or self.random.random() < 0.1
        ]
        self._use(chosen + [card.content for card in shown(host, Card)], self.workspace.view)

    def use_the_window(self):
        self._use([each for each in controls(self.window) if not self.app.host.isAncestorOf(each)], "window")

    def use_the_dialog(self, dialog):
        if self.random.random() < 0.15:
            dialog.close()
        else:
            self._use(controls(dialog), type(dialog).__name__)

    def change_question(self):
        self._use(controls(self.app.sidebar.question), "question")

    def switch_view(self):
        key = self.random.choice([*VIEWS, "data", "data", "tree", "map"])
        self._note(key)
        view, workspace = VIEWS[key].load(), self.workspace
        if self.random.random() < 0.7 and (suited := [e for e, run in workspace.runs if view.suits(run)]):
            workspace.select(self.random.choice(suited).id)
        elif view.ability and workspace.prepared:
            self.add_model(view.suggests)
        workspace.show_view(key)

    def add_model(self, key=None):
        workspace = self.workspace
        while len(workspace.models) >= _MOST_MODELS:
            self.remove_model()
        if workspace.prepared:
            specs = small_specs(workspace.prepared)
            spec = next((spec for spec in specs if spec.learner == key), self.random.choice(specs))
            if workspace.prepared.data.schema.classes and self.random.random() < 0.3:
                balance = self.random.choice(("none", "weights", "over", "under", "smote"))
                spec = replace(
                    spec, balance=balance, calibrate=self.random.choice(("none", "platt", "isotonic"))
                )
            self._note(f"{spec.learner} {spec.balance} {spec.calibrate}")
            workspace.add_model(spec)

    def select_model(self):
        if self.workspace.models:
            self.workspace.select(self.random.choice(self.workspace.models).id)

    def remove_model(self):
        if self.workspace.models:
            self.workspace.remove_model(self.random.choice(self.workspace.models).id)

    def undo(self):
        for _ in range(self.random.choice((1, 1, 2, 5))):
            self.workspace.history.undo()

    def redo(self):
        self.workspace.history.redo()

    def cancel(self):
        self.workspace.cancel()

    def hold_up(self):
        """Jobs on small data are over too soon."""
        self.random.choice(self.workspace.workers).submit(
            Job("Waiting", lambda _: time.sleep(0.3), cancellable=False)
        )

    def load(self):
        if self.random.random() < 0.2:
            self._note("generated")
            start_generated(self.window.documents, "map", self.random.choice(list(SHAPE.options)))
        else:
            path = self._any_table()
            self._note(path.name)
            self.window.documents.open(path)

    def begin_lesson(self):
        self.window.course.open(self.random.choice(catalogue()[:8]).path, self.random.randrange(5))

    def save(self):
        choose(file_menu(self.window), "Save")

    def reopen(self):
        if saved := sorted(self.folder.glob("*.timberline")):
            self.window.documents.open(self.random.choice(saved))

    def close(self):
        choose(file_menu(self.window), "Close")

    def use_a_menu(self):
        self._choose_from(self.random.choice(self.window.menuBar().actions()).menu())

    def resize(self):
        self.window.resize(*self.random.choice(((1280, 720), (1024, 768), (640, 400), (1600, 900))))
        theme.choose(self.random.choice(("light", "dark")))

    # Parts of actions

    def _write(self, tables):
        return [written(frame, self.folder / f"{name}.csv") for name, frame in tables.items()]

    def _any_table(self):
        return self.random.choice(self._odd if self.random.random() < 0.2 else self._usual)

    def _wait_for_the_view(self):
        host, deadline = self.app.host, time.monotonic() + 2
        while (
            not (self.workspace.settled or (host.live and host.view.isEnabled()))
            and time.monotonic() < deadline
        ):
            turn(0.002)

    def _note(self, detail):
        self.faults.trail[-1] += f" {detail}"

    def _use(self, widgets, where):
        if widgets := [widget for widget in widgets if widget.isEnabled() and widget.isVisible()]:
            widget = self.random.choice(widgets)
            self._note(f"{where}: {name_of(widget) or type(widget).__name__}")
            self._note(gestures.use(widget, self.random, self._interrupt))
        else:
            self._found_nothing = True

    def _interrupt(self):
        name = self.random.choice(("undo", "redo", "cancel", "select_model", "switch_view"))
        self._note(f"({name})")
        getattr(self, name)()

    def _choose_from(self, menu):
        menu.aboutToShow.emit()
        actions = [
            action
            for action in menu.actions()
            if action.isEnabled()
            and action.text()
            and not action.text().replace("&", "").startswith(_AVOIDED)
        ]
        if actions:
            action = self.random.choice(actions)
            self._note(action.text())
            self._choose_from(action.menu()) if action.menu() else action.trigger()

    def _other_windows(self):
        return [
            each
            for each in QApplication.topLevelWidgets()
            if each.isVisible() and each.windowType() == Qt.WindowType.Dialog
        ]

    def _answer(self):
        """Message boxes and menus block their caller, so a timer answers them."""
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            self.random.choice(box.buttons()).click()
        elif popup := QApplication.activePopupWidget():
            popup.close()
            if isinstance(popup, QMenu):
                self._choose_from(popup)
