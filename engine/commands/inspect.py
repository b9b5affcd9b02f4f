"""`timberline inspect`: how a file is read."""

from argparse import Namespace
from typing import Any

from engine.commands.output import Output
from engine.data.inspection import inspect_table
from engine.data.reading import read_table
from engine.wording import aligned, counted, listed, number


def command(arguments: Namespace) -> Output:
    table = read_table(arguments.file)
    found = inspect_table(table)

    def text() -> str:
        size = f"{table.name}: {counted(len(table), 'row')}, {counted(len(table.columns), 'column')}"
        rows = [[c["name"], c["kind"], c["role"], f"{c['missing']:,}", _values(c)] for c in found["columns"]]
        headers = ["Column", "Kind", "Role", "Missing", "Values"]
        return size + "\n\n" + aligned([headers, *rows], left=(0, 1, 2, 4))

    return Output(found, text, table.notes)


def _values(column: dict[str, Any]) -> str:
    return f"mean {number(column['mean'], 6)}" if "mean" in column else listed(column.get("levels", ()))
