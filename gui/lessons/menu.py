"""The Lessons menu."""

from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from engine.lessons.catalogue import catalogue
from gui.lessons.course import Course
from gui.text import button_text
from gui.theme import theme


class LessonsMenu(QMenu):
    def __init__(self, course: Course, parent: QWidget) -> None:
        super().__init__("&Lessons", parent)
        self._course = course
        for each in catalogue():
            self.addAction(button_text(f"{each.number}. {each.title}"), partial(course.open, each.path))
        self.addSeparator()
        self.addAction("&Open a lesson file…", course.ask_and_open)
        self.addSeparator()
        self._in_a_lesson = [
            self.addAction("&Next step", QKeySequence("Alt+Right"), lambda: course.player.move(1)),
            self.addAction("&Previous step", QKeySequence("Alt+Left"), lambda: course.player.move(-1)),
            self.addAction("&Show me", QKeySequence("Ctrl+Return"), lambda: course.player.reveal()),
            self.addAction(
                "&Go to the lesson panel", QKeySequence("F6"), lambda: course.player.panel.take_focus()
            ),
            self.addAction(
                "&Fold or unfold the panel", QKeySequence("Ctrl+L"), lambda: course.player.panel.fold()
            ),
            self.addAction("&Read the file again", course.reopen),
            self.addAction("&Leave the lesson", course.leave),
        ]
        self._clicker = [
            QShortcut(QKeySequence("PgDown"), parent.window(), lambda: course.player.advance()),
            QShortcut(QKeySequence("PgUp"), parent.window(), lambda: course.player.move(-1)),
        ]
        course.changed.connect(self._follow)
        theme.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        for action in self._in_a_lesson:
            action.setEnabled(self._course.active)
        # A presenter's clicker sends the page keys. At a desk they belong to the tables.
        for shortcut in self._clicker:
            shortcut.setEnabled(self._course.active and theme.presenting)
