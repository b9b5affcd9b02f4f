"""Making Qt's SVG look the same in every program."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTransform

_SVG = "http://www.w3.org/2000/svg"
_POINT = re.compile(r"([-+\d.e]+),([-+\d.e]+)")


def portable(svg: bytes) -> bytes:
    """Qt draws a plot's lines in data units and asks that their width not be scaled. Word processors ignore
    that and fill the figure with ink, so those lines are moved into the figure's own units."""
    ElementTree.register_namespace("", _SVG)
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    root = ElementTree.fromstring(svg)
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
    return ElementTree.tostring(root, "utf-8", xml_declaration=True)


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
