"""Files changed at random give a clear refusal, or open and work."""

import gzip
import json
import zipfile
from random import Random

import numpy as np
import pytest

from engine import __version__
from engine.analysis import first_project, run_model
from engine.data.reading import read_table
from engine.errors import UserError
from engine.project.layout import ARRAYS, CONTENTS
from engine.project.opening import open_project
from engine.run import Spec
from gui.view_registry import VIEWS
from tests.projects.make import FOLDER, NAMES
from tests.stress.screen import turn
from tests.stress.tables import mixed
from tests.stress.tour import THOROUGH
from tests.tables import ods, xlsx, zipped

SCALE = 25 if THOROUGH else 1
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


def altered(parts, random):
    """One field or one number of an array changed, under checksums that hold. Also says which."""
    contents, memory = json.loads(parts[CONTENTS]), bytearray(parts[ARRAYS])
    kind = random.choice(sorted({record["class"] for record in contents["objects"] if record["fields"]}))
    holder = random.choice([record["fields"] for record in contents["objects"] if record["class"] == kind])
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
    return zipped({CONTENTS: json.dumps(contents), ARRAYS: memory}), f"{kind}.{name}[{key}] = {new}"


@pytest.mark.parametrize("name", NAMES)
def test_project_files(name, app, faults, tmp_path):
    random, kept, path = Random(name), FOLDER / __version__ / f"{name}.timberline", tmp_path / "a.timberline"
    parts, outcomes = members(kept), set()
    for number in range(8 * SCALE):
        content, change = (
            altered(parts, random) if number % 8 else (damaged(kept.read_bytes(), random), "bytes")
        )
        path.write_bytes(content)
        with faults.during(f"{name} number {number}: {change}"):
            outcomes.add(is_refused := refused(faults, lambda: open_project(path)))
            if not is_refused:
                look_around(app, path, random)
    faults.assert_none()
    assert True in outcomes


def look_around(app, path, random):
    app.open(path)
    for key in random.sample(list(VIEWS), 4):
        if suited := [entry.id for entry, run in app.workspace.runs if VIEWS[key].load().suits(run)]:
            app.workspace.select(random.choice(suited))
        app.workspace.show_view(key)
        turn(0.03)
