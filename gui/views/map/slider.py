"""The workspace's threshold, within reach of the map."""

from PySide6.QtWidgets import QWidget

from engine.wording import fixed
from gui.widgets.controls import NOTCHES, Label, row, slider
from gui.widgets.glossary import TermLabel
from gui.workspace import Workspace


class ThresholdSlider(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.slider = slider("Threshold")
        self.slider.actionTriggered.connect(lambda: self._set(self.slider.sliderPosition()))
        self.slider.sliderReleased.connect(workspace.threshold_settled)
        self.figure = Label()
        self.setLayout(
            row(TermLabel("Threshold", "threshold", "heading"), self.slider, self.figure, stretch=self.slider)
        )

    def follow(self, threshold: float) -> None:
        self.figure.setText(fixed(threshold))
        # A steady width, so that the slider stays put under the pointer.
        self.figure.setMinimumWidth(self.figure.fontMetrics().horizontalAdvance("0.0000"))
        if not self.slider.isSliderDown():
            self.slider.setValue(round(min(max(threshold, 0), 1) * NOTCHES))

    def nudge(self, steps: int) -> None:
        if self.isVisible():
            self._set(min(max(self.slider.value() + self.slider.singleStep() * steps, 0), NOTCHES))

    def _set(self, notch: int) -> None:
        self._workspace.set_threshold(notch / NOTCHES, settled=not self.slider.isSliderDown())
