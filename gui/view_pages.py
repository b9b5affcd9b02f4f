"""The views that have been built, each kept until the rows that it drew are gone."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from engine.data.prepare import Prepared
from gui.discarding import Bin
from gui.turns import in_turn
from gui.view import View
from gui.view_registry import VIEWS
from gui.widgets.controls import scrolling
from gui.workspace import Workspace

# Below this, what the user picked in a hidden view is worth more than the memory of its old rows.
_LARGE_BYTES = 20_000_000


class Page(QObject):
    """Building a view, styling it and drawing it are too long for one pause, so each has its turn."""

    opened = Signal(View)

    def __init__(self, key: str, workspace: Workspace) -> None:
        # A view too large for a small screen scrolls; it never forces the window to grow.
        area = scrolling(QWidget(), sideways=True)
        super().__init__(area)
        self.area, self._key, self._workspace = area, key, workspace
        self.view: View | None = None  # until it has opened
        self.drawn_from: Prepared | None = None
        self.subject: object = None  # what its picture is of, once it has one
        self._built: View | None = None
        self._abandoned = False
        for step in (self._build, self._style, self._open):
            in_turn(self, step)

    def stop_work(self) -> None:
        if self.view:
            self.view.background.drop_unfinished()

    def abandon(self) -> None:
        """A view that is not yet in the area would outlive it."""
        self._abandoned = True
        self.stop_work()
        if self._built and not self._built.parent():
            self._built.setParent(self.area)

    def _build(self) -> None:
        if self._abandoned:
            return
        self._built = VIEWS[self._key].load()(self._workspace)
        self._built.setObjectName(self._key)
        self._built.setAccessibleName(VIEWS[self._key].title)

    def _style(self) -> None:
        if self._built:
            self.area.setWidget(self._built)
            self._built.setAutoFillBackground(False)
            self.area.ensurePolished()

    def _open(self) -> None:
        self.view = self._built
        if self.view:
            self.opened.emit(self.view)


class Pages(QStackedWidget):
    opened = Signal(View)

    def __init__(self, workspace: Workspace, empty: QWidget) -> None:
        super().__init__()
        self.chosen: Page | None = None
        self._workspace, self._empty = workspace, empty
        self._kept: dict[str, Page] = {}
        self._bin = Bin(self)
        self.addWidget(empty)
        workspace.replaced.connect(self._forget_replaced_work)
        workspace.changed.connect(self._forget_large_old_rows)

    def choose(self, key: str) -> None:
        if key not in self._kept:
            self._kept[key] = Page(key, self._workspace)
            self._kept[key].opened.connect(self.opened)
            self.addWidget(self._kept[key].area)
        if self.chosen and self.chosen is not self._kept[key]:
            self.chosen.stop_work()
        self.chosen = self._kept[key]

    def put_on_top(self, widget: QWidget) -> None:
        """A drag outlasts the hiding of its view, and would go on to act on work that is no longer there."""
        for page in self._kept.values():
            if page.view and page.area is self.currentWidget() and page.area is not widget:
                page.view.setEnabled(False)
        self.setCurrentWidget(widget)

    def forget_all(self) -> None:
        for key in list(self._kept):
            self._forget(key)

    def _forget(self, key: str) -> None:
        page = self._kept[key]
        if page is self.chosen:
            self.chosen = None
        if page.area is self.currentWidget():
            self.put_on_top(self._empty)
        del self._kept[key]
        page.abandon()
        self.removeWidget(page.area)
        self._bin.take(page.area)

    def _forget_replaced_work(self) -> None:
        """A view holds on to the rows and models that it last drew, so it goes when they do."""
        table = self._workspace.analysis and self._workspace.analysis.table
        for key, page in list(self._kept.items()):
            if page.drawn_from and (page is not self.chosen or page.drawn_from.table is not table):
                self._forget(key)
            else:
                page.subject = None

    def _forget_large_old_rows(self) -> None:
        for key, page in list(self._kept.items()):
            rows = page.drawn_from
            old = rows is not self._workspace.prepared and page is not self.chosen
            if old and rows and rows.data.x.nbytes > _LARGE_BYTES:
                self._forget(key)
