"""The glossary's window, and the labels that lead to it."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QListWidget, QWidget

from engine.glossary import Term, search, term_for
from gui.text import tooltip
from gui.theme import theme
from gui.widgets.controls import Label, boxed, column, row, scrolling

_TERM = "term"


class Glossary(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Glossary")
        self._found: list[Term] = []
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the glossary")
        self.list = QListWidget()
        self.list.setAccessibleName("Terms")
        self.list.setSpacing(2)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.title = Label(role="title", wrap=True)
        self.meaning = Label(wrap=True)
        self.facts = {
            heading: Label(wrap=True) for heading in ("Formula", "Also look for", "In R", "In scikit-learn")
        }
        self._blocks = [
            boxed(column(Label(heading, role="muted"), text, spacing=2))
            for heading, text in self.facts.items()
        ]
        for label in (self.meaning, *self.facts.values()):
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        entry = scrolling(
            boxed(column(self.title, self.meaning, *self._blocks, None, spacing=14, margins=(12, 2, 4, 0)))
        )
        self.setLayout(row(column(self.search, self.list), entry, stretch=(2, 3), margins=(14, 14, 14, 14)))
        self.resize(theme.px(720), theme.px(450))
        self.search.textChanged.connect(self._search)
        self.list.currentRowChanged.connect(self._show)
        self._search("")

    def turn_to(self, term: Term) -> None:
        self.search.clear()
        self.list.setCurrentRow(self._found.index(term))

    def _search(self, text: str) -> None:
        self.list.clear()
        self._found = search(text)
        self.list.addItems([term.title for term in self._found])
        self.list.setCurrentRow(0)
        self._show(self.list.currentRow())

    def _show(self, index: int) -> None:
        term = (
            self._found[index]
            if index >= 0
            else Term("", "No such term", "Try a shorter word, or the name in R.")
        )
        self.title.setText(term.title)
        self.meaning.setText(term.meaning)
        texts = (term.formula, ", ".join(term.synonyms), term.r, term.sklearn)
        for label, block, text in zip(self.facts.values(), self._blocks, texts, strict=True):
            label.setText(text)
            block.setVisible(bool(text))


def look_up(name: str, asker: QWidget) -> None:
    """Open the glossary, at the term of this name if there is one."""
    glossary = asker.window().findChild(Glossary) or Glossary(asker.window())
    if term := term_for(name):
        glossary.turn_to(term)
    glossary.show()
    glossary.raise_()


def explained_by(widget: QWidget, name: str) -> None:
    """F1 on this widget opens that term."""
    widget.setProperty(_TERM, name)


def look_up_focused(window: QWidget) -> None:
    widget = QApplication.focusWidget()
    while widget and not widget.property(_TERM):
        widget = widget.parentWidget()
    look_up(widget.property(_TERM) if widget else "", window)


class TermLink(QObject):
    """A click on the label opens the glossary at `term`: a key, a parameter's name or a synonym."""

    def __init__(self, label: Label, term: str) -> None:
        super().__init__(label)
        self.term = term
        label.setCursor(Qt.CursorShape.WhatsThisCursor)
        label.installEventFilter(self)

    def eventFilter(self, label: Any, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.MouseButtonRelease:
            look_up(self.term, label)
        elif kind in (QEvent.Type.Enter, QEvent.Type.Leave):
            label.setProperty("pointed", kind == QEvent.Type.Enter)
            label.style().polish(label)
            if label.toolTip() in ("", tooltip(label.text())) and (found := term_for(self.term)):
                label.setToolTip(tooltip(f"{label.text()}\n\n{found.meaning}\n\nClick for the glossary."))
        return kind == QEvent.Type.MouseButtonPress  # taken, so that its release comes here too


class TermLabel(Label):
    def __init__(self, text: str, term: str, role: str = "", wrap: bool = False) -> None:
        super().__init__(text, role, wrap)
        self.link = TermLink(self, term)
