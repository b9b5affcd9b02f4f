"""Choosing splits by hand, against CART."""

from gui.views.pick_split.view import PickSplitView

__all__ = ["PickSplitView"]
