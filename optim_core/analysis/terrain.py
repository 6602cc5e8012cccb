"""A surface seen through a window, which gives "near", "far" and "flat" their scale."""

import math
from dataclasses import dataclass

import numpy as np

from optim_core.engine.objective import VALUE
from optim_core.lazy import cached_property
from optim_core.native import Floats, Struct
from optim_core.surface import Surface

Window = tuple[float, float, float, float]  # x from, x to, y from, y to

_SURVEY = 33  # points a side
_GRID_BUDGET = 40_000  # tape instructions a point, above which a grid gets coarser


class Scale(Struct):
    """A terrain's measures, for kernels."""

    size: float
    relief: float
    floor: float
    centre_x: float
    centre_y: float
    scratch: Floats


def grid_points(window: Window, columns: int, rows: int) -> np.ndarray:
    """Points that cover the window from edge to edge, as [row, column, axis]."""
    xs, ys = np.linspace(*window[:2], columns), np.linspace(*window[2:], rows)
    return np.stack(np.meshgrid(xs, ys), axis=-1)


@dataclass(frozen=True, eq=False)
class Terrain:
    surface: Surface
    window: Window

    @property
    def size(self) -> float:
        """The window's longer side."""
        x0, x1, y0, y1 = self.window
        return max(x1 - x0, y1 - y0)

    def affordable(self, side: int) -> int:
        """Points a side for a grid: as asked, or fewer where each is a mean over much data."""
        return min(side, max(17, math.isqrt(_GRID_BUDGET * side**2 // self.surface.cost(VALUE))))

    @cached_property
    def survey(self) -> np.ndarray:
        """The finite losses on a coarse grid, sorted."""
        side = self.affordable(_SURVEY)
        values = self.surface.values(grid_points(self.window, side, side))
        return np.sort(values[np.isfinite(values)])

    @cached_property
    def floor(self) -> float:
        return float(self.survey[0]) if len(self.survey) else 0.0

    @cached_property
    def relief(self) -> float:
        """How far the typical loss lies above the lowest. The median ignores walls and poles."""
        if not len(self.survey):
            return 1.0
        median, high, top = self.survey[len(self.survey) * np.array([50, 98, 100]) // 101].tolist()
        # Where the floor is most of the window, as around a bump, the median lies on it.
        return max(median - self.floor, 0.01 * (high - self.floor)) or top - self.floor

    def scale(self) -> Scale:
        x0, x1, y0, y1 = self.window
        return Scale(
            size=self.size,
            relief=self.relief,
            floor=self.floor,
            centre_x=(x0 + x1) / 2,
            centre_y=(y0 + y1) / 2,
            scratch=np.empty(128),
        )
