"""One step's words: what to look at, what is asked, and why."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QWidget

from engine.lessons.staging import Staged, Verdict
from gui.lessons.asking import Asking
from gui.theme import theme
from gui.widgets.controls import Label, boxed, column, scrolling
from gui.workspace import Workspace

_SETTLING_MS = 30  # until the layout has made room


class Page(QWidget):
    """In a strip there are two columns, and the explanation takes the place of the opening words."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._strip = False
        self._has_question = False
        self.warning = Label(role="warning", wrap=True)
        self.text = Label(wrap=True)
        self.asking = Asking(workspace)
        self.verdict = Label(role="heading", wrap=True)
        self.explanation = Label(wrap=True)
        self.outcome = QFrame()
        self.outcome.setObjectName("outcome")
        self.outcome.setLayout(column(self.verdict, self.explanation, spacing=3, margins=(10, 7, 8, 8)))
        self._first = column(self.warning, self.text, None, spacing=10)
        self._second = column(self.asking, None, spacing=10)
        self._box = column(self._first, self._second, None, spacing=12, margins=(0, 0, 4, 0))
        self.area = scrolling(boxed(self._box))
        self.area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.area.setAccessibleName("The step's words")
        self.setLayout(column(self.area))
        self.arrange(strip=False)

    def arrange(self, strip: bool) -> None:
        self._strip = strip
        for part in (self._first, self._second):
            part.removeWidget(self.outcome)
        home = self._first if strip else self._second
        home.insertWidget(home.count() - 1, self.outcome)
        for label in (self.text, self.explanation, self.verdict, self.asking.prompt):
            label.setFont(theme.font(13 if strip else 14))
        self._box.setDirection(
            QBoxLayout.Direction.LeftToRight if strip else QBoxLayout.Direction.TopToBottom
        )
        self._box.setSpacing(18 if strip else 12)
        for index, share in enumerate((11, 8, 0) if strip else (0, 0, 1)):
            self._box.setStretch(index, share)
        self._show_text()

    def show_message(self, text: str, problem: str = "") -> None:
        self.asking.clear()
        self.text.setText(text)
        self.warn(problem)
        self._explain("", "")

    def show_step(self, staged: Staged) -> None:
        self.text.setText(staged.text)
        self.warn("\n".join(staged.doubts))
        self._has_question = bool(staged.prompt)
        self.asking.ask(staged)
        self._explain("", "" if staged.prompt else staged.explanation)
        self.area.verticalScrollBar().setValue(0)
        self._announce(f"{staged.step.title}. {staged.text} {staged.prompt}")

    def warn(self, problem: str) -> None:
        self.warning.setText(problem)
        self.warning.setVisible(bool(problem))

    def show_answer(self, staged: Staged, guess: float | None) -> None:
        self.asking.close_question(staged.answer, guess)
        opening = "" if guess is None else "Right." if staged.accepts(guess) else "Not quite."
        closing = "" if staged.choices else f"It is {staged.answer_text}."
        self._explain(f"{opening} {closing}".strip(), staged.explanation)

    def show_verdict(self, verdict: Verdict, settled: bool) -> None:
        """During a drag only the reading moves. The explanation stands for as long as it is true."""
        self.asking.hint(verdict.reading + "  ✓" * verdict.met)
        if settled:
            self._explain("Done." * verdict.met, verdict.explanation)

    def show_unchecked(self, problem: str) -> None:
        self.asking.hint(f"Cannot check this now. {problem}")
        self._explain("", "")

    def _explain(self, verdict: str, explanation: str) -> None:
        is_news = self.outcome.isHidden() and bool(verdict or explanation)
        for label, text in ((self.verdict, verdict), (self.explanation, explanation)):
            label.setText(text)
            label.setVisible(bool(text))
        self.outcome.setVisible(bool(verdict or explanation))
        self._show_text()
        if is_news and self._has_question:
            self._announce(f"{verdict} {explanation}")
            QTimer.singleShot(_SETTLING_MS, self, self._bring_outcome_into_view)

    def _bring_outcome_into_view(self) -> None:
        if not self.outcome.isHidden():
            self.area.verticalScrollBar().setValue(self.outcome.y() - theme.px(12))

    def _show_text(self) -> None:
        self.text.setHidden(
            not self.text.text() or (self._strip and self._has_question and not self.outcome.isHidden())
        )

    def _announce(self, words: str) -> None:
        if QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, words))
