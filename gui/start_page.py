"""The first screen: a place to drop a file, and the samples."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QWidget

from engine.data.samples import samples
from engine.wording import counted
from gui.documents import Documents
from gui.text import tooltip
from gui.widgets.controls import Label, ShortLabel, boxed, button, column, row, scrolling
from gui.widgets.logo import logo

_COLUMNS = 4


class Tile(QPushButton):
    def __init__(self, title: str, about: str, footnote: str, tip: str = "") -> None:
        super().__init__()
        self.setObjectName("tile")
        self.setAccessibleName(title)
        self.setAccessibleDescription(about)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(tooltip(tip))
        foot = ShortLabel(footnote, role="muted")
        foot.setToolTip("")
        self._column = column(
            Label(title, role="heading"),
            Label(about, wrap=True),
            None,
            foot,
            spacing=4,
            margins=(14, 12, 14, 12),
        )
        self.setLayout(self._column)
        policy = self.sizePolicy()
        policy.setHorizontalPolicy(policy.Policy.Ignored)
        policy.setVerticalPolicy(policy.Policy.Preferred)
        self.setSizePolicy(policy)

    def sizeHint(self) -> QSize:
        return self._column.sizeHint()


class StartPage(QWidget):
    def __init__(self, documents: Documents) -> None:
        super().__init__()
        names = column(
            Label("Timberline", role="display"),
            Label("Grow a tree, drag a threshold, compare the models.", role="muted"),
            spacing=0,
        )
        self.drop_zone = QFrame()
        self.drop_zone.setObjectName("drop")
        self.open = button("Open a file…", documents.ask_and_open, role="primary")
        invitation = column(
            Label("Drop a table here", role="title"),
            Label(
                "A CSV or Excel file with one row a case. It stays on this computer.", role="muted", wrap=True
            ),
            spacing=2,
        )
        self.drop_zone.setLayout(
            row(
                invitation,
                button("Paste a table", documents.paste),
                self.open,
                stretch=invitation,
                margins=(22, 20, 22, 20),
            )
        )

        self.open.setFocus()
        self.tiles: dict[str, Tile] = {}
        grid = QGridLayout()
        grid.setSpacing(10)
        for index, sample in enumerate(samples().values()):
            tile = self.tiles[sample.key] = Tile(
                sample.title, sample.about, counted(sample.rows, "row"), f"Data: {sample.credit}"
            )
            tile.clicked.connect(partial(documents.open_sample, sample.key))
            grid.addWidget(tile, *divmod(index, _COLUMNS))

        self.sections = column(
            row(logo(56), names, None, spacing=14),
            self.drop_zone,
            column(Label("Or start from a sample", role="heading"), grid),
            spacing=18,
        )
        middle = boxed(self.sections)
        middle.setMaximumWidth(1000)
        page = column(None, row(None, middle, None, stretch=(1, 100, 1)), None, margins=(24, 16, 24, 16))
        self.setLayout(column(scrolling(boxed(page))))

    def show_drop_target(self, active: bool) -> None:
        self.drop_zone.setProperty("active", active)
        self.drop_zone.style().polish(self.drop_zone)
        self.drop_zone.update()
