"""Choosing the rows on which models are judged."""

from PySide6.QtWidgets import QWidget

from engine.run import Partition
from gui.widgets.controls import Picker, row
from gui.widgets.glossary import TermLabel, explained_by
from gui.workspace import Workspace


class JudgeOn(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.picker = Picker("Rows to judge on", on_pick=lambda key: workspace.set_partition(Partition(key)))
        explained_by(self, "judged_rows")
        self.setLayout(row(TermLabel("Judge on", "judged_rows", "muted"), self.picker))
        workspace.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        run = self._workspace.run
        self.picker.setEnabled(run is not None)
        if run:
            options = {found.partition.value: f"{found.partition} rows" for found in run.predictions}
            self.picker.set_options(options, run.on(self._workspace.partition).partition.value)
