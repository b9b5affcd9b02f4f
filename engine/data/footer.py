"""Totals and remarks under a table."""

import re

from engine.data.layout import Layout
from engine.data.numbers import is_number
from engine.data.records import Record, records

_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|summe|gesamt):?", re.IGNORECASE)
_FOOTER_LINES = 12


def without_footer(block: bytes, layout: Layout) -> tuple[bytes, list[str]]:
    """The file's last block less any totals and remarks under the table, and how each of those begins."""
    if layout.width == 1:
        return block, []
    lines = block.rstrip().rsplit(b"\n", _FOOTER_LINES)
    blank = [not line.strip(f'{layout.separator} \t\r"'.encode()) for line in lines]
    footer: list[str] = []
    kept = len(lines)
    for position in reversed(range(1, len(lines))):
        if blank[position]:
            continue
        [row] = records([lines[position].decode()], layout.separator)
        set_apart = any(blank[max(position - 3, 1) : position])
        if row.filled and not _is_footer(row, set_apart, layout, block):
            break
        footer, kept = [*row.filled[:1], *footer], position
    if not footer or any(line.count(b'"') % 2 for line in lines[1:]):
        return block, []
    return b"\n".join([*lines[:kept], b""]), footer


def _is_footer(row: Record, set_apart: bool, layout: Layout, block: bytes) -> bool:
    first, *others = row.filled
    if _SUMMARY.fullmatch(first):
        return all(map(is_number, others)) and block.count(first.encode()) == 1
    if len(row.cells) >= layout.width and (others or not row.cells[0].strip()):
        return False
    if is_number(first) or any(map(is_number, others[1:])):
        return False
    # A full row with a long name and nothing else is a row all the same.
    sentence = len(first.split()) > 2 and (set_apart or len(row.cells) < layout.width)
    prose = not others and (sentence or ": " in first or first.endswith("rows)"))
    return prose or row.is_comment or (set_apart and len(row.cells) < layout.width) or first.endswith(":")
