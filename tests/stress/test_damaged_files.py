"""Files changed at random give a clear refusal, or open and work."""

import gzip
import json
import re
import zipfile
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np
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
from tests.projects.make import FOLDER, NAMES
from tests.stress.tables import mixed
from tests.stress.tour import THOROUGH
from tests.tables import ods, xlsx, zipped

SCALE = 12 if THOROUGH else 1
REFITTING = {"tuning", "decorrelation", "bias_variance"}
PIECES = (b",", b";", b'"', b"\n", b"\r", b"\t", b"\0", b"\xff", b"<", b"=", b"e999", b"-", b"9" * 12, b"")
VALUES = (None, -1, 0, 1, 2, 10**6, 0.5, -1e300, {"float": "nan"}, "", "x", [], True)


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


def altered(parts, random):
    """One field or number changed, under checksums that hold. Also says which model's, and what."""
    contents, memory = json.loads(parts[CONTENTS]), bytearray(parts[ARRAYS])
    kind = random.choice(sorted({record["class"] for record in contents["objects"] if record["fields"]}))
    kinds = [record["class"] for record in contents["objects"]]
    place = random.choice([i for i, each in enumerate(kinds) if each == kind])
    holder, model = contents["objects"][place]["fields"], kinds[:place].count("Run") % kinds.count("Run")
    key = name = random.choice(list(holder))
    while (inner := holder[key]) and random.random() < 0.7:
        inner = inner.get("dict") if isinstance(inner, dict) else inner
        if not (inner and isinstance(inner, list | dict)):
            break
        holder, key = inner, random.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
    value = holder[key]
    if isinstance(value, dict) and "array" in value and random.random() < 0.6:
        sizes = [np.dtype(each["type"]).itemsize * int(np.prod(each["shape"])) for each in contents["arrays"]]
        index = value["array"]
        array = np.frombuffer(
            memoryview(memory)[sum(sizes[:index]) :][: sizes[index]], contents["arrays"][index]["type"]
        )
        new = random.choice((np.nan, np.inf, -1, 0, 1e300) if array.dtype.kind == "f" else (0, 1, 2, 100))
        array[random.randrange(array.size or 1) :][:1] = new
    elif (
        isinstance(value, dict)
        and (link := next(iter(value))) in ("array", "object")
        and random.random() < 0.7
    ):
        new = holder[key] = {link: max(value[link] + random.choice((-2, -1, 1, 2)), 0)}
    else:
        new = holder[key] = value[1:] if isinstance(value, list) and value else random.choice(VALUES)
    return zipped({CONTENTS: json.dumps(contents), ARRAYS: memory}), model, f"{kind}.{name}[{key}] = {new}"


@pytest.mark.parametrize("name", NAMES)
def test_project_files(name, app, faults, tmp_path):
    random, kept, path = Random(name), FOLDER / __version__ / f"{name}.timberline", tmp_path / "a.timberline"
    parts, outcomes = members(kept), set()
    for number in range(6 * SCALE):
        content, model, change = altered(parts, random)
        path.write_bytes(content if number % 6 else damaged(kept.read_bytes(), random))
        with faults.during(f"{name} number {number}: {change}"):
            outcomes.add(is_refused := refused(faults, lambda: open_project(path)))
            if not is_refused:
                look_at(app, open_project(path), model, random)
    faults.assert_none()
    assert True in outcomes


def look_at(app, project, index, random):
    """The model that was changed, in its own views and a few others."""
    entry, run = project.analysis.models[index], project.runs[index]
    analysis = replace(project.analysis, models=(entry,))
    app.workspace.restore(replace(project, analysis=analysis, runs=(run,), selected=entry.id, view="data"))
    views = {key: view for key in VIEWS.keys() - REFITTING if run and (view := VIEWS[key].load()).suits(run)}
    own = sorted(key for key, view in views.items() if view.ability)
    for key in (
        "data",
        *random.sample(own, min(len(own), 3)),
        *random.sample(sorted(views), min(len(views), 1)),
    ):
        app.workspace.show_view(key)
        app.settle()
