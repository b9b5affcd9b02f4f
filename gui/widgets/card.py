"""A titled panel around one figure or table."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QMenu, QToolButton, QWidget

from gui.theme import theme
from gui.widgets.controls import BriefLabel, IconButton, column, opens_menu, row
from gui.widgets.glossary import TermLink, explained_by


class _Title(BriefLabel):
    """As tall as a control, so that the titles of neighbouring cards line up, and never crowded out."""

    def minimumSizeHint(self) -> QSize:
        return QSize(min(self.sizeHint().width(), theme.px(112)), self.fontMetrics().height() + 10)


class Card(QFrame):
    """`controls` sit beside the title, which opens the glossary if there is a `term`.

    Unless `exportable` is false, a menu copies or saves the content.
    """

    def __init__(
        self, title: str, content: QWidget, *controls: QWidget, exportable: bool = True, term: str = ""
    ) -> None:
        super().__init__()
        self.setObjectName("card")
        self.content = content
        self.exportable = exportable
        self._title = _Title(role="heading")
        if term:
            TermLink(self._title, term)
            explained_by(self, term)
        self.set_title(title)
        self.header = row(self._title, None, *controls, spacing=6, margins=(6, 0, 0, 0))
        if exportable:
            self.header.addWidget(self._export_button())
        self.body = column(self.header, content, stretch=content, spacing=2, margins=(6, 6, 6, 6))
        self.setLayout(self.body)

    @property
    def title(self) -> str:
        return self._title.text()

    def set_title(self, title: str) -> None:
        self._title.setText(title)
        self.content.setAccessibleName(title)

    def _export_button(self) -> QToolButton:
        made = IconButton("export", "Copy or save")
        self.export_menu = QMenu(made)
        self.export_menu.aboutToShow.connect(self._fill_menu)
        opens_menu(made, self.export_menu)
        made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return made

    def _fill_menu(self) -> None:
        from gui.export.card_menu import fill_card_menu  # slow to load, and it needs this class

        self.export_menu.clear()
        fill_card_menu(self, self.export_menu)
