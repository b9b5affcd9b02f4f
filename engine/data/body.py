"""Reading all the rows under the header, block by block on all cores."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from engine.data import limits
from engine.data.blocks import BlockParser, Piece, piece_length, without_footer
from engine.data.text import Text, count_byte
from engine.errors import UserError
from engine.parallel import CORES, parallel_map
from engine.wording import counted, quoted_list


def read_body(text: Text, parser: BlockParser, whole: bool) -> tuple[list[list[Piece]], list[str]]:
    """The pieces of each column, and notes on the lines that were no rows. Unless `whole`, one block only."""
    columns: list[list[Piece]] = [[] for _ in range(parser.layout.width)]
    dropped: Counter[str] = Counter()
    notes: list[str] = []
    line, rows, unfinished = parser.layout.body_start + 1, 0, b""
    for block, lines, pieces in _parsed(text, parser, notes, whole):
        if unfinished:  # the last cut fell inside a cell, so this block was parsed from a false start
            block, lines, pieces = unfinished + block, lines + count_byte(unfinished, "\n"), None
        if pieces is None:
            pieces, unfinished = parser.mend(block, line, dropped)
        elif lines > piece_length(pieces[0]):
            dropped["blank row"] += lines - piece_length(pieces[0])
        line += lines - count_byte(unfinished, "\n")
        if len(unfinished) > limits.LONGEST_LINE:
            raise parser.open_quote(line)
        for column, piece in zip(columns, pieces, strict=False):
            column.append(piece)
        rows += piece_length(pieces[0]) if pieces else 0
        limits.check_shape(text.name, rows, len(columns))
        parser.progress(text.share_read, f"Reading {text.name}: {rows:,} rows")
    if unfinished and whole:
        raise parser.open_quote(line)
    if not rows:
        raise UserError(f"{text.name} has a header but no rows under it.")
    return columns, [*(f"Skipped {counted(count, kind)}." for kind, count in dropped.items()), *notes]


def _parsed(
    text: Text, parser: BlockParser, notes: list[str], whole: bool
) -> Iterator[tuple[bytes, int, list[Piece] | None]]:
    def parse(block: bytes) -> tuple[bytes, int, list[Piece] | None]:
        parser.progress.check()
        return block, count_byte(block, "\n"), parser.parse(block)

    blocks = islice(_body_blocks(text, parser, notes), None if whole else 1)
    while batch := list(islice(blocks, 4 * CORES)):
        yield from parallel_map(parse, batch)


def _body_blocks(text: Text, parser: BlockParser, notes: list[str]) -> Iterator[bytes]:
    blocks = text.blocks()
    block = b"".join(next(blocks).split(b"\n", parser.layout.body_start)[parser.layout.body_start :])
    for following in blocks:
        yield block
        block = following
    block, footer = without_footer(block, parser.layout)
    if footer:
        notes.append(f"Skipped {counted(len(footer), 'line')} under the table: {quoted_list(footer)}.")
    yield block.rstrip(b"\r\n") + b"\n" if block.strip() else b""
