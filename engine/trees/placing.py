"""What the compiled growers of CART and of the boosters both need to place a split."""

from engine.arrays import Floats, Ints
from engine.instructions import at
from engine.jit import bare_subroutine


@bare_subroutine
def midpoint(low: float, high: float) -> float:
    """The cut between two values. Neighbouring floats have no middle, and get the higher."""
    middle = low / 2 + high / 2
    return middle if low < middle <= high else high


@bare_subroutine
def sort_by_score(order: Ints, scores: Floats) -> None:
    """Shell's sort of places in `scores`. Of two with equal scores, the earlier comes first."""
    gap = len(order)
    while gap > 1:
        gap = gap // 3 if gap > 11 else 1
        for k in range(gap, len(order)):
            moving, place = order[at(k)], k
            while place >= gap:
                other = order[at(place - gap)]
                ahead = scores[at(other)] - scores[at(moving)]
                if ahead < 0 or (ahead == 0 and other < moving):
                    break
                order[at(place)] = other
                place -= gap
            order[at(place)] = moving
