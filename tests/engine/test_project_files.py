import errno
import json
import os
import pkgutil
import subprocess
import sys
import zipfile
from dataclasses import fields, is_dataclass, replace
from functools import cache
from importlib import import_module

import numpy as np
import pytest

import engine
from engine import __version__
from engine.analysis import first_project
from engine.data.reading import read_table
from engine.errors import Cancelled, UserError
from engine.models.registry import learners
from engine.progress import Progress
from engine.project import opening, saving, versions
from engine.project.codec import Packer
from engine.project.layout import SEAL, is_project, seal_of
from engine.project.opening import open_project
from engine.project.saving import save_project
from engine.run import PROBABILITIES
from engine.stored import Stored
from tests.projects.make import FOLDER, NAMES, answers_of, project_of
from tests.support import TESTS, data_path

KEPT = sorted(FOLDER.glob("*/*.timberline"))
made = cache(project_of)


@pytest.fixture
def saved(tmp_path):
    save_project(made("two_classes"), tmp_path / "work.timberline")
    return tmp_path / "work.timberline"


def assert_same(a, b):
    if is_dataclass(a):
        assert type(a) is type(b)
        for field in fields(a):
            assert_same(getattr(a, field.name), getattr(b, field.name))
    elif isinstance(a, tuple):
        for pair in zip(a, b, strict=True):
            assert_same(*pair)
    elif isinstance(a, np.ndarray):
        np.testing.assert_array_equal(a, b, strict=True)
    else:
        assert a == b or (a != a and b != b)
        assert not isinstance(a, str) or type(a) is type(b)


def edited(path, change):
    """The file with valid checksums, after `change(contents, arrays)`."""
    with zipfile.ZipFile(path) as archive:
        contents, memory = json.loads(archive.read("project.json")), bytearray(archive.read("arrays.bin"))
    arrays, offset = [], 0
    for entry in contents["arrays"]:
        arrays.append(np.ndarray(entry["shape"], entry["type"], memory, offset, order=entry["order"]))
        offset += arrays[-1].nbytes
    change(contents, arrays)
    with zipfile.ZipFile(path.with_name("edited.timberline"), "w") as archive:
        archive.writestr("project.json", json.dumps(contents))
        archive.writestr("arrays.bin", memory)
        archive.writestr(SEAL, seal_of(archive))
    return path.with_name("edited.timberline")


def records(contents, kind):
    return [record["fields"] for record in contents["objects"] if record["class"] == kind]


@pytest.mark.parametrize("name", NAMES)
def test_every_field_comes_back_and_predicts_the_same_bits(name, tmp_path):
    save_project(made(name), tmp_path / "work")
    assert is_project(tmp_path / "work")
    opened = open_project(tmp_path / "work")
    assert_same(made(name), opened)
    assert opened.runs[0].data is opened.prepared.data
    np.testing.assert_equal(answers_of(opened), answers_of(made(name)))


@pytest.mark.parametrize("path", KEPT, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_file_of_each_version_opens_whole_with_its_old_answers(path):
    project = open_project(path)
    assert all(project.runs)
    assert (project.selected, project.thresholds, project.view) == (2, {PROBABILITIES: 0.3}, "compare")
    expected, found = json.loads(path.with_suffix(".json").read_text(encoding="utf-8")), answers_of(project)
    assert found.keys() == expected.keys()
    for name, values in expected.items():
        np.testing.assert_allclose(found[name], values, rtol=1e-9, atol=1e-12, err_msg=name)


def test_this_versions_kept_files_hold_every_learner_and_every_stored_class():
    projects = [open_project(FOLDER / __version__ / f"{name}.timberline") for name in NAMES]
    assert {run.spec.learner for run in projects[0].runs} == {method.key for method in learners()}
    for module in pkgutil.walk_packages(engine.__path__, "engine."):
        import_module(module.name)
    packer = Packer(Progress())
    packer.pack(projects)
    used = {base for record in packer.objects for base in Stored.types[record["class"]].__mro__}
    assert set(Stored.types.values()) - used == set()


def test_a_fresh_process_knows_every_stored_class():
    script = (
        "from engine.project.opening import learn_stored_classes as learn; from engine.stored import Stored\n"
        "learn(); print(*Stored.types)"
    )
    known = subprocess.check_output([sys.executable, "-c", script], cwd=TESTS.parent, text=True)
    assert Stored.types.keys() - set(known.split()) == set()


def test_a_field_added_later_takes_its_default(saved):
    older = edited(saved, lambda contents, _: records(contents, "Project")[0].pop("view"))
    assert open_project(older).view == "tree"


def test_migrations_bring_an_older_format_up_to_date(saved, monkeypatch):
    def rename_view(objects, arrays):
        objects[-1]["fields"]["view"] += "_renamed"

    monkeypatch.setattr(versions, "MIGRATIONS", [*versions.MIGRATIONS, rename_view])
    save_project(open_project(saved), saved)
    assert open_project(saved).view == "compare_renamed"


@pytest.mark.parametrize(
    "change",
    [
        lambda contents, _: contents.update(format=99),
        lambda contents, _: contents["objects"][-1].update({"class": "Later"}),
        lambda contents, _: records(contents, "Run")[0].update(later=1),
    ],
)
def test_a_newer_file_says_so(saved, change):
    with pytest.raises(UserError, match="saved by a newer Timberline"):
        open_project(edited(saved, change))


def test_files_that_are_no_projects_say_so(tmp_path):
    (tmp_path / "empty.timberline").touch()
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("a.txt", "a")
    for path in (tmp_path / "empty.timberline", tmp_path / "other.zip", FOLDER / "new_rows.csv"):
        with pytest.raises(UserError, match="not a Timberline project"):
            open_project(path)
    with pytest.raises(UserError, match="There is no file"):
        open_project(tmp_path / "gone.timberline")


def test_a_cut_or_flipped_file_is_called_damaged(saved):
    whole, project, refused = saved.read_bytes(), open_project(saved), 0
    for at in range(100, len(whole) - 200, len(whole) // 20):
        saved.write_bytes(whole[:at])
        with pytest.raises(UserError, match="is damaged"):
            open_project(saved)
        saved.write_bytes(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
        try:  # a few bytes of a zip file, such as a member's date, mean nothing
            assert_same(open_project(saved), project)
        except UserError as error:
            refused += "is damaged" in str(error)
    assert refused >= 15


@pytest.mark.parametrize(
    ("kind", "field", "value"),
    [
        ("Tree", "left", 10**6),
        ("Tree", "left", 1),
        ("Tree", "variable", 99),
        ("Tree", "label", 2),
        ("Tree", "test", 2),
        ("Tree", "missing", 9),
        ("Grove", "roots", -5),
        ("OtherSplits", "variable", 99),
        ("Dataset", "y", 7),
        ("Dataset", "x", 77),
        ("Dataset", "row_ids", 10**6),
        ("Predictions", "rows", 10**6),
        ("NearestNeighbours", "y", -1),
        ("Coding", "source", 99),
    ],
)
def test_an_index_out_of_range_never_reaches_compiled_code(saved, kind, field, value):
    def change(contents, arrays):
        for record in records(contents, kind):
            arrays[record[field]["array"]].fill(value)

    with pytest.raises(UserError, match="is damaged"):
        open_project(edited(saved, change))


@pytest.mark.parametrize(
    "change",
    [
        lambda contents, _: contents["arrays"][0].update(type="|O"),
        lambda contents, _: contents["arrays"][0].update(shape=[10**15]),
        lambda contents, _: records(contents, "Project")[0].update(selected=99),
        lambda contents, _: records(contents, "Project")[0].update(runs=[]),
        lambda contents, _: records(contents, "Project")[0].update(thresholds={"dict": {"": "high"}}),
        lambda contents, _: records(contents, "Run")[0].update(model={"object": 0}),
        lambda contents, _: records(contents, "ForestModel")[0].update(classes=1),
        lambda contents, _: records(contents, "HandTree")[0].update(predictors=10**12),
        lambda contents, _: (tree := records(contents, "Tree")[0]).update(size=tree["counts"]),
        lambda contents, _: records(contents, "Spec")[0].update(learner="os.system"),
    ],
)
def test_parts_that_do_not_fit_are_called_damaged(saved, change):
    with pytest.raises(UserError, match="is damaged"):
        open_project(edited(saved, change))


def test_a_small_file_that_unpacks_to_a_great_deal_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(opening, "MOST_COMPRESSED", 10**6)
    with zipfile.ZipFile(tmp_path / "big.timberline", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("project.json", b" " * 3 * 10**6)
    with pytest.raises(UserError, match="too large to open: it unpacks to 3 MB"):
        open_project(tmp_path / "big.timberline")


def test_large_members_are_not_compressed_and_so_pass_the_size_check(tmp_path, monkeypatch):
    for module in (opening, saving):
        monkeypatch.setattr(module, "MOST_COMPRESSED", 1000)
    project = replace(made("numbers"), view="x" * 10**7)
    save_project(project, tmp_path / "work")
    assert open_project(tmp_path / "work").view == project.view


def test_a_full_disk_or_a_cancel_leaves_the_old_file_and_no_draft(saved, monkeypatch):
    before, progress = saved.read_bytes(), Progress(lambda done, _: done > 0.5 and progress.cancel())
    with pytest.raises(Cancelled):
        save_project(made("numbers"), saved, progress)

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match=r"work\.timberline was not saved: no space left on device"):
        save_project(made("numbers"), saved)
    assert (list(saved.parent.iterdir()), saved.read_bytes()) == ([saved], before)


def test_a_kill_in_mid_write_leaves_the_old_file(saved):
    before = saved.read_bytes()
    script = (
        "import os, pathlib, sys; from engine.project.files import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1])) as file: file.write(b'x' * 10**6); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, saved], cwd=TESTS.parent).returncode == 9
    assert saved.read_bytes() == before


def test_a_project_keeps_a_samples_credit_and_not_the_folder_that_it_came_from(tmp_path):
    table = read_table(data_path("iris"))
    save_project(first_project(table), tmp_path / "iris.timberline")
    opened = open_project(tmp_path / "iris.timberline").analysis.table
    assert table.origin == data_path("iris")
    assert opened.origin is None
    assert "Fisher" in opened.credit
