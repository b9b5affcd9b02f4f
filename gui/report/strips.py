"""The report, laid out as one long column, in the strips between which a page may end."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QRectF
from PySide6.QtGui import QTextBlock, QTextCursor, QTextDocument, QTextTable

from gui.report.markup import CELL_PADDING, SECTION

_SHORT_TABLE = 8  # rows under the header; one as short stays whole
_FEWEST_ROWS = 3  # of a longer one, at the foot or the head of a page
_FEWEST_LINES = 8  # of a printout, at the foot of a page
_IMAGE = "\ufffc"


@dataclass(frozen=True, eq=False)
class Strip:
    """A paragraph, a line of pictures or a table's row."""

    top: float
    height: float
    space: float = 0  # above it, unless it starts a page
    leads_on: bool = False  # it shares a page with the next
    level: int = 0  # of a heading
    is_picture: bool = False
    is_caption: bool = False
    header: "Strip | None" = None  # of its table


def strips_of(document: QTextDocument) -> Iterator[Strip]:
    block, bottom = document.begin(), 0.0
    while block.isValid():
        if table := QTextCursor(block).currentTable():
            strips, block = list(_rows(table, bottom)), table.lastCursorPosition().block()
        else:
            strips = [_paragraph(block, bottom)] if block.text() else []
        yield from strips
        bottom = strips[-1].top + strips[-1].height if strips else bottom
        block = block.next()


def _rows(table: QTextTable, above: float) -> Iterator[Strip]:
    layout, count = table.document().documentLayout(), table.rows() - 1

    def boxes(row: int) -> list[QRectF]:
        cells = (table.cellAt(row, column) for column in range(table.columns()))
        return [layout.blockBoundingRect(cell.firstCursorPosition().block()) for cell in cells]

    start = min(box.top() for box in boxes(0)) - CELL_PADDING
    edges = [max(box.bottom() for box in boxes(row)) + CELL_PADDING + 1 for row in range(count + 1)]
    yield (header := Strip(start, edges[0] - start, space=start - above, leads_on=count > 0))
    for row, (top, bottom) in enumerate(pairwise(edges), 1):
        may_end_page = row == count or (count > _SHORT_TABLE and _FEWEST_ROWS <= row <= count - _FEWEST_ROWS)
        yield Strip(top, bottom - top, leads_on=not may_end_page, header=header)


def _paragraph(block: QTextBlock, above: float) -> Strip:
    box = block.document().documentLayout().blockBoundingRect(block)
    is_picture = _has_picture(block)
    return Strip(
        box.top(),
        box.height(),
        space=box.top() - above,
        leads_on=not _has_picture(block.next()) if is_picture else _leads_on(block),
        level=block.blockFormat().headingLevel(),
        is_picture=is_picture,
        is_caption=not is_picture and _has_picture(block.previous()),
    )


def _has_picture(block: QTextBlock) -> bool:
    return block.text().startswith(_IMAGE)


def _leads_on(block: QTextBlock) -> bool:
    """A heading, the paragraph under a section's, whatever leads into a table, and a printout's start."""
    following = block.next()
    if not following.isValid():
        return False
    if _is_printed(block):
        return _is_printed(following) and _near_a_beginning(block, following)
    if block.previous().blockFormat().headingLevel() == SECTION:
        return following.blockFormat().headingLevel() != SECTION
    return bool(block.blockFormat().headingLevel() or QTextCursor(following).currentTable())


def _is_printed(block: QTextBlock) -> bool:
    """Only a printout's lines hang."""
    return block.blockFormat().textIndent() < 0


def _near_a_beginning(line: QTextBlock, following: QTextBlock) -> bool:
    """Of a printout, or of one of its parts, which empty lines divide."""
    within_part = bool(line.text().strip() and following.text().strip())
    for _ in range(_FEWEST_LINES):
        line = line.previous()
        if not _is_printed(line) or (within_part and not line.text().strip()):
            return True
    return False
