"""Text for the window. Qt and pyqtgraph read `<` as markup, and buttons read `&` as a shortcut."""

import html
import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetrics, QTextLayout

_CONDITION = re.compile(r"(.+?)( [=<≥≤>] .+)")
_JOINED = re.compile(r"[^\W\d]\S*[_.]\S+")  # such as total_day_calls, whose neighbours differ at the end


def escaped(text: str) -> str:
    """For any place that reads HTML."""
    return html.escape(text).replace("\n", "<br>")


def tooltip(text: str) -> str:
    """Always rich text, so that Qt neither guesses the format nor draws one endless line."""
    return f"<qt>{escaped(text)}</qt>" if text else ""


def button_text(text: str) -> str:
    """For buttons, check boxes, tabs and menu items."""
    return text.replace("&", "&&")


def shortened(text: str, metrics: QFontMetrics, width: float) -> str:
    """Cut to fit. Of “column = label” both sides stay, as only the label tells one such from the next."""

    def cut(part: str, room: float) -> str:
        mode = Qt.TextElideMode.ElideMiddle if _JOINED.fullmatch(part) else Qt.TextElideMode.ElideRight
        return metrics.elidedText(part, mode, int(room))

    plain = cut(text, width)
    if plain == text or not (condition := _CONDITION.fullmatch(text)):
        return plain
    name, answer = condition.groups()
    if answer.startswith(" ="):  # a label may be cut, but part of a number would mislead
        answer = cut(answer, max(width - metrics.horizontalAdvance(name) - 2, 0.6 * width))
    elif metrics.horizontalAdvance("…" + answer) > width:
        return cut(name, width)
    return cut(name, width - metrics.horizontalAdvance(answer)) + answer


def wrapped(text: str, font: QFont, width: float, most_lines: int) -> str:
    """In so many lines at most, and cut short if need be. The “= label” of a condition gets the last."""
    metrics, rest = QFontMetrics(font), " ".join(text.split())
    lines: list[str] = []
    if most_lines > 1 and metrics.horizontalAdvance(rest) > width and (parts := _CONDITION.fullmatch(rest)):
        return (
            f"{wrapped(parts[1], font, width, most_lines - 1)}\n{shortened(parts[2].strip(), metrics, width)}"
        )
    while len(lines) + 1 < most_lines and metrics.horizontalAdvance(rest) > width:
        layout = QTextLayout(rest, font)
        layout.beginLayout()
        line = layout.createLine()
        line.setLineWidth(width)
        if line.naturalTextWidth() > width:
            break  # one word is too long
        # Qt counts in UTF-16.
        first = rest.encode("utf-16-le")[: 2 * line.textLength()].decode("utf-16-le")
        lines.append(first.rstrip())
        rest = rest.removeprefix(first)
    return "\n".join(filter(None, [*lines, shortened(rest, metrics, width)]))


def without_aside(text: str, metrics: QFontMetrics, width: float) -> str:
    """If it is too long, a closing remark in brackets goes whole rather than in part."""
    return text if metrics.horizontalAdvance(text) <= width else re.sub(r" \([^()]*\)$", "", text)


def sentences(*parts: str) -> str:
    """Those that are not empty, as one paragraph."""
    return " ".join(filter(None, parts))


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the names within the text as they are."""
    return text[:1].upper() + text[1:]
