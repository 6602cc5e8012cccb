"""A surface sampled on a grid, as contour pictures need it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from optim_core.analysis.framing import contour_levels
from optim_core.analysis.stationary import StationaryPoint
from optim_core.analysis.terrain import Terrain, Window, grid_points

SIDE = 181  # grid points
_MOST_MARKS = 400


@dataclass(frozen=True)
class Relief:
    window: Window
    loss: np.ndarray  # [row, column], with y rising
    levels: np.ndarray
    # The loss in units of levels: k + 1 at levels[k]. Even contours of this are the uneven levels.
    height: np.ndarray


@lru_cache(maxsize=24)
def relief(terrain: Terrain, window: Window, count: int, even: bool, side: int = SIDE) -> Relief:
    side = terrain.affordable(side)
    aspect = np.clip((window[3] - window[2]) / (window[1] - window[0]), 0.25, 4) ** 0.5
    loss = terrain.surface.values(
        grid_points(window, int(side / aspect) | 1, int(side * aspect) | 1)
    )
    loss[~np.isfinite(loss)] = np.nan
    levels = contour_levels(loss[::2, ::2], count, even)
    if not len(levels):
        return Relief(window, loss, levels, loss)
    knots = np.concatenate([[np.nanmin(loss)], levels, [np.nanmax(loss)]])
    return Relief(window, loss, levels, np.interp(loss, knots, np.arange(len(knots))))


def marks(points: list[StationaryPoint]) -> dict[str, list[StationaryPoint]]:
    """Stationary points by the marker that they get. A trough or an egg box is thinned."""
    by_kind: dict[str, list[StationaryPoint]] = {}
    for point in points:
        by_kind.setdefault("lowest" if point.lowest else point.kind, []).append(point)
    return {kind: found[:: 1 + len(found) // _MOST_MARKS] for kind, found in by_kind.items()}
