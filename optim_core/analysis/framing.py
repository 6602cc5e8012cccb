"""Chooses a window, a start and contour levels for a surface that nobody has looked at."""

import math

import numpy as np

from optim_core.analysis.stationary import stationary_points
from optim_core.analysis.terrain import Terrain, Window, grid_points
from optim_core.errors import InputError
from optim_core.surface import Surface

_ASPECT = 1.25
_SEARCHED_HALF_SIZES = (5.0, 50.0, 0.5, 500.0, 5e4)
_MOST_FRAMED = 9


def _rounded(value: float, size: float) -> float:
    """To two digits of `size`, so that the number is fit to show and to type."""
    return round(value, 1 - math.floor(math.log10(size))) + 0.0


def choose_window(surface: Surface, start: tuple[float, float] | None = None) -> Window:
    """Frames the stationary points nearest the origin, and the start if there is one."""
    marks = None
    for half in _SEARCHED_HALF_SIZES:
        terrain = Terrain(surface, (-half, half, -half, half))
        if not len(terrain.survey):
            continue
        if found := stationary_points(terrain):
            found.sort(key=lambda point: math.hypot(point.x, point.y))
            marks = np.array([(point.x, point.y) for point in found[:_MOST_FRAMED]])
            break
        if marks is None:
            grid = grid_points(terrain.window, 33, 33)
            marks = 0.6 * grid[np.isfinite(surface.values(grid))]
    if marks is None:
        if start is None:
            raise InputError("no_finite_value")
        marks = np.array([start])

    low, high = marks.min(axis=0), marks.max(axis=0)
    centre, half = (low + high) / 2, 0.9 * max((high - low) / [_ASPECT, 1])
    if half < 0.01 * max(1.0, *np.abs(centre)):
        half = max(3.0, 1.2 * max(np.abs(centre)))
    if start is not None:
        half = max(half, 1.15 * max(np.abs(start - centre) / [_ASPECT, 1]))
    x, y = centre.tolist()
    edges = (x - _ASPECT * half, x + _ASPECT * half, y - half, y + half)
    x0, x1, y0, y1 = (_rounded(float(edge), half) for edge in edges)
    return x0, x1, y0, y1


def choose_start(terrain: Terrain) -> tuple[float, float]:
    """A high place on a real slope, inside the window and off its lines of symmetry."""
    x0, x1, y0, y1 = terrain.window
    shares = grid_points((0.12, 0.86, 0.83, 0.19), 8, 8).reshape(-1, 2)
    places = np.array([x0, y0]) + shares * [x1 - x0, y1 - y0]
    points = np.vectorize(_rounded)(places, terrain.size / 10)
    with np.errstate(all="ignore"):
        losses = terrain.surface.values(points)
        slopes = np.hypot(*terrain.surface.gradients(points).T)
    usable = np.isfinite(losses) & np.isfinite(slopes)
    if not usable.any():
        raise InputError("no_finite_value")
    points, losses, slopes = points[usable], losses[usable], slopes[usable]
    sloping = slopes >= np.quantile(slopes, 0.4)
    x, y = points[sloping][np.argsort(losses[sloping], kind="stable")[sloping.sum() * 4 // 5]]
    return float(x), float(y)


def contour_levels(values: np.ndarray, count: int, even: bool = False) -> np.ndarray:
    """Rising levels. Unless `even`, they crowd where needed to show the floor and the walls."""
    finite = np.sort(values[np.isfinite(values)])
    shares = (np.arange(count) + 1) / (count + 1)
    if not len(finite):
        return shares[:0]
    if even:
        return np.unique(finite[0] * (1 - shares) + finite[-1] * shares)
    # Walk along the sorted losses by a blend of area and height, so that neither a wide plateau
    # nor a tall wall takes all the lines. Roots of both make a round bowl's rings evenly spaced.
    area = np.sqrt(np.linspace(0, 1, len(finite)))
    bottom, top = finite[0], finite[int(0.98 * (len(finite) - 1))]
    height = np.sqrt(np.clip((finite / 2 - bottom / 2) / (top / 2 - bottom / 2 or 1), 0, 1))
    return np.unique(np.interp(shares, (area + height) / 2, finite))
