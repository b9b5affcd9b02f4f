"""Keeping users' text as text. Qt and pyqtgraph read `<` as markup, and buttons read `&` as a shortcut."""

import html


def escaped(text: str) -> str:
    """For any place that reads HTML."""
    return html.escape(text).replace("\n", "<br>")


def tooltip(text: str) -> str:
    """Always rich text, so that Qt neither guesses the format nor draws one endless line."""
    return f"<qt>{escaped(text)}</qt>" if text else ""


def button_text(text: str) -> str:
    """For buttons, check boxes, tabs and menu items."""
    return text.replace("&", "&&")
