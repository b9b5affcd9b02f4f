"""Choosing the two columns of a map."""

from collections.abc import Callable, Sequence

from gui.widgets.controls import Picker

Pair = tuple[str, str]


class AxisPickers:
    """Picking the other axis's predictor swaps the two, or leaves it alone against the outcome."""

    def __init__(self, on_pick: Callable[[], object]) -> None:
        self.across = Picker("Across", on_pick=self._picked)
        self.up = Picker("Up", on_pick=self._picked)
        self.pair: Pair = ("", "")
        self._on_pick = on_pick
        self._outcome: str | None = None

    def offer(self, names: Sequence[str], pair: Pair, outcome: str | None = None) -> None:
        """The `outcome`, if it is given, can go up."""
        self.pair, self._outcome = pair, outcome
        options = {name: name for name in names}
        self.across.set_options(options, pair[0])
        self.up.set_options(options | ({outcome: f"{outcome} (the outcome)"} if outcome else {}), pair[1])

    def _picked(self, _name: str) -> None:
        (across, up), (was_across, was_up) = (self.across.value, self.up.value), self.pair
        if across == up:
            across, up = (across, was_up) if was_up == self._outcome else (was_up, was_across)
        self.pair = across, up
        self.across.set_value(across)
        self.up.set_value(up)
        self._on_pick()
