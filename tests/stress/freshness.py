"""Once the window has settled, all that it shows must follow from the current data and settings."""

import time
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLabel

from engine.analysis import run_model
from engine.data.prepare import prepare
from engine.progress import Progress
from engine.run import Run
from gui.background import Background
from gui.widgets.table import TableView
from tests.gui.driver import PATIENCE_SECONDS
from tests.stress.screen import painted_text, shown, turn


def same(a, b, depth=0):
    """Equal through and through, but for timings and what an object has cached."""
    if a is b or callable(a) or depth > 8:
        return True
    if isinstance(a, Run) and isinstance(b, Run) and a.complete != b.complete:
        return a.model is b.model  # a picture of the final model is rightly kept while its folds are fitted
    if isinstance(a, np.ndarray):
        return np.array_equal(a, b, equal_nan=a.dtype.kind == "f")
    if isinstance(a, dict) and isinstance(b, dict):
        return same(list(a.values()), list(b.values()), depth)
    if isinstance(a, tuple | list) and isinstance(b, tuple | list):
        return len(a) == len(b) and all(same(x, y, depth + 1) for x, y in zip(a, b, strict=True))
    if type(a) is type(b) and hasattr(a, "__dict__") and not isinstance(a, str | int):
        names = [name for name in vars(a).keys() & vars(b).keys() if "seconds" not in name and name[0] != "_"]
        return all(same(getattr(a, name), getattr(b, name), depth + 1) for name in names)
    return a == b or (a != a and b != b)


class _Reading:
    def __init__(self, widget):
        self.painted = set(painted_text(widget))
        self.held = {label.text() for label in shown(widget, QLabel) if not label.isWindow()}  # no tooltip
        self.held |= {str(table.texts()[:30]) for table in shown(widget, TableView)}
        self.places = [each.geometry() for each in shown(widget)]

    def differences(self, other):
        """In a panel of another size, lines break and ticks fall elsewhere."""
        return self.held ^ other.held | (
            self.painted ^ other.painted if self.places == other.places else set()
        )


class Freshness:
    def __init__(self, app, faults, monkeypatch, tags):
        self.app, self.faults, self.tags = app, faults, tags
        self._asked = WeakKeyDictionary()
        self._watching = False
        get = Background.get

        def remembering(background, name, key, work):
            value = get(background, name, key, work)
            if self._watching:
                self._asked.setdefault(background, {})[name] = work, value
            return value

        monkeypatch.setattr(Background, "get", remembering)

    def check(self):
        if self._settle() and self.app.workspace.analysis:
            self._check_runs()
            self._check_screen()

    def _settle(self):
        """False while something plays by itself."""
        workspace, deadline, calm = self.app.workspace, time.monotonic() + PATIENCE_SECONDS, 0
        while calm < 3:
            turn(0.002)
            if dialog := QApplication.activeModalWidget():
                dialog.close()  # a job has opened it since, and deleting widgets waits for it
            timers = [
                timer for timer in self.app.window.centralWidget().findChildren(QTimer) if timer.isActive()
            ]
            if any(
                not timer.isSingleShot() and type(timer.parent()).__name__ == "Transport" for timer in timers
            ):
                return False
            calm = 0 if not workspace.settled or any(timer.isSingleShot() for timer in timers) else calm + 1
            if time.monotonic() > deadline:
                jobs = [worker.current.title for worker in workspace.workers if worker.current]
                raise TimeoutError(f"Still busy with {jobs} after {list(self.faults.trail)}")
        return True

    def _check_runs(self):
        workspace, expect = self.app.workspace, self.faults.expect
        analysis = workspace.analysis
        prepared = prepare(analysis.table, analysis.choices)
        expect(workspace.prepared and same(workspace.prepared.data, prepared.data), "stale rows")
        expect(workspace.choices == analysis.choices, "choices that never took effect")
        for entry in analysis.models:
            fit = workspace.fits[entry.id]
            expect(not fit.pending, "a model that is never fitted", entry)
            if fit.run:
                expect((fit.run.spec, fit.run.validation) == (entry.spec, analysis.validation), "a stale run")
        if (run := workspace.run) and run.complete:
            again = run_model(prepared, workspace.entry.spec, analysis.validation)
            expect(
                same(run.predictions, again.predictions), "predictions that a refit does not give", run.spec
            )

    def _check_screen(self):
        workspace, host, expect = self.app.workspace, self.app.host, self.faults.expect
        view, before = workspace.view, _Reading(self.app.window.workbench)
        self._check_names(view, before)
        if host.live and host.view.background.problem:
            return  # cancelled, which it says, and dimmed
        self._watching = True
        workspace.changed.emit()
        self._settle()
        self._watching = False
        asked, self._asked = self._asked, WeakKeyDictionary()
        after = _Reading(self.app.window.workbench)
        changed = before.differences(after)
        expect(not changed, f"{view} changes when it is drawn again", sorted(changed))
        for results in asked.values():
            for name, (work, value) in results.items():
                expect(
                    value is None or same(value, work(Progress())), f"{view} keeps a stale result of {name}"
                )

    def _check_names(self, view, reading):
        table, expect = self.app.workspace.analysis.table, self.faults.expect
        # A table copied from a view and pasted has the earlier table's words among its labels.
        names = "".join(text for column in table.columns for text in (column.name, *column.levels))
        if view != "predict":  # which may show another file
            foreign = [
                text for text in reading.painted for tag in self.tags if tag in text and tag not in names
            ]
            expect(not foreign, f"{view} shows an earlier table than {table.name}", foreign)
