"""Using any control at random, by mouse and keys."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QTableView,
)
from shiboken6 import isValid

from tests.stress.screen import turn

Key, LEFT, PLAIN = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
_TYPED = ("", "0", "1", "2", "3", "7", "12", "0.5", "0,01", "-1", "1e999", "1e-300", "nan", "<b>x</b>")
_KEYS = (
    *(Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down, Key.Key_PageUp, Key.Key_PageDown),
    *(Key.Key_Home, Key.Key_End, Key.Key_Space, Key.Key_Return, Key.Key_Plus, Key.Key_Minus),
)


def use(widget, random, meanwhile):
    """Returns what was done. `meanwhile` is called in the middle of some drags, as a shortcut could be."""
    try:
        return _use(_there(widget), random, meanwhile)
    except _Gone:
        return "cut short"


class _Gone(Exception):
    pass


def _there(widget):
    """Any event can take the widget away, and nobody could then send it the next."""
    if not (isValid(widget) and widget.isVisible() and widget.isEnabled()):
        raise _Gone
    return widget


def _use(widget, random, meanwhile):
    if isinstance(widget, QAbstractButton):
        QTest.mouseClick(widget, LEFT, pos=QPoint(min(8, widget.width() // 2), widget.height() // 2))
        return "click"
    if isinstance(widget, QComboBox) and not widget.isEditable():
        return _pick(widget, random)
    if isinstance(widget, QAbstractSpinBox | QLineEdit | QComboBox):
        return _type(widget, random)
    if random.random() < 0.2:
        key = random.choice(_KEYS)
        QTest.keyClick(widget, key)
        return key.name
    if isinstance(widget, QTableView) and random.random() < 0.25:
        widget = widget.horizontalHeader()
    surface = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
    moves = (*3 * (_click, _drag), _double_click, _wheel, _point_at, _ask_for_menu)
    return random.choice(moves)(surface, random, meanwhile)


def _pick(picker, random):
    if not picker.count():
        return "nothing to pick"
    index = random.randrange(picker.count())
    label = picker.itemText(index)
    picker.showPopup()
    picker.view().setCurrentIndex(picker.model().index(index, 0))
    QTest.keyClick(picker.view(), Key.Key_Return)
    return f"pick {label}"


def _type(field, random):
    field.setFocus()
    _there(field)
    if random.random() < 0.3:
        QTest.keyClick(field, random.choice((Key.Key_Up, Key.Key_Down)))
        return "step"
    text = random.choice(_TYPED)
    QTest.keyClick(field, Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClick(_there(field), Key.Key_Delete)
    QTest.keyClicks(_there(field), text)
    if random.random() < 0.9:
        QTest.keyClick(_there(field), Key.Key_Return)
    return f"type {text!r}"


def _point(widget, random, beyond=0.0):
    x, y = (random.uniform(-beyond, 1 + beyond) for _ in "xy")
    return QPoint(round(x * widget.width()), round(y * widget.height()))


def _click(widget, random, _):
    at = _point(widget, random)
    QTest.mouseMove(widget, at)
    QTest.mouseClick(_there(widget), LEFT, pos=at)
    return "click"


def _double_click(widget, random, _):
    at = _point(widget, random)
    QTest.mouseClick(widget, LEFT, pos=at)
    QTest.mouseDClick(_there(widget), LEFT, pos=at)
    _let_go(widget, at)
    return "double click"


def _wheel(widget, random, _):
    at, turned = QPointF(_point(widget, random)), QPoint(0, random.choice((-600, -120, 120, 600)))
    still = Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(
        at, widget.mapToGlobal(at), QPoint(), turned, Qt.MouseButton.NoButton, PLAIN, still, False
    )
    QApplication.sendEvent(widget, event)
    return "wheel"


def _drag(widget, random, meanwhile):
    at = _point(widget, random)
    QTest.mousePress(widget, LEFT, pos=at)
    for _ in range(random.randint(1, 3)):
        if random.random() < 0.08:
            meanwhile()
        turn()
        if not isValid(widget):
            raise _Gone
        at = _point(widget, random, beyond=0.15)
        QTest.mouseMove(widget, at)
    _let_go(widget, at)
    return "drag"


def _let_go(widget, at):
    """Even a widget that has been hidden meanwhile hears of it."""
    if isValid(widget):
        QTest.mouseRelease(widget, LEFT, pos=at)


def _point_at(widget, random, _):
    at = _point(widget, random)
    QTest.mouseMove(widget, at)
    QApplication.sendEvent(_there(widget), QHelpEvent(QEvent.Type.ToolTip, at, widget.mapToGlobal(at)))
    return "hover"


def _ask_for_menu(widget, random, _):
    at = _point(widget, random)
    QApplication.sendEvent(
        widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at))
    )
    return "context menu"
