"""The first screen: a place to drop a file, recent files, the samples and the lessons."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLayout, QPushButton, QWidget

from engine.data.samples import samples
from engine.lessons.catalogue import catalogue
from engine.wording import counted
from gui.documents import Documents
from gui.text import tooltip
from gui.theme import theme
from gui.widgets.controls import Label, boxed, button, column, row, scrolling
from gui.widgets.logo import logo

_COLUMNS = 4
_LESSON_COLUMNS = 3
_RECENT_SHOWN = 4
_WIDTH_FOR_FOOTNOTES = 920  # in less, they would run into the tiles' titles


class Tile(QPushButton):
    def __init__(self, title: str, about: str, footnote: str, tip: str = "") -> None:
        super().__init__()
        self.setObjectName("tile")
        self.setAccessibleName(title)
        self.setAccessibleDescription(about)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(tooltip(tip))
        self.footnote = Label(footnote, role="muted")
        heading = row(Label(title, role="heading"), None, self.footnote, spacing=2)
        self._column = column(heading, Label(about, wrap=True), None, spacing=4, margins=(13, 10, 13, 10))
        self.setLayout(self._column)
        policy = self.sizePolicy()
        policy.setHorizontalPolicy(policy.Policy.Ignored)
        policy.setVerticalPolicy(policy.Policy.Preferred)
        self.setSizePolicy(policy)

    def sizeHint(self) -> QSize:
        return self._column.sizeHint()


def _lessons(open_lesson: Callable[[Path], None]) -> QLayout:
    grid, lines = QGridLayout(), -(-len(catalogue()) // _LESSON_COLUMNS)
    grid.setSpacing(0)
    for index, each in enumerate(catalogue()):
        link = button(f"{each.number}. {each.title}", partial(open_lesson, each.path), "link", each.about)
        grid.addWidget(link, index % lines, index // lines)
    card = QFrame()
    card.setObjectName("card")
    card.setLayout(column(grid, margins=(11, 7, 11, 7)))
    return column(Label("Or take a lesson", role="heading"), card)


class StartPage(QWidget):
    def __init__(self, documents: Documents, open_lesson: Callable[[Path], None]) -> None:
        super().__init__()
        self._documents = documents
        self.tiles: dict[str, Tile] = {}
        self.drop_zone = self._drop_zone()
        self.recent = QWidget()
        self._opening = column(self.drop_zone, self.recent)
        motto = Label("Grow a tree, drag a threshold, compare the models.", role="muted")
        names = column(Label("Timberline", role="display"), motto, spacing=0)
        heading = row(logo(56), names, None, spacing=14)
        self.sections = column(heading, self._opening, self._samples(), _lessons(open_lesson), spacing=14)
        self._middle = boxed(self.sections)
        page = column(
            None, row(None, self._middle, None, stretch=(1, 100, 1)), None, margins=(24, 12, 24, 12)
        )
        self.setLayout(column(scrolling(boxed(page))))
        self._show_recent()
        self._resize()
        documents.recent.changed.connect(self._show_recent)
        theme.changed.connect(self._resize)

    def show_drop_target(self, active: bool) -> None:
        self.drop_zone.setProperty("active", active)
        self.drop_zone.style().polish(self.drop_zone)
        self.drop_zone.update()

    def _drop_zone(self) -> QFrame:
        zone = QFrame()
        zone.setObjectName("drop")
        self.open = button("Open a file…", self._documents.ask_and_open, role="primary")
        kinds = Label(
            "A CSV or Excel file with one row a case. It stays on this computer.", role="muted", wrap=True
        )
        words = column(Label("Drop a table here", role="title"), kinds, spacing=2)
        paste = button("Paste a table", self._documents.paste)
        zone.setLayout(row(words, self.open, paste, stretch=words, margins=(22, 16, 22, 16)))
        return zone

    def _samples(self) -> QLayout:
        for key, sample in samples().items():
            self.tiles[key] = Tile(
                sample.title, sample.about, counted(sample.rows, "row"), f"Data: {sample.credit}"
            )
            self.tiles[key].clicked.connect(partial(self._documents.open_sample, key))
        self.tiles["generated"] = Tile(
            "Paint your own", "Moons, circles and more. Move points and watch the boundary.", ""
        )
        self.tiles["generated"].clicked.connect(self._generate)
        grid = QGridLayout()
        grid.setSpacing(10)
        for index, tile in enumerate(self.tiles.values()):
            grid.addWidget(tile, *divmod(index, _COLUMNS))
        return column(Label("Start from a sample", role="heading"), grid)

    def _generate(self) -> None:
        from gui.widgets.generator_bar import start_generated

        start_generated(self._documents, view="map", shape="moons")

    def _show_recent(self) -> None:
        metrics, elide = self.fontMetrics(), Qt.TextElideMode.ElideMiddle
        links = [
            button(
                metrics.elidedText(path.name, elide, 200),
                partial(self._documents.open, path),
                "link",
                str(path),
            )
            for path in self._documents.recent.paths[:_RECENT_SHOWN]
        ]
        old, self.recent = self.recent, boxed(row(Label("Recent", role="muted"), *links, None, spacing=14))
        self._opening.addWidget(self.recent)
        old.hide()
        self.recent.setVisible(bool(links))
        old.deleteLater()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._resize()

    def _resize(self) -> None:
        self._middle.setMaximumWidth(theme.px(1040))
        for tile in self.tiles.values():
            tile.footnote.setHidden(self.width() < theme.px(_WIDTH_FOR_FOOTNOTES))
