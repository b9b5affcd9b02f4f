"""Everything that computes: numpy in, numpy out, no Qt."""

from pathlib import Path

__version__ = "0.1.0"

RESOURCES = Path(__file__).resolve().parent.parent / "resources"
