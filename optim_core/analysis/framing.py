"""Chooses a window, a start and contour levels for a surface that nobody has looked at."""

import math

import numpy as np

from optim_core.analysis.stationary import StationaryPoint, stationary_points
from optim_core.analysis.terrain import Terrain, Window, grid_points
from optim_core.engine.objective import VALUE
from optim_core.errors import InputError
from optim_core.surface import Surface

_ASPECT = 1.3
_USUAL_HALF = 3.0  # of the window's height, where the surface has no length of its own
_SEARCHED_HALVES = (5e-4, 0.012, 0.25, 5.0, 16.0, 150.0, 2e3, 5e4, 5e6)
_MOST_FRAMED = 25
_COSTLY = 2000  # tape instructions a point, above which the first find ends the search
_REMOTE = 30  # a point this many times further out than the group before it is left out


def rounded(value: float, size: float) -> float:
    """To two digits of `size`, so that the number is fit to show and to type."""
    return round(value, 1 - math.floor(math.log10(size))) + 0.0


def _square(half: float) -> Window:
    return -half, half, -half, half


def _is_rounding(surface: Surface, point: StationaryPoint) -> bool:
    """Far out, a tail such as tanh's is level to the last digit, and looks like a trough."""
    origin, nearer = surface.values([(0, 0), (0.9 * point.x, 0.9 * point.y)]) - point.loss
    return not point.isolated and math.isfinite(origin) and abs(nearer) < 1e-9 * abs(origin)


def _nearest_points(surface: Surface) -> list[StationaryPoint]:
    """Stationary points by distance from the origin, from searches at ever larger scales."""
    costly = surface.cost(VALUE) > _COSTLY
    points: list[StationaryPoint] = []
    searched = -1.0
    for half in _SEARCHED_HALVES[3:] if costly else _SEARCHED_HALVES:
        found = stationary_points(Terrain(surface, _square(half)))
        # A point found twice may differ by what the coarser search can resolve.
        points += [p for p in found if max(abs(p.x), abs(p.y)) > searched + 1e-4 * half]
        searched = half if points else searched
        isolated = sum(point.isolated for point in points)
        troughs = len(points) - isolated > (0 if half >= _USUAL_HALF else 4 * _MOST_FRAMED)
        if isolated > _MOST_FRAMED or troughs or (costly and points):
            break
    return sorted(points, key=lambda point: math.hypot(point.x, point.y))


def _landmarks(surface: Surface) -> np.ndarray:
    """The points that the window should hold."""
    points = _nearest_points(surface)
    marks = [(p.x, p.y) for p in points if p.isolated]
    if len(marks) > _MOST_FRAMED:  # a pattern that repeats: a few periods of it will do
        reach = 2 * math.dist(marks[0], marks[4])
        marks = [mark for mark in marks if math.dist(mark, marks[0]) <= reach][:_MOST_FRAMED]
    trough = next((p for p in points if not p.isolated), None)
    if trough and not _is_rounding(surface, trough):
        place, opposite = (trough.x, trough.y), (-trough.x, -trough.y)
        mirrored = math.isclose(surface.values(opposite), trough.loss, abs_tol=1e-12)
        # It may circle the other points or the origin, so leave room for it on every side.
        x, y = marks[0] if marks else (0.0, 0.0) if mirrored else place
        reach = math.dist((x, y), place)
        reach = reach if reach > 1e-3 * _SEARCHED_HALVES[2] else 0.0
        marks += [(x, y + reach), (x, y - reach)]
    if not marks:
        return np.empty((0, 2))
    gaps = np.hypot(*(np.array(marks) - marks[0]).T)
    group = 0.0
    for gap in np.sort(gaps).tolist():
        if gap > _REMOTE * (group or 100 * max(_USUAL_HALF, *map(abs, marks[0]))):
            break
        group = gap
    return np.array(marks)[gaps <= group]


def _own_half(surface: Surface, centre: np.ndarray) -> float | None:
    """The half-height that shows the shape around a point, if that shape has a size.

    A bowl rises as a power of the distance, and looks alike at any size. A pit levels off, an
    exponential wall shoots up, and a domain ends.
    """
    ratio = 1.2
    radii = 1e-7 * max(1.0, *np.abs(centre)) * ratio ** np.arange(160)
    angles = np.linspace(0.1, 0.1 + 2 * np.pi, 12, endpoint=False)
    rings = centre + radii[:, None, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    level = float(surface.values(centre))
    rises = np.abs(surface.values(rings) - level)
    defined = ~np.isnan(rises)
    mean = np.where(defined, rises, 0).mean(axis=1)
    powers = np.diff(np.log(mean)) / math.log(ratio)
    first = int(np.argmax(mean > 1e-9 * abs(level) + 1e-200))  # clear of rounding
    for k in range(first, len(powers)):
        radius = float(radii[k + 1])
        if not defined[k + 1].all():
            enclosed = not defined[min(k + 7, len(powers))].any()
            return 1.2 * radius if enclosed else min(3 * radius, _USUAL_HALF)
        if powers[k] > powers[first] + 4.5:
            return radius if radius < _USUAL_HALF else None
        if powers[k] < 0.4 * powers[first]:
            return 1.8 * radius
    return None


def _defined_region(surface: Surface) -> np.ndarray:
    """Points that span where the surface has values, for one with no stationary point."""
    for half in _USUAL_HALF * 4.0 ** np.array([*range(11), *range(-1, -8, -1)]):
        grid = grid_points(_square(half), 65, 65)
        defined = grid[np.isfinite(surface.values(grid))]
        if len(defined) > 1:
            return defined
    return np.empty((0, 2))


def choose_window(surface: Surface, start: tuple[float, float] | None = None) -> Window:
    """Frames the stationary points nearest the origin, and the start if there is one."""
    with np.errstate(all="ignore"):
        marks = _landmarks(surface)
        margin = 1.6 if len(marks) > 5 else 2.2
        if not len(marks):
            marks = _defined_region(surface)
            margin = 1.0 if len(marks) == 65**2 else 1.25
        if not len(marks):
            if start is None:
                raise InputError("no_finite_value")
            marks = np.array([start], float)
        low, high = marks.min(axis=0), marks.max(axis=0)
        centre, half = (low + high) / 2, margin * max((high - low) / [2 * _ASPECT, 2])
        if not half:
            own = _own_half(surface, centre)
            half = own or max(_USUAL_HALF, 0.9 * max(np.abs(centre)))
            centre = centre if own else 0.6 * centre  # keep the origin in view
    if start is not None:
        half = max(half, 1.15 * max(np.abs(start - centre) / [_ASPECT, 1]))
    half = max(half, 1e-7 * max(np.abs(centre)))
    x, y = centre.tolist()
    edges = (x - _ASPECT * half, x + _ASPECT * half, y - half, y + half)
    x0, x1, y0, y1 = (rounded(float(edge), half) for edge in edges)
    return x0, x1, y0, y1


def _stays_in_view(terrain: Terrain, points: np.ndarray, lowest: float) -> np.ndarray:
    """Whether walking downhill keeps each point in the window, and out of bottomless pits."""
    x0, x1, y0, y1 = terrain.window
    stays = terrain.surface.values(points) > lowest
    with np.errstate(all="ignore"):
        for _ in range(40):
            gradients = terrain.surface.gradients(points)
            points = points - terrain.size / 50 * gradients / np.hypot(*gradients.T)[:, None]
            stays &= ~((points < [x0, y0]) | (points > [x1, y1])).any(axis=1)
        return stays & ~(terrain.surface.values(points) < lowest - 1e-6 * terrain.relief)


def choose_start(terrain: Terrain) -> tuple[float, float]:
    """A place on a real slope, part-way up, far from the goal and off any line of symmetry."""
    x0, x1, y0, y1 = terrain.window
    for side in (12, terrain.affordable(120)):  # the finer grid is for a small domain
        places = grid_points((0.1, 0.88, 0.86, 0.17), side, side).reshape(-1, 2)
        places = np.array([x0, y0]) + places * [x1 - x0, y1 - y0]
        points = np.round(places, 1 - math.floor(math.log10(terrain.size / side))) + 0.0
        with np.errstate(all="ignore"):
            losses = terrain.surface.values(points)
            slopes = np.hypot(*terrain.surface.gradients(points).T)
        usable = np.isfinite(losses) & np.isfinite(slopes)
        if usable.any():
            break
    else:
        raise InputError("no_finite_value")
    points, losses, slopes = points[usable], losses[usable], slopes[usable]
    sloping = slopes >= min(0.5 * terrain.relief / terrain.size, np.quantile(slopes, 0.97))
    points, losses = points[sloping], losses[sloping]
    goals = [point for point in stationary_points(terrain) if point.lowest]
    if goals and (stays := _stays_in_view(terrain, points, goals[0].loss)).any():
        points, losses = points[stays], losses[stays]
    # The highest ground is left out: on a steep wall, any safe rate is too small for the floor.
    order = np.argsort(losses, kind="stable")
    chosen = order[len(order) * 9 // 10]
    if goals:
        limit = max(terrain.floor + 1.5 * terrain.relief, losses[order[len(order) // 3]])
        points = points[losses <= min(limit, losses[chosen])]
        gaps = np.abs(points[:, None] - [(goal.x, goal.y) for goal in goals])
        # Being off both of the goal's axes counts too, or one coordinate would have nothing to do.
        chosen = (gaps.sum(axis=2) + gaps.min(axis=2)).min(axis=1).argmax()
    x, y = points[chosen].tolist()
    return x, y


def contour_levels(values: np.ndarray, count: int, even: bool = False) -> np.ndarray:
    """Rising levels. Unless `even`, they crowd where needed to show the floor and the walls."""
    finite = np.sort(values[np.isfinite(values)])
    shares = (np.arange(count) + 1) / (count + 1)
    if not len(finite):
        return shares[:0]
    if even or finite[0] == finite[-1]:
        return np.unique(finite[0] * (1 - shares) + finite[-1] * shares)
    # Walk along the sorted losses by a blend of area and height, so that neither a wide floor
    # nor a tall wall takes all the lines. Roots of both make a round bowl's rings evenly spaced.
    area = np.linspace(0, 1, 400)
    losses = finite[np.round(area**2 * (len(finite) - 1)).astype(int)]
    ranks = (np.array([0, 0.01, 0.25, 0.75, 0.98, 1]) * (len(finite) - 1)).astype(int)
    bottom, low, lower, upper, top, highest = finite[ranks] / 2  # halves cannot overflow
    if upper - lower <= 1e-6 * (top - low) <= 1e-8 * (highest - bottom):
        top = highest  # level ground, with a narrow pit or peak
    elif upper - lower > (top - low) / 20:
        bottom = max(bottom, low - (top - low) / 2)  # or a pole leaves no height for the rest
    height = np.clip((losses / 2 - bottom) / (top - bottom or 1), 0, 1)
    # Area counts only while the loss also changes, or a level shelf would be drawn as a slope.
    widths = np.minimum(np.diff(area), np.diff(np.log(height + 1e-5)))
    walked = np.sqrt(height) + np.concatenate([[0], np.cumsum(widths)])
    return np.unique(np.interp(shares * walked[-1], walked, losses))
