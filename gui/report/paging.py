"""Filling pages with strips. A figure that does not fit shrinks a little, or lets a table go first."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from gui.report.markup import LABEL
from gui.report.strips import Strip

_LEAST_SCALE = 0.84
_FULL = 0.8  # a page filled this far may end


@dataclass(frozen=True)
class Placed:
    strip: Strip
    top: float
    scale: float = 1

    @property
    def bottom(self) -> float:
        return self.top + self.scale * self.strip.height


Page = list[Placed]


def paged(strips: Iterable[Strip], height: float) -> list[Page]:
    waiting, pages = list(strips), [Page()]
    while waiting:
        page, group, figure = pages[-1], _group(waiting), _figure(waiting)
        if figure and _fitted(figure, page, height):
            group = figure
        elif page and page[-1].bottom < _FULL * height and (later := _postponed(figure, waiting)):
            waiting = later
            continue
        placed = _fitted(group, page, height)
        if not (placed or page):  # too tall for any page
            group = group[:1]
            placed = [Placed(group[0], 0, min(height / group[0].height, 1))]
        if placed:
            page += placed
            del waiting[: len(group)]
        else:
            pages.append([])
    return pages


def _group(strips: list[Strip]) -> list[Strip]:
    """The first, and those that must share its page."""
    return strips[: len(list(takewhile(lambda strip: strip.leads_on, strips))) + 1]


def _figure(strips: list[Strip]) -> list[Strip]:
    """If one comes next: any heading, all its pictures, and its caption."""
    if not any(strip.is_picture for strip in _group(strips)):
        return []
    return strips[: len(list(takewhile(lambda strip: not strip.is_caption, strips))) + 1]


def _postponed(figure: list[Strip], strips: list[Strip]) -> list[Strip]:
    """With the figure behind the table or printout that follows it. Empty if none does."""
    rest = strips[len(figure) :]
    if not (figure and rest and rest[0].level == LABEL):
        return []
    passage = [rest[0], *takewhile(lambda strip: not (strip.level or strip.is_picture), rest[1:])]
    headings = list(takewhile(lambda strip: not strip.is_picture, figure))
    return [*headings, *passage, *figure[len(headings) :], *rest[len(passage) :]]


def _fitted(group: list[Strip], page: Page, height: float) -> Page:
    """Empty if it does not fit below what the page has."""
    if group[0].header and not page:
        group = [group[0].header, *group]
    bottom = page[-1].bottom if page else -group[0].space
    excess = max(bottom + sum(strip.space + strip.height for strip in group) - height, 0)
    pictures = sum(strip.height for strip in group if strip.is_picture)
    if excess > (1 - _LEAST_SCALE) * pictures:
        return []
    placed = []
    for strip in group:
        placed.append(Placed(strip, bottom + strip.space, 1 - excess / pictures if strip.is_picture else 1))
        bottom = placed[-1].bottom
    return placed
