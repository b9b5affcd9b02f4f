"""The layers that a map is drawn from."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from engine.arrays import Floats
from engine.maps.surface import Regions, Surface
from gui.theme import theme

Pixels = NDArray[np.uint8]  # the last axis is red, green, blue and opacity


def _rgb(*colours: str) -> Floats:
    return np.array([[each.red(), each.green(), each.blue()] for each in map(QColor, colours)], float)


def _pixels(rgb: Floats | Pixels, opacity: Floats | float) -> Pixels:
    pixels = np.empty((*rgb.shape[:-1], 4), np.uint8)
    pixels[..., :3], pixels[..., 3] = rgb, 255 * np.nan_to_num(opacity)
    return pixels


def class_pixels(regions: Regions, classes: int) -> Pixels:
    """The hue is the class that is decided on, and it deepens with that class's probability."""
    palette = _rgb(*map(theme.class_colour, range(classes))).astype(np.uint8)
    return _pixels(palette[regions.labels], 0.05 + 0.25 * regions.strength ** (2 if classes <= 4 else 1))


def scale_pixels(
    values: Floats, scale: tuple[float, float], opacity: float = 1.0, ends: tuple[str, str] | None = None
) -> Pixels:
    """For numbers: one hue for low values and another for high ones, paling to the middle."""
    low, high = ends or (theme.class_colour(0), theme.class_colour(5))
    stops = _rgb(low, theme.colours.hover, high)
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
            image = QImage(pixels.tobytes(), width, height, QImage.Format.Format_RGBA8888).copy()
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
            painter.drawImage(to_pixels.mapRect(area), image.flipped(Qt.Orientation.Vertical))
        for area, colour in self.rectangles:
            painter.fillRect(to_pixels.mapRect(area), colour)


class Lines(_Layer):
    """Separate segments, which Qt draws much faster than one thick path."""

    def __init__(self, z: int) -> None:
        super().__init__(z)
        self.segments: Floats = np.empty((0, 2, 2))
        self._lines: list[QLineF] = []
        self._pen = QPen()

    def clear(self) -> None:
        self.draw(np.empty((0, 2, 2)), self._pen)

    def draw(self, segments: Floats, pen: QPen) -> None:
        self.segments, self._pen = segments, pen
        self._lines = [QLineF(*ends) for ends in segments.reshape(-1, 4).tolist()]
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self._pen)
        painter.drawLines(self._lines)
