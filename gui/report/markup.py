"""The report's HTML, kept to what both a browser and Qt's text engine lay out well."""

import html
import re
from collections.abc import Sequence
from dataclasses import asdict
from string import Template

from PySide6.QtCore import QSize, Qt

from engine.project.description import Rows
from gui.colours import LIGHT
from gui.report.pictures import Picture
from gui.report.sizes import LINE_WIDTH
from gui.text import escaped
from gui.theme import theme

PAGE_WIDTH = 660  # pixels, at 96 to the inch
_SCALE = (PAGE_WIDTH - 6) / LINE_WIDTH
_TALLEST = 560  # so that a tall tree can share its page with other figures
TITLE, SECTION, PART, LABEL = 1, 2, 3, 4  # the levels of headings
CELL_PADDING = 3  # above and below
_LETTER = 6  # the width of one in a printout
_LONGEST_SETTING = 60
_NUMBER = re.compile(r"[-−+<≈ ]*[\d.,]+(e[-+]?\d+)?(%| s)?( (±|to) \S+)?|undefined|[–—]?")

_SIDES = {"number": "right", "text": "left", "after": "left"}  # "after" is text that follows a number

_STYLE = """
body { font-family: Inter, Arial, sans-serif; font-size: 13px; color: $ink; }
h1, h2, h3, h4 { font-weight: 600; }
p { margin-top: 0; margin-bottom: 8px; line-height: 120%; }
ul { margin-top: 0; margin-bottom: 8px; font-size: 12px; }
li { margin-bottom: 2px; }
.title { font-size: 28px; } .section { font-size: 19px; color: $accent; } .part { font-size: 14px; }
.label { font-size: 10px; } h4 { margin: 10px 0 2px 0; }
h1 { margin-top: 0; margin-bottom: 4px; }
h2 { margin-top: 22px; margin-bottom: 8px; }
h3 { margin-top: 14px; margin-bottom: 6px; }
.strong { font-weight: 600; }
.muted { color: $muted; font-size: 12px; }
.note { color: $muted; font-size: 10px; }
.figures { margin-top: 8px; margin-bottom: 0; line-height: 100%; }
.caption { color: $muted; font-size: 12px; margin-top: 4px; margin-bottom: 12px; }
table { border-collapse: collapse; margin-top: 4px; margin-bottom: 10px; font-size: 11px; }
th { font-weight: 600; border-bottom: 1px solid $muted; padding: ${padding}px 7px; vertical-align: bottom; }
td { border-bottom: 1px solid $border; padding: ${padding}px 7px; }
td.number { white-space: nowrap; } th.after, td.after { padding-left: 22px; }
th.tight, td.tight { font-size: 10px; padding-left: 5px; padding-right: 3px; }
pre { font-family: "$fixed", Consolas, Menlo, monospace; font-size: 10px; margin: 0;
  white-space: pre-wrap; }
"""
_BROWSER_STYLE = f"""
body {{ max-width: {PAGE_WIDTH}px; margin: 40px auto; padding: 0 20px; background: white;
  overflow-wrap: break-word; }}
p, li {{ line-height: 1.45; }}
img {{ max-width: 100%; height: auto; vertical-align: top; }}
h2, h3, h4, .figures {{ break-after: avoid; }} tr {{ break-inside: avoid; }}
"""


class Bold(str):
    """A cell that its table stresses."""


def page(title: str, body: str, for_browser: bool) -> str:
    style = Template(_STYLE).substitute(
        asdict(LIGHT), fixed=theme.fixed_font().family(), padding=CELL_PADDING
    )
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{html.escape(title)}</title><style>{style}{_BROWSER_STYLE * for_browser}</style></head>\n"
        f"<body>\n{body}\n</body></html>\n"
    )


def heading(level: int, text: str) -> str:
    # Qt ignores a size set on a heading itself.
    kind = ("title", "section", "part", "label")[level - 1]
    return f'<h{level}><span class="{kind}">{escaped(text)}</span></h{level}>'


def paragraph(text: str, kind: str = "plain") -> str:
    return f'<p class="{kind}">{escaped(text)}</p>' if text else ""


def caption(label: str, text: str) -> str:
    return (
        f'<p class="caption"><span class="strong">{label}</span>{escaped(text)}</p>' if label or text else ""
    )


def bullets(texts: Sequence[str]) -> str:
    return f"<ul>{''.join(f'<li>{escaped(text)}</li>' for text in texts)}</ul>" if texts else ""


def settings(texts: Sequence[str]) -> str:
    """A line never ends between a setting and its value."""
    kept = (
        escaped(text).replace(" ", "&nbsp;") if len(text) < _LONGEST_SETTING else escaped(text)
        for text in texts
    )
    return f'<p class="muted">{"&nbsp;· ".join(kept)}</p>' if texts else ""


def printout(text: str) -> str:
    """A long line goes on below, further in than it began."""

    def line(text: str) -> str:
        hang = _LETTER * (len(text) - len(text.lstrip()) + 6)
        style = f"margin-left: {7 + hang}px; text-indent: -{hang}px"
        return f'<pre style="{style}">{html.escape(text) or "&nbsp;"}</pre>'

    return "\n".join(map(line, text.splitlines()))


def table(rows: Rows) -> str:
    """Columns of numbers line up on the right and never wrap."""
    numeric = [
        j > 0 and all(map(_NUMBER.fullmatch, cells[1:])) for j, cells in enumerate(zip(*rows, strict=True))
    ]
    kinds = [
        "number" if own else "after" if j and numeric[j - 1] else "text" for j, own in enumerate(numeric)
    ]
    tight = " tight" * (len(numeric) > 8)

    def line(tag: str, cells: list[str]) -> str:
        parts = (
            f'<{tag} align="{_SIDES[kind]}" class="{kind}{tight}{" strong" * isinstance(text, Bold)}">'
            f"{escaped(text)}</{tag}>"
            for kind, text in zip(kinds, cells, strict=True)
        )
        return f"<tr>{''.join(parts)}</tr>"

    width = "50%" if numeric[1:] == [True] else "100%"
    body = "\n".join(line("td", row) for row in rows[1:])
    return f'<table width="{width}"><thead>{line("th", rows[0])}</thead>\n{body}</table>'


def figures(pictures: Sequence[Picture]) -> list[str]:
    """Line by line, as many side by side as fit."""
    lines: list[str] = []
    room = 0
    for picture in pictures:
        size = picture.size * _SCALE
        size = size.scaled(
            size.boundedTo(QSize(PAGE_WIDTH - 2, _TALLEST)), Qt.AspectRatioMode.KeepAspectRatio
        )
        if size.width() > room:
            lines.append("")
            room = PAGE_WIDTH
        room -= size.width()
        extent = f'width="{size.width()}" height="{size.height()}"'
        lines[-1] += f'<img alt="{html.escape(picture.title)}" {extent} src="{picture.source}">'
    return [f'<p class="figures" align="center">{line}</p>' for line in lines]
