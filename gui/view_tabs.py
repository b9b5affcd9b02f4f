"""Getting to a view: a tab, then a page within it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy, QTabBar, QWidget

from gui.view_host import ViewHost
from gui.view_registry import VIEWS, ViewEntry
from gui.widgets.controls import Picker, Segments, boxed, column, row
from gui.widgets.judge_on import JudgeOn
from gui.workspace import Workspace


class ViewTabs(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._last_page: dict[str, str] = {}
        self.tabs = QTabBar()
        self.tabs.setAccessibleName("Views")
        self.tabs.setDrawBase(False)
        self.tabs.setExpanding(False)
        self.tabs.setElideMode(Qt.TextElideMode.ElideNone)
        self.tabs.currentChanged.connect(self._tab_chosen)
        self.pages = Segments("Page", on_pick=workspace.show_view)
        self._judge_on = JudgeOn(workspace)
        self.partition = self._judge_on.picker
        # Connected before the host is, so that the right view is in place when the host refreshes.
        workspace.replaced.connect(self._forget_pages)
        workspace.changed.connect(self._follow)
        workspace.view_changed.connect(self._view_changed)
        self.host = ViewHost(workspace)

        self.strip = QFrame()
        self.strip.setObjectName("tabs")
        self.model = Picker("Model on show", on_pick=workspace.select)  # for when the sidebar is away
        # It takes the room that the tabs leave, so that a long name never pushes one of them out of sight.
        spare = boxed(row(None, self.model))
        spare.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.strip.setLayout(row(self.tabs, spare, stretch=spare, margins=(8, 0, 10, 0)))
        bar = row(self.pages, None, self._judge_on)
        body = column(bar, self.host, stretch=self.host, margins=(10, 8, 10, 6))
        self.setLayout(column(self.strip, body, spacing=0))

    def step(self, step: int) -> None:
        """To the next or previous page, across tabs."""
        if self.workspace.prepared:
            keys = [
                page.key
                for index in range(self.tabs.count())
                for page in self._pages_of(self.tabs.tabText(index))
            ]
            self.workspace.show_view(keys[(keys.index(self.workspace.view) + step) % len(keys)])

    def _forget_pages(self) -> None:
        self._last_page = {}

    def _view_changed(self) -> None:
        self._follow()
        self.host.refresh()

    def _for_task(self) -> list[ViewEntry]:
        assert self.workspace.prepared
        return [
            entry
            for entry in VIEWS.values()
            if entry.task in (None, self.workspace.prepared.data.schema.task)
        ]

    def _pages_of(self, tab: str) -> list[ViewEntry]:
        run = self.workspace.run

        def listed(entry: ViewEntry) -> bool:
            if not entry.only_if_suited:
                return True
            return entry.load().suits(run) if run else entry.key == self.workspace.view

        return [entry for entry in self._for_task() if entry.tab == tab and listed(entry)]

    def _tab_chosen(self, index: int) -> None:
        if self.workspace.prepared:
            tab = self.tabs.tabText(index)
            pages = self._pages_of(tab)
            keys = [page.key for page in pages]
            # A model's own picture comes first whenever it has one.
            remembered = self._last_page.get(tab) in keys and not pages[0].only_if_suited
            # Of many classes, one against the rest would give a flattering first impression.
            many = "classes" in keys and len(self.workspace.prepared.data.schema.classes) > 2
            first = "classes" if many else keys[0]
            self.workspace.show_view(self._last_page[tab] if remembered else first)

    def _follow(self) -> None:
        workspace = self.workspace
        if workspace.prepared is None:
            return
        tabs = [tab for tab in dict.fromkeys(entry.tab for entry in self._for_task()) if self._pages_of(tab)]
        wanted = VIEWS.get(workspace.view)
        tab = (
            wanted.tab
            if wanted and wanted.tab in tabs
            else tabs[min(max(self.tabs.currentIndex(), 0), len(tabs) - 1)]
        )
        pages = self._pages_of(tab)
        workspace.view = self._last_page[tab] = (wanted if wanted in pages else pages[0]).key
        self._show_tabs(tabs, tab)
        self.model.set_options({entry.id: entry.name for entry in workspace.models}, workspace.selected)
        self.pages.set_options({page.key: page.title for page in pages}, workspace.view)
        self.pages.setMinimumHeight(self._judge_on.sizeHint().height())  # so that no page sits lower
        self.pages.setVisible(len(pages) > 1)
        self.host.show_view(workspace.view)
        judges = bool(workspace.models) and VIEWS[workspace.view].load().uses_partition
        self._judge_on.setVisible(len(pages) > 1 and judges)

    def _show_tabs(self, tabs: list[str], current: str) -> None:
        self.tabs.blockSignals(True)
        if tabs != [self.tabs.tabText(index) for index in range(self.tabs.count())]:
            while self.tabs.count():
                self.tabs.removeTab(0)
            for tab in tabs:
                self.tabs.addTab(tab)
        self.tabs.setCurrentIndex(tabs.index(current))
        self.tabs.blockSignals(False)
