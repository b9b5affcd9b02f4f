"""Markdown, and putting it in its place in docs/speed.md."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "speed.md"


def table(header, rows):
    lines = [header, ["---"] + ["--:"] * (len(header) - 1), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def times(ratio):
    return f"{ratio:.2f}×" if ratio < 3 else f"{ratio:.1f}×"


def megabytes(size):
    return f"{size / 1e6:,.0f} MB" if size >= 1e7 else f"{size / 1e6:.1f} MB"


def fill(section, text):
    """Replace what stands between <!-- section --> and <!-- /section -->."""
    opening, closing = f"<!-- {section} -->", f"<!-- /{section} -->"
    page, found = re.subn(
        f"{opening}.*?{closing}",
        lambda _: f"{opening}\n{text}\n{closing}",
        PAGE.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )
    if found != 1:
        raise SystemExit(f"{PAGE.name} needs one {opening} and one {closing}.")
    PAGE.write_text(page, encoding="utf-8", newline="\n")
