"""Regions that hold runs up, and how long each run spends in one."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from optim_core.analysis.stationary import stationary_points
from optim_core.analysis.terrain import Terrain, grid_points
from optim_core.analysis.verdict import BESIDE, FLAT_SLOPE
from optim_core.engine.objective import GRADIENT, VALUE
from optim_core.lazy import cached_property
from optim_core.native import Floats, Ints, kernel
from optim_core.simulation import Trace
from optim_core.surface import Surface, formula_program

_SADDLE_RADIUS = 0.1  # this and the next are shares of the window's size
_REACH = 0.02
_SHELF_HEIGHT = 0.1  # as a share of the relief; lower flat ground is the floor of a basin
_LEAST_FLAT_GROUND = 0.01  # the share of the window that makes a trap without any saddle


@kernel
def _find_nearest(
    planes: Floats, n: int, marks: Floats, count: int, squares: Floats, which: Ints
) -> None:
    for first in range(0, n, 512):  # a stretch that stays in the cache
        for mark in range(count):
            x, y = marks[2 * mark], marks[2 * mark + 1]
            for k in range(first, min(first + 512, n)):
                square = (planes[k] - x) ** 2 + (planes[n + k] - y) ** 2
                if square < squares[k]:
                    squares[k], which[k] = square, mark


def nearest(planes: np.ndarray, marks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For (2, n) points, the distance to the nearest of (m, 2) marks, and its index."""
    n = planes.shape[1]
    squares, which = np.full(n, np.inf), np.zeros(n, np.int64)
    if n and len(marks):
        _find_nearest(np.ascontiguousarray(planes), n, marks, len(marks), squares, which)
    return np.sqrt(squares), which


def _tidy(value: float) -> float:
    """Rounded, so that the number stated is the number used."""
    return float(f"{value:.2g}")


@dataclass(frozen=True)
class Passages:
    """One entry for each run of a trace. A step is inside if it is taken from inside.

    A run escapes at its first point that is outside the trap and lower than all the points that
    it had inside. So being thrown back uphill is no escape.
    """

    inside: np.ndarray  # [step, run], for the start and each step's end
    escaped: np.ndarray  # the step at which it escapes, or -1

    @property
    def entered(self) -> np.ndarray:
        return np.asarray(self.inside.any(axis=0))

    @property
    def steps_inside(self) -> np.ndarray:
        """All of them, including any after falling back in."""
        return self.inside[:-1].sum(axis=0)

    @property
    def escape_time(self) -> np.ndarray:
        """The steps inside before escaping: inf if it does not, and NaN if it never enters."""
        before = self.inside & (np.arange(len(self.inside))[:, None] < self.escaped)
        held = np.where(self.entered, np.inf, np.nan)
        return np.where(self.escaped >= 0, before.sum(axis=0), held)


def _first(flags: np.ndarray) -> np.ndarray:
    return np.where(flags.any(axis=0), flags.argmax(axis=0), -1)


class Trap(ABC):
    """Use `find_trap` to get one."""

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain

    @abstractmethod
    def margin(self, planes: np.ndarray) -> np.ndarray:
        """For contiguous (2, n) points: at most 0 inside, and more, or NaN, outside."""

    def holds(self, points: np.ndarray) -> np.ndarray:
        """For points whose last axis is (x, y)."""
        planes = np.ascontiguousarray(np.reshape(points, (-1, 2)).T, np.float64)
        return (self.margin(planes) <= 0).reshape(np.shape(points)[:-1])

    def passages(self, trace: Trace, steps: int | None = None) -> Passages:
        """`steps` cuts a trace that goes on for longer, as those of `each_judged` do."""
        planes, finite = _finite_part(trace, steps)
        inside = (self.margin(planes) <= 0).reshape(finite.shape) & finite
        loss = trace.loss[: len(finite)]
        lowest = np.minimum.accumulate(np.where(inside, loss, np.inf), axis=0)
        return Passages(inside, _first(finite & ~inside & (loss < lowest) & (lowest < np.inf)))

    def arrivals(self, trace: Trace, steps: int | None = None) -> np.ndarray:
        """The first step at which each run is within `reach` of a minimum, or -1."""
        planes, finite = _finite_part(trace, steps)
        gaps = nearest(planes, self.minima)[0].reshape(finite.shape)
        return _first(finite & (gaps <= self.reach))

    def _places(self, kind: str) -> np.ndarray:
        found = [(p.x, p.y) for p in stationary_points(self.terrain) if p.kind == kind]
        return np.array(found, np.float64).reshape(-1, 2)

    @cached_property
    def minima(self) -> np.ndarray:
        return self._places("minimum")

    @cached_property
    def saddles(self) -> np.ndarray:
        return self._places("saddle")

    @cached_property
    def _clearance(self) -> float:
        """The least distance between a saddle and a minimum."""
        return float(nearest(self.saddles.T, self.minima)[0].min(initial=math.inf))

    @cached_property
    def reach(self) -> float:
        """Wider where the minima found only sample a level trough."""
        trough = any(
            p.kind == "minimum" and not p.isolated for p in stationary_points(self.terrain)
        )
        return _tidy(min((BESIDE if trough else _REACH) * self.terrain.size, self._clearance / 3))


def _finite_part(trace: Trace, steps: int | None) -> tuple[np.ndarray, np.ndarray]:
    """The points as (2, n), and for each [step, run] whether the path still exists."""
    points = trace.points if steps is None else trace.points[:, : steps + 1]
    finite = np.arange(points.shape[1])[:, None] < trace.lengths
    return np.ascontiguousarray(points).reshape(2, -1), finite


class StatedTrap(Trap):
    """Where a formula, in the coordinates and the surface's constants, is at most 0."""

    def __init__(self, terrain: Terrain, formula: str) -> None:
        super().__init__(terrain)
        constants: Mapping[str, float] = terrain.surface.constants
        self._region = Surface(formula_program(formula, tuple(constants)), constants)

    def margin(self, planes: np.ndarray) -> np.ndarray:
        return self._region.evaluate(planes, VALUE)[0]


class FoundTrap(Trap):
    """Within `radius` of a saddle, or where the slope is at most `slope` although the loss is at
    least `height` above the nearest minimum's (or, without minima, the window's lowest)."""

    def __init__(self, terrain: Terrain) -> None:
        super().__init__(terrain)
        self.radius = _tidy(min(_SADDLE_RADIUS * terrain.size, self._clearance / 2))
        self.slope = _tidy(FLAT_SLOPE * terrain.relief / terrain.size)
        self.height = _tidy(_SHELF_HEIGHT * terrain.relief)
        has_minima = len(self.minima) > 0
        self._floors = terrain.surface.values(self.minima) if has_minima else [terrain.floor]

    def margin(self, planes: np.ndarray) -> np.ndarray:
        surface = self.terrain.surface
        with np.errstate(all="ignore"):
            gx, gy = surface.evaluate(planes, GRADIENT)
            flat = np.sqrt(gx * gx + gy * gy) / self.slope - 1
            near = np.flatnonzero(flat < 1)  # only these are worth a second look
            places = np.ascontiguousarray(planes[:, near])
            floors = np.take(self._floors, nearest(places, self.minima)[1])
            above = surface.evaluate(places, VALUE)[0] - floors
            flat[near] = np.maximum(flat[near], 1 - above / self.height)
            return np.fmin(flat, nearest(planes, self.saddles)[0] / self.radius - 1)

    @property
    def exists(self) -> bool:
        if len(self.saddles):
            return True
        side = self.terrain.affordable(65)
        held = self.holds(grid_points(self.terrain.window, side, side))
        return bool(held.mean() >= _LEAST_FLAT_GROUND)


def find_trap(terrain: Terrain, formula: str | None = None) -> Trap | None:
    """The trap that a formula states, or else the saddles and flat ground in the window."""
    if formula:
        return StatedTrap(terrain, formula)
    found = FoundTrap(terrain)
    return found if found.exists else None
