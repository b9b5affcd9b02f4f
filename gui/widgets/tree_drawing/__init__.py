"""The drawing of a tree, which several views share."""

from gui.widgets.tree_drawing.canvas import TreeCanvas

__all__ = ["TreeCanvas"]
