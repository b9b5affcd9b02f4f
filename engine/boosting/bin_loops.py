"""The compiled loops behind binning."""

from engine.arrays import Floats, Ints
from engine.instructions import at
from engine.jit import bare_kernel, bare_subroutine

_ABREAST = 512


@bare_subroutine
def _share_out(ascending: Floats, ranges: Floats) -> tuple[int, int]:
    """Write the lowest and highest value of bins that hold about equal numbers of rows.

    Returns the number of bins, and the bin of a value that most rows have, or -1.
    """
    known = distinct = 0
    for i in range(len(ascending)):
        if ascending[i] == ascending[i]:
            known += 1
            distinct += i == 0 or ascending[i] != ascending[at(i - 1)]
    current, held, common, begin = 0, 0, -1, 0
    while begin < known:
        value, count = ascending[at(begin)], 1
        while begin + count < known and ascending[at(begin + count)] == value:
            count += 1
        spare = len(ranges) - current - 1
        full = (2 * held + count) * (spare + 1) > 2 * (known - begin + held)
        if held and spare and (full or distinct <= spare):
            current, held = current + 1, 0
        if held == 0:
            ranges[at(current), 0] = value
        ranges[at(current), 1] = value
        if 2 * count > len(ascending):
            common = current
        held, begin, distinct = held + count, begin + count, distinct - 1
    return current + (known > 0), common


@bare_subroutine
def _look_up(values: Floats, ranges: Floats, count: int, codes: Ints) -> None:
    """Binary searches, many abreast so that none waits for its own last step."""
    for i in range(len(values)):
        codes[i] = 0
    last, bits = at(max(count - 1, 0)), 0
    while 1 << bits < count:
        bits += 1
    for bit in range(bits - 1, -1, -1):
        for i in range(len(values)):
            tried = min(at(codes[i]) + (at(1) << at(bit)), last)
            codes[i] |= at(ranges[tried, 0] <= values[i]) << at(bit)
    for i in range(len(values)):
        codes[i] = min(at(codes[i]), last)


@bare_kernel
def bin_columns(
    columns: Floats, ascending: Floats, counts: Ints, common: Ints, ranges: Floats, codes: Ints, listed: Ints
) -> None:
    """Bin the columns, and count in `listed` the slots that each row will add to.

    A column whose count is given is a category: its levels are its bins.
    """
    for column in range(len(columns)):
        values, own, by_levels = columns[column], codes[column], counts[column] > 0
        if not by_levels:
            counts[column], common[column] = _share_out(ascending[column], ranges[column])
            for begin in range(0, len(values), _ABREAST):
                end = begin + _ABREAST
                _look_up(values[begin:end], ranges[column], counts[column], own[begin:end])
        gap, skipped = counts[column], common[column]
        for row in range(len(values)):
            if values[row] != values[row]:
                own[row] = gap
            elif by_levels:
                own[row] = int(values[row])
            listed[row] += own[row] != skipped


@bare_kernel
def list_slots(
    codes: Ints, first: Ints, skipped: Ints, row_start: Ints, begin: int, end: int, slots: Ints
) -> None:
    for row in range(begin, end):
        place, stop, column = row_start[row], row_start[row + 1], 0
        while place < stop:
            slot = first[at(column)] + codes[at(column), at(row)]
            slots[place] = slot
            place += at(slot != skipped[at(column)])
            column += 1
