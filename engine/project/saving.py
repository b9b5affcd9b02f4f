"""Writing a project file."""

import json
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from engine import __version__
from engine.analysis import Project
from engine.errors import UserError
from engine.progress import Progress
from engine.project.codec import Packer, bytes_of
from engine.project.files import replacing
from engine.project.layout import ARRAYS, CONTENTS, MOST_BYTES, MOST_COMPRESSED, PIECE, SEAL, seal_of
from engine.project.versions import current_format


def save_project(project: Project, path: Path, progress: Progress = Progress()) -> None:
    packer = Packer(progress)
    packer.pack(project)
    contents = {
        "format": current_format(),
        "timberline": __version__,
        "arrays": [
            {"type": array.dtype.str, "shape": array.shape, "order": "F" if np.isfortran(array) else "C"}
            for array in packer.arrays
        ],
        "objects": packer.objects,
    }
    # In pieces, because json.dumps would hold the GIL until it is done.
    text = "".join(json.JSONEncoder(allow_nan=False, separators=(",", ":")).iterencode(contents))
    members = {CONTENTS: [memoryview(text.encode())], ARRAYS: [bytes_of(array) for array in packer.arrays]}
    for name, parts in members.items():
        if sum(map(len, parts)) > MOST_BYTES[name]:
            raise UserError(
                f"{path.name} was not saved: it would pass {MOST_BYTES[name] / 1e9:g} GB. Remove some models."
            )
    with replacing(path) as file, zipfile.ZipFile(file, "w", compresslevel=1) as archive:
        _write(archive, CONTENTS, members[CONTENTS], progress.part(0, 0.1))
        _write(archive, ARRAYS, members[ARRAYS], progress.part(0.1, 1))
        with archive.open(SEAL, "w") as member:
            member.write(seal_of(archive))


def _write(archive: zipfile.ZipFile, name: str, parts: Sequence[memoryview], progress: Progress) -> None:
    size, written = sum(map(len, parts)), 0
    archive.compression = zipfile.ZIP_DEFLATED if size <= MOST_COMPRESSED else zipfile.ZIP_STORED
    with archive.open(name, "w", force_zip64=size > MOST_COMPRESSED) as member:
        for part in parts:
            for start in range(0, len(part), PIECE):
                progress(written / size)
                written += member.write(part[start : start + PIECE])
