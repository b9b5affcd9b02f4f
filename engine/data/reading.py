"""From a file, or pasted text, to a Table."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from engine.data.labels import collation_key
from engine.data.options import ReadOptions
from engine.data.schema import Column, Kind
from engine.data.table import Table
from engine.progress import Progress


def read_table(path: Path, options: ReadOptions = ReadOptions(), progress: Progress = Progress()) -> Table:
    return _read(path.name, path, options.separator or ",")


def read_pasted(text: str, options: ReadOptions = ReadOptions(), progress: Progress = Progress()) -> Table:
    return _read("Pasted table", io.StringIO(text), options.separator or "\t")


def _read(name: str, source: Any, separator: str) -> Table:
    columns, values = [], []
    for title, cells in pd.read_csv(source, sep=separator).items():
        numeric = cells.dtype.kind in "if"
        levels = () if numeric else tuple(sorted(set(cells.dropna().astype(str)), key=collation_key))
        columns.append(Column(title, Kind.NUMBER if numeric else Kind.CATEGORY, levels))
        codes = {level: code for code, level in enumerate(levels)}
        values.append(np.array(cells if numeric else cells.astype(str).map(codes), float))
    return Table.from_arrays(name, columns, values)
