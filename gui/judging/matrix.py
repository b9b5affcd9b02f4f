"""A confusion matrix of any size, with totals."""

from collections.abc import Collection, Sequence
from itertools import product

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine.evaluation.multiclass import shares_of_totals, with_totals
from engine.wording import counted, percent
from gui.judging.lettering import write
from gui.text import tooltip
from gui.theme import faded, theme

Place = tuple[int, int]  # the true class, then the predicted one

CELLS: dict[str, Place] = {"tn": (0, 0), "fp": (0, 1), "fn": (1, 0), "tp": (1, 1)}
CELL_AT = {place: cell for cell, place in CELLS.items()}
SHOWN_AS = {"counts": "Counts", "rows": "Row %", "columns": "Column %"}

_LABELS = {  # in brief, and where there is room
    "tn": ("TN", "True negative (TN)"),
    "fp": ("FP · type I", "False positive (FP) · type I"),
    "fn": ("FN · type II", "False negative (FN) · type II"),
    "tp": ("TP", "True positive (TP)"),
}
_LEAST_LINES = 7  # of height that the cells keep
_CENTRE = Qt.AlignmentFlag.AlignCenter
_KEY_MOVES = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}


class Matrix(QWidget):
    """Two classes come as negative, then positive. Rows and columns below are those on screen."""

    chosen = Signal(int, int)  # a Place

    def __init__(self) -> None:
        super().__init__()
        self.shown_as = "counts"
        self.truth_in_columns = False
        self.lit: Collection[Place] = ()
        self._names: Sequence[str] = ()
        self._colours: Sequence[str] = ()
        self._counts = np.zeros((0, 0))
        self._cursor = (0, 0)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def set_counts(self, counts: ArrayLike, names: Sequence[str], colours: Sequence[str]) -> None:
        """`counts` has the truth in rows."""
        self._counts, self._names, self._colours = np.asarray(counts), names, colours
        self.update()

    def light(self, places: Collection[Place]) -> None:
        self.lit = places
        self.update()

    def texts(self) -> list[list[str]]:
        """The matrix as it reads on screen, headers first."""
        names = [*self._names, "Total"]
        lines = zip(names, self._cell_texts(), strict=True)
        return [[" \\ ".join(self._axis_titles()), *names], *([name, *line] for name, line in lines)]

    def cell_rect(self, place: Place) -> QRectF:
        return self._rect(self._body(), *self._turned(place))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(220), theme.px(130))

    def _turned(self, place: Place) -> Place:
        return (place[1], place[0]) if self.truth_in_columns else place

    def _axis_titles(self) -> tuple[str, str]:
        return ("Predicted", "Truth") if self.truth_in_columns else ("Truth", "Predicted")

    def _cell_texts(self) -> list[list[str]]:
        table = with_totals(self._counts.T if self.truth_in_columns else self._counts)
        if self.shown_as == "counts":
            return [[f"{count:,.0f}" for count in line] for line in table.tolist()]
        places = 1 if len(table) < 10 else 0
        shares = shares_of_totals(table, of_rows=self.shown_as == "rows").tolist()
        return [["–" if np.isnan(share) else percent(share, places) for share in line] for line in shares]

    # Geometry

    @staticmethod
    def _widest(texts: Sequence[str]) -> int:
        return max(map(QFontMetrics(theme.font(12)).horizontalAdvance, texts))

    def _name_width(self) -> int:
        share = 0.28 if len(self._names) == 2 else 0.2
        return min(self._widest([*self._names, "Total"]) + 8, int(share * self.width()))

    def _is_crowded(self) -> bool:
        """Too little room to write the columns' names and totals across."""
        return len(self._names) > 2 and self.width() / (len(self._names) + 2) < theme.px(52)

    def _turns_totals(self, body: QRectF) -> bool:
        widest = f"{self._counts.sum():,.0f}" if self.shown_as == "counts" else "100.0%"
        return self._is_crowded() and self._widest([widest]) + 4 > body.width() / len(self._names)

    def _body(self) -> QRectF:
        """The cells, without names and totals."""
        line, names = theme.px(18), self._name_width()
        total = self._widest(["100.0%", f"{self._counts.sum():,.0f}"])
        body = QRectF(self.rect()).adjusted(line + names, 2 * line, -total - 8, -line - 2)
        overlong = self._widest(self._names) > body.width() / len(self._names)
        if self._is_crowded():
            body.setBottom(self.height() - (total + 4 if self._turns_totals(body) else line + 2))
            body.setTop(line + (names if overlong else line))
        elif overlong and body.height() > _LEAST_LINES * line:
            body.setTop(body.top() + theme.px(14))  # for a second line of each name
        return body

    def _rect(self, body: QRectF, row: int, column: int) -> QRectF:
        width, height = body.width() / len(self._names), body.height() / len(self._names)
        return QRectF(body.left() + column * width, body.top() + row * height, width, height)

    def _place_at(self, point: QPointF) -> Place | None:
        body, size = self._body(), len(self._names)
        row, column = (point.y() - body.top()) / body.height(), (point.x() - body.left()) / body.width()
        return (
            self._turned((int(row * size), int(column * size))) if 0 <= row < 1 and 0 <= column < 1 else None
        )

    # Painting

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._names:
            with QPainter(self) as painter:
                self._paint(painter)

    def _paint(self, painter: QPainter) -> None:
        body, texts, size = self._body(), self._cell_texts(), len(self._names)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_margins(painter, body, texts)
        shares = self._counts / np.maximum(self._counts.sum(axis=1, keepdims=True), 1e-9)
        cell = self._rect(body, 0, 0)
        room = min(
            cell.height() * (0.4 if size == 2 else 0.75),
            1.5 * cell.width() / max(len(t) for line in texts[:-1] for t in line[:-1]),
        )
        font = theme.font(bold=size == 2)
        font.setPixelSize(max(int(min(room, theme.px(22 if size == 2 else 16))), 1))
        # In a large matrix the zeros are left blank, so that the mistakes stand out.
        places = (
            product(range(size), repeat=2) if size < 10 else map(tuple, np.argwhere(self._counts).tolist())
        )
        for truth, predicted in places:
            row, column = self._turned((truth, predicted))
            painter.setFont(font)
            text = texts[row][column] if room >= 7 else ""
            self._paint_cell(
                painter, self._rect(body, row, column), (truth, predicted), shares[truth, predicted], text
            )
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(theme.pen(theme.colours.ink, 2))
        for place in self.lit:
            painter.drawRoundedRect(self.cell_rect(place).adjusted(1, 1, -1, -1), 4, 4)
        if self.hasFocus():
            painter.setPen(theme.pen(theme.colours.accent, 2))
            painter.drawRect(self._rect(body, *self._cursor))

    def _paint_cell(self, painter: QPainter, box: QRectF, place: Place, share: float, text: str) -> None:
        size = len(self._names)
        gap, corner = (1.5, 5) if size < 10 else (0.5, 2)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(self._colours[place[0]], 0.05 + 0.4 * share**0.6))
        painter.drawRoundedRect(box.adjusted(gap, gap, -gap, -gap), corner, corner)
        painter.setPen(QColor(theme.colours.ink if share or size == 2 else theme.colours.faint))
        if size > 2:
            painter.drawText(box, _CENTRE, text)
            return
        cell, split = CELL_AT[place], box.center().y() - theme.px(3)
        painter.drawText(
            QRectF(box.left(), split, box.width(), box.height()), Qt.AlignmentFlag.AlignHCenter, text
        )
        painter.setFont(theme.font(11))
        label = _LABELS[cell][painter.fontMetrics().horizontalAdvance(_LABELS["fn"][1]) + 20 < box.width()]
        painter.drawText(QRectF(box.left(), split - theme.px(16), box.width(), theme.px(16)), _CENTRE, label)

    def _paint_margins(self, painter: QPainter, body: QRectF, texts: list[list[str]]) -> None:
        line, size, crowded = theme.px(18), len(self._names), self._is_crowded()
        painter.setPen(QColor(theme.colours.muted))
        painter.setFont(theme.font(12, bold=True))
        down, across = self._axis_titles()
        write(painter, QRectF(0, body.top(), line, body.height()), down, upright=True)
        write(painter, QRectF(body.left(), 0, body.width(), line), across)
        font = theme.font(12)
        font.setPixelSize(max(min(font.pixelSize(), int(body.height() / size * 0.8)), 1))
        painter.setFont(font)
        turned = (
            crowded and max(map(painter.fontMetrics().horizontalAdvance, self._names)) > body.width() / size
        )
        totals_turned = self._turns_totals(body)
        for k, name in enumerate([*self._names, "Total"]):
            box = self._rect(body, k, k).intersected(QRectF(self.rect()))
            if k == size:
                box.setBottomRight(QPointF(self.width(), self.height()))
            write(painter, QRectF(line, box.top(), body.left() - line, box.height()), name)
            write(
                painter, QRectF(box.left(), line, box.width(), body.top() - line), name, turned and k < size
            )
            write(
                painter,
                QRectF(body.right(), box.top(), self.width() - body.right(), box.height()),
                texts[k][-1],
            )
            if k < size:
                below = QRectF(box.left(), body.bottom(), box.width(), self.height() - body.bottom())
                write(painter, below, texts[-1][k], totals_turned)

    # Input

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event.position()) if self._names else None
        tip = ""
        if place:
            truth, predicted = (self._names[k] for k in place)
            tip = f"Truly {truth}, predicted {predicted}: {counted(round(self._counts[place]), 'row')}"
        self.setToolTip(tooltip(tip))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._names and (place := self._place_at(event.position())):
            self.chosen.emit(*place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._names and (move := _KEY_MOVES.get(Qt.Key(event.key()))):
            size = len(self._names)
            self._cursor = (self._cursor[0] + move[0]) % size, (self._cursor[1] + move[1]) % size
            self.update()
        elif self._names and event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            self.chosen.emit(
                *self._turned((self._cursor[0] % len(self._names), self._cursor[1] % len(self._names)))
            )
        else:
            event.ignore()
