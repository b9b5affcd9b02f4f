"""The selected model's settings. A change refits it after a short pause."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from engine.data.prepare import Prepared
from engine.data.schema import Task
from engine.models.registry import learner
from engine.run import BALANCE, CALIBRATE
from gui.discarding import Bin
from gui.widgets.controls import IconButton, Label, ShortLabel, column, row
from gui.widgets.parameter_form import ParameterForm
from gui.workspace import Workspace

_PAUSE_MS = 300
_FOR_ANY_MODEL = tuple(replace(p, only_for=Task.CLASSIFICATION, advanced=True) for p in (BALANCE, CALIBRATE))


class ModelSettings(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.form: ParameterForm | None = None
        self._made_for: tuple[int, str, Prepared] | None = None
        self._edits: dict[str, Any] = {}
        self._unfolded = False
        self._bin = Bin(self)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.apply_edits)
        self._title = ShortLabel(role="heading")
        self._problem = Label(role="warning", wrap=True)
        self.notes = Label(role="muted", wrap=True)
        self.remove = IconButton("trash", "Remove this model", workspace.remove_model)
        self._column = column(
            row(self._title, self.remove, stretch=self._title), self._problem, self.notes, spacing=6
        )
        self.setLayout(self._column)
        workspace.changed.connect(self._follow)

    def apply_edits(self) -> None:
        edits, self._edits = self._edits, {}
        analysis = self.workspace.analysis
        entry = analysis.model(self._made_for[0]) if analysis and self._made_for else None
        if edits and entry and self._made_for and entry.spec.learner == self._made_for[1]:
            spec = entry.spec.with_settings(edits)
            self.workspace.edit_model("Change settings", replace(entry, spec=spec))

    def _edited(self, name: str, value: Any) -> None:
        self._edits[name] = value
        self._pause.start()

    def _follow(self) -> None:
        entry, fit, prepared = self.workspace.entry, self.workspace.fit, self.workspace.prepared
        self.setVisible(entry is not None)
        if entry is None:
            self._drop_form()
        if entry is None or fit is None or prepared is None:
            return
        spec = entry.spec
        if (entry.id, spec.learner, prepared) != self._made_for:
            if self._edits and self._made_for and self._made_for[2] is prepared:
                # Another model was selected within the pause. Applying its edits comes back here.
                self.apply_edits()
                self._follow()
                return
            self._edits = {}
            self._new_form(spec.learner, prepared)
            self._made_for = entry.id, spec.learner, prepared
        assert self.form
        self.form.show_values({**spec.settings, **self._edits})
        self._title.setText(entry.name)
        # A model with nothing to set says what it is instead.
        summary = learner(spec.learner).summary * all(p.advanced for p in self.form.parameters)
        for label, text in (
            (self._problem, fit.problem),
            (self.notes, "\n\n".join(fit.run.notes if fit.run else ()) or summary),
        ):
            label.show_text(text)

    def _new_form(self, key: str, prepared: Prepared) -> None:
        self._drop_form()
        self.form = ParameterForm((*learner(key).parameters, *_FOR_ANY_MODEL), prepared, self._unfolded)
        self.form.edited.connect(self._edited)
        self._column.insertWidget(1, self.form)

    def _drop_form(self) -> None:
        old, self.form, self._made_for = self.form, None, None
        if old:
            self._unfolded = old.unfolded
            self._bin.take(old)
