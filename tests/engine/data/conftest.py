import pytest

from engine.data import reading, text
from engine.data.options import ReadOptions
from engine.data.reading import read_table


@pytest.fixture
def read(tmp_path):
    """Saves text or bytes as a file and reads it."""

    def read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, options.get("options") or ReadOptions(**options))

    return read


@pytest.fixture
def small_blocks(monkeypatch):
    """Makes a short file span many blocks."""
    monkeypatch.setattr(text, "BLOCK_BYTES", 8000)
    monkeypatch.setattr(reading, "BLOCK_BYTES", 700)
    monkeypatch.setattr(reading, "_BYTES_A_COLUMN", 1)
