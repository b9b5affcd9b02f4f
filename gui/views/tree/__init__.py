"""The tree, beside its pruning or the story of one node."""

from gui.views.tree.view import TreeView

__all__ = ["TreeView"]
