"""The line search shared by steepest descent, conjugate gradient and BFGS."""

import math

from optim_core.engine.objective import GRADIENT, VALUE, Objective, evaluate
from optim_core.native import Floats, Struct, kernel, shift

MAX_TRIALS = 48
_GROWTH = 4.0  # of the trial step, while no minimum has been passed
_ROUNDING = 2.0**-51


class Line(Struct):
    """The line (x, y) + alpha (dx, dy), and what counts as a good enough point on it."""

    x: float
    y: float
    dx: float
    dy: float
    seed: int
    step: int
    decrease: float  # Wolfe's c1
    flatness: float  # Wolfe's c2: the slope must shrink to this share. Tiny means exact.
    trials: int  # how many points the last search tried, alpha = 0 not counted
    tried: Floats  # their (alpha, loss) pairs
    scratch: Floats


@kernel
def _probe(f: Objective, line: Line, alpha: float) -> float:
    """Returns the slope along the line, and leaves the loss in scratch[2]."""
    work = line.scratch
    work[0], work[1] = line.x + alpha * line.dx, line.y + alpha * line.dy
    evaluate(f, VALUE, work, 1, 1, shift(work, 2), line.seed, line.step)
    evaluate(f, GRADIENT, work, 1, 1, shift(work, 3), line.seed, line.step)
    return work[3] * line.dx + work[4] * line.dy


@kernel
def search(f: Objective, line: Line, alpha: float, start_slope: float) -> float:
    """Brackets a minimum along the line, from a first guess, and returns its alpha.

    It seeks the zero of the slope by secants, which is exact on a quadratic and, unlike fitting
    the losses, does not lose half the digits near the minimum.
    """
    line.trials = 0
    if not start_slope < 0.0:
        return 0.0
    work = line.scratch
    work[0], work[1] = line.x, line.y
    evaluate(f, VALUE, work, 1, 1, shift(work, 2), line.seed, line.step)
    start_loss = work[2]
    resolution = _ROUNDING * (abs(line.x) + abs(line.y)) / (abs(line.dx) + abs(line.dy))

    low, low_loss, high = 0.0, start_loss, math.inf
    last, last_slope = 0.0, start_slope
    while line.trials < MAX_TRIALS:
        slope = _probe(f, line, alpha)
        loss = work[2]
        line.tried[2 * line.trials], line.tried[2 * line.trials + 1] = alpha, loss
        line.trials += 1

        ceiling = min(low_loss, start_loss + line.decrease * alpha * start_slope)
        lower = loss <= ceiling + 1e-12 * abs(ceiling) and math.isfinite(slope)
        if lower and abs(slope) <= -line.flatness * start_slope:
            return alpha
        if lower and slope < 0.0:
            low, low_loss = alpha, loss
        else:
            high = alpha

        secant = alpha - slope * (alpha - last) / (slope - last_slope)
        if lower and abs(secant - alpha) <= resolution:
            return alpha
        if high - low <= max(resolution, 1e-12 * low):
            break
        # A secant that has not halved the slope is making little headway: split the bracket.
        useful = line.trials < 3 or abs(slope) <= 0.5 * abs(last_slope)
        last, last_slope = alpha, slope
        if high == math.inf:
            alpha = secant if low < secant < _GROWTH * low else _GROWTH * low
        else:
            alpha = secant if useful and low < secant < high else 0.5 * (low + high)
    return low
