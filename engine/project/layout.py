"""The members of a project file, by which it is known, and how large they may be."""

from pathlib import Path
from zipfile import ZipFile

from engine.project import SUFFIX

CONTENTS = "project.json"
ARRAYS = "arrays.bin"
SEAL = "seal.txt"

MOST_BYTES = {CONTENTS: 2_000_000_000, ARRAYS: 16_000_000_000}
# A larger member is not compressed. That keeps saving quick, and a small file can never fill the memory.
MOST_COMPRESSED = 100_000_000
PIECE = 1 << 20


def is_project(path: Path) -> bool:
    """By its name or, as `fit --save` takes any name, by the name of its first member."""
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        return path.is_file() and starts_like_project(path)
    except OSError:
        return False


def starts_like_project(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(30 + len(CONTENTS))
    return head.startswith(b"PK") and head.endswith(CONTENTS.encode())


def seal_of(archive: ZipFile) -> bytes:
    """A zip tool renews the checksum of a member that was edited, but not this copy of it."""
    return " ".join(f"{archive.getinfo(name).CRC:08x}" for name in (CONTENTS, ARRAYS)).encode()
