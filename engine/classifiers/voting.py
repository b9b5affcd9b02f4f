"""The kernel that finds each case's nearest rows and adds up their votes."""

from typing import Any

from engine.jit import bare_kernel, bare_subroutine

# Squared distances within this ratio are tied. It is far above rounding error and far below real differences.
TIED = 1 + 1e-9
_RUN = 64


@bare_subroutine
def _squared_distance(one: Any, other: Any) -> float:
    """In four sums, which the processor can add at once."""
    a = b = c = d = 0.0
    whole = len(one) // 4
    for i in range(whole):
        a += (one[4 * i] - other[4 * i]) ** 2
        b += (one[4 * i + 1] - other[4 * i + 1]) ** 2
        c += (one[4 * i + 2] - other[4 * i + 2]) ** 2
        d += (one[4 * i + 3] - other[4 * i + 3]) ** 2
    for j in range(4 * whole, len(one)):
        a += (one[j] - other[j]) ** 2
    return a + b + c + d


@bare_kernel
def add_votes(
    cases: Any, rows: Any, screen: Any, offsets: Any, limits: Any, labels: Any, amounts: Any, weights: Any,
    nearest: Any, found: Any, distances: Any, votes: Any,
) -> None:  # fmt: skip
    """`screen[case, row] + offsets[case]` is never above the squared distance, so most rows need no more.

    A row whose screen is above the case's limit is known to be too far.
    `nearest` (k long), `found` and `distances` are scratch. A case's last vote is the weight of its voters.
    """
    k = len(nearest)
    for case in range(len(cases)):
        for place in range(k):
            nearest[place] = 1e300
        count, limit = 0, limits[case]
        floors = screen[case]
        for start in range(0, len(rows), _RUN):
            run = floors[start : start + _RUN]
            near = 0
            for i in range(len(run)):
                near += run[i] <= limit
            if not near:
                continue
            for i in range(len(run)):
                if run[i] > limit:
                    continue
                distance = _squared_distance(cases[case], rows[start + i])
                if distance > nearest[0] * TIED:
                    continue
                found[count], distances[count] = start + i, distance
                count += 1
                if distance < nearest[0]:  # a heap, with the farthest of the k on top
                    place = 0
                    while 2 * place + 1 < k:
                        child = 2 * place + 1
                        if child + 1 < k and nearest[child + 1] > nearest[child]:
                            child += 1
                        if nearest[child] <= distance:
                            break
                        nearest[place], place = nearest[child], child
                    nearest[place] = distance
                    limit = min(limit, nearest[0] * TIED - offsets[case])
        for i in range(count):
            if distances[i] <= nearest[0] * TIED:
                votes[case, labels[found[i]]] += amounts[found[i]]
                votes[case, votes.shape[1] - 1] += weights[found[i]]
