"""Round numbers along a scale."""

import math

_PLAIN_SIZES = (1e-5, 1e9)  # steps below the one, and values above the other, take an exponent
_RESOLUTION = 1e-14


def round_step(least: float, smallest: float = 0) -> float:
    """1, 2 or 5 times a power of ten."""
    least = max(least, smallest)
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least * 0.999)


def round_ticks(low: float, high: float, gaps: float, smallest: float = 0) -> list[tuple[float, str]]:
    """Round values that cut the range into at most so many gaps, each written with the same decimals."""
    low, high = float(low), float(high)
    largest = max(abs(low), abs(high))
    if not 1e-300 < high - low < math.inf:
        return []
    step = round_step((high - low) / max(gaps, 1), max(smallest, largest * _RESOLUTION))
    values = [k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
    last_digit = math.floor(math.log10(step) + 1e-9)
    if step < _PLAIN_SIZES[0] or largest > _PLAIN_SIZES[1]:
        style = f"z.{max(math.floor(math.log10(largest)) - last_digit, 0)}e"
    else:
        style = f"z{',' * (largest >= 10_000)}.{max(-last_digit, 0)}f"  # a smaller one may be a year
    return [(value, format(value, style) if value else "0") for value in values]
