"""The frame of a lesson: beside the views or, where the window is too narrow for that, beneath them."""

from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QMenu, QWidget

from engine.lessons.lesson import Lesson
from engine.lessons.staging import Staged
from gui.lessons.asking import direction, one_line
from gui.lessons.page import Page
from gui.text import button_text
from gui.theme import theme
from gui.widgets.controls import IconButton, Label, ShortLabel, boxed, button, opens_menu, row
from gui.widgets.controls.layouts import UNLIMITED

if TYPE_CHECKING:
    from gui.main_window import MainWindow

_WIDTH = 322
_ROOM_FOR_VIEWS = 900
_WIDTH_FOR_NAME = 960  # a narrower strip gives only the lesson's number
_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
_HEIGHT_FOR_ALL = 680  # in a lower window, a strip takes the room of the tabs and the status bar


class Panel(QFrame):
    step_asked = Signal(int)
    moved = Signal(int)
    restarted = Signal()
    left = Signal()

    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self.setAccessibleName("Lesson")
        self._window = window
        self._sidebar_wanted = window.menus.appearance.sidebar
        self._arranged: tuple[object, ...] = ()
        self._titles: list[str] = []
        self._after_last = ""
        self._number: int | None = None
        self._index = 0
        self.folded = False
        self.strip = False
        self.name = ShortLabel(role="muted")
        self.title = Label(role="title", wrap=True)
        self.page = Page(window.workspace)
        self.back = button("Back", partial(self.moved.emit, -1), tip="The previous step (Alt+Left)")
        self.place = button("", lambda: None, role="link", tip="Go to any step")
        self.steps = QMenu(self)
        opens_menu(self.place, self.steps)
        self.next = button("Next", partial(self.moved.emit, 1), "primary", "The next step (Alt+Right)")
        self._moving = boxed(row(self.back, None, self.place, None, self.next))
        self._fold = IconButton("caret-down", "Fold the panel", self.fold)
        again = IconButton("arrow-counter-clockwise", "Start this step again", self.restarted.emit)
        self._tools = boxed(
            row(again, self._fold, IconButton("x", "Leave the lesson", self.left.emit), spacing=0)
        )
        self._grid = QGridLayout(self)
        self.hide()
        window.body.addWidget(self)
        window.installEventFilter(self)
        # Before the sidebar comes and after it has gone, or the window would be widened to hold both.
        for signal in (theme.changed, self._sidebar_wanted.changed, self._sidebar_wanted.toggled):
            signal.connect(self._arrange)

    def begin(self, lesson: Lesson, number: int | None, after_last: str) -> None:
        """Only a lesson that ships with the app has a number."""
        self._number = number
        self.name.setText(f"{number}. {lesson.title}" if number else lesson.title)
        self._titles, self._after_last = [step.title for step in lesson.steps], after_last
        self.steps.clear()
        for index, title in enumerate(self._titles):
            action = self.steps.addAction(
                button_text(f"{index + 1}. {title}"), partial(self.step_asked.emit, index)
            )
            action.setCheckable(True)
        self.show()
        self._arrange()

    def end(self) -> None:
        self.hide()
        self.page.show_message("")
        self._arrange()

    def show_place(self, index: int) -> None:
        self.title.setText(self._titles[index])
        self._index = index
        self._fit_heading()
        self.next.setText(self._after_last if index + 1 == len(self._titles) else "Next")
        if index == 0 and self.back.hasFocus():
            self.next.setFocus()
        self.back.setEnabled(index > 0)
        for number, action in enumerate(self.steps.actions()):
            action.setChecked(number == index)

    def _fit_heading(self) -> None:
        self.title.setMaximumWidth(one_line(self.title) if self.strip else UNLIMITED)
        step = f"Lesson {self._number}, step" if self._number and self.name.isHidden() else "Step"
        self.place.setText(f"{step} {self._index + 1} of {len(self._titles)}")

    def show_step(self, staged: Staged) -> None:
        self.show_place(staged.step.number - 1)
        self.page.show_step(staged)
        order = [self.page.area, *self.page.asking.in_tab_order(), self.next, self.back, self.place]
        for first, second in pairwise([*order, *self._tools.findChildren(IconButton)]):
            self.setTabOrder(first, second)

    def take_focus(self) -> None:
        (self.next if self.folded else self.page.area).setFocus()

    def fold(self) -> None:
        """Down to one line, which leaves the views nearly all of the window."""
        self.folded = not self.folded
        self._arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        elif event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):  # which nothing took
            return not event.modifiers() & _COMMAND_KEYS and self.page.asking.take_key(event.text())
        return False

    def _arrange(self) -> None:
        window, sidebar = self._window, self._window.workbench.sidebar
        beside = sidebar.minimumWidth() * (self._sidebar_wanted.isChecked() or not sidebar.isHidden())
        self.strip = self.folded or window.width() - beside < theme.px(_WIDTH + _ROOM_FOR_VIEWS)
        low = window.height() < theme.px(_HEIGHT_FOR_ALL)
        for bar in (window.workbench.views.strip, window.status):
            bar.setHidden(self.strip and low and not self.folded and not self.isHidden())
        if self._arranged != (state := (self.strip, self.folded, theme.px(100))):
            self._arranged = state
            self._take_shape(self.strip)
        self.name.setHidden(self.strip and window.width() < theme.px(_WIDTH_FOR_NAME))
        self._fit_heading()

    def _take_shape(self, strip: bool) -> None:
        self.setObjectName("strip" if strip else "panel")
        for part in (self, *self.findChildren(Label)):
            part.style().unpolish(part)
            part.style().polish(part)
        self._window.body.setDirection(direction(across=not strip))
        self.setMinimumWidth(0 if strip else theme.px(_WIDTH))
        self.setMaximumWidth(UNLIMITED if strip else theme.px(_WIDTH))
        self.page.setHidden(self.folded)
        self._grid.removeWidget(self.page.asking.show_me)
        self.page.arrange(strip)
        self._fold.set_icon(
            *(("caret-up", "Unfold the panel") if self.folded else ("caret-down", "Fold the panel"))
        )
        if strip:
            top = (self.title, self.name, self.page.asking.show_me, self._moving, self._tools)
            self._lay_out({part: (0, place, 1) for place, part in enumerate(top)} | {self.page: (1, 0, 5)})
        else:
            across = {self.title: (1, 0, 3), self.page: (2, 0, 3), self._moving: (3, 0, 3)}
            self._lay_out({self.name: (0, 0, 2), self._tools: (0, 2, 1), **across})

    def _lay_out(self, places: dict[QWidget, tuple[int, int, int]]) -> None:
        """Each part's row, column and number of columns."""
        grid = self._grid
        for part in self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            grid.removeWidget(part)
        for part, (line, first, columns) in places.items():
            grid.addWidget(part, line, first, 1, columns)
        grid.setContentsMargins(*((14, 5, 8, 5) if self.strip else (14, 6, 10, 10)))
        grid.setVerticalSpacing(3 if self.strip else 7)
        grid.setHorizontalSpacing(14 if self.strip else 6)
        grid.setColumnStretch(0, 1000)  # in a strip, the name has what the title leaves
        grid.setColumnStretch(1, int(self.strip))
        grid.setRowStretch(2, int(not self.strip))
