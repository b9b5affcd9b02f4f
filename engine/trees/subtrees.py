"""From a row of the cp table to the setting that prunes a tree to it."""

from engine.trees.abilities import CpTable


def prune_setting(table: CpTable, row: int) -> str | float:
    """A short number near the middle of the row's range of cp, so that it also suits the folds' trees."""
    if row == len(table) - 1:
        return "none"
    middle = min(float(table.typical_cp[row]), 1.0)
    rounded = (float(f"{middle:.{digits}g}") for digits in range(2, 18))
    return next((cp for cp in rounded if table.row_at(cp) == row), float(table.cp[row]))
