"""Small controls and layouts, made the same way everywhere."""

from gui.widgets.controls.buttons import NOTCHES, IconButton, button, check_box, opens_menu, slider
from gui.widgets.controls.labels import BriefLabel, Label, ShortLabel
from gui.widgets.controls.layouts import GAP, boxed, column, row, rule, scrolling
from gui.widgets.controls.pickers import Picker, Segments

__all__ = [
    "GAP",
    "NOTCHES",
    "BriefLabel",
    "IconButton",
    "Label",
    "Picker",
    "Segments",
    "ShortLabel",
    "boxed",
    "button",
    "check_box",
    "column",
    "opens_menu",
    "row",
    "rule",
    "scrolling",
    "slider",
]
