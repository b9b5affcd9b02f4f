"""Random actions in the real window while jobs run.

TIMBERLINE_ACTIONS=10000 TIMBERLINE_SEED=7 pytest -s tests/stress/test_random_use.py

The seed fixes the user's choices, but not how far a job has got when the next action comes.
"""

import gc
import os
import threading

from PySide6.QtCore import QThread
from PySide6.QtWidgets import QApplication

from engine.classifiers.detached import library_is_running
from gui import file_dialogs
from tests.stress.freshness import Freshness
from tests.stress.monkey import TAGS, Monkey
from tests.stress.screen import collect_garbage

ACTIONS = int(os.environ.get("TIMBERLINE_ACTIONS", 150))
SEED = int(os.environ.get("TIMBERLINE_SEED", 1))
CHECK_EVERY, COUNT_EVERY = 50, 500


def test_random_use(app, faults, tmp_path, monkeypatch):
    monkey = Monkey(app, faults, tmp_path, SEED)
    monkeypatch.setattr(file_dialogs, "_chosen", monkey.choose_file)
    freshness = Freshness(app, faults, monkeypatch, TAGS.values())
    app.window.documents.keeper.autosaver.enabled = True
    counts = []
    try:
        for done in range(1, ACTIONS + 1):
            monkey.act()
            if done % CHECK_EVERY == 0:
                with faults.during("check"):
                    monkey.close_dialogs()
                    freshness.check()
            if done % 250 == 0:
                collect_garbage()
            if done % COUNT_EVERY == 0:
                counts.append((len(gc.get_objects()), len(QApplication.allWidgets())))
                print(f"{done} actions: {counts[-1][0]} objects, {counts[-1][1]} widgets", flush=True)
    finally:
        monkey.stop()
    faults.assert_none()

    if len(counts) >= 6:  # by half way, every view has been built
        for half_way, last in zip(counts[len(counts) // 2], counts[-1], strict=True):
            assert last < 1.25 * half_way
    monkeypatch.setattr(app.window.documents, "may_discard", lambda: True)
    app.window.close()
    app.wait_until(lambda: not library_is_running())
    assert not any(thread.isRunning() for thread in app.window.findChildren(QThread))
    ours = [each.name for each in threading.enumerate() if not each.name.startswith(("engine", "Dummy"))]
    assert ours == ["MainThread"]
