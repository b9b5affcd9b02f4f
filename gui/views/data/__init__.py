"""The Data view: the columns, the rows, and what was assumed about them."""

from gui.views.data.view import DataView

__all__ = ["DataView"]
