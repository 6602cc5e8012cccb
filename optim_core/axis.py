"""A range of one quantity, on the scale that spaces its values evenly."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from optim_core.analysis.terrain import Terrain

_LN10 = math.log(10)


def placed(scale: str, values: ArrayLike) -> np.ndarray:
    """Places on a scale: decades on "log", nines on "near_one", and otherwise the values."""
    values = np.asarray(values, np.float64)
    with np.errstate(divide="ignore", invalid="ignore"):
        if scale == "log":
            return np.log10(values)
        return -np.log10(1 - values) if scale == "near_one" else values


def unplaced(scale: str, places: ArrayLike) -> np.ndarray:
    places = np.asarray(places, np.float64)
    if scale == "log":
        return 10.0 ** np.clip(places, -200, 200)
    return 1 - 10.0 ** -np.clip(places, -200, 15) if scale == "near_one" else places


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    scale: str = "linear"

    @property
    def extent(self) -> tuple[float, float]:
        begin, end = placed(self.scale, [self.low, self.high]).tolist()
        return begin, end

    @property
    def length(self) -> float:
        begin, end = self.extent
        return end - begin

    def share(self, values: ArrayLike) -> np.ndarray:
        """How far along the axis the values lie, from 0 to 1."""
        return (placed(self.scale, values) - self.extent[0]) / self.length

    def at(self, shares: ArrayLike, fineness: float) -> np.ndarray:
        """Values with no more digits than tell apart places that are `fineness` apart.

        They are rounded before they are run, so the number shown is the number used.
        """
        values = unplaced(self.scale, self.extent[0] + self.length * np.asarray(shares))
        slope = {"log": _LN10 * values, "near_one": _LN10 * (1 - values)}.get(self.scale, 1.0)
        decimals = -np.floor(np.log10(np.maximum(slope * fineness, 1e-280)))
        # Powers of ten above 1 are exact, so this gives the float that the decimal text gives.
        up, down = 10.0 ** np.maximum(decimals, 0), 10.0 ** np.maximum(-decimals, 0)
        return np.clip(np.round(values * up / down) * down / up + 0.0, self.low, self.high)

    def cells(self, count: int) -> np.ndarray:
        """The middles of `count` equal cells."""
        return self.at((np.arange(count) + 0.5) / count, self.length / count / 5)


def rate_axis(terrain: Terrain, start: ArrayLike, below: int = 0, above: int = 0) -> Axis:
    """Whole decades of learning rates, from too small to arrive to too large, for any optimizer.

    A step is about the rate or the rate times the slope, and the window is `size` wide.
    """
    slopes = [1.0, terrain.relief / terrain.size, math.hypot(*terrain.surface.gradients(start))]
    decades = [math.log10(terrain.size / slope) for slope in slopes if 1e-80 < slope < 1e80]
    low, high = round(min(decades)) - 3 - below, round(max(decades[:2])) + above
    return Axis(float(f"1e{low}"), float(f"1e{high}"), "log")
