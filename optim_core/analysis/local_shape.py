"""Finds the stationary point near a place, and tells what kind it is."""

import math
from enum import IntEnum

from optim_core.analysis.terrain import Scale
from optim_core.engine.objective import GRADIENT, HESSIAN, VALUE, Objective, evaluate
from optim_core.native import Floats, kernel, shift

_RING = 16  # points
_RISE = 5 * _RING  # where in the scratch a ring leaves its greatest change of loss
_LEVEL = _RISE + 1  # and how many of its points are as high as its centre
_NEWTON_STEPS = 80  # enough for the linear convergence at a quartic minimum


class Kind(IntEnum):
    NONE = 0  # not stationary
    MINIMUM = 1
    SADDLE = 2
    MAXIMUM = 3
    FLAT = 4  # level all around, to the last digit


@kernel
def polish(f: Objective, scale: Scale, point: Floats) -> float:
    """Moves the point onto a stationary one by Newton's method.

    Returns the length of the first step, or -1 if it found none.
    """
    work = scale.scratch
    first, previous, setbacks = 0.0, math.inf, 0
    for iteration in range(_NEWTON_STEPS):
        evaluate(f, GRADIENT, point, 1, 1, work, 0, 0)
        evaluate(f, HESSIAN, point, 1, 1, shift(work, 2), 0, 0)
        gx, gy = work[0], work[1]
        if gx == 0.0 and gy == 0.0:
            return first
        size = abs(work[2]) + abs(work[3]) + abs(work[4])
        xx, yy, xy = work[2] / size, work[3] / size, work[4] / size
        det = xx * yy - xy * xy
        if abs(det) > 1e-14 * (abs(xx * yy) + xy * xy):
            dx, dy = (yy * gx - xy * gy) / (det * size), (xx * gy - xy * gx) / (det * size)
        else:  # a trough: move across it only
            dx, dy = (xx * gx + xy * gy) / size, (xy * gx + yy * gy) / size
            dx, dy = dx / (xx + yy) ** 2, dy / (xx + yy) ** 2
        length = math.hypot(dx, dy)
        setbacks += not length < 0.9 * previous
        if setbacks > 4 or not math.isfinite(length):
            break
        point[0] -= dx
        point[1] -= dy
        first, previous = length if iteration == 0 else first, length
        if length <= 1e-10 * scale.size:
            unexplained = math.hypot(
                gx - size * (xx * dx + xy * dy), gy - size * (xy * dx + yy * dy)
            )
            if unexplained > 1e-9 * size * scale.size:
                break
            # Newton's steps are short beside a pole too, but there the slope is less further off.
            work[2], work[3] = point[0] + 6e-8 * scale.size, point[1] + 8e-8 * scale.size
            evaluate(f, GRADIENT, shift(work, 2), 1, 1, work, 0, 0)
            return -1.0 if math.hypot(work[0], work[1]) < 0.01 * math.hypot(gx, gy) else first
    return -1.0


@kernel
def ring_kind(f: Objective, scale: Scale, point: Floats, radius: float, angle: float) -> int:
    """Judges a point by a ring around it, for kinks and where the Hessian is singular."""
    ring = scale.scratch
    values, slopes = shift(ring, 2 * _RING), shift(ring, 3 * _RING)
    evaluate(f, VALUE, point, 1, 1, values, 0, 0)
    centre = values[0]
    for k in range(_RING):
        ring[k] = point[0] + radius * math.cos(angle + 2 * math.pi * k / _RING)
        ring[_RING + k] = point[1] + radius * math.sin(angle + 2 * math.pi * k / _RING)
    evaluate(f, VALUE, ring, _RING, _RING, values, 0, 0)
    evaluate(f, GRADIENT, ring, _RING, _RING, slopes, 0, 0)

    higher = lower = 0
    rise = 0.0
    for k in range(_RING):
        if not math.isfinite(values[k] - centre):
            return Kind.NONE.value
        rise = max(rise, abs(values[k] - centre))
    scale.scratch[_RISE] = rise
    rounding = 1e-15 * abs(centre) + 1e-24 * rise + 1e-280
    for k in range(_RING):
        higher += values[k] > centre + rounding
        lower += values[k] < centre - rounding
    scale.scratch[_LEVEL] = _RING - higher - lower
    if not higher and not lower:
        # A huge loss, or a ring too small for a point far out, rounds a real slope away.
        slope = math.hypot(slopes[0], slopes[_RING])
        return Kind.FLAT.value if slope * scale.size <= 1e-6 * scale.relief else Kind.NONE.value
    if higher and lower:
        return Kind.SADDLE.value

    # A narrow crease can descend between two ring points. Then all the gradients lean one way:
    # one of them has all the others within less than a half turn on its left.
    for k in range(_RING if higher + lower == _RING else 0):  # a level trough leans as it narrows
        leaning = True
        for other in range(_RING):
            dot = slopes[k] * slopes[other] + slopes[_RING + k] * slopes[_RING + other]
            cross = slopes[k] * slopes[_RING + other] - slopes[_RING + k] * slopes[other]
            leaning &= cross > 1e-9 * abs(dot) or (dot > 0.0 and cross >= -1e-9 * dot)
        if leaning:
            return Kind.NONE.value
    return Kind.MINIMUM.value if higher else Kind.MAXIMUM.value


@kernel
def curved_kind(f: Objective, scale: Scale, point: Floats) -> int:
    """The kind that the Hessian gives a point, or NONE if it is too near singular to tell.

    Leaves the Hessian in the scratch.
    """
    work = scale.scratch
    evaluate(f, HESSIAN, point, 1, 1, work, 0, 0)
    mean, spread = (work[0] + work[1]) / 2, math.hypot((work[0] - work[1]) / 2, work[2])
    weakest = abs(abs(mean) - spread)
    if not (weakest > 1e-8 * spread and weakest * scale.size**2 > 1e-6 * scale.relief):
        return Kind.NONE.value
    if spread > abs(mean):
        return Kind.SADDLE.value
    return Kind.MINIMUM.value if mean > 0.0 else Kind.MAXIMUM.value


@kernel
def stationary_kind(f: Objective, scale: Scale, point: Floats) -> int:
    """The kind of a point whose gradient is zero."""
    kind, work = curved_kind(f, scale, point), scale.scratch
    if kind != Kind.NONE:
        return kind
    # Start the ring on a principal axis, so that it cannot miss a narrow way down.
    angle = 0.5 * math.atan2(2 * work[2], work[0] - work[1])
    return ring_kind(f, scale, point, 1e-3 * scale.size, angle if math.isfinite(angle) else 0.0)


@kernel
def is_level_some_way(f: Objective, scale: Scale, point: Floats) -> int:
    """Whether the loss stays the same, to the last digit, in some direction from the point."""
    scale.scratch[_LEVEL] = 0.0
    stationary_kind(f, scale, point)
    return scale.scratch[_LEVEL] > 0.0


@kernel
def kink_kind(f: Objective, scale: Scale, point: Floats) -> int:
    """The kind of a point that Newton's method cannot vouch for, such as the tip of a cone."""
    kind = ring_kind(f, scale, point, 1e-5 * scale.size, 0.0)
    if kind == Kind.MINIMUM or kind == Kind.MAXIMUM:
        # At a pole or a jump, nearly all the change lies inside the smaller of two rings.
        near = scale.scratch[_RISE]
        ring_kind(f, scale, point, 1e-3 * scale.size, 0.0)
        return kind if near < 0.5 * scale.scratch[_RISE] else Kind.NONE.value
    return Kind.NONE.value if kind == Kind.SADDLE else kind  # any slope has higher and lower ground
