"""A model's error across the range of one setting."""

from gui.views.tuning.view import TuningView

__all__ = ["TuningView"]
