"""A step's question or task, and the means to answer it."""

from functools import partial
from string import ascii_lowercase

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QPushButton, QSizePolicy, QWidget

from engine.lessons.staging import Staged
from gui.lessons.offered import OfferedSettings
from gui.theme import theme
from gui.widgets.controls import Label, boxed, button, column, row
from gui.widgets.controls.layouts import UNLIMITED
from gui.workspace import Workspace

TICK = "  ✓"
_POLICY = QSizePolicy.Policy
_FIELD_WIDTH = 96
_STARTS_A_NUMBER = "0123456789.,-"


def one_line(label: Label, more: str = "") -> int:
    label.ensurePolished()
    return label.fontMetrics().horizontalAdvance(label.text() + more) + 2


def direction(across: bool) -> QBoxLayout.Direction:
    return QBoxLayout.Direction.LeftToRight if across else QBoxLayout.Direction.TopToBottom


class ChoiceButton(QPushButton):
    """Its text wraps, which a plain button's cannot."""

    def __init__(self, letter: str, text: str) -> None:
        super().__init__()
        self.setObjectName("tile")
        self.setAccessibleName(text)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(_POLICY.Ignored, _POLICY.Preferred)
        self.letter, self._words = Label(letter, role="heading"), Label(text, wrap=True)
        self.letter.setMinimumWidth(self.fontMetrics().height())
        self._row = row(self.letter, self._words, stretch=self._words, spacing=4, margins=(9, 4, 6, 4))
        self.setLayout(self._row)

    def sizeHint(self) -> QSize:
        return self._row.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._row.minimumSize()

    def unwrapped_width(self) -> int:
        return self.letter.minimumWidth() + one_line(self._words) + 26

    def close_as(self, right: bool, picked: bool) -> None:
        self.setProperty("outcome", "right" if right else "wrong" if picked else "")
        self.style().polish(self)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        if right or picked:
            self.letter.setText("✓" if right else "✗")
            self.setAccessibleDescription("The right answer" if right else "Your answer, which is wrong")


class Asking(QWidget):
    chosen = Signal(float)  # a choice's number, from 1
    typed = Signal(str)
    gave_up = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.answered = False  # or, of a task, done at least once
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
        self._last = row(self.reading, stretch=self.reading)
        self._box = column(self.prompt, self._changing, self._typing, self._last)
        self._box.addStretch(0)
        self.setLayout(self._box)
        self._strip = False
        self._widest_reading = 0

    def arrange(self, strip: bool) -> None:
        """In a strip, everything stands in one line, and the panel finds a place for `show_me`."""
        self._strip = strip
        self._last.removeWidget(self.show_me)
        if not strip:
            self._last.addWidget(self.show_me, 0, Qt.AlignmentFlag.AlignRight)
        self.field.setMaximumWidth(theme.px(_FIELD_WIDTH) if strip else UNLIMITED)
        self._typing.setSizePolicy(_POLICY.Fixed if strip else _POLICY.Preferred, _POLICY.Fixed)
        for box in (self._box, self._changing):
            box.setDirection(direction(across=strip))
        self._box.setSpacing(12 if strip else 6)
        if self.settings:
            self.settings.arrange(strip)
        self._share_width()

    def _share_width(self) -> None:
        """Each part is as wide as its words, and shrinks in proportion, so none wraps until all must."""
        changing: dict[QWidget, int] = {
            each: each.unwrapped_width() for each in filter(None, [self.settings, *self.choices])
        }
        prompt, reading = one_line(self.prompt), self._widest_reading
        for part, width in {**changing, self.prompt: prompt, self.reading: reading}.items():
            part.setMaximumWidth(width if self._strip else UNLIMITED)
            self._changing.setStretchFactor(part, width * self._strip)
        for index, share in enumerate((prompt, sum(changing.values()), 0, reading)):
            self._box.setStretch(index, share * self._strip)

    def ask(self, staged: Staged) -> None:
        step = staged.step
        self.clear()
        self.answered = False
        self.choices = [
            ChoiceButton(f"{letter})", text)
            for letter, text in zip(ascii_lowercase, staged.choices, strict=False)
        ]
        for number, choice in enumerate(self.choices, 1):
            choice.clicked.connect(partial(self._choose, number))
        self.settings = OfferedSettings(step, self._workspace) if step.offer else None
        for each in filter(None, [self.settings, *self.choices]):
            self._changing.addWidget(each)
        self.prompt.show_text(staged.prompt)
        self.field.clear()
        self.field.setPlaceholderText("Your guess")
        self._unit.setVisible(staged.in_percent)
        self._typing.setEnabled(True)
        self._check.show()
        self._typing.setVisible(bool(step.question and not staged.choices))
        self.show_me.setText("Show me" if step.task else "Show the answer")
        self.show_me.setVisible(bool(staged.prompt))
        self.hint("")
        self._widest_reading = 0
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
        self.show_me.hide()
        self.hide()

    def take_key(self, typed: str) -> bool:
        """A letter picks its choice and a digit starts a guess, wherever the keyboard was."""
        if self.answered or len(typed) != 1 or not self.isVisible():
            return False
        if typed.lower() in (letters := ascii_lowercase[: len(self.choices)]):
            self._choose(letters.index(typed.lower()) + 1)
        elif typed in _STARTS_A_NUMBER and self.field.isVisible():
            self.field.setFocus()
            self.field.setText(typed)
        else:
            return False
        return True

    def hint(self, text: str) -> None:
        self.reading.show_text(text)
        # It only grows, with room to spare, so that nothing shifts during a drag.
        if text and one_line(self.reading) > self._widest_reading:
            self._widest_reading = one_line(self.reading, 2 * TICK)
            self._share_width()

    def close_question(self, answer: float | None, guess: float | None) -> None:
        self.answered = True
        for number, choice in enumerate(self.choices, 1):
            choice.close_as(number == answer, number == guess)
        self._typing.setEnabled(False)
        self._check.hide()
        if guess is None:
            self._typing.hide()
        self.show_me.hide()
        self.hint("")

    def _choose(self, number: int) -> None:
        if not self.answered:
            self.chosen.emit(number)

    def _submit(self) -> None:
        self.typed.emit(self.field.text())
