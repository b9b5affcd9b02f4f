"""The limits in the manual, at their real size, by a program that may take only so much memory."""

import gzip
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from engine.data import limits
from engine.models.registry import learners
from tests.stress.tables import written
from tests.stress.tour import SMALL, THOROUGH
from tests.support import TESTS, data_path
from tests.tables import xlsx

pytestmark = pytest.mark.skipif(
    not THOROUGH or sys.platform != "linux", reason="takes minutes, and needs a cap that the system enforces"
)
SMALL_CAP = 700  # MB


def capped(cap, *words):
    words = ["prlimit", f"--data={cap * 10**6}", sys.executable, *map(str, words)]
    return subprocess.run(words, cwd=TESTS.parent, capture_output=True, encoding="utf-8", check=False)


def run(cap, *words):
    """The answer, or the one line of a refusal."""
    ended = capped(cap, "main.py", *words, "--json")
    assert (ended.returncode, len(ended.stderr.splitlines())) in ((0, 0), (2, 1)), ended.stderr
    return ended.stderr or json.loads(ended.stdout)


def fit(cap, path):
    quick = ("--validation", "none", "--set", "cp_folds=0")
    return run(cap, "fit", path, "--target", "y", "--model", "tree", *quick)


@pytest.fixture
def path(tmp_path):
    yield tmp_path / "table.csv"
    (tmp_path / "table.csv").unlink(missing_ok=True)


def write_digits(path, rows, columns):
    """Class b is where every digit is 7, which is a quarter of the rows."""
    lines = [f"{digit}," * (columns - 1) + label + "\n" for digit, label in zip("1237", "aaab", strict=True)]
    with path.open("w", encoding="utf-8") as file:
        file.write("".join(f"x{j}," for j in range(columns - 1)) + "y\n")
        file.write("".join(lines) * (rows // 4) + "".join(lines[: rows % 4]))


@pytest.mark.parametrize(
    ("rows", "columns", "cap"),
    [
        (limits.MOST_ROWS, 3, 4_000),  # it uses 2 GB, but the cap also counts what is reserved
        (40, limits.MOST_COLUMNS, SMALL_CAP),
        (limits.MOST_ROWS, limits.MOST_CELLS // limits.MOST_ROWS, 8_000),
        (limits.MOST_CELLS // limits.MOST_COLUMNS, limits.MOST_COLUMNS, 8_000),
    ],
)
def test_the_largest_tables_are_fitted(path, rows, columns, cap):
    write_digits(path, rows, columns)
    assert fit(cap, path)["confusion"] == {"tp": rows // 4, "fp": 0, "fn": 0, "tn": rows - rows // 4}


@pytest.mark.parametrize(
    ("rows", "columns", "what"),
    [
        (limits.MOST_ROWS + 1, 3, "10,000,000 rows"),
        (4, limits.MOST_COLUMNS + 1, "25,000 columns"),
        (limits.MOST_CELLS // 100 + 1, 100, "200,000,000 cells"),
    ],
)
def test_a_larger_one_is_refused_in_little_memory(path, rows, columns, what):
    write_digits(path, rows, columns)
    assert f"more than {what}" in fit(SMALL_CAP, path)


@pytest.mark.parametrize("cap", range(SMALL_CAP, 1_500, 150))
def test_running_out_of_memory_is_said_plainly(path, cap):
    write_digits(path, limits.MOST_ROWS, 6)
    assert "memory" in fit(cap, path)


def test_the_window_keeps_its_work_when_a_table_is_too_large_for_the_memory(path, tmp_path, monkeypatch):
    monkeypatch.setenv("TIMBERLINE_HOME", str(tmp_path / "home"))
    write_digits(path, limits.MOST_ROWS, 12)
    ended = capped(1_200, "-m", "tests.stress.opener", data_path("iris"), path, data_path("titanic"))
    before, refused, after = ended.stdout.splitlines()
    assert (before, after) == ("iris.csv True", "titanic.csv True")
    assert refused.startswith("iris.csv True") and "memory" in refused


def write_labels(path, classes, labels):
    lines = (f"l{i % labels},{i % classes + i % 7 / 10},c{i % classes}\n" for i in range(5_000))
    path.write_text("label,x,y\n" + "".join(lines), encoding="utf-8")


def test_too_many_classes_or_labels(path):
    write_labels(path, limits.MOST_CLASSES + 1, 2)
    assert "100" in fit(SMALL_CAP, path)
    write_labels(path, 2, limits.MOST_LEVELS + 1)
    assert "“label” is not a predictor" in fit(SMALL_CAP, path)["notes"][0]


@pytest.mark.parametrize("most", ["columns", "classes and labels"])
def test_every_learner_fits_or_says_why_not(path, most):
    if most == "columns":
        noise = np.random.default_rng(1).normal(size=(40, limits.MOST_COLUMNS - 1)).round(2)
        written(pd.DataFrame(noise).add_prefix("x").assign(y=["a", "b"] * 20), path)
    else:
        write_labels(path, limits.MOST_CLASSES, limits.MOST_LEVELS)
    short_of_memory = []
    for method in (each for each in learners() if each.key not in ("column", "manual")):
        small = [f"--set={p.name}={SMALL[p.name]}" for p in method.parameters if p.name in SMALL]
        answer = run(2_000, "fit", path, "--target=y", f"--model={method.key}", "--validation=none", *small)
        short_of_memory += [method.key] * ("ran out of memory" in answer)
    assert not short_of_memory


def test_files_that_are_too_large_to_unpack_or_to_read(path):
    with path.open("wb") as file:
        file.write(b"x,y\n1,a\n" * 100_000)
        file.truncate(limits.MOST_BYTES + 1)
    assert "4,000 MB" in fit(SMALL_CAP, path)
    path.write_bytes(b"x,y\n1,a\n2," + b"b" * (limits.LONGEST_LINE - 3) + b"\n")
    assert run(SMALL_CAP, "inspect", path)["rows"] == 2
    packed = path.with_suffix(".csv.gz")
    packed.write_bytes(gzip.compress(b"x,y\n") + gzip.compress((b"1," + b"a" * 999 + b"\n") * 10_000) * 300)
    assert "250 times" in fit(SMALL_CAP, packed)
    book = path.with_suffix(".xlsx")
    corners = '<row r="1"><c r="A1"><v>1</v></c></row><row r="1000000"><c r="XFD1000000"><v>1</v></c></row>'
    book.write_bytes(xlsx({"One": corners}))
    assert "20,000,000" in fit(SMALL_CAP, book)
