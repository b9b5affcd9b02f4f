"""Shows one view: refreshes it when needed, dims it while it is out of date, and explains an empty one."""

from typing import Any, cast
from weakref import ref

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QGraphicsView, QWidget

from engine.errors import explain
from gui.fits import STOPPED
from gui.theme import faded, theme
from gui.view import Missing, View
from gui.view_pages import Page, Pages
from gui.widgets.controls import Label, button, column, row
from gui.widgets.empty_state import EmptyState
from gui.workspace import Workspace

# Quick work ends before the dimming would begin, so nothing flickers.
_DIM_DELAY_MS = 120


class _Veil(QWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        QPainter(self).fillRect(self.rect(), faded(theme.colours.window, 0.6))


class ViewHost(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._drawn: View | None = None
        self._captioned = ""  # the key of the view that the caption is about
        self.empty = EmptyState()
        self._stack = Pages(workspace, self.empty)
        self._stack.opened.connect(self._take_up)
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

        workspace.changed.connect(self.refresh)
        theme.changed.connect(self.refresh)
        workspace.threshold_moved.connect(lambda: self._pass_on("threshold_moved"))
        workspace.threshold_settled.connect(lambda: self._pass_on("threshold_settled"))
        workspace.marks_changed.connect(lambda: self._pass_on("marks_changed"))
        workspace.case_changed.connect(lambda: self._pass_on("case_changed"))
        workspace.fits.grew.connect(lambda: self._pass_on("ensemble_grew"))

    @property
    def view(self) -> View | None:
        return self._stack.chosen.view if self._stack.chosen else None

    @property
    def live(self) -> bool:
        """The view is on show and matches the workspace."""
        return self.view is not None and self.view is self._drawn

    def show_view(self, key: str) -> None:
        """Takes effect at the next refresh or, for a view that has to be built, once it has been."""
        before = self._stack.chosen
        self._stack.choose(key)
        if self._stack.chosen is not before:
            self._drawn = None

    def forget_views(self) -> None:
        """Each view is built anew, with its controls at their defaults, when it is next shown."""
        self._stack.forget_all()

    def _take_up(self, view: View) -> None:
        view.said.connect(self._show_caption)
        view.background.arrived.connect(self.refresh)
        if view is self.view:
            self.refresh()

    def refresh(self) -> None:
        view, page, workspace = self.view, self._stack.chosen, self.workspace
        if view is None or page is None or workspace.analysis is None:
            self._explain(Missing(""))
            return
        fit = workspace.fit if view.needs_run else None
        if workspace.prepared is None or (fit and fit.run is None and fit.pending):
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

    def _draw(self, view: View, page: Page) -> None:
        self._drawn, page.drawn_from = view, self.workspace.prepared
        view.setEnabled(True)
        self._stack.put_on_top(page.area)
        view.background.begin_round()
        try:
            view.refresh()
        except Exception as error:
            self._explain(Missing(explain(error)))
            return
        if not self._picture_is_its_own(view, page) or not (view.caption or view.background.failed):
            view.setEnabled(False)  # its controls would act on nothing, or on another model or table
        self._dim(view.outdated or view.background.waiting or bool(view.background.problem))
        self._show_caption()
        _settle_plots(view)

    def _picture_is_its_own(self, view: View, page: Page) -> bool:
        """False while it lacks a result, and has drawn only in part, or another model, or other rows."""
        workspace, entry = self.workspace, self.workspace.entry
        assert workspace.prepared
        subject = (entry.id, entry.spec.learner, ref(workspace.prepared)) if view.needs_run and entry else ()
        cancelled = view.background.problem and not view.background.failed
        if not (view.background.waiting or cancelled):
            page.subject = subject
        return page.subject == subject

    def _wait(self, view: View, page: Page) -> None:
        if self._stack.currentWidget() is page.area:
            # The old picture stays, but there is nothing behind it to click on.
            self._drawn = None
            view.setEnabled(False)
            self._dim(True)
        else:
            entry = self.workspace.entry
            self._explain(
                Missing(f"Fitting {entry.name}…" if entry and view.needs_run else "Preparing the data…")
            )

    def _explain(self, missing: Missing) -> None:
        self._drawn = None
        self.empty.explain(missing.message, missing.action, missing.on_action)
        self._stack.put_on_top(self.empty)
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
        # A line lost during a drag would move the plots under the pointer.
        dragging = QApplication.mouseButtons() and self._captioned == self.workspace.view
        self.caption.setMinimumHeight(self.caption.height() if dragging else 0)
        self._captioned = self.workspace.view if view else ""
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


def _settle_plots(view: View) -> None:
    """A plot that found its size and range only while being painted would be painted again."""
    QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    for plot in view.findChildren(QGraphicsView):
        if plot.isVisible():
            cast(Any, plot.scene()).prepareForPaint()
