"""The models, each with its headline score."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from engine.analysis import ModelEntry
from engine.evaluation.summary import headline
from engine.evaluation.text import metric_text
from engine.run import Partition, Predictions
from gui.background import Background
from gui.fits import STOPPED
from gui.text import tooltip
from gui.theme import swatch, theme
from gui.widgets.add_model_menu import AddModelMenu
from gui.widgets.controls import Label, ShortLabel, button, column, opens_menu, row
from gui.workspace import Workspace


class ModelList(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._scores = Background(workspace.score_worker, self)
        self.add = button("+ Add", lambda: None, tip="Add a model")
        opens_menu(self.add, AddModelMenu(workspace, self))
        self.measure = ShortLabel(role="muted")
        self.list = self._make_list()
        self.list.addAction("Rename", self.rename)
        self.list.addAction("Duplicate", workspace.duplicate_model)
        remove = self.list.addAction(
            "Remove", QKeySequence.StandardKey.Delete, lambda: workspace.remove_model()
        )
        remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.measure.setAlignment(Qt.AlignmentFlag.AlignRight)
        header = row(Label("Models", role="heading"), None, self.add)
        self.setLayout(column(header, self.list, self.measure, spacing=4))
        for signal in (workspace.changed, theme.changed, self._scores.arrived):
            signal.connect(self._follow)

    def rename(self) -> None:
        if self.list.currentItem() and self.list.state() != QTreeWidget.State.EditingState:
            self.list.edit(self.list.currentIndex().siblingAtColumn(0))

    def _make_list(self) -> QTreeWidget:
        made = QTreeWidget()
        made.setAccessibleName("Models")
        made.setColumnCount(2)
        made.setHeaderHidden(True)
        made.setRootIsDecorated(False)
        made.setUniformRowHeights(True)
        made.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        made.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        made.header().setStretchLastSection(False)
        made.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        made.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        made.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        made.currentItemChanged.connect(self._chosen)
        made.itemDoubleClicked.connect(self.rename)
        made.itemChanged.connect(self._name_typed)
        return made

    def _chosen(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self.workspace.select(self.workspace.models[self.list.indexOfTopLevelItem(item)].id)

    def _name_typed(self, item: QTreeWidgetItem) -> None:
        """Read now, as a click elsewhere redraws the list; applied later, once the editor has closed."""
        entry = self.workspace.models[self.list.indexOfTopLevelItem(item)]
        QTimer.singleShot(0, self, partial(self._rename_model, entry.id, item.text(0).strip()))

    def _rename_model(self, model_id: int, name: str) -> None:
        analysis = self.workspace.analysis
        if name and analysis and (entry := analysis.model(model_id)):
            self.workspace.edit_model("Rename model", replace(entry, name=name))
        self._follow()

    def _follow(self) -> None:
        models = self.workspace.models
        self.list.blockSignals(True)
        while self.list.topLevelItemCount() > len(models):
            self.list.takeTopLevelItem(self.list.topLevelItemCount() - 1)
        self._scores.begin_round()
        measures = [
            self._show(self.list.topLevelItem(index) or QTreeWidgetItem(self.list), entry)
            for index, entry in enumerate(models)
        ]
        self._scores.drop_unused()
        self.list.blockSignals(False)
        self.list.setFixedHeight(len(models) * theme.px(26) + 2)
        known = [measure for measure in measures if measure]
        rows = " or ".join(dict.fromkeys(partition for _, partition in known))
        self.measure.setText(f"{known[0][0]} on {rows} rows" if known else "" if models else "No model yet.")

    def _show(self, item: QTreeWidgetItem, entry: ModelEntry) -> tuple[str, Partition] | None:
        """Returns what the score beside the name measures and on which rows, once there is one."""
        fit, measure, score = self.workspace.fits[entry.id], None, "…"
        if fit.problem:
            score = "stopped" if fit.problem == STOPPED else "failed"
        elif fit.run and not fit.pending and (found := self._headline(entry, fit.run.on())):
            name = "All-class " * (len(fit.run.data.schema.classes) > 2) + found[0]
            measure, score = (name, fit.run.on().partition), metric_text(found[0].lower(), found[1])
        is_edited = self.list.state() == QTreeWidget.State.EditingState and item is self.list.currentItem()
        if not is_edited:  # or what is being typed would be lost
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setText(0, entry.name)
            item.setSizeHint(0, QSize(0, theme.px(26)))
            item.setIcon(0, swatch(theme.model_colour(entry.id)))
        item.setText(1, score)
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        item.setToolTip(0, tooltip(entry.name))
        item.setToolTip(1, tooltip(f"{measure[0]} on {measure[1]} rows" if measure else fit.problem))
        if entry.id == self.workspace.selected:
            self.list.setCurrentItem(item)
        return measure

    def _headline(self, entry: ModelEntry, predictions: Predictions) -> tuple[str, float | None] | None:
        positive = self.workspace.positive
        return self._scores.get(
            f"Scoring model {entry.id + 1}",
            (predictions, positive),
            lambda progress: headline(predictions, positive, progress),
        )
