"""The sidebar beside the views."""

from PySide6.QtWidgets import QWidget

from gui.sidebar import Sidebar
from gui.view_tabs import ViewTabs
from gui.widgets.controls import row
from gui.workspace import Workspace


class Workbench(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.sidebar = Sidebar(workspace)
        self.views = ViewTabs(workspace)
        self.setLayout(row(self.sidebar, self.views, stretch=self.views, spacing=0))

    def show_sidebar(self, shown: bool) -> None:
        self.sidebar.setVisible(shown)
        self.views.model.setVisible(not shown)
