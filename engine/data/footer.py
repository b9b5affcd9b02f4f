"""Totals and remarks under a table."""

import re

from engine.data.layout import Layout
from engine.data.numbers import is_number
from engine.data.records import Record, records

_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|summe|gesamt):?", re.IGNORECASE)
_FOOTER_LINES = 12


def without_footer(block: bytes, layout: Layout) -> tuple[bytes, list[str]]:
    """The file's last block less any totals and remarks under the table, and how each of those begins."""
    lines = block.rstrip().rsplit(b"\n", _FOOTER_LINES)
    tail = [line.decode() for line in lines[1:]]
    if layout.width == 1 or any(line.count('"') % 2 for line in tail):
        return block, []
    rows = list(records(tail, layout.separator))
    footer: list[Record] = []
    for position in reversed(range(len(rows))):
        row = rows[position]
        set_apart = any(not above.filled for above in rows[max(position - 3, 0) : position])
        if row.filled and not _is_footer(row, set_apart, layout, block):
            break
        if row.filled:
            footer.insert(0, row)
    if not footer:
        return block, []
    return b"\n".join([*lines[: footer[0].start + 1], b""]), [row.filled[0] for row in footer]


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
