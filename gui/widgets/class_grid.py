"""A dialog for a setting with a number for each class, or for each pair of classes."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from engine.data.typed import parse_typed
from engine.errors import UserError
from engine.models.parameters import ClassMatrix, PerClass
from gui.text import shortened
from gui.theme import theme
from gui.widgets.controls import Label, button, column
from gui.widgets.dialog import Dialog


class ClassGrid(Dialog):
    """`on_set` gets the numbers, or None for the automatic ones."""

    def __init__(
        self,
        parameter: PerClass,
        classes: Sequence[str],
        value: Any,
        on_set: Callable[[Any], object],
        parent: QWidget,
    ) -> None:
        super().__init__(parent, parameter.label, "Apply")
        self._parameter, self._on_set = parameter, on_set
        self._is_matrix = isinstance(parameter, ClassMatrix)
        count = len(classes)
        if self._is_matrix:
            fresh = [[float(i != j) for j in range(count)] for i in range(count)]
            rows = value if value and len(value) == count else fresh
        else:
            rows = [[share] for share in (value if value and len(value) == count else [1 / count] * count)]
        self.grid = QTableWidget(count, len(rows[0]))
        self.grid.setAccessibleName(parameter.label)
        short = [shortened(name, self.fontMetrics(), theme.px(130)) for name in classes]
        self.grid.setVerticalHeaderLabels([f"Truly {name}" if self._is_matrix else name for name in short])
        self.grid.setHorizontalHeaderLabels(
            [f"Predicted\n{name}" for name in short] if self._is_matrix else [parameter.label]
        )
        self.grid.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.grid.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.grid.horizontalHeader().setSectionResizeMode(
            QHeaderView.ResizeMode.Stretch if len(rows[0]) < 4 else QHeaderView.ResizeMode.ResizeToContents
        )
        for i, numbers in enumerate(rows):
            for j, number in enumerate(numbers):
                self.grid.setItem(i, j, QTableWidgetItem(f"{number:.10g}"))
        body = column(
            Label(f"{parameter.help}\nDefault: {parameter.automatic}.", wrap=True),
            self.grid,
            stretch=self.grid,
        )
        self.set_body(body, button("Use the default", self._use_default))
        self.resize(
            theme.px(720 if self._is_matrix and count > 2 else 520), theme.px(min(210 + 30 * count, 520))
        )

    def confirm(self) -> None:
        self.ok.setFocus()  # ends the editing of a cell
        cells = [
            [self.grid.item(i, j) for j in range(self.grid.columnCount())]
            for i in range(self.grid.rowCount())
        ]
        rows = [[parse_typed(cell.text() if cell else "") for cell in line] for line in cells]
        try:
            self._on_set(self._parameter.read(rows if self._is_matrix else [line[0] for line in rows]))
        except UserError:
            raise UserError("Every cell needs a number of 0 or more.") from None

    def _use_default(self) -> None:
        self._on_set(None)
        self.accept()
