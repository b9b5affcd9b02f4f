"""These make their own QApplication, so each runs in a process of its own."""

import os
import re
import subprocess
import sys

from engine import RESOURCES

BROKEN_SELF_TEST = """
import main
from engine.jit import bare_kernel
from gui import self_test
from gui.views.threshold import ThresholdView

self_test._SAMPLES = ("iris",)
self_test.MODULES = {"tree": ""}
self_test.VIEWS = {key: self_test.VIEWS[key] for key in ("tree", "threshold")}
self_test.SelfTest._write_report = lambda *_: None
ThresholdView.refresh = lambda _: 1 / 0

def forgotten(): pass
forgotten.__module__ = "engine.jit"
bare_kernel(forgotten)
raise SystemExit(main.main(["--self-test"]))
"""

DOUBLE_CLICK_ON_A_MAC = """
import os, time
from PySide6.QtGui import QFileOpenEvent
from gui.application import Application, start

window = start(None)
Application.sendEvent(Application.instance(), QFileOpenEvent("resources/samples/iris.csv"))
while window.workspace.analysis is None:
    Application.processEvents()
    time.sleep(0.01)
print(window.workspace.analysis.table.name, flush=True)
os._exit(0)
"""


def run(script, home):
    return subprocess.run(
        [sys.executable, "-c", script],
        cwd=RESOURCES.parent,
        env={**os.environ, "TIMBERLINE_HOME": str(home)},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )


def test_the_self_test_names_what_is_broken_and_leaves_the_users_settings_alone(tmp_path):
    ended = run(BROKEN_SELF_TEST, tmp_path)
    assert ended.returncode == 1
    assert "ZeroDivisionError" in ended.stderr
    assert "Never drawn: threshold." in ended.stderr
    assert re.search(r"Never run: .*forgotten", ended.stderr)
    assert not list(tmp_path.iterdir())


def test_a_file_handed_over_by_macos_is_opened(tmp_path):
    assert run(DOUBLE_CLICK_ON_A_MAC, tmp_path).stdout.strip() == "iris.csv"
