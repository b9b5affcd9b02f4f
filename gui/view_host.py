"""Shows one view: refreshes it when needed, dims it while it is out of date, and explains an empty one."""

from functools import partial
from typing import Any, cast
from weakref import ref

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGraphicsView, QScrollArea, QStackedWidget, QWidget

from engine.data.prepare import Prepared
from engine.errors import explain
from gui.discarding import Bin
from gui.fits import STOPPED
from gui.theme import faded, theme
from gui.turns import in_turn
from gui.view import Missing, View
from gui.view_registry import VIEWS
from gui.widgets.controls import Label, button, column, row, scrolling
from gui.widgets.empty_state import EmptyState
from gui.workspace import Workspace

# Quick work ends before the dimming would begin, so nothing flickers.
_DIM_DELAY_MS = 120
# Below this, what the user picked in a hidden view is worth more than the memory of its old rows.
_LARGE_BYTES = 20_000_000


class _Veil(QWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        QPainter(self).fillRect(self.rect(), faded(theme.colours.window, 0.6))


class ViewHost(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.view: View | None = None
        self.live = False  # the view is on show and matches the workspace
        self._views: dict[str, tuple[View, QWidget]] = {}
        self._pictured: dict[str, object] = {}  # what each view last drew, of the work now open
        self._drawn_from: dict[str, Prepared] = {}
        self._opening: set[View] = set()
        self._bin = Bin(self)
        self._stack = QStackedWidget()
        self.empty = EmptyState()
        self._stack.addWidget(self.empty)
        self.caption = Label(wrap=True)
        self.warning = Label(role="warning", wrap=True)
        self._again = button("Try again", self._try_again, role="link")
        trouble = row(self.warning, self._again, stretch=self.warning)
        trouble.addStretch()  # with both hidden, the row would otherwise cap the footer's width
        footer = column(self.caption, trouble, spacing=2)
        footer.setContentsMargins(4, 0, 4, 0)
        self.setLayout(column(self._stack, footer, stretch=self._stack))

        self._veil = _Veil(self)
        self._veil.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._veil.hide()
        self._dim_soon = QTimer(self, singleShot=True, interval=_DIM_DELAY_MS)
        self._dim_soon.timeout.connect(self._veil.show)

        workspace.replaced.connect(self._forget_replaced_work)
        workspace.changed.connect(self._forget_large_old_rows)
        workspace.changed.connect(self.refresh)
        theme.changed.connect(self.refresh)
        workspace.threshold_moved.connect(lambda: self._pass_on("threshold_moved"))
        workspace.threshold_settled.connect(lambda: self._pass_on("threshold_settled"))
        workspace.marks_changed.connect(lambda: self._pass_on("marks_changed"))
        workspace.case_changed.connect(lambda: self._pass_on("case_changed"))
        workspace.fits.grew.connect(lambda: self._pass_on("ensemble_grew"))

    def show_view(self, key: str) -> None:
        """Takes effect at the next refresh."""
        if key not in self._views:
            view = VIEWS[key].load()(self.workspace)
            view.setObjectName(key)
            view.setAccessibleName(VIEWS[key].title)
            view.said.connect(self._show_caption)
            view.background.arrived.connect(self.refresh)
            # A view too large for a small screen scrolls; it never forces the window to grow.
            page = scrolling(QWidget(), sideways=True)
            self._views[key] = view, page
            self._stack.addWidget(page)
            # Building a view, styling it and drawing it are too long for one pause.
            in_turn(page, partial(_mount, view, page))
            in_turn(page, partial(self._open, view))
            self._opening.add(view)
        if self.view and self.view is not self._views[key][0]:
            self.view.background.drop_unfinished()
            self.live = False
        self.view = self._views[key][0]

    def _open(self, view: View) -> None:
        self._opening.discard(view)
        if view is self.view:
            self.refresh()

    def forget_views(self) -> None:
        """Each view is built anew, with its controls at their defaults, when it is next shown."""
        for key in list(self._views):
            self._forget(key)

    def _forget(self, key: str) -> None:
        view, page = self._views.pop(key)
        self._opening.discard(view)
        self._pictured.pop(key, None)
        self._drawn_from.pop(key, None)
        if view is self.view:
            self.view, self.live = None, False
            self._stack.setCurrentWidget(self.empty)
        view.background.drop_unfinished()
        self._stack.removeWidget(page)
        self._bin.take(page)

    def _forget_replaced_work(self) -> None:
        """A view holds on to the rows and models that it last drew, so it goes when they do."""
        table = self.workspace.analysis and self.workspace.analysis.table
        for key, prepared in list(self._drawn_from.items()):
            if self._views[key][0] is not self.view or prepared.table is not table:
                self._forget(key)
        self._pictured = dict.fromkeys(self._pictured)

    def _forget_large_old_rows(self) -> None:
        for key, prepared in list(self._drawn_from.items()):
            old = prepared is not self.workspace.prepared and self._views[key][0] is not self.view
            if old and prepared.data.x.nbytes > _LARGE_BYTES:
                self._forget(key)

    def refresh(self) -> None:
        view, workspace = self.view, self.workspace
        if view is None or workspace.analysis is None:
            self.live = False
            self._stack.setCurrentWidget(self.empty)
            return
        page = self._views[view.objectName()][1]
        fit = workspace.fit if view.needs_run else None
        if view in self._opening:
            self._explain(Missing(""))
        elif workspace.prepared is None or (fit and fit.run is None and fit.pending):
            self._wait(view, page)
        elif missing := self._missing(view):
            self._explain(missing)
        else:
            self._draw(view, page)

    def _missing(self, view: View) -> Missing | None:
        fit = self.workspace.fit
        if view.needs_run and fit and fit.run is None:
            return Missing(
                fit.problem, "Fit again" if fit.problem == STOPPED else "", self.workspace.fits.retry
            )
        return view.missing()

    def _draw(self, view: View, page: QWidget) -> None:
        assert self.workspace.prepared
        self._drawn_from[view.objectName()] = self.workspace.prepared
        self.live = True
        view.setEnabled(True)
        self._stack.setCurrentWidget(page)
        view.background.begin_round()
        try:
            view.refresh()
        except Exception as error:
            self._explain(Missing(explain(error)))
            return
        if not self._picture_is_its_own(view) or not (view.caption or view.background.failed):
            view.setEnabled(False)  # its controls would act on nothing, or on another model or table
        self._dim(view.outdated or view.background.waiting or bool(view.background.problem))
        self._show_caption()
        _settle_plots(view)

    def _picture_is_its_own(self, view: View) -> bool:
        """False while it lacks a result, and has drawn only in part, or another model, or other rows."""
        workspace, entry = self.workspace, self.workspace.entry
        assert workspace.prepared
        subject = (entry.id, entry.spec.learner, ref(workspace.prepared)) if view.needs_run and entry else ()
        cancelled = view.background.problem and not view.background.failed
        if not (view.background.waiting or cancelled):
            self._pictured[view.objectName()] = subject
        return self._pictured.get(view.objectName()) == subject

    def _wait(self, view: View, page: QWidget) -> None:
        if self._stack.currentWidget() is page:
            # The old picture stays, but there is nothing behind it to click on.
            self.live = False
            view.setEnabled(False)
            self._dim(True)
        else:
            entry = self.workspace.entry
            self._explain(
                Missing(f"Fitting {entry.name}…" if entry and view.needs_run else "Preparing the data…")
            )

    def _explain(self, missing: Missing) -> None:
        self.live = False
        self.empty.explain(missing.message, missing.action, missing.on_action)
        self._stack.setCurrentWidget(self.empty)
        self._dim(False)
        self._show_caption()

    def _pass_on(self, hook: str) -> None:
        if self.live and self.view:
            getattr(self.view, hook)()

    def _show_caption(self) -> None:
        view = self.view if self.live else None
        fit = self.workspace.fit if view and view.needs_run else None
        problem = (view.background.problem if view else "") or (
            f"Not validated. {fit.problem}" if fit and fit.problem else ""
        )
        self.caption.setText(view.caption if view and not view.background.problem else "")
        self.warning.setText(problem or (view.warning if view else ""))
        self.warning.setVisible(bool(self.warning.text()))
        self._again.setVisible(bool(problem))

    def _try_again(self) -> None:
        if self.view:
            self.view.background.drop_unfinished()
        self.workspace.fits.retry()

    def _dim(self, dimmed: bool) -> None:
        if not dimmed:
            self._dim_soon.stop()
            self._veil.hide()
        elif not self._dim_soon.isActive():
            self._veil.setGeometry(self._stack.geometry())
            self._veil.raise_()
            self._dim_soon.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._veil.setGeometry(self._stack.geometry())


def _mount(view: View, page: QScrollArea) -> None:
    page.setWidget(view)
    view.setAutoFillBackground(False)
    page.ensurePolished()


def _settle_plots(view: View) -> None:
    """A plot that found its size and range only while being painted would be painted again."""
    QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    for plot in view.findChildren(QGraphicsView):
        if plot.isVisible():
            cast(Any, plot.scene()).prepareForPaint()
