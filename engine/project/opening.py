"""Reading a project file. Nothing in it is run, and nothing in it is trusted until it has been checked."""

import json
import math
import re
import zipfile
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import IO

import numpy as np

from engine import __version__
from engine.analysis import Project
from engine.errors import Cancelled, UserError
from engine.models.registry import MODULES
from engine.progress import Progress
from engine.project.checks import Inconsistent, check_project, require
from engine.project.codec import Record, Unknown, bytes_of, unpack
from engine.project.layout import (
    ARRAYS,
    CONTENTS,
    MOST_BYTES,
    MOST_COMPRESSED,
    PIECE,
    SEAL,
    seal_of,
    starts_like_project,
)
from engine.project.versions import current_format, migrate


def open_project(path: Path, progress: Progress = Progress()) -> Project:
    if not path.is_file():
        raise UserError(
            f"{path} is a folder, not a project." if path.is_dir() else f"There is no file {path}."
        )
    if not (starts_like_project(path) or zipfile.is_zipfile(path)):
        raise _not_a_project(path)
    learn_stored_classes()
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(archive, path, progress)
    except (UserError, Cancelled, MemoryError):
        raise
    except Exception as error:  # a broken file can trip any of the libraries in any way
        cause = error if isinstance(error, Inconsistent) else "it is cut short or has been altered"
        raise UserError(f"{path.name} is damaged and cannot be opened: {cause}.") from error


def learn_stored_classes() -> None:
    """A class is known once its module has been imported. No file has a say in which modules those are."""
    for module in (*MODULES.values(), "engine.maps.generated"):
        import_module(module)


def _read(archive: zipfile.ZipFile, path: Path, progress: Progress) -> Project:
    if CONTENTS not in archive.namelist():
        raise _not_a_project(path)
    size = _checked_size(archive, CONTENTS, path)
    with archive.open(CONTENTS) as member:
        contents = json.loads(member.read(size))
    if contents["format"] > current_format():
        raise _newer(path, contents)
    require(contents["format"] >= 1, "its format has no such version")
    with archive.open(SEAL) as member:
        require(member.read(PIECE) == seal_of(archive), "it has been changed outside Timberline")
    size = _checked_size(archive, ARRAYS, path)
    with archive.open(ARRAYS) as member:
        arrays = _arrays(member, contents["arrays"], size, progress.part(0, 0.8))
    migrate(contents["format"], contents["objects"], arrays)
    try:
        project = unpack(contents["objects"], arrays, progress)
    except Unknown as error:
        raise _newer(path, contents) from error
    if not isinstance(project, Project):
        raise _not_a_project(path)
    check_project(project, progress.part(0.8, 1))
    return project


def _checked_size(archive: zipfile.ZipFile, name: str, path: Path) -> int:
    member = archive.getinfo(name)
    # Other programs may have packed the file anew, so a modest compression passes.
    most = min(MOST_BYTES[name], max(MOST_COMPRESSED, 20 * path.stat().st_size))
    if member.file_size > most:
        raise UserError(
            f"{path.name} is too large to open: it unpacks to {member.file_size / 1e6:,.0f} MB, "
            f"and the limit for a file of its size is {most / 1e6:,.0f} MB."
        )
    require(
        member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), "it is packed in an unknown way"
    )
    return member.file_size


def _arrays(member: IO[bytes], listed: Sequence[Record], size: int, progress: Progress) -> list[np.ndarray]:
    """Reading to the end makes zipfile verify the checksum."""
    arrays, done = [], 0
    for entry in listed:
        require(
            re.fullmatch(r"[<|][biuf][1248]", entry["type"]), "an array holds something other than numbers"
        )
        needed = math.prod(map(int, entry["shape"])) * np.dtype(entry["type"]).itemsize
        require(0 <= needed <= size - done, "its arrays are cut short")
        array = np.empty(entry["shape"], entry["type"], entry["order"])
        memory = bytes_of(array)
        for start in range(0, needed, PIECE):
            progress((done + start) / size)
            memory[start : start + PIECE] = member.read(min(PIECE, needed - start))
        done += needed
        arrays.append(array)
    require(done == size, "its arrays do not match their list")
    return arrays


def _not_a_project(path: Path) -> UserError:
    return UserError(f"{path.name} is not a Timberline project.")


def _newer(path: Path, contents: Record) -> UserError:
    theirs = str(contents.get("timberline"))[:20]
    versions = "" if theirs == __version__ else f" ({theirs}; this is {__version__})"
    return UserError(f"{path.name} was saved by a newer Timberline{versions}. Update Timberline to open it.")
