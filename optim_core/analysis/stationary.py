"""Finds and classifies the stationary points in a window."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from optim_core import work
from optim_core.analysis.kinks import EVALUATIONS, descend
from optim_core.analysis.local_shape import Kind, curved_kind, kink_kind, polish, stationary_kind
from optim_core.analysis.terrain import Scale, Terrain
from optim_core.engine.objective import GRADIENT, VALUE, Objective
from optim_core.native import Floats, Ints, kernel, shift

_SIDE = 97  # of the grid that gives the seeds
_MOST_SEEDS = 4000
_MOST_KINKS = 64
_MOST_MISSES = 5
_MOST_UNCURVED = 300  # marks on troughs and kinks
_KINK_BUDGET = 5e7  # tape instructions
_SAME = 1e-4  # this and the next are shares of the window's size
_TROUGH_SPACING = 1 / 14


@dataclass(frozen=True)
class StationaryPoint:
    x: float
    y: float
    loss: float
    kind: str  # "minimum", "saddle" or "maximum"
    lowest: bool  # a minimum, and none found is lower
    isolated: bool = True  # or else it stands for a stretch of a level trough or ridge


@kernel
def _settle(f: Objective, scale: Scale, points: Floats, n: int, kinds: Ints, curved: Ints) -> None:
    for k in range(n):
        point = shift(points, 2 * k)
        if polish(f, scale, point) >= 0.0:
            kinds[k] = stationary_kind(f, scale, point)
            curved[k] = curved_kind(f, scale, point)


@kernel
def _settle_pits(
    f: Objective, scale: Scale, points: Floats, n: int, cell: float, sign: float, kinds: Ints
) -> None:
    """Moves a grid's pits (or peaks) to the true ones, until too many have been poles or slopes."""
    wanted = Kind.MINIMUM.value if sign > 0.0 else Kind.MAXIMUM.value
    misses = 0
    for k in range(n):
        point = shift(points, 2 * k)
        if descend(f, scale, point, 1.5 * cell, sign) and kink_kind(f, scale, point) == wanted:
            kinds[k] = wanted
        else:
            misses += 1
        if misses > _MOST_MISSES:
            break


def _around(values: np.ndarray, extreme: np.ufunc, width: int) -> np.ndarray:
    """The least or greatest of each block of width x width grid points."""
    for _ in range(width - 1):
        values = extreme(values[..., 1:, :], values[..., :-1, :])
        values = extreme(values[..., 1:], values[..., :-1])
    return values


def _pits(values: np.ndarray) -> np.ndarray:
    """The inner grid points with no lower neighbour, as (column, row), lowest first."""
    inner = values[1:-1, 1:-1]
    rises = _around(values, np.maximum, 3) - inner > 1e-12 * np.abs(inner)
    rows, columns = np.nonzero((inner <= _around(values, np.minimum, 3)) & rises)
    return np.column_stack([columns, rows])[np.argsort(inner[rows, columns], kind="stable")] + 1


def _crossings(gradients: np.ndarray) -> np.ndarray:
    """The centres of cells in which both slopes change sign, as (column, row)."""
    low, high = _around(gradients, np.minimum, 2), _around(gradients, np.maximum, 2)
    crossed = ((low <= 0) & (high >= 0)).all(axis=0) & (low < high).any(axis=0)
    return np.argwhere(crossed)[:, ::-1] + 0.5


def _spread_out(points: np.ndarray, gap: float, most: int) -> np.ndarray:
    """The first points that are at least `gap` from all that were taken before."""
    taken: list[np.ndarray] = []
    while len(points) and len(taken) < most:
        taken.append(points[0])
        points = points[np.abs(points - points[0]).max(axis=1) >= gap]
    return np.reshape(taken, (-1, 2))


def _candidates(terrain: Terrain, side: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Points with repeats, their kinds, and whether the Hessian vouches for each."""
    surface, (x0, x1, y0, y1) = terrain.surface, terrain.window
    corner, cells = np.array([x0, y0]), np.array([x1 - x0, y1 - y0]) / (side - 1)
    zero = 1e-12 * terrain.size  # troughs often lie along an axis, so hit it exactly
    planes = np.empty((2, side, side))
    planes[0], planes[1] = np.linspace(x0, x1, side), np.linspace(y0, y1, side)[:, None]
    planes[np.abs(planes) < zero] = 0.0
    values = surface.evaluate(planes.reshape(2, -1), VALUE).reshape(side, side)
    gradients = surface.evaluate(planes.reshape(2, -1), GRADIENT).reshape(2, side, side)
    scale = terrain.scale()

    def settled(seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        points = np.ascontiguousarray(np.where(np.abs(seeds) < zero, 0.0, seeds))
        kinds, curved = np.zeros((2, len(points)), np.int64)
        _settle(surface.objective(), scale, points, len(points), kinds, curved)
        return points, kinds, curved

    seeds = np.concatenate([_crossings(gradients), _pits(np.abs(gradients).sum(axis=0))])
    found = [settled(corner + cells * seeds[:: 1 + len(seeds) // _MOST_SEEDS])]
    most = min(_MOST_KINKS, int(_KINK_BUDGET / (EVALUATIONS * surface.cost(GRADIENT))))
    for sign, kind in ((1.0, Kind.MINIMUM), (-1.0, Kind.MAXIMUM)):
        places = _pits(sign * values)[:_MOST_SEEDS]
        if not len(places):
            continue
        points, kinds, curved = settled(corner + cells * places)
        depth = sign * (values[places[:, 1], places[:, 0]] - surface.values(points))
        unexplained = places[(kinds != kind) | ~(depth >= -1e-12 * terrain.relief)]
        tips = corner + cells * _spread_out(unexplained, 4, most)
        tip_kinds = np.zeros(len(tips), np.int64)
        _settle_pits(surface.objective(), scale, tips, len(tips), cells.max(), sign, tip_kinds)
        found += [(points, kinds, curved), (tips, tip_kinds, np.zeros(len(tips)))]
    work.current().check()
    points, kinds, curved = map(np.concatenate, zip(*found, strict=True))
    return points, kinds, curved > 0


@lru_cache(maxsize=16)
def stationary_points(terrain: Terrain) -> list[StationaryPoint]:
    """Sorted by loss. A level trough gives evenly spaced points that are not `isolated`."""
    (x0, x1, y0, y1), size, side = terrain.window, terrain.size, terrain.affordable(_SIDE)
    with np.errstate(all="ignore"):
        points, kinds, curved = _candidates(terrain, side)
    losses = terrain.surface.values(points)
    margin, level = 1e-9 * size, 1e-9 * terrain.relief
    inside = (points >= [x0 - margin, y0 - margin]) & (points <= [x1 + margin, y1 + margin])
    left = inside.all(axis=1) & np.isfinite(losses) & (kinds != Kind.NONE) & (kinds != Kind.FLAT)
    best = float(losses[left & (kinds == Kind.MINIMUM)].min(initial=np.inf)) + level

    found, uncurved = [], 0
    taken: set[tuple[float, float]] = set()
    for index in sorted(np.flatnonzero(left).tolist(), key=lambda k: (not curved[k], losses[k])):
        x, y = points[index].tolist()
        column, row = x // (_SAME * size), y // (_SAME * size)
        if (column, row) in taken or not left[index]:
            continue
        taken.update((column + i, row + j) for i in (-1, 0, 1) for j in (-1, 0, 1))
        kind, loss, isolated = Kind(kinds[index]), float(losses[index]), True
        if not curved[index]:
            uncurved += 1
            if uncurved > _MOST_UNCURVED:
                break
            gaps = np.hypot(*(points - (x, y)).T)
            with np.errstate(invalid="ignore"):
                alike = (kinds == kind) & (np.abs(losses - loss) <= level)
            alike &= gaps < _TROUGH_SPACING * size
            isolated = not (gaps[alike] > 0.3 * size / side).any()
            left &= ~alike
        lowest = kind is Kind.MINIMUM and loss <= best
        found.append(StationaryPoint(x, y, loss, kind.name.lower(), lowest, isolated))
    return sorted(found, key=lambda point: point.loss)


def minima(terrain: Terrain) -> list[StationaryPoint]:
    """Those in the window, lowest first."""
    return [point for point in stationary_points(terrain) if point.kind == "minimum"]


def least_loss(terrain: Terrain) -> float:
    """The lowest that is known in the window."""
    return min([terrain.floor, *(point.loss for point in minima(terrain))])
