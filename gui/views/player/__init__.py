"""Boosting, one round at a time."""

from gui.views.player.view import PlayerView

__all__ = ["PlayerView"]
