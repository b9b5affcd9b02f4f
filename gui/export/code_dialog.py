"""“Show the code”: the analysis in R and in Python."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from engine.scripts.data_files import export_scripts, new_folder
from engine.scripts.plan import DATA_FILE, Plan
from gui.file_dialogs import ask_for_folder
from gui.theme import theme
from gui.widgets.controls import Label, Segments, button, column, row
from gui.writing import write_in_background


class CodeDialog(QDialog):
    def __init__(self, window: QWidget, plan: Plan, scripts: dict[str, str]) -> None:
        """`scripts` are by the name of their language."""
        super().__init__(window)
        self._plan, self._window = plan, window
        self.setWindowTitle("The code")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.code = QPlainTextEdit(next(iter(scripts.values())), readOnly=True)
        self.code.setAccessibleName("Code")
        self.code.setFont(theme.fixed_font())
        self.code.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.language = Segments(
            "Language", {name: name for name in scripts}, lambda name: self.code.setPlainText(scripts[name])
        )
        hint = Label(f"Both scripts read {DATA_FILE}, which is saved with them.", role="muted", wrap=True)
        copy = button("Copy", lambda: QGuiApplication.clipboard().setText(self.code.toPlainText()))
        save = button("Save with the data…", self._save, role="primary")
        foot = row(hint, copy, save, button("Close", self.reject), stretch=hint)
        self.setLayout(column(row(self.language, None), self.code, foot, margins=(14, 12, 14, 12)))
        self.resize(window.size() * 0.85)

    def _save(self) -> None:
        if parent := ask_for_folder(self, "Choose where to put a new folder with the scripts and the data"):
            folder = new_folder(parent, self._plan.table_name)
            write_in_background(self._window, folder, partial(export_scripts, self._plan, folder))
            self.accept()
