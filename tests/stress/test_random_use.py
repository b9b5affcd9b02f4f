"""Random actions in the real window while jobs run.

TIMBERLINE_ACTIONS=10000 TIMBERLINE_SEED=7 pytest -s tests/stress/test_random_use.py

The seed fixes the user's choices, but not how far a job has got when the next action comes.
"""

import faulthandler
import gc
import os
import sys
import threading

from PySide6.QtCore import QThread

from engine.classifiers.detached import library_is_running
from gui import file_dialogs
from gui.collector import Collector
from tests.stress.freshness import Freshness
from tests.stress.leaks import Census, unwatched_wrappers
from tests.stress.monkey import TAGS, Monkey

ACTIONS = int(os.environ.get("TIMBERLINE_ACTIONS", 150))
SEED = int(os.environ.get("TIMBERLINE_SEED", 1))
CHECK_EVERY, COUNT_EVERY = 50, 500
HANG_SECONDS = 600  # for the actions between two checks


def test_random_use(app, faults, tmp_path, monkeypatch):
    monkey = Monkey(app, faults, tmp_path, SEED)
    monkeypatch.setattr(file_dialogs, "_chosen", monkey.choose_file)
    freshness = Freshness(app, faults, monkeypatch, TAGS.values())
    app.window.documents.keeper.autosaver.enabled = True
    collector = Collector(app.window, lambda: app.workspace.busy)
    counts, others = [], Census.after_closing(app).objects["Dataset"]  # which other tests have kept
    try:
        for done in range(1, ACTIONS + 1):
            if done % CHECK_EVERY == 1:
                faulthandler.dump_traceback_later(HANG_SECONDS, exit=True, file=sys.__stderr__)
            monkey.act()
            if done % CHECK_EVERY == 0:
                with faults.during("check"):
                    monkey.close_dialogs()
                    freshness.check()
                    faults.expect(not (kinds := unwatched_wrappers()), f"wrappers that can go stale: {kinds}")
            if done % COUNT_EVERY == 0 or done == ACTIONS:
                monkey.close_dialogs()
                counts.append(Census.after_closing(app))
                print(f"{done} actions: {counts[-1]}", flush=True)
                faults.expect(counts[-1].objects["Dataset"] <= others, "closed work stays in memory")
    finally:
        faulthandler.cancel_dump_traceback_later()
        monkey.stop()
        collector.stop()
        gc.unfreeze()

    if len(counts) >= 6:  # by half way, every library has been loaded
        counts[-1].check_against(counts[len(counts) // 2], faults)
    app.window.close()
    app.wait_until(lambda: not library_is_running())
    ours = [each.name for each in threading.enumerate() if not each.name.startswith(("engine", "Dummy"))]
    running = [thread for thread in app.window.findChildren(QThread) if thread.isRunning()]
    faults.expect(ours == ["MainThread"] and not running, "a thread outlives the window", (ours, running))
    faults.assert_none()
