"""Everything that computes: numpy in, numpy out, no Qt."""

from pathlib import Path

__version__ = "0.3.0"

# In a Mac app this folder is a link, and samples are recognised by their real paths.
RESOURCES = (Path(__file__).resolve().parent.parent / "resources").resolve()
