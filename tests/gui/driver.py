"""Using the window as a person would."""

import time

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from engine.run import Spec
from tests.support import TARGETS, data_path

LEFT = Qt.MouseButton.LeftButton
PATIENCE_SECONDS = 120  # the first fit may have to compile


class Driver:
    def __init__(self, window):
        self.window = window
        self.workspace = window.workspace

    @property
    def host(self):
        return self.window.workbench.views.host

    @property
    def sidebar(self):
        return self.window.workbench.sidebar

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, "timed out"
            QApplication.processEvents()
            time.sleep(0.002)

    def settle(self):
        """Wait until all fitting and background work has reached the screen."""
        for _ in range(3):
            QApplication.processEvents()
            self.wait_until(lambda: self.workspace.settled)

    def open(self, source, target=None):
        """A path, or the name of a data set."""
        self.workspace.history.setClean()
        if isinstance(source, str):
            source, target = data_path(source), target or TARGETS[source]
        self.window.documents.open(source, target)
        self.settle()

    def add(self, learner, name="", balance="none", calibrate="none", **params):
        model_id = self.workspace.add_model(Spec(learner, params, balance, calibrate), name)
        self.settle()
        return model_id

    def show(self, key):
        self.workspace.show_view(key)
        self.settle()
        assert self.workspace.view == key
        return self.host.view

    def click(self, target, within=None):
        """A widget, or the text or accessible name of a visible button."""
        if isinstance(target, str):
            buttons = (within or self.window).findChildren(QAbstractButton)
            target = next(b for b in buttons if b.isVisible() and target in (b.text(), b.accessibleName()))
        QTest.mouseClick(target, LEFT)
        self.settle()

    def pick(self, picker, label):
        picker.showPopup()
        options = picker.view()
        options.setCurrentIndex(picker.model().index(picker.findText(label), 0))
        assert options.currentIndex().isValid(), f"{label} is not on offer"
        QTest.keyClick(options, Qt.Key.Key_Return)
        self.settle()

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def drag(self, plot, *points, release=True):
        """Through points in the plot's data coordinates. One point is a click."""
        QTest.mousePress(plot.viewport(), LEFT, pos=plot.pixel(*points[0]))
        for point in points[1:]:
            QTest.mouseMove(plot.viewport(), plot.pixel(*point))
        if release:
            QTest.mouseRelease(plot.viewport(), LEFT, pos=plot.pixel(*points[-1]))
        self.settle()

    def shot(self, path):
        QTest.qWait(150)
        self.window.grab().save(str(path))
