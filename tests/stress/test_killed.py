"""Killing the real app while it writes."""

import os
import subprocess
import sys
import time
from dataclasses import replace
from random import Random

import numpy as np

from engine.analysis import first_project
from engine.data.reading import read_table
from engine.project.files import write_bytes
from engine.project.opening import open_project
from engine.project.saving import save_project
from tests.stress.tables import mixed, written
from tests.stress.tour import THOROUGH
from tests.support import TESTS


def test_a_kill_during_a_save_leaves_the_last_save_or_the_new_one(tmp_path, monkeypatch):
    monkeypatch.setenv("TIMBERLINE_HOME", str(tmp_path / "home"))
    random, path = Random(1), tmp_path / "work.timberline"
    first = first_project(read_table(written(mixed(2, rows=20_000), tmp_path / "table.csv")))
    save_project(replace(first, analysis=replace(first.analysis, models=()), runs=(), selected=None), path)
    for _ in range(6 if THOROUGH else 1):
        words = [sys.executable, "-m", "tests.stress.saver", path]
        with subprocess.Popen(words, cwd=TESTS.parent, stdout=subprocess.PIPE) as saver:
            try:
                confirmed = [saver.stdout.readline()]
                time.sleep(random.uniform(0, 0.2))
                old_drafts = set(tmp_path.glob(".*.part"))
                while saver.poll() is None and not set(tmp_path.glob(".*.part")) - old_drafts:
                    time.sleep(0.001)
                assert saver.poll() is None
            finally:
                saver.kill()
            last = int([*confirmed, *saver.stdout][-1])
        assert open_project(path).analysis.validation.seed in (last, last + 1)
        for file in (path, *(tmp_path / "home").glob("autosave/*.timberline")):
            np.testing.assert_array_equal(open_project(file).prepared.data.x, first.prepared.data.x)


def test_a_later_save_removes_the_draft_that_a_kill_left(tmp_path):
    old, others = ".a[1].csv.0123abcd.part", [".a[1].csv.mine.part", ".a1.csv.0123abcd.part"]
    for name in (old, *others):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    (recent := tmp_path / ".a[1].csv.4567abcd.part").touch()
    write_bytes(tmp_path / "a[1].csv", b"x")
    assert {path.name for path in tmp_path.iterdir()} == {"a[1].csv", recent.name, *others}
