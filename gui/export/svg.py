"""Making Qt's SVG look the same in every program."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem

_SVG = "http://www.w3.org/2000/svg"
_POINT = re.compile(r"([-+\d.e]+),([-+\d.e]+)")
_MARK = "#010203"


@contextmanager
def clipping_children(item: QGraphicsItem) -> Iterator[None]:
    """Qt's own SVG clips outlast their items and hide the legend. So a mark is drawn before the item's
    children and another after them, and `portable` clips what lies between."""
    marks = [QGraphicsRectItem(item.boundingRect(), item) for _ in range(2)]
    for mark, height in zip(marks, (-math.inf, math.inf), strict=True):
        mark.setPen(Qt.PenStyle.NoPen)
        mark.setBrush(QColor(_MARK))
        mark.setZValue(height)
    try:
        yield
    finally:
        for mark in marks:
            item.scene().removeItem(mark)


def portable(svg: bytes) -> bytes:
    """Qt draws a plot's lines in data units and asks that their width not be scaled. Word processors ignore
    that and fill the figure with ink, so those lines are moved into the figure's own units."""
    ElementTree.register_namespace("", _SVG)
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    root = ElementTree.fromstring(re.sub(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]", b"", svg))  # XML forbids them
    for group in root.iter(f"{{{_SVG}}}g"):
        if family := group.get("font-family"):
            group.set("font-family", f"{family}, Arial, sans-serif")
        if (matrix := group.attrib.pop("transform", None)) is None:
            continue
        transform = QTransform(*map(float, matrix.removeprefix("matrix(").removesuffix(")").split(",")))
        for shape in group:
            if shape.attrib.pop("vector-effect", None) == "non-scaling-stroke":
                _move(shape, transform)
            else:
                shape.set("transform", matrix)
    _clip_between_marks(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True)


def _clip_between_marks(root: Element) -> None:
    *_, definitions, drawing = root
    groups, drawing[:], inside = list(drawing), [], drawing
    for group in filter(len, groups):
        if group.get("fill") != _MARK or not group[0].tag.endswith("rect"):
            inside.append(group)
        elif inside is drawing:
            name = f"plot{len(definitions)}"
            SubElement(definitions, f"{{{_SVG}}}clipPath", id=name).append(group[0])
            inside = SubElement(drawing, group.tag, {"clip-path": f"url(#{name})"})
        else:
            inside = drawing


def _move(shape: Element, transform: QTransform) -> None:
    def moved(point: re.Match[str]) -> str:
        at = transform.map(QPointF(float(point[1]), float(point[2])))
        return f"{at.x():.2f},{at.y():.2f}"

    given = shape.attrib
    if name := next((name for name in ("d", "points") if name in given), None):
        given[name] = _POINT.sub(moved, given[name])
    elif "width" in given:
        names = ("x", "y", "width", "height")
        box = transform.mapRect(QRectF(*(float(given[name]) for name in names)))
        given.update(zip(names, map(str, (box.x(), box.y(), box.width(), box.height())), strict=True))
    else:
        radius = given.pop("r", "0")
        centre = transform.map(QPointF(float(given["cx"]), float(given["cy"])))
        radii = transform.mapRect(
            QRectF(0, 0, float(given.get("rx", radius)), float(given.get("ry", radius)))
        )
        given.update(cx=str(centre.x()), cy=str(centre.y()), rx=str(radii.width()), ry=str(radii.height()))
        shape.tag = f"{{{_SVG}}}ellipse"
