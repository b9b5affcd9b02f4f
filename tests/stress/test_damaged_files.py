"""Files changed at random give a clear refusal, or open and work."""

import gzip
import re
import zipfile
from functools import partial
from random import Random

import pytest

from engine import __version__
from engine.analysis import first_project, run_model
from engine.data.reading import read_table
from engine.errors import UserError
from engine.lessons.catalogue import catalogue
from engine.lessons.reading import read_lesson
from engine.lessons.staging import Stage
from engine.project.layout import ARRAYS, CONTENTS
from engine.project.opening import open_project
from engine.run import Spec
from gui.view_registry import VIEWS
from tests.engine.test_project_files import assert_same
from tests.projects.make import FOLDER, NAMES
from tests.stress.tables import mixed
from tests.stress.tour import THOROUGH
from tests.tables import ods, xlsx, zipped

SCALE = 12 if THOROUGH else 1
PIECES = (b",", b";", b'"', b"\n", b"\r", b"\t", b"\0", b"\xff", b"<", b"=", b"e999", b"-", b"9" * 12, b"")


def damaged(content, random):
    content = bytearray(content)
    for _ in range(random.choice((1, 1, 2, 6))):
        start = random.randrange(len(content) + 1)
        end = start + random.choice((0, 1, 1, 5, 80, len(content)))
        content[start:end] = random.choice((*PIECES, random.randbytes(2), content[start:end] * 2))
    return bytes(content)


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def refused(faults, read):
    """Whether `read` gave a message, which must be one line, in place of a result."""
    try:
        read()
    except UserError as error:
        faults.expect(len(str(error).splitlines()) == 1 and len(str(error)) < 600, "a long refusal", error)
        return True
    return False


@pytest.mark.parametrize("suffix", [".csv", ".csv.gz", ".xlsx", ".ods"])
def test_data_files(suffix, faults, tmp_path):
    random, frame, path = Random(1), mixed(2, rows=12), tmp_path / f"table{suffix}"
    rows, text = (
        [list(frame), *frame.astype(object).fillna("").to_numpy().tolist()],
        frame.to_csv(index=False).encode(),
    )
    whole = {".csv": text, ".csv.gz": gzip.compress(text), ".xlsx": xlsx({"One": rows}), ".ods": ods(rows)}[
        suffix
    ]
    path.write_bytes(whole)
    parts = members(path) if zipfile.is_zipfile(path) else {}

    def read_and_fit():
        project = first_project(read_table(path))
        run_model(project.prepared, Spec("tree", {"cp_folds": 0}), project.analysis.validation)

    outcomes = []
    for number in range(20 * SCALE):
        if parts and number % 4:  # inside, so that the checksums hold
            name = max(parts, key=lambda name: len(parts[name]))
            path.write_bytes(zipped(parts | {name: damaged(parts[name], random)}))
        else:
            path.write_bytes(damaged(whole, random))
        with faults.during(f"{suffix} number {number}"):
            outcomes.append(refused(faults, read_and_fit))
    faults.assert_none()
    assert any(outcomes)


def miswritten(text, random):
    """One value, number or word swapped for another. Also says which step that is in."""
    words = re.findall(r"\w+", text)
    wrong = (
        '""',
        '"{}"',
        "[]",
        "[[1]]",
        "{}",
        "{ a = 1 }",
        "true",
        "nan",
        "inf",
        "-1",
        "0",
        "0.5",
        "2020-01-01",
    )
    pattern, new = random.choice(
        (
            (r'(?<== )("[^"\n]+"|[\w.]+|\{[^{}\n]*\}|\[[^][\n]*\])', random.choice(wrong)),
            (r"(?<=[ (])\d[\d.]*(?=[}\n,]| })", random.choice(("0", "-1", "0.5", "99", "1e999", "9" * 30))),
            (r"(?<={)\w+|\w+(?=})|\w+(?= =)", random.choice(re.findall(r"(?<={)\w+|\w+(?= =)", text))),
            (r'(?<== ")\w+', random.choice(words)),
        )
    )
    found = random.choice(list(re.finditer(pattern, text)))
    step = max(text.count("[[step]]", 0, found.start()) - 1, 0)
    return text[: found.start()] + new + text[found.end() :], step, f"{found[0]} -> {new}"


def test_lesson_files(faults, tmp_path):
    random, path, outcomes = Random(1), tmp_path / "mine.lesson", set()

    def play(step):
        lesson = read_lesson(path, list(VIEWS))
        Stage(lesson).set_up(min(step, len(lesson.steps) - 1))

    for number in range(40 * SCALE):
        listing = random.choice(catalogue())
        text, step, change = miswritten(listing.path.read_text(encoding="utf-8"), random)
        text = re.sub(r"trees = \d{2,3}\b", "trees = 4", text)
        path.write_bytes(text.encode() if number % 8 else damaged(text.encode(), random))
        with faults.during(f"{listing.path.name}, step {step + 1}: {change}"):
            outcomes.add(refused(faults, partial(play, step)))
    faults.assert_none()
    assert outcomes == {True, False}


@pytest.mark.parametrize("name", NAMES)
def test_project_files(name, tmp_path):
    """Also when a zip tool has packed the damage under checksums that hold."""
    random, kept, path = Random(name), FOLDER / __version__ / f"{name}.timberline", tmp_path / "a.timberline"
    parts, refusals = members(kept), 0
    for number in range(30 * SCALE):
        if number % 3:
            member = random.choice((CONTENTS, ARRAYS))
            content = bytearray(parts[member])
            content[random.choice(list(re.finditer(rb"\d", content))).start()] = random.choice(b"0123456789")
            path.write_bytes(zipped(parts | {member: content}))
        else:
            path.write_bytes(damaged(kept.read_bytes(), random))
        try:
            project = open_project(path)
        except UserError as error:
            assert re.fullmatch(r"a\.timberline (is damaged|is not a|was saved by a newer).*", str(error))
            refusals += 1
        else:
            assert_same(project, open_project(kept))
    assert refusals > 20 * SCALE
