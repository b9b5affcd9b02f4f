"""Colours and sizes, from one set of tokens. Read them when drawing: they change while the app runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from string import Template
from typing import cast

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPen, QPixmap
from PySide6.QtWidgets import QApplication

from engine import RESOURCES
from gui.colours import DARK, LIGHT, Colours

_SYMBOLS = ("o", "t1", "s", "d", "t", "p", "h", "star", "t2")
_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DashDotLine, Qt.PenStyle.DotLine)
_TEXT_PIXELS = 13
_PRESENTATION_ZOOM = 1.3  # at least
_DESK = QSize(1280, 720)  # a larger screen presents as much as this holds at the usual size


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self.scheme = "system"
        self.zoom = 1.0
        self.presenting = False
        self._hall_zoom = _PRESENTATION_ZOOM
        self.pixel_ratio = 1.0

    def install(self) -> None:
        for path in (RESOURCES / "fonts").glob("*.otf"):
            QFontDatabase.addApplicationFont(str(path))
        QApplication.setStyle("Fusion")
        QApplication.styleHints().colorSchemeChanged.connect(self.apply)
        self.apply()

    def choose(
        self, scheme: str | None = None, zoom: float | None = None, presenting: bool | None = None
    ) -> None:
        """`scheme` is system, light or dark."""
        self.scheme = scheme or self.scheme
        self.zoom = zoom or self.zoom
        self.presenting = self.presenting if presenting is None else presenting
        self.apply()

    def present_on(self, screen: QSize) -> None:
        """More pixels do not make a projector's picture larger, so the type grows with them."""
        fill = min(screen.width() / _DESK.width(), screen.height() / _DESK.height())
        self._hall_zoom = max(fill, _PRESENTATION_ZOOM)

    def apply(self) -> None:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.colours = (
            DARK if self.scheme == "dark" or (self.scheme == "system" and system_is_dark) else LIGHT
        )
        self.pixel_ratio = QApplication.primaryScreen().devicePixelRatio()
        QApplication.setPalette(self._palette())
        QApplication.setFont(self.font())
        sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8")).substitute(
            asdict(self.colours),
            icons=(RESOURCES / "icons").as_posix(),
            reading=f"{self.px(14)}px",
            large=f"{self.px(16)}px",
            huge=f"{self.px(28)}px",
        )
        cast(QApplication, QApplication.instance()).setStyleSheet(sheet)
        self.changed.emit()

    @contextmanager
    def printing(self) -> Iterator[None]:
        """Within this block, figures on show are drawn in the colours for paper."""
        on_screen, on_paper = (self.colours, self.pixel_ratio), (LIGHT, 1.0)
        self.colours, self.pixel_ratio = on_paper
        if on_screen != on_paper:
            self.changed.emit()
        try:
            yield
        finally:
            self.colours, self.pixel_ratio = on_screen
            if on_screen != on_paper:
                self.changed.emit()

    @property
    def look(self) -> tuple[Colours, int, float]:
        """For a drawing that is kept: it must be made again when this changes."""
        return self.colours, self.px(100), self.pixel_ratio

    def px(self, size: float) -> int:
        """A size that follows text zoom and presentation mode."""
        return round(size * self.zoom * (self._hall_zoom if self.presenting else 1))

    def font(self, size: float = _TEXT_PIXELS, bold: bool = False, figures: bool = False) -> QFont:
        """With `figures`, all digits are as wide as each other, so that columns of numbers line up."""
        return QFont(_font(self.px(size), bold, figures))

    def fixed_font(self) -> QFont:
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPixelSize(self.px(_TEXT_PIXELS))
        return font

    def pen(self, colour: str | QColor, width: float = 1, dash: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
        # Qt counts this width in the screen's own pixels. Hairlines stay as they are: they draw fastest.
        scale = (1.7 if self.presenting else 1) * (self.pixel_ratio if width > 1 else 1)
        pen = QPen(QColor(colour), width * scale, dash)
        pen.setCosmetic(True)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        return pen

    def class_colour(self, index: int) -> str:
        if index < len(self.colours.classes):
            return self.colours.classes[index]
        # Steps of the golden angle keep neighbours apart however many classes there are.
        lightness = (0.38 if self.colours is LIGHT else 0.56) + 0.08 * (index % 3)
        return QColor.fromHslF(index * 0.381966 % 1, 0.55, lightness).name()

    def class_symbol(self, index: int) -> str:
        return _SYMBOLS[index % len(_SYMBOLS)]

    def model_colour(self, model_id: int) -> str:
        return self.colours.models[model_id % len(self.colours.models)]

    def spare_colour(self, index: int) -> str:
        """For what is neither a class nor a model: the colours that models come to last."""
        return self.model_colour(-1 - index)

    def model_dash(self, model_id: int) -> Qt.PenStyle:
        return _DASHES[(model_id + model_id // len(self.colours.models)) % len(_DASHES)]

    def _palette(self) -> QPalette:
        colours, role = self.colours, QPalette.ColorRole
        palette = QPalette(QColor(colours.surface), QColor(colours.window))
        for colour, roles in (
            (
                colours.ink,
                (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText),
            ),
            (colours.surface, (role.Base, role.ToolTipBase)),
            (colours.hover, (role.AlternateBase,)),
            (colours.selection, (role.Highlight,)),
            (colours.accent, (role.Link, role.LinkVisited, role.Accent)),
            (colours.muted, (role.PlaceholderText,)),
        ):
            for each in roles:
                palette.setColor(each, QColor(colour))
        for each in (role.WindowText, role.Text, role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.faint))
        return palette


@cache
def _font(pixels: int, bold: bool, figures: bool) -> QFont:
    font = QFont("Inter")
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setFeature(QFont.Tag("calt"), 0)  # it draws -> as an arrow, and signs that a PDF cannot give as text
    if figures:
        font.setFeature(QFont.Tag("tnum"), 1)
    return font


def faded(colour: str | QColor, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


@cache
def swatch(colour: str) -> QIcon:
    """A patch for lists and tables that keeps its colour when its row is selected."""
    patch = QPixmap(64, 64)
    patch.fill(Qt.GlobalColor.transparent)
    with QPainter(patch) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(8, 8, 48, 48, 12, 12)
    icon = QIcon(patch)
    icon.addPixmap(patch, QIcon.Mode.Selected)
    return icon


theme = Theme()
