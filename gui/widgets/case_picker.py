"""Choosing the one row that the views of a single case follow."""

import random

import numpy as np
from PySide6.QtWidgets import QSpinBox, QWidget

from engine.arrays import Ints
from engine.data.dataset import Dataset
from gui.widgets.controls import IconButton, Label, row
from gui.workspace import Workspace


class CasePicker(QWidget):
    """Sets `workspace.case`. Numbers are those of the Data view; rows that are not in use are skipped."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._ids: Ints = np.zeros(1, np.int64)
        self.number = QSpinBox()
        self.number.setAccessibleName("Row number")
        self.number.setKeyboardTracking(False)
        self.number.valueChanged.connect(self._typed)
        self.shuffle = IconButton(
            "shuffle", "A row at random", lambda: workspace.set_case(int(random.choice(self._ids)))
        )
        self.setLayout(row(Label("Row", role="muted"), self.number, self.shuffle, spacing=4))

    def follow(self, data: Dataset) -> int:
        """Show the workspace's case, and return its position in `data`."""
        self._ids = data.row_ids[: data.real_rows]
        position = self._position(self._workspace.case)
        self.number.blockSignals(True)
        self.number.setRange(int(self._ids[0]) + 1, int(self._ids[-1]) + 1)
        self.number.setValue(int(self._ids[position]) + 1)
        self.number.blockSignals(False)
        return position

    def _position(self, row_id: int) -> int:
        return min(int(np.searchsorted(self._ids, row_id)), len(self._ids) - 1)

    def _typed(self, number: int) -> None:
        position = self._position(number - 1)
        stepped_into_gap = self._ids[position] != number - 1 and position == self._position(
            self._workspace.case
        )
        self._workspace.set_case(int(self._ids[position - 1 if stepped_into_gap else position]))
