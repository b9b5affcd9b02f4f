"""The Phosphor icons, from the font that comes with QtAwesome."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QIcon, QPainter, QPixmap

from gui.theme import theme

ICON_SIZE = 17
_GLYPH_SHARE = 0.875  # of the icon's height
_SCREEN_SCALES = (1, 2, 3)


def font_files() -> tuple[Path, Path]:
    """The font and its table of names. Importing QtAwesome itself would hold up the start for nothing."""
    package = find_spec("qtawesome")
    assert package and package.submodule_search_locations
    folder = Path(next(iter(package.submodule_search_locations))) / "fonts"
    return folder / "phosphor-1.3.0.ttf", folder / "phosphor-charmap-1.3.0.json"


@cache
def _font() -> tuple[str, dict[str, str]]:
    font, names = font_files()
    family = QFontDatabase.applicationFontFamilies(
        QFontDatabase.addApplicationFontFromData(font.read_bytes())
    )[0]
    return family, json.loads(names.read_bytes())


def themed_icon(name: str) -> QIcon:
    return _icon(name, theme.px(ICON_SIZE), theme.colours.muted, theme.colours.control)


@cache
def _icon(name: str, size: int, colour: str, disabled_colour: str) -> QIcon:
    icon = QIcon()
    for scale in _SCREEN_SCALES:
        icon.addPixmap(_picture(name, size * scale, colour))
        icon.addPixmap(_picture(name, size * scale, disabled_colour), QIcon.Mode.Disabled)
    return icon


def _picture(name: str, size: int, colour: str) -> QPixmap:
    family, codes = _font()
    font = QFont(family)
    font.setPixelSize(round(size * _GLYPH_SHARE))
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    picture = QPixmap(size, size)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setFont(font)
        painter.setPen(colour)
        painter.drawText(picture.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
    return picture
