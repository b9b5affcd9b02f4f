"""How a file was read, in plain values for the command line."""

from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.data.schema import Column, Kind
from engine.data.table import ColumnFacts, Table


def inspect_table(table: Table) -> dict[str, Any]:
    columns = zip(table.columns, table.values, table.facts, strict=True)
    return {
        "rows": len(table),
        "columns": [_describe(*parts) for parts in columns],
        "notes": list(table.notes),
    }


def mean_of(numbers: Floats) -> float:
    """Safe for numbers so large that their sum is not."""
    scale = 2.0**-64 if np.abs(numbers).max() > 1e280 else 1.0
    return float(np.mean(numbers * scale) / scale)


def _describe(column: Column, values: Floats, facts: ColumnFacts) -> dict[str, Any]:
    present = values[~np.isnan(values)]
    described: dict[str, Any] = {
        "name": column.name,
        "kind": str(column.kind),
        "role": str(facts.role),
        "missing": len(values) - len(present),
    }
    if column.kind == Kind.NUMBER:
        described["mean"] = mean_of(present) if len(present) else None
    if column.is_category:
        described["levels"] = list(column.levels)
    if facts.reason:
        described["reason"] = facts.reason
    return described
