"""Play, step and scrub."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider, QWidget

from gui.widgets.controls import IconButton, Label, Picker, row
from gui.widgets.paced import Paced

_SPEEDS = {900: "Slow", 300: "Brisk", 40: "Fast"}  # milliseconds a round
_LULL_MS = 200


class Transport(QWidget):
    """Moves `stage`, from 1. Playing never runs ahead of the drawing."""

    rested = Signal()  # after hurrying

    def __init__(self, stage: Paced[int]) -> None:
        super().__init__()
        self._stage = stage
        self._timer = QTimer(self, interval=next(iter(_SPEEDS)))
        self._timer.timeout.connect(self._tick)
        self.hurried = False  # the rounds change too fast for a sharp picture to matter
        self._lull = QTimer(self, singleShot=True, interval=_LULL_MS)
        self._lull.timeout.connect(self._rest)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(1, 1)
        self.slider.setAccessibleName("Round")
        self.slider.valueChanged.connect(self._moved)
        self.slider.actionTriggered.connect(self.pause)
        self.play = IconButton("play", "Play", self._play_or_pause)
        self.position = Label()
        self.speed = Picker("Speed", _SPEEDS, self._timer.setInterval)
        buttons = row(
            IconButton("skip-back", "First round", lambda: self.go_to(1)),
            IconButton("caret-left", "Previous round", lambda: self.go_to(self.slider.value() - 1)),
            self.play,
            IconButton("caret-right", "Next round", lambda: self.go_to(self.slider.value() + 1)),
            spacing=0,
        )
        self.setLayout(row(buttons, self.speed, self.slider, self.position, stretch=self.slider))

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def set_length(self, stages: int) -> None:
        self.slider.setMaximum(stages)
        self._show_position()

    def go_to(self, stage: int) -> None:
        self.pause()
        self.slider.setValue(stage)

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self.play.set_icon("play", "Play")

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()

    def _play_or_pause(self) -> None:
        if self.playing:
            self.pause()
            return
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(1)
        self._timer.start()
        self.play.set_icon("pause", "Pause")

    def _tick(self) -> None:
        if self._stage.is_idle:
            self.slider.setValue(self.slider.value() + 1)
        if self.slider.value() == self.slider.maximum():
            self.pause()

    def _moved(self, stage: int) -> None:
        self.hurried = self._lull.isActive()
        self._lull.start()
        self._show_position()
        self._stage.want(stage)

    def _rest(self) -> None:
        if self.hurried:
            self.hurried = False
            self.rested.emit()

    def _show_position(self) -> None:
        stages = f"{self.slider.maximum():,}"
        self.position.setText(f"Round {self.slider.value():,} of {stages}")
        # A steady width, so that the slider stays put under the pointer.
        widest = f"Round {'0' * len(stages)} of {stages} "
        self.position.setMinimumWidth(self.position.fontMetrics().horizontalAdvance(widest))
