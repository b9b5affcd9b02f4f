"""What any model decides over two predictors."""

from gui.views.map.view import MapView

__all__ = ["MapView"]
