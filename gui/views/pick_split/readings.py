"""The words and bars for a chosen cut."""

from engine.trees.chart import share_of
from engine.trees.cuts import Cuts, Side
from engine.trees.picking import Exercise
from engine.wording import counted, fixed, number, percent
from gui.theme import theme
from gui.views.pick_split.meter import Reading

_TIE = 1 - 1e-9


def side_readings(cuts: Cuts, index: int) -> list[Reading]:
    return [_side(cuts, cuts.text(index, way), side) for way, side in enumerate(cuts.sides(index))]


def _side(cuts: Cuts, text: str, side: Side) -> Reading:
    rows, classes = counted(side.rows, "row"), cuts.schema.classes
    if not classes:
        low, high = cuts.target_range
        filled = (side.mean - low) / (high - low) if high > low else 0.5
        mark = ((0.98 * filled, theme.colours.border), (0.02, theme.colours.ink))  # on the outcome's range
        return Reading(text, f"{rows}, mean {number(side.mean)}", mark)
    shares = side.shares.tolist()
    most = shares.index(max(shares))
    parts = tuple((share, theme.class_colour(k)) for k, share in enumerate(shares))
    return Reading(text, f"{rows}, {share_of(shares[most], classes[most])}", parts)


def impurity_readings(exercise: Exercise, gain: float | None, revealed: bool) -> list[Reading]:
    def reading(label: str, improvement: float, colour: str, bold: bool = False) -> Reading:
        after = exercise.impurity_after(improvement)
        return Reading(
            label,
            fixed(after) if 0.01 < exercise.impurity < 10 else number(after),
            ((after / (exercise.impurity or 1), colour),),
            bold,
        )

    colours, best = theme.colours, exercise.best
    return [
        reading("Before", 0, colours.faint),
        Reading("After your split", "none")
        if gain is None
        else reading("After your split", gain, colours.accent, True),
        reading(f"After CART’s: {best.text}", best.split.improvement, colours.ink)
        if revealed and best
        else Reading("After CART’s", "no split" if revealed else "?"),
    ]


def verdict(exercise: Exercise, gain: float, fewest_rows: int) -> str:
    """How the user's improvement compares with CART's."""
    best, leaf = exercise.best, f"{counted(fewest_rows, 'row')} on each side"
    if best is None:
        return f"CART finds no split that lowers the impurity and leaves {leaf}."
    if gain * _TIE > best.split.improvement:
        return f"That beats CART’s {best.text}, but only because CART keeps {leaf}."
    if gain >= best.split.improvement * _TIE:
        return f"That is as good as CART’s choice, {best.text}."
    share = min(gain / best.split.improvement, 0.99)
    return (
        f"CART tries every cut of every variable and takes {best.text}, "
        f"for {number(best.split.improvement)}: you have {percent(share, 0)} of that."
    )
