"""A few settings of the step's model, so that the sidebar can stay away."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from engine.analysis import ModelEntry
from engine.lessons.lesson import Step
from gui.theme import theme
from gui.widgets.parameter_form import ParameterForm
from gui.workspace import Workspace

_NARROWEST, _FOR_AUTOMATIC = 170, 230
_NAME_SHARE = 5 / 11  # of a form's width


class OfferedSettings(ParameterForm):
    def __init__(self, step: Step, workspace: Workspace) -> None:
        self._model_id = step.start.selected
        self._learner = step.start.models[self._model_id][1].learner
        assert workspace.prepared
        super().__init__([replace(each, advanced=False) for each in step.offer], workspace.prepared)
        self._workspace = workspace
        self.edited.connect(self._apply)
        workspace.changed.connect(self._follow)
        self._follow()

    def arrange(self, strip: bool) -> None:
        """In a strip, each name stays next to its field."""
        side = Qt.AlignmentFlag.AlignRight if strip else Qt.AlignmentFlag.AlignLeft
        for label in self.findChildren(QLabel):
            label.setAlignment(side | Qt.AlignmentFlag.AlignVCenter)

    def unwrapped_width(self) -> int:
        self.ensurePolished()
        names = (self.fontMetrics().horizontalAdvance(each.label) for each in self.parameters)
        least = _FOR_AUTOMATIC if any(each.default is None for each in self.parameters) else _NARROWEST
        return max(round((max(names, default=0) + 8) / _NAME_SHARE), theme.px(least))

    def _entry(self) -> ModelEntry | None:
        entry = self._workspace.analysis.model(self._model_id) if self._workspace.analysis else None
        return entry if entry and entry.spec.learner == self._learner else None

    def _follow(self) -> None:
        self.setEnabled((entry := self._entry()) is not None)
        if entry:
            self.show_values(entry.spec.settings)

    def _apply(self, name: str, value: Any) -> None:
        if entry := self._entry():
            self._workspace.edit_model(
                "Change settings", replace(entry, spec=entry.spec.with_settings({name: value}))
            )
