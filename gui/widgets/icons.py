"""The Phosphor icons."""

from functools import cache
from pathlib import Path
from typing import Any

from PySide6.QtGui import QIcon

from gui.theme import theme

ICON_FONT_FILES = ("phosphor-1.3.0.ttf", "phosphor-charmap-1.3.0.json")


@cache
def _font() -> Any:
    import qtawesome  # slow to load, and the start page needs none of it

    # Left to itself, QtAwesome loads twelve fonts, and on Windows installs them in the user's profile.
    return qtawesome.IconicFont(("ph", *ICON_FONT_FILES, str(Path(qtawesome.__file__).parent / "fonts")))


def themed_icon(name: str) -> QIcon:
    return _font().icon(f"ph.{name}", color=theme.colours.muted, color_disabled=theme.colours.control)
