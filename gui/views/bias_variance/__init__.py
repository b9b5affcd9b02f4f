"""How much a model owes to the sample that it happened to get."""

from gui.views.bias_variance.view import BiasVarianceView

__all__ = ["BiasVarianceView"]
