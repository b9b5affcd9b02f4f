"""How much of the page each figure gets."""

from PySide6.QtCore import QSize

from gui.export.figure import Whole
from gui.judging.matrix import Matrix
from gui.widgets.card import Card
from gui.widgets.plot import Plot

LINE_WIDTH = 860  # pixels of figure across a page
_HEIGHT = 340
_WIDE_ON_SCREEN = 0.62  # of the view
_MOST_KEYS_IN_THREES = 4
_NARROWEST = 300
_MOST_SMALL_CLASSES = 8
_MATRIX_MARGIN, _MATRIX_CELL = 130, 38
_LEAST_CELL = 16  # to hold three digits. A matrix that is then wider than the line is scaled down


def sizes_on_paper(cards: list[Card], view_width: int) -> list[QSize]:
    """What is wide on screen gets a line of its own, and the rest stand in twos or threes."""
    wide = [c for c in cards if isinstance(c.content, Whole) or c.width() > _WIDE_ON_SCREEN * view_width]
    keys = max((len(plot.legend.keys) for card in cards for plot in card.findChildren(Plot)), default=0)
    abreast = 3 if len(cards) - len(wide) == 3 and keys <= _MOST_KEYS_IN_THREES else 2
    narrow = QSize(LINE_WIDTH // abreast, _HEIGHT)
    special = dict.fromkeys(wide, QSize(LINE_WIDTH, _HEIGHT))
    for card in cards:
        if (classes := _classes_in(card)) > _MOST_SMALL_CLASSES:
            widest = max(_MATRIX_MARGIN + _LEAST_CELL * classes, LINE_WIDTH)
            side = min(_MATRIX_MARGIN + _MATRIX_CELL * classes, widest)
            special[card] = QSize(side, round(0.9 * side))
            if LINE_WIDTH - side >= _NARROWEST:
                narrow.setWidth(LINE_WIDTH - side)
    return [special.get(card, narrow) for card in cards]


def _classes_in(card: Card) -> int:
    """A confusion matrix has a line for each, between its header and its totals."""
    return len(card.content.texts()) - 2 if isinstance(card.content, Matrix) else 0


def roomier(size: QSize) -> list[QSize]:
    """Half a line, then a whole one."""
    return [QSize(width, size.height()) for width in (LINE_WIDTH // 2, LINE_WIDTH) if width > size.width()]
