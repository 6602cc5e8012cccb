"""A saddle's stable line, and how long gradient descent needs to escape according to theory."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from optim_core.analysis.traps import Trap

_SAMPLES = 4001  # along a line
_STRAIGHT = 1e-6  # the sine of the largest angle between the gradient and a line that it follows
_DEGENERATE = 1e-6  # a curvature below this share of relief / size^2 counts as none


@dataclass(frozen=True, eq=False)
class StableLine:
    """The axis along which a saddle attracts, seen from a start."""

    saddle: np.ndarray
    foot: np.ndarray  # the point of the line that is nearest to the start
    along: np.ndarray  # unit vectors: from the saddle to the foot, and from the foot to the start
    away: np.ndarray
    distance: float  # of the start from the line
    attraction: float  # the Hessian's eigenvalues are `attraction` and minus `repulsion`
    repulsion: float
    straight: bool  # or else it is only the tangent of the curve that leads into the saddle

    def start_at(self, distance: float) -> np.ndarray:
        return self.foot + distance * self.away


def _follows(trap: Trap, points: np.ndarray, way: np.ndarray) -> bool:
    """Whether the gradient at all the points is parallel to `way`."""
    terrain = trap.terrain
    gradients = terrain.surface.gradients(points)
    sideways = np.abs(gradients @ (way[1], -way[0]))
    rounding = 1e-12 * terrain.relief / terrain.size
    return bool((sideways <= _STRAIGHT * np.abs(gradients @ way) + rounding).all())


def stable_line(trap: Trap, start: tuple[float, float]) -> StableLine | None:
    """That of the nearest saddle that curves both up and down."""
    terrain = trap.terrain
    least = _DEGENERATE * terrain.relief / terrain.size**2
    for found in sorted(trap.saddles, key=lambda saddle: math.dist(saddle, start)):
        # Newton's method leaves dust where the answer is 0, and "exactly on the line" needs none.
        saddle = np.where(np.abs(found) < 1e-12 * terrain.size, 0.0, found)
        hessian = terrain.surface.hessians(saddle)
        if not np.isfinite(hessian).all():
            continue
        (down, up), vectors = np.linalg.eigh(hessian)
        if min(-down, up) < least:
            continue
        vectors[np.abs(vectors) < 1e-12] = 0.0
        offset = np.subtract(start, saddle)
        rounding = 4 * np.finfo(float).eps * (np.abs(start) + np.abs(saddle)) @ abs(vectors[:, 0])
        away, along = (
            axis * np.sign(axis @ offset if abs(axis @ offset) > rounding else max(axis, key=abs))
            for axis in vectors.T
        )
        foot = saddle + (along @ offset) * along
        straight = _follows(trap, np.linspace(saddle, foot, 33), along)
        distance = _shortest(abs(away @ offset), rounding)
        return StableLine(saddle, foot, along, away, distance, up, -down, straight)
    return None


def _shortest(value: float, error: float) -> float:
    """The number with the fewest digits within the error, so that 1e-6 reads back as typed."""
    roundings = (0.0, *(float(f"{value:.{digits}g}") for digits in range(1, 18)))
    return next(rounded for rounded in roundings if abs(rounded - value) <= error)


def half_width(trap: Trap, centre: np.ndarray, way: np.ndarray) -> float:
    """How far the trap extends from a point inside it, or inf if further than can be seen."""
    lengths = np.linspace(0, 2 * trap.terrain.size, _SAMPLES)
    for _ in range(3):
        outside = ~trap.holds(centre + lengths[:, None] * way)
        if not outside.any():
            return math.inf
        first = max(1, int(outside.argmax()))
        lengths = np.linspace(lengths[first - 1], lengths[first], _SAMPLES)
    return float(f"{lengths[0]:.8g}")


def _median_size(mean: float, spread: float) -> float:
    """The median of |X| for a normal X."""
    if not spread:
        return mean
    normal, low, high = NormalDist(mean, spread), 0.0, mean + spread
    for _ in range(60):
        middle = (low + high) / 2
        holds_half = normal.cdf(middle) - normal.cdf(-middle) >= 0.5
        low, high = (low, middle) if holds_half else (middle, high)
    return high


def saddle_time(trap: Trap, line: StableLine, rate: float, noise: float) -> float:
    """Steps inside, on the saddle's quadratic model; the median if there is noise.

    Each step multiplies the distance d from the line by q = 1 + rate * repulsion, so it passes R
    after ln(R / d) / ln q steps. All the noise together acts like one normal error in d, of
    variance (rate * noise)^2 / (q^2 - 1). NaN where the model says nothing.
    """
    growth = rate * line.repulsion
    width = half_width(trap, line.saddle, line.away)
    if not (line.straight and growth > 0 and 0 < width < math.inf):
        return math.nan
    spread = rate * noise / math.sqrt(growth * (2 + growth))
    distance = _median_size(line.distance, spread)
    if distance > width or spread > width / 4:  # then it diffuses out before it has grown
        return math.nan
    approach, shrink = math.dist(line.foot, line.saddle), 1 - rate * line.attraction
    if not distance:
        return math.inf
    leaves = (math.log(width) - math.log(distance)) / math.log1p(growth) // 1 + 1
    if not math.isfinite(leaves):
        return math.nan
    # Of those steps, some may be spent on the way to a trap that the start is not in.
    steps = np.linspace(0, leaves - 1, int(min(leaves, _SAMPLES))).round()[:, None]
    with np.errstate(all="ignore"):
        path = line.saddle + approach * shrink**steps * line.along
        path += np.exp(math.log(distance) + steps * math.log1p(growth)) * line.away
    return float(round(leaves * trap.holds(path).mean())) or math.nan


def crossing_time(trap: Trap, start: tuple[float, float], rate: float) -> float:
    """Steps inside without noise: the integral of ds / (rate * slope) along the way down.

    NaN unless that way is a straight line through the trap.
    """
    surface = trap.terrain.surface
    gradient = surface.gradients(start)
    if not (0 < np.hypot(*gradient) < math.inf and rate > 0):
        return math.nan
    way = -gradient / np.hypot(*gradient)
    points = start + np.linspace(0, 2 * trap.terrain.size, _SAMPLES)[:, None] * way
    inside = trap.holds(points)
    first = int(inside.argmax())
    if inside[first:].all() or not inside.any():
        return math.nan
    last = first + int(inside[first:].argmin())
    slopes = -surface.gradients(points[:last]) @ way
    if not ((slopes > 0).all() and _follows(trap, points[:last], way)):
        return math.nan
    return float((math.dist(*points[:2]) / slopes[first:]).sum() / rate)
