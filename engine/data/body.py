"""Reading all the rows under the header, block by block on all cores."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from operator import call
from typing import Any

from engine.data import limits
from engine.data.blocks import BlockParser
from engine.data.footer import without_footer
from engine.data.pieces import Piece, piece_length
from engine.data.text import Text, count_byte
from engine.errors import UserError
from engine.parallel import CORES, parallel_map
from engine.wording import counted, quoted_list

_BATCH_BYTES = 16_000_000  # a core


def read_body(text: Text, parser: BlockParser, whole: bool) -> tuple[list[list[Piece]], list[str]]:
    """The pieces of each column, and notes on the lines that were no rows. Unless `whole`, the first only."""
    notes: list[str] = []
    blocks = list(body_blocks(text, parser, notes, whole))
    if not blocks:
        raise UserError(f"{text.name} has a header but no rows under it.")
    return [[block[j] for block in blocks] for j in range(parser.layout.width)], notes


def body_blocks(
    text: Text, parser: BlockParser, notes: list[str], whole: bool = True
) -> Iterator[list[Piece]]:
    dropped: Counter[str] = Counter()
    line, rows, unfinished = parser.layout.body_start + 1, 0, b""
    for block, lines, pieces in _parsed(text, parser, notes, whole):
        if unfinished:  # the last cut fell inside a cell, so this block was parsed from a false start
            block, lines, pieces = unfinished + block, lines + count_byte(unfinished, "\n"), None
        if pieces is None:
            pieces, unfinished = parser.mend(block, line, dropped)
        else:
            dropped["blank row"] += lines - piece_length(pieces[0])
        line += lines - count_byte(unfinished, "\n")
        if len(unfinished) > limits.LONGEST_LINE:
            raise parser.open_quote(line)
        if pieces:
            rows += piece_length(pieces[0])
            limits.check_shape(text.name, rows, len(pieces))
            parser.progress(text.share_read, f"Reading {text.name}: {rows:,} rows")
            yield pieces
    if unfinished and whole:
        raise parser.open_quote(line)
    notes += [f"Skipped {counted(count, kind)}." for kind, count in dropped.items() if count]


def _parsed(
    text: Text, parser: BlockParser, notes: list[str], whole: bool
) -> Iterator[tuple[bytes, int, list[Piece] | None]]:
    def parse(block: bytes) -> tuple[bytes, int, list[Piece] | None]:
        parser.progress.check()
        return block, count_byte(block, "\n"), parser.parse(block)

    blocks = islice(_row_lines(text, parser, notes), None if whole else 1)
    size = max(_BATCH_BYTES // text.block_bytes, 1) * CORES
    batch = list(islice(blocks, size))
    while batch:  # the next batch comes from the disk while this one is parsed
        jobs: list[Callable[[], Any]] = [
            lambda: list(islice(blocks, size)),
            *(partial(parse, b) for b in batch),
        ]
        batch, *parsed = parallel_map(call, jobs)
        yield from parsed


def _row_lines(text: Text, parser: BlockParser, notes: list[str]) -> Iterator[bytes]:
    blocks = text.blocks()
    block = b"".join(next(blocks).split(b"\n", parser.layout.body_start)[parser.layout.body_start :])
    for following in blocks:
        yield block
        block = following
    block, footer = without_footer(block, parser.layout)
    if footer:
        notes.append(f"Skipped {counted(len(footer), 'line')} under the table: {quoted_list(footer)}.")
    yield block.rstrip(b"\r\n") + b"\n" if block.strip() else b""
