"""The About box: version, data credits and third-party licences."""

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QTabWidget, QWidget

from engine import __version__
from engine.data.samples import samples
from engine.licences import third_party_licences
from gui.theme import theme
from gui.widgets.controls import Label, button, column, row
from gui.widgets.logo import logo


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About Timberline")
        credits = "\n\n".join(f"{sample.title}\n{sample.credit}" for sample in samples().values())
        self.pages = QTabWidget()
        for title, text in (("Sample data", credits), ("Third-party licences", third_party_licences())):
            page = QPlainTextEdit(text, readOnly=True)
            page.setAccessibleName(title)
            self.pages.addTab(page, title)
        self.name = Label(f"Timberline {__version__}", role="title")
        about = column(
            self.name,
            Label("Supervised classification, to learn and to use. It never goes online.", role="muted"),
            spacing=2,
        )
        closing = row(None, button("Close", self.accept))
        self.setLayout(
            column(row(logo(48), about, None, spacing=12), self.pages, closing, margins=(16, 16, 16, 16))
        )
        self.resize(theme.px(660), theme.px(500))
