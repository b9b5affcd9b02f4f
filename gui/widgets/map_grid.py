"""Maps side by side, each in its card."""

from collections.abc import Callable

from PySide6.QtWidgets import QGridLayout, QWidget

from gui.widgets.card import Card
from gui.widgets.controls import GAP, BriefLabel
from gui.widgets.legend import Key
from gui.widgets.map_plot import MapPlot


class MapCard(Card):
    """`note` is a line of figures under the map."""

    def __init__(self, *controls: QWidget, draggable: bool = False) -> None:
        self.plot = MapPlot(draggable)
        super().__init__("Map", self.plot, *controls)
        self.note = BriefLabel(role="muted")
        self.note.setContentsMargins(6, 0, 6, 0)
        self.body.addWidget(self.note)

    def set_keys(self, *extra: Key, roomy: bool = False) -> None:
        self.plot.set_legend([*self.plot.row_keys(brief=not roomy), *extra])


class MapGrid(QWidget):
    def __init__(self, make_card: Callable[[], MapCard] = MapCard) -> None:
        super().__init__()
        self.cards: list[MapCard] = []
        self.columns = 1
        self._make_card = make_card
        self._grid = QGridLayout(self)
        self._grid.setSpacing(GAP)
        self._grid.setContentsMargins(0, 0, 0, 0)

    def set_count(self, count: int) -> None:
        if count == len(self.cards):
            return
        for card in self.cards:
            self._grid.removeWidget(card)
        for card in self.cards[count:]:
            card.hide()
            card.deleteLater()
        self.cards = self.cards[:count] + [self._make_card() for _ in range(count - len(self.cards))]
        self.columns = 2 if count == 4 else 4 if count > 6 else min(count, 3)
        for index, card in enumerate(self.cards):
            card.plot.point_scale = 1 if count <= 3 else 0.7
            self._grid.addWidget(card, *divmod(index, self.columns))
        for line in range(4):
            self._grid.setColumnStretch(line, line < self.columns)
            self._grid.setRowStretch(line, line * self.columns < count)
