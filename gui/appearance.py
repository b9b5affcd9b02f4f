"""The View menu's choices of colours, text size and presentation mode."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from gui.settings import settings
from gui.theme import theme

_SCHEMES = {"system": "Follow the s&ystem", "light": "&Light", "dark": "&Dark"}
_ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0)


def remembered_appearance() -> tuple[str, float]:
    scheme, zoom = str(settings().value("scheme")), str(settings().value("zoom"))
    return scheme if scheme in _SCHEMES else "system", next((z for z in _ZOOMS if str(z) == zoom), 1.0)


class Appearance(QObject):
    def __init__(self, window: QMainWindow, menu: QMenu) -> None:
        super().__init__(window)
        self._window = window
        self._state_before = Qt.WindowState.WindowNoState
        self.present = menu.addAction("&Presentation mode", QKeySequence("F5"), self._present)
        self.present.setCheckable(True)
        self.sidebar = menu.addAction("&Sidebar", QKeySequence("Ctrl+B"), lambda: None)
        self.sidebar.setCheckable(True)
        self.sidebar.setChecked(True)
        menu.addSeparator()
        larger = menu.addAction("Lar&ger text", partial(self._zoom, 1))
        larger.setShortcuts([QKeySequence(QKeySequence.StandardKey.ZoomIn), QKeySequence("Ctrl+=")])
        menu.addAction("S&maller text", QKeySequence.StandardKey.ZoomOut, partial(self._zoom, -1))
        menu.addAction("&Normal text size", QKeySequence("Ctrl+0"), partial(self._zoom, 0))
        menu.addSeparator()
        schemes = QActionGroup(menu)
        for scheme, title in _SCHEMES.items():
            action = schemes.addAction(menu.addAction(title, partial(self._choose_scheme, scheme)))
            action.setCheckable(True)
            action.setChecked(scheme == theme.scheme)

    def _present(self) -> None:
        presenting = self.present.isChecked()
        if presenting:
            self._state_before = self._window.windowState()
            theme.present_on(self._window.screen().size())
        self.sidebar.setChecked(not presenting)
        self._window.setWindowState(Qt.WindowState.WindowFullScreen if presenting else self._state_before)
        theme.choose(presenting=presenting)

    def _zoom(self, step: int) -> None:
        index = min(max(_ZOOMS.index(theme.zoom) + step, 0), len(_ZOOMS) - 1)
        theme.choose(zoom=_ZOOMS[index] if step else 1.0)
        settings().setValue("zoom", str(theme.zoom))

    def _choose_scheme(self, scheme: str) -> None:
        theme.choose(scheme)
        settings().setValue("scheme", scheme)
