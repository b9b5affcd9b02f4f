"""Running the real views where nobody sees them, to take their figures and tables."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from engine.analysis import Project
from engine.glossary import term_for
from gui.export.card_menu import shown_in, table_in
from gui.export.figure import Figure, without_instructions
from gui.judging.metric_list import MetricList
from gui.report.listing import Listing, listing_of
from gui.report.pictures import Picture
from gui.report.sizes import roomier, sizes_on_paper
from gui.view import View
from gui.view_host import ViewHost
from gui.view_registry import VIEWS
from gui.widgets.card import Card
from gui.widgets.table import TableView
from gui.workspace import Workspace

_SCREEN = QSize(1000, 620)


@dataclass(frozen=True)
class Scene:
    """What one view showed."""

    caption: str
    pictures: list[Picture]
    tables: list[Listing]
    tables_first: bool
    terms: set[str]  # the glossary's keys


class Stage:
    def __init__(self, project: Project, take: Callable[[Figure], Picture]) -> None:
        self._take = take
        self.workspace = Workspace()
        self._host = ViewHost(self.workspace)
        self._host.resize(_SCREEN)
        self._host.show()
        self.workspace.restore(project)
        self._settle()

    def close(self) -> None:
        self.workspace.shut_down()
        self._host.close()

    def scene(self, key: str, model_id: int) -> Scene | None:
        """None if the view has nothing to show for this model."""
        workspace, entry = self.workspace, VIEWS.get(key)
        assert workspace.prepared
        run = workspace.fits[model_id].run
        if entry is None or run is None or entry.task not in (None, run.data.schema.task):
            return None
        if not entry.load().suits(run):
            return None
        self._host.show_view(key)
        workspace.select(model_id)
        self._host.refresh()
        self._settle()
        view = self._host.view
        if view is None or not self._host.live or view.background.problem:
            return None
        return self._taken_from(view)

    def _taken_from(self, view: View) -> Scene:
        cards = [card for card in view.findChildren(Card) if card.isVisible() and card.exportable]
        cards.sort(key=lambda card: card.mapTo(view, card.rect().topLeft()).toTuple())
        caption, tables, drawn = without_instructions(f"{view.caption} {view.warning}").strip(), [], []
        for card in cards:
            if isinstance(table := table_in(card), TableView):
                tables.append(listing_of(card.title, table))
            # The report has its own table of metrics, and its own printouts.
            elif not any(isinstance(widget, MetricList | QPlainTextEdit) for widget in shown_in(card)):
                drawn.append(card)
        sizes = sizes_on_paper(drawn, view.width())
        tables_first = bool(cards) and cards[0] not in drawn
        terms = {term.key for card in cards if (term := term_for(card.property("term") or ""))}
        return Scene(caption, list(map(self._picture, drawn, sizes)), tables, tables_first, terms)

    def _picture(self, card: Card, size: QSize) -> Picture:
        """On paper no tooltip gives the rest of a name, so a figure grows while that shows more of them."""
        limits = card.minimumSize(), card.maximumSize()
        least = card.content.minimumSizeHint().expandedTo(card.content.minimumSize())

        def figure_at(size: QSize) -> Figure:
            card.setFixedSize(size.expandedTo(least + QSize(14, 50)))
            self._settle()
            return Figure(card)

        tried: list[tuple[int, QSize]] = []
        for each in (size, *roomier(size)):
            tried.append((figure_at(each).cut_texts(), each))
            if not tried[-1][0]:
                break
        picture = self._take(figure_at(min(tried, key=lambda pair: pair[0])[1]))
        card.setMinimumSize(limits[0])
        card.setMaximumSize(limits[1])
        return picture

    def _settle(self) -> None:
        for _ in range(3):
            QApplication.processEvents()
            while not self.workspace.settled:
                time.sleep(0.001)
                QApplication.processEvents()
