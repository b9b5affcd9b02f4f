"""The sidebar beside the views."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gui.sidebar import Sidebar
from gui.view_tabs import ViewTabs
from gui.widgets.controls import row
from gui.widgets.focus import tab_in_reading_order
from gui.workspace import Workspace


class Workbench(QWidget):
    def __init__(self, workspace: Workspace, sidebar: Sidebar) -> None:
        super().__init__()
        self.sidebar = sidebar
        self.views = ViewTabs(workspace)
        self.setLayout(row(self.sidebar, self.views, stretch=(2, 9), spacing=0))
        workspace.replaced.connect(self.views.host.setFocus)

    def showEvent(self, event: QShowEvent) -> None:
        # Left to itself the focus would land on Predict, where a stray arrow key changes the target.
        if not event.spontaneous():
            self.views.host.setFocus()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        tab_in_reading_order(self)
        return super().focusNextPrevChild(forwards)

    def show_sidebar(self, shown: bool) -> None:
        self.sidebar.setVisible(shown)
        self.views.model.setVisible(not shown)
