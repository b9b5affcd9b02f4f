"""Telling the user what is going on: progress below, and problems above."""

from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal, Slot
from PySide6.QtWidgets import QFrame, QProgressBar, QStatusBar

from engine.wording import counted
from gui.marks import NO_MARKS
from gui.text import button_text, tooltip
from gui.widgets.controls import Label, ShortLabel, boxed, button, row
from gui.workspace import Workspace

# Work that ends sooner than this never shows a bar.
_QUIET_MS = 120
_COMPILING = "First start: compiling the code that fits models. This happens only once."


class StatusBar(QStatusBar):
    compiling = Signal(bool)  # any thread may send it

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._is_compiling = False
        self.setSizeGripEnabled(False)
        self.text = ShortLabel(role="muted")
        self.bar = QProgressBar()
        self.bar.setAccessibleName("Progress")
        self.bar.setTextVisible(False)
        self.bar.setFixedWidth(180)
        self.cancel = button("Cancel", workspace.cancel, role="link", tip="Stop the work in progress (Esc)")
        policy = self.cancel.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.cancel.setSizePolicy(policy)
        self.unmark = button("", self._clear_marks, role="link")
        parts = self.bar, self.cancel, self.text, self.unmark
        self.addWidget(boxed(row(*parts, stretch=self.text, margins=(10, 0, 10, 0))), 1)
        workspace.marks_changed.connect(self._show_marks)
        workspace.changed.connect(self._show_marks)
        self._show_marks()
        self._soon = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._soon.timeout.connect(self._show)
        for worker in workspace.workers:
            worker.changed.connect(self._changed)
        self.compiling.connect(self._note_compiling)
        self._show()

    @Slot(bool)
    def _note_compiling(self, is_compiling: bool) -> None:
        self._is_compiling = is_compiling
        self._changed()

    def _show_marks(self) -> None:
        """Marks follow the user from view to view, so there must be a way out of them in all."""
        marks = self._workspace.marks
        self.unmark.setVisible(bool(len(marks.row_ids)))
        self.unmark.setText(f"Unmark {counted(len(marks.row_ids), 'row')}")
        self.unmark.setToolTip(tooltip(marks.description))

    def _clear_marks(self) -> None:
        self._workspace.mark(NO_MARKS)

    def _changed(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _show(self) -> None:
        job = next((worker.current for worker in self._workspace.workers if worker.current), None)
        parts = [f"{job.title}: {job.message}" if job.message else f"{job.title}…"] if job else []
        if self._is_compiling:
            parts.append(_COMPILING)
        self.text.setText("    ".join(parts))
        self.bar.setVisible(bool(parts))
        self.cancel.setVisible(bool(job and job.cancellable))
        done = job.done if job else 0
        self.bar.setRange(0, 1000 if done else 0)
        self.bar.setValue(round(done * 1000))


class Banner(QFrame):
    """A message that stays until it is dismissed, and blocks nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.message = Label(wrap=True)
        self._on_action: Callable[[], object] | None = None
        self.action = button("", self._act)
        self.dismiss = button("Dismiss", self.hide)
        self.setLayout(
            row(self.message, self.action, self.dismiss, stretch=self.message, margins=(14, 7, 10, 7))
        )
        self.hide()

    def tell(self, message: str, action: str = "", on_action: Callable[[], object] | None = None) -> None:
        self.message.setText(message)
        self._on_action = on_action
        self.action.setText(button_text(action))
        self.action.setVisible(bool(action))
        self.show()

    def _act(self) -> None:
        self.hide()
        if self._on_action:
            self._on_action()
