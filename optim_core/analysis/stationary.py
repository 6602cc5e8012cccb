"""Finds and classifies the stationary points in a window."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from optim_core.analysis.local_shape import Kind, kink_kind, polish, stationary_kind
from optim_core.analysis.terrain import Scale, Terrain, grid_points
from optim_core.engine.objective import Objective
from optim_core.native import Floats, Ints, kernel, shift

_MOST_SEEDS = 4000
_MOST_KINKS = 16
_SAME = 1e-4  # points closer than this share of the window are one


@dataclass(frozen=True)
class StationaryPoint:
    x: float
    y: float
    loss: float
    kind: str  # "minimum", "saddle" or "maximum"
    lowest: bool  # a minimum, and none found is lower


@kernel
def _settle(f: Objective, scale: Scale, points: Floats, count: int, kinds: Ints) -> None:
    for k in range(count):
        point = shift(points, 2 * k)
        kinds[k] = stationary_kind(f, scale, point) if polish(f, scale, point) >= 0.0 else 0


def _local_minima(values: np.ndarray) -> np.ndarray:
    """Marks inner grid points with no lower neighbour, leaving out level ground."""
    around = sliding_window_view(np.pad(values, 1, constant_values=np.nan), (3, 3))
    return (values <= around.min(axis=(2, 3))) & (values < around.max(axis=(2, 3)))


def _seeds(grid: np.ndarray, gradients: np.ndarray) -> np.ndarray:
    """Cells where both slopes change sign, and places where the gradient is least."""
    corners = [gradients[:-1, :-1], gradients[1:, :-1], gradients[:-1, 1:], gradients[1:, 1:]]
    low, high = np.minimum.reduce(corners), np.maximum.reduce(corners)
    crossed = ((low <= 0) & (high >= 0)).all(axis=-1) & (low < high).any(axis=-1)
    centres = (grid[:-1, :-1] + grid[1:, 1:]) / 2
    least = _local_minima(np.hypot(gradients[..., 0], gradients[..., 1]))
    seeds = np.concatenate([centres[crossed], grid[least]])
    return np.ascontiguousarray(seeds[:: 1 + len(seeds) // _MOST_SEEDS])


def _kinks(terrain: Terrain, seeds: np.ndarray, cell: float) -> np.ndarray:
    """Closes in on minima by values alone, for those with no zero gradient to find."""
    pattern = grid_points((-1, 1, -1, 1), 9, 9).reshape(-1, 2)
    for radius in 2 * cell * 0.6 ** np.arange(50):
        tried = seeds[:, None] + radius * pattern
        best = np.nan_to_num(terrain.surface.values(tried), nan=np.inf).argmin(axis=1)
        seeds = tried[np.arange(len(seeds)), best]
    return seeds


def stationary_points(terrain: Terrain) -> list[StationaryPoint]:
    """Sorted by loss. A trough of minima gives many points along it."""
    surface, (x0, x1, y0, y1) = terrain.surface, terrain.window
    side = terrain.affordable(97)
    grid, cell = grid_points(terrain.window, side, side), terrain.size / (side - 1)
    with np.errstate(all="ignore"):
        points = _seeds(grid, surface.gradients(grid))
        pits = grid[_local_minima(surface.values(grid))]
    kinds, scale = np.zeros(len(points), np.int64), terrain.scale()
    _settle(surface.objective(), scale, points, len(points), kinds)

    minima = points[kinds == Kind.MINIMUM]
    if len(minima) and len(pits):
        gaps = np.abs(pits[:_MOST_SEEDS, None] - minima[:: 1 + len(minima) // 200]).max(axis=2)
        pits = pits[:_MOST_SEEDS][gaps.min(axis=1) > 2 * cell]
    if len(pits) and not surface.samples:
        tips = _kinks(terrain, pits[np.argsort(surface.values(pits))[:_MOST_KINKS]], cell)
        tip_kinds = [kink_kind(surface.objective(), scale, tip) for tip in tips]
        points, kinds = np.concatenate([points, tips]), np.concatenate([kinds, tip_kinds])

    losses = surface.values(points)
    margin = 1e-9 * terrain.size
    inside = (points >= [x0 - margin, y0 - margin]) & (points <= [x1 + margin, y1 + margin])
    keep = inside.all(axis=1) & np.isfinite(losses) & (kinds != Kind.NONE) & (kinds != Kind.FLAT)
    points, kinds, losses = points[keep], kinds[keep], losses[keep]

    best = losses[kinds == Kind.MINIMUM].min(initial=np.inf) + 1e-9 * terrain.relief
    found, taken = [], set()
    for index in np.argsort(losses, kind="stable"):
        column, row = (points[index] // (_SAME * terrain.size)).tolist()
        if (column, row) not in taken:
            taken.update((column + i, row + j) for i in (-1, 0, 1) for j in (-1, 0, 1))
            kind, loss = Kind(kinds[index]), float(losses[index])
            lowest = kind is Kind.MINIMUM and loss <= float(best)
            x, y = points[index].tolist()
            found.append(StationaryPoint(x, y, loss, kind.name.lower(), lowest))
    return found
