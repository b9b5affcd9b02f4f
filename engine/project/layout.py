"""The members of a project file, and how large they may be."""

from zipfile import ZipFile

CONTENTS = "project.json"
ARRAYS = "arrays.bin"
SEAL = "seal.txt"

MOST_BYTES = {CONTENTS: 2_000_000_000, ARRAYS: 16_000_000_000}
# A larger member is not compressed. That keeps saving quick, and a small file can never fill the memory.
MOST_COMPRESSED = 100_000_000
PIECE = 1 << 20


def seal_of(archive: ZipFile) -> bytes:
    """A zip tool renews the checksum of a member that was edited, but not this copy of it."""
    return " ".join(f"{archive.getinfo(name).CRC:08x}" for name in (CONTENTS, ARRAYS)).encode()
