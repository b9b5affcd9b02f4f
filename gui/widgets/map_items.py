"""The layers that a map is drawn from."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QPixmap, QTransform

from engine.arrays import Bools, Floats
from engine.maps.surface import Regions, Surface
from gui.theme import theme

Pixels = NDArray[np.uint8]  # the last axis is red, green, blue and opacity

_DEPTHS = 200


def _rgb(*colours: str) -> Floats:
    return np.array([[each.red(), each.green(), each.blue()] for each in map(QColor, colours)], float)


def _pixels(rgb: Floats, opacity: Floats | float) -> Pixels:
    pixels = np.empty((*rgb.shape[:-1], 4), np.uint8)
    pixels[..., :3], pixels[..., 3] = rgb, 255 * np.nan_to_num(opacity)
    return pixels


def class_pixels(regions: Regions, classes: int) -> Pixels:
    """The hue is the class that is decided on, and it deepens with that class's probability."""
    depths = np.linspace(0, 1, _DEPTHS) ** (2 if classes <= 4 else 1)
    hues = _rgb(*map(theme.class_colour, range(classes)))[:, None].repeat(_DEPTHS + 1, axis=1)
    # Looking up whole pixels keeps a threshold drag quick. The last depth is for cells with no score.
    palette = _pixels(hues, np.append(0.05 + 0.25 * depths, 0)).view(np.uint32).ravel()
    depth = np.fmin(regions.strength * (_DEPTHS - 1), _DEPTHS).astype(np.int64)
    return palette.take(regions.labels * (_DEPTHS + 1) + depth)[..., None].view(np.uint8)


def scale_pixels(
    values: Floats, scale: tuple[float, float], opacity: float = 1.0, ends: tuple[str, str] | None = None
) -> Pixels:
    """For numbers: one hue for low values and another for high ones, paling to the middle."""
    low, high = ends or (theme.class_colour(0), theme.class_colour(1))
    stops = _rgb(low, theme.colours.border, high)
    shares = (values - scale[0]) / (scale[1] - scale[0] or 1)
    return _pixels(
        np.stack([np.interp(shares, (0, 0.5, 1), channel) for channel in stops.T], axis=-1), opacity
    )


class _Layer(pg.GraphicsObject):
    def __init__(self, z: int) -> None:
        super().__init__()
        self.setZValue(z)

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()


class Shading(_Layer):
    """A colour for each cell of a surface: an image, or for a tree its rectangles."""

    def __init__(self) -> None:
        super().__init__(-20)
        self.rectangles: list[tuple[QRectF, QColor]] = []
        self._image: tuple[QRectF, QImage] | None = None

    def clear(self) -> None:
        self.rectangles, self._image = [], None
        self.update()

    def fill(self, surface: Surface, pixels: Pixels) -> None:
        self.clear()
        x, y = surface.x_edges.tolist(), surface.y_edges.tolist()
        if surface.nodes is None:
            height, width, _ = pixels.shape
            image = QImage(pixels[::-1].tobytes(), width, height, QImage.Format.Format_RGBA8888)
            image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
            self._image = QRectF(x[0], y[0], x[-1] - x[0], y[-1] - y[0]), image
            return
        boxes = surface.rectangles
        colours = pixels[boxes[:, 2], boxes[:, 0]].tolist()
        self.rectangles = [
            (QRectF(x[left], y[low], x[right] - x[left], y[high] - y[low]), QColor(*colour))
            for (left, right, low, high), colour in zip(boxes.tolist(), colours, strict=True)
        ]

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        # Drawn in pixels: Qt takes a very small rectangle in the data's units for an empty one.
        to_pixels = painter.transform()
        painter.resetTransform()
        if self._image:
            area, image = self._image
            painter.drawImage(to_pixels.mapRect(area), image)
        for area, colour in self.rectangles:
            painter.fillRect(to_pixels.mapRect(area), colour)


class Lines(_Layer):
    """Separate segments, which Qt draws much faster than one thick path."""

    def __init__(self, z: int) -> None:
        super().__init__(z)
        self.segments: Floats = np.empty((0, 2, 2))
        self._lines = PrimitiveArray(QLineF, 4)
        self._pen = QPen()

    def clear(self) -> None:
        self.draw(np.empty((0, 2, 2)), self._pen)

    def draw(self, segments: Floats, pen: QPen) -> None:
        self.segments, self._pen = segments, pen
        self._lines.resize(len(segments))
        self._lines.ndarray()[:] = segments.reshape(-1, 4)
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self._pen)
        if len(self.segments):
            painter.drawLines(*self._lines.drawargs())


@dataclass(frozen=True)
class Dot:
    """How a point looks. Colours are QColor.rgba() numbers."""

    symbol: str
    fill: int
    rim: int
    rim_width: float

    def paint(self, painter: QPainter, size: float) -> None:
        pen = QPen(QColor.fromRgba(self.rim), self.rim_width / size)
        drawSymbol(painter, self.symbol, size, pen, QBrush(QColor.fromRgba(self.fill)))


def dot(symbol: str, fill: QColor, rim: QPen) -> Dot:
    return Dot(symbol, fill.rgba(), rim.color().rgba(), rim.widthF())


@lru_cache(maxsize=2_000)
def _sprite(look: Dot, size: int, ratio: float) -> QImage:
    side = math.ceil((size + 2 * look.rim_width + 1) * ratio)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        look.paint(painter, size)
    return image


class Dots(_Layer):
    """Points whose sizes can change at every frame, which pyqtgraph's scatter takes too long over."""

    def __init__(self, z: int) -> None:
        super().__init__(z)
        self.data: Floats = np.empty((0, 3))  # each point's x, y and width in pixels
        self._batches: list[tuple[Dot, int, Floats]] = []
        self._fragments = PrimitiveArray(QPainter.PixmapFragment, 10)

    def draw(self, points: Floats, groups: Iterable[tuple[Dot, Bools]]) -> None:
        """Later groups lie on top, and within a group the smaller points."""
        self._batches, drawn = [], np.zeros(len(points), bool)
        for look, members in groups:
            drawn |= members
            places, sizes = points[members, :2], points[members, 2].round()
            self._batches += [(look, int(size), places[sizes == size]) for size in np.unique(sizes)[::-1]]
        self.data = points[drawn]
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_pixels, ratio = painter.transform(), painter.device().devicePixelRatioF()
        painter.resetTransform()
        scale, shift = np.array([(to_pixels.m11(), to_pixels.m22()), (to_pixels.dx(), to_pixels.dy())])
        for look, size, places in self._batches:
            pixels = places * scale + shift
            if self._exportOpts is False:
                self._stamp(painter, _sprite(look, size, ratio), pixels, ratio)
                continue
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for x, y in pixels.tolist():
                painter.setTransform(QTransform.fromTranslate(x, y))
                look.paint(painter, size * self._exportOpts.get("resolutionScale", 1))

    def _stamp(self, painter: QPainter, sprite: QImage, pixels: Floats, ratio: float) -> None:
        self._fragments.resize(len(pixels))
        fragments = self._fragments.ndarray()
        fragments[:, :2] = pixels
        fragments[:, 2:] = (0, 0, sprite.width(), sprite.height(), 1 / ratio, 1 / ratio, 0, 1)
        painter.drawPixmapFragments(*self._fragments.drawargs(), QPixmap.fromImage(sprite))  # type: ignore[call-arg]
