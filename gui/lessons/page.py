"""One step's words: what to look at, what is asked, and why."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from engine.lessons.staging import Staged, Verdict
from gui.lessons.asking import TICK, Asking, direction
from gui.theme import theme
from gui.widgets.controls import Label, boxed, column, scrolling
from gui.widgets.controls.layouts import UNLIMITED
from gui.workspace import Workspace

_TALLEST_STRIP = 150
_STRIP_GAPS = 24  # its spacing, and the padding of the outcome and of a field
_SETTLING_MS = 30  # until the layout has made room


class Page(QWidget):
    """In a strip, the explanation takes the place of the opening words."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._strip = False
        self._asks = self._is_task = False
        self._waiting = False
        self.warning = Label(role="warning", wrap=True)
        self.text = Label(wrap=True)
        self.asking = Asking(workspace)
        self.verdict = Label(role="heading", wrap=True)
        self.explanation = Label(wrap=True)
        self.outcome = QFrame()
        self.outcome.setObjectName("outcome")
        self._said = column(self.verdict, self.explanation, stretch=self.explanation)
        self.outcome.setLayout(self._said)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._box = column(self.warning, self.text, self.asking, self.outcome, None, margins=(0, 0, 4, 0))
        self._content = boxed(self._box)
        self.area = scrolling(self._content)
        self.area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.area.setAccessibleName("The step's words")
        self.setLayout(column(self.area))
        self._content.installEventFilter(self)

    def arrange(self, strip: bool) -> None:
        self._strip = strip
        self._place_outcome()
        self._box.setSpacing(5 if strip else 12)
        self._said.setDirection(direction(across=strip))
        self._said.setSpacing(12 if strip else 3)
        self._said.setContentsMargins(*((10, 3, 8, 3) if strip else (10, 7, 8, 8)))
        self.verdict.setWordWrap(not strip)
        self.asking.arrange(strip)
        self._show_text()
        self.setMinimumHeight(0)
        self.setMaximumHeight(UNLIMITED)
        self._fit()

    def _place_outcome(self) -> None:
        """A strip grows upwards, so a task's controls stay still only if they come last."""
        self._box.removeWidget(self.outcome)
        self._box.insertWidget(2 if self._strip and self._is_task else 3, self.outcome)
        for words in (self.text, self.outcome):
            self._box.setStretchFactor(words, 1000 * self._strip)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self._fit()
        return False

    def _fit(self) -> None:
        """A strip has room for two lines and the controls, so that the views seldom have to move."""
        if self._strip and not self._waiting:
            usual = 3 * self.text.fontMetrics().height() + _STRIP_GAPS
            needed = max(self._content.heightForWidth(self.width()), usual)
            self.setFixedHeight(min(needed, theme.px(_TALLEST_STRIP)))

    def show_message(self, text: str, problem: str = "") -> None:
        self._waiting = not problem
        self.asking.clear()
        self.text.setText(text)
        self.warn(problem)
        self._explain("", "")

    def show_step(self, staged: Staged) -> None:
        self._waiting = False
        self.text.setText(staged.text)
        self.warn("\n".join(staged.doubts))
        self._asks, self._is_task = bool(staged.prompt), staged.step.task is not None
        self._place_outcome()
        self.asking.ask(staged)
        self._explain("", "" if staged.prompt else staged.explanation)
        self.area.verticalScrollBar().setValue(0)
        self._announce(f"{staged.step.title}. {staged.text} {staged.prompt}")

    def warn(self, problem: str) -> None:
        self.warning.show_text(problem)

    def show_answer(self, staged: Staged, guess: float | None) -> None:
        self.asking.close_question(staged.answer, guess)
        opening = "" if guess is None else "Right." if staged.accepts(guess) else "Not quite."
        closing = "" if staged.choices else f"It is {staged.answer_text}."
        self._explain(f"{opening} {closing}".strip(), staged.explanation)

    def show_verdict(self, verdict: Verdict, settled: bool) -> None:
        """During a drag only the reading moves. The explanation stands for as long as it is true."""
        self.asking.hint(verdict.reading + TICK * verdict.met)
        if settled:
            self.asking.answered |= verdict.met
            self._explain("Done." * verdict.met, verdict.explanation)

    def show_unchecked(self, problem: str) -> None:
        self.asking.hint(f"Cannot check this now. {problem}")
        self._explain("", "")

    def _explain(self, verdict: str, explanation: str) -> None:
        is_news = self.outcome.isHidden() and bool(verdict or explanation)
        for label, text in ((self.verdict, verdict), (self.explanation, explanation)):
            label.show_text(text)
        self.outcome.setVisible(bool(verdict or explanation))
        self._show_text()
        if is_news and self._asks:
            self._announce(f"{verdict} {explanation}")
            QTimer.singleShot(_SETTLING_MS, self, self._bring_outcome_into_view)

    def _bring_outcome_into_view(self) -> None:
        if not self.outcome.isHidden():
            self.area.verticalScrollBar().setValue(self.outcome.y() - theme.px(12))

    def _show_text(self) -> None:
        self.text.setHidden(
            not self.text.text() or (self._strip and self._asks and not self.outcome.isHidden())
        )

    def _announce(self, words: str) -> None:
        if QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, words))
