"""A step's question or task, and the means to answer it."""

from dataclasses import replace
from functools import partial
from string import ascii_uppercase
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QPushButton, QSizePolicy, QWidget

from engine.analysis import ModelEntry
from engine.lessons.lesson import Step
from engine.lessons.staging import Staged
from engine.models.registry import learner
from engine.run import BALANCE, CALIBRATE
from gui.widgets.controls import Label, boxed, button, column, row
from gui.widgets.parameter_form import ParameterForm
from gui.workspace import Workspace


def direction(across: bool) -> QBoxLayout.Direction:
    return QBoxLayout.Direction.LeftToRight if across else QBoxLayout.Direction.TopToBottom


class ChoiceButton(QPushButton):
    """Its text wraps, which a plain button's cannot."""

    def __init__(self, letter: str, text: str) -> None:
        super().__init__()
        self.setObjectName("tile")
        self.setAccessibleName(text)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.letter, self._words = Label(letter, role="heading"), Label(text, wrap=True)
        self.letter.setMinimumWidth(self.fontMetrics().height())
        self._row = row(self.letter, self._words, stretch=self._words, spacing=4, margins=(9, 4, 6, 4))
        self.setLayout(self._row)

    def sizeHint(self) -> QSize:
        return self._row.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._row.minimumSize()

    def close_as(self, right: bool, picked: bool) -> None:
        self.setEnabled(right or picked)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        if right or picked:
            self.letter.setText("✓" if right else "✗")
            self.setAccessibleDescription("The right answer" if right else "Your answer, which is wrong")


class OfferedSettings(ParameterForm):
    """A few settings of the step's model, so that the sidebar can stay away."""

    def __init__(self, step: Step, workspace: Workspace) -> None:
        self._model_id = step.start.selected
        self._learner = step.start.models[self._model_id][1].learner
        known = {each.name: each for each in (*learner(self._learner).parameters, BALANCE, CALIBRATE)}
        assert workspace.prepared
        super().__init__([replace(known[name], advanced=False) for name in step.offer], workspace.prepared)
        self._workspace = workspace
        self.edited.connect(self._apply)
        workspace.changed.connect(self._follow)
        self._follow()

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


class Asking(QWidget):
    chosen = Signal(float)  # a choice's number, from 1
    typed = Signal(str)
    gave_up = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.answered = False
        self.answered_by_doing = False
        self.choices: list[ChoiceButton] = []
        self.settings: OfferedSettings | None = None
        self.prompt = Label(role="heading", wrap=True)
        self.field = QLineEdit()
        self.field.setAccessibleName("Your answer")
        self.field.returnPressed.connect(self._submit)
        self._unit = Label("%")
        self._check = button("Check", self._submit)
        self._typing = boxed(row(self.field, self._unit, self._check, spacing=6))
        self.reading = Label(wrap=True)
        self.show_me = button("Show me", self.gave_up.emit, role="link")
        self._changing = column(spacing=4)
        self._last = row(self.reading, self.show_me, stretch=self.reading)
        self._last.setAlignment(self.show_me, Qt.AlignmentFlag.AlignRight)
        self._box = column(self.prompt, self._changing, self._typing, self._last)
        self.setLayout(self._box)
        self._strip = False

    def arrange(self, strip: bool) -> None:
        """In a strip, everything stands in one line."""
        self._strip = strip
        for box in (self._box, self._changing):
            box.setDirection(direction(across=strip))
        self._box.setSpacing(12 if strip else 6)
        shares = (4, 9, 0, 0) if self.choices else (4, 3 * bool(self.settings), 2, 2 * self.answered_by_doing)
        for index, share in enumerate(shares):
            self._box.setStretch(index, share * strip)

    def ask(self, staged: Staged) -> None:
        step = staged.step
        self.clear()
        self.answered, self.answered_by_doing = False, step.task is not None
        self.choices = [
            ChoiceButton(letter, text) for letter, text in zip(ascii_uppercase, staged.choices, strict=False)
        ]
        for number, choice in enumerate(self.choices, 1):
            choice.clicked.connect(partial(self._choose, number))
        self.settings = OfferedSettings(step, self._workspace) if step.offer else None
        for each in filter(None, [self.settings, *self.choices]):
            self._changing.addWidget(each, 1)
        self.prompt.show_text(staged.prompt)
        self.field.clear()
        self.field.setPlaceholderText("Your guess")
        self._unit.setVisible(staged.in_percent)
        self._typing.setEnabled(True)
        self._typing.setVisible(bool(step.question and not staged.choices))
        self.show_me.setText("Show me" if step.task else "Show the answer")
        self.show_me.setVisible(bool(staged.prompt))
        self.hint("")
        self.arrange(self._strip)
        self.setVisible(bool(staged.prompt or step.offer))

    def in_tab_order(self) -> list[QWidget]:
        settings = self.settings.fields.values() if self.settings else ()
        return [*settings, *self.choices, self.field, self._check, self.show_me]

    def clear(self) -> None:
        for each in filter(None, [self.settings, *self.choices]):
            each.hide()
            each.deleteLater()
        self.choices, self.settings = [], None
        self.hide()

    def hint(self, text: str) -> None:
        self.reading.show_text(text)

    def close_question(self, answer: float | None, guess: float | None) -> None:
        self.answered = True
        for number, choice in enumerate(self.choices, 1):
            choice.close_as(number == answer, number == guess)
        self._typing.setEnabled(False)
        self.show_me.hide()
        self.hint("")

    def _choose(self, number: int) -> None:
        if not self.answered:
            self.chosen.emit(number)

    def _submit(self) -> None:
        self.typed.emit(self.field.text())
