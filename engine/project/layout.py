"""The two members of a project file, and how large they may be."""

CONTENTS = "project.json"
ARRAYS = "arrays.bin"

MOST_BYTES = {CONTENTS: 2_000_000_000, ARRAYS: 16_000_000_000}
# A larger member is not compressed. That keeps saving quick, and a small file can never fill the memory.
MOST_COMPRESSED = 100_000_000
PIECE = 1 << 20
