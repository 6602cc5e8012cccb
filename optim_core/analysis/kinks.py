"""Finds the bottom of a pit by the signs of its slopes, which works on creases and tips too.

With `sign` = -1 everything is upside down, and it finds the top of a peak.
"""

from optim_core.analysis.terrain import Scale
from optim_core.engine.objective import GRADIENT, Objective, evaluate
from optim_core.native import Floats, kernel, shift

_HALVINGS = 44
_MOST_BOXES = 7  # each twice as wide as the last
EVALUATIONS = 2 * _HALVINGS**2  # about what one search costs


@kernel
def _floor_slope(f: Objective, work: Floats, low: float, high: float, sign: float) -> float:
    """Moves work[1] to the lowest y at x = work[0], and returns that floor's slope along x."""
    below_x = below_y = above_x = above_y = gx = 0.0
    for _ in range(_HALVINGS):
        work[1] = (low + high) / 2
        evaluate(f, GRADIENT, work, 1, 1, shift(work, 2), 0, 0)
        gx, gy = sign * work[2], sign * work[3]
        if gy > 0.0:
            high, above_x, above_y = work[1], gx, gy
        elif gy < 0.0:
            low, below_x, below_y = work[1], gx, gy
        else:
            return gx
    if below_y == 0.0 or above_y == 0.0:
        return gx
    # On a crease, the floor's gradient is the blend of the two sides' that has no y part.
    return (below_x * above_y - above_x * below_y) / (above_y - below_y)


@kernel
def descend(f: Objective, scale: Scale, point: Floats, radius: float, sign: float) -> int:
    """Moves the point to the bottom of the pit around it. Returns 0 if that is not within reach."""
    work = scale.scratch
    for _ in range(_MOST_BOXES):
        low, high = point[0] - radius, point[0] + radius
        for halving in range(_HALVINGS):
            # The second try is at the downhill edge, which shows at once if the box is too small.
            edge = low if high == point[0] else high
            work[0] = edge if halving == 1 else (low + high) / 2
            slope = _floor_slope(f, work, point[1] - radius, point[1] + radius, sign)
            if slope > 0.0:
                high = work[0]
            elif slope < 0.0:
                low = work[0]
            if low == high or not abs(slope) > 0.0:
                break
        inside = max(abs(work[0] - point[0]), abs(work[1] - point[1])) < 0.999 * radius
        point[0], point[1] = work[0], work[1]
        if inside:
            return 1
        radius *= 2
    return 0
