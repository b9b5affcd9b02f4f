"""A step's question or task, and the means to answer it."""

from functools import partial
from string import ascii_lowercase

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QPushButton, QSizePolicy, QWidget

from engine.lessons.staging import Staged
from gui.lessons.offered import OfferedSettings
from gui.theme import theme
from gui.widgets.controls import Label, boxed, button, column, row
from gui.workspace import Workspace

TICK = "  ✓"
_SETTINGS_WIDTH = 220


def _one_line(label: Label, more: str = "") -> int:
    label.ensurePolished()
    return label.fontMetrics().horizontalAdvance(label.text() + more)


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

    def unwrapped_width(self) -> int:
        return self.letter.minimumWidth() + _one_line(self._words) + 24

    def close_as(self, right: bool, picked: bool) -> None:
        self.setEnabled(right or picked)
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
        self._last = row(self.reading, self.show_me, stretch=self.reading)
        self._last.setAlignment(self.show_me, Qt.AlignmentFlag.AlignRight)
        self._box = column(self.prompt, self._changing, self._typing, self._last)
        self.setLayout(self._box)
        self._strip = False
        self._widest_reading = 0

    def arrange(self, strip: bool) -> None:
        """In a strip, everything stands in one line."""
        self._strip = strip
        for box in (self._box, self._changing):
            box.setDirection(direction(across=strip))
        self._box.setSpacing(12 if strip else 6)
        if self.settings:
            self.settings.arrange(strip)
        self._share_width()

    def _share_width(self) -> None:
        """Each part gets its share by the length of its words, so that none wraps until all must."""
        widths = [choice.unwrapped_width() for choice in self.choices]
        for choice, width in zip(self.choices, widths, strict=True):
            self._changing.setStretchFactor(choice, width * self._strip)
        reading = self._widest_reading and self._widest_reading + self.show_me.sizeHint().width()
        changing = sum(widths) + theme.px(_SETTINGS_WIDTH) * bool(self.settings)
        for index, share in enumerate((_one_line(self.prompt), changing, 0, reading)):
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
        self.hide()

    def hint(self, text: str) -> None:
        self.reading.show_text(text)
        # It only grows, with room to spare, so that nothing shifts during a drag.
        if text and _one_line(self.reading) > self._widest_reading:
            self._widest_reading = _one_line(self.reading, 2 * TICK)
            self._share_width()

    def close_question(self, answer: float | None, guess: float | None) -> None:
        self.answered = True
        for number, choice in enumerate(self.choices, 1):
            choice.close_as(number == answer, number == guess)
        self._typing.setEnabled(False)
        if guess is None:
            self._typing.hide()
        self.show_me.hide()
        self.hint("")

    def _choose(self, number: int) -> None:
        if not self.answered:
            self.chosen.emit(number)

    def _submit(self) -> None:
        self.typed.emit(self.field.text())
