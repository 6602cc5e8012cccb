"""The maps of one scenario: the same grid for each runner."""

import math
from dataclasses import dataclass

import numpy as np

from optim_core import limits
from optim_core.analysis.stationary import StationaryPoint, minima
from optim_core.analysis.theory import Theory, theory
from optim_core.axis import Axis, rate_axis
from optim_core.lazy import cached_property
from optim_core.optimizer import Optimizer
from optim_core.parameter import Parameter
from optim_core.plan import Plan
from ravine.errors import ScenarioError
from ravine.maps.effort import affordable, check_work, run_work
from ravine.maps.options import MEMORY, RATE, MapOptions
from ravine.maps.sheet import Sheet
from ravine.scenario import Runner, Scenario
from ravine.scene import Scene
from ravine.traps import trap_of

_LEAST_SIDE = 4
_TRAP_WORK = 4  # how many times the work it is to count the steps in a trap as well


def parameter_for(method: Optimizer, name: str) -> Parameter | None:
    """What an axis of this name varies for this optimizer."""
    varied = [param for param in method.params if param.scale != "switch"]
    stand_ins = {
        RATE: method.rate,
        MEMORY: next((p for p in varied if p.scale == "near_one"), None),
    }
    return next((param for param in varied if param.name == name), stand_ins.get(name))


def axis_names(runners: list[Runner]) -> list[str]:
    """All that at least one of the runners can vary."""
    methods = [runner.method for runner in runners]
    own = (param.name for m in methods for param in m.params if param is not m.rate)
    names = dict.fromkeys((RATE, MEMORY, *own))
    return [name for name in names if any(parameter_for(method, name) for method in methods)]


@dataclass(frozen=True)
class Pane:
    """A runner's place in an atlas."""

    index: int  # among the scenario's runners
    runner: Runner
    params: tuple[Parameter, ...]  # on the axes
    work: int  # of one cell

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(param.name for param in self.params)


class Atlas:
    """`shared` lowers the resolution to what a page may ask of a server."""

    def __init__(self, scene: Scene, options: MapOptions, shared: bool = False) -> None:
        self.scene, self.options = scene, options
        runners = scene.given.runners
        self.panes: list[Pane] = []
        self.lacking: list[int] = []  # runners without the parameters on the axes
        asked = range(len(runners)) if options.runners is None else options.runners
        for index in dict.fromkeys(asked):
            if index >= len(runners):
                raise ScenarioError("runners", "no_such_runner", index=index, last=len(runners) - 1)
            runner = runners[index]
            params = [p for name in options.axes if (p := parameter_for(runner.method, name))]
            if len({param.name for param in params}) < len(options.axes):
                self.lacking.append(index)
            else:
                each = run_work(scene.given, runner) * (_TRAP_WORK if options.trapped else 1)
                self.panes.append(Pane(index, runner, tuple(params), each))

        self.resolution, each = options.resolution, sum(pane.work for pane in self.panes)
        if shared:
            cells = min(affordable(each), limits.MAP_CELLS // 4 // max(1, len(self.panes)))
            side = math.isqrt(cells) if options.dimensions == 2 else cells
            self.resolution = min(self.resolution, max(_LEAST_SIDE, side))
        cells = self.resolution**options.dimensions
        if (count := cells * len(self.panes)) > limits.MAP_CELLS:
            raise ScenarioError("resolution", "too_many_cells", count=count, limit=limits.MAP_CELLS)
        self.work = cells * each

    @cached_property
    def axes(self) -> tuple[Axis, ...]:
        window = self.options.window
        if not self.options.axes:
            window = window or self.scene.terrain.window
            return Axis(window[0], window[1]), Axis(window[2], window[3])
        return tuple(self._axis(place) for place in range(len(self.options.axes)))

    @property
    def extent(self) -> list[float]:
        """From and to, for each axis."""
        return [edge for axis in self.axes for edge in axis.extent]

    @cached_property
    def values(self) -> tuple[np.ndarray, ...]:
        """Of the cells along each axis."""
        return tuple(axis.cells(self.resolution) for axis in self.axes)

    @property
    def minima(self) -> list[StationaryPoint]:
        return minima(self.scene.terrain)

    def plan(self, pane: Pane) -> Plan:
        return self.scene.plan(self.scene.scenario.runners[pane.index])

    def theory(self, pane: Pane) -> Theory | None:
        return theory(self.scene.terrain, self.plan(pane)) if pane.params else None

    def blank_sheet(self, pane: Pane) -> Sheet:
        check_work("resolution", self.work)
        trap = trap_of(self.scene.ground) if self.options.trapped else None
        return Sheet(self.scene.terrain, self.plan(pane), pane.names, self.values, trap)

    def scenario_at(self, pane: Pane, values: tuple[float, ...]) -> Scenario:
        """The scenario in which this pane's runner makes the run at these values of the axes."""
        scenario = self.scene.scenario
        if not pane.params:
            return scenario.but(start=values)
        runners, varied = list(scenario.runners), dict(zip(pane.names, values, strict=True))
        runners[pane.index] = runners[pane.index].but(params=runners[pane.index].params | varied)
        return scenario.but(runners=runners)

    def _axis(self, place: int) -> Axis:
        params, window = [pane.params[place] for pane in self.panes], self.options.window
        scale = "linear" if self.options.linear else params[0].scale
        if window is None:
            return Axis(*self._usual_range(place, scale), scale)
        low, high = window[2 * place : 2 * place + 2]
        for param in params:
            if low < max(param.at_least, param.above) or high > min(param.at_most, param.below):
                value = high if low >= max(param.at_least, param.above) else low
                raise ScenarioError(
                    "window", "out_of_range", value=value, allowed=param.valid_range()
                )
        fits = {"log": low > 0, "near_one": high < 1}.get(scale)
        return Axis(low, high, scale if fits else "linear")

    def _usual_range(self, place: int, scale: str) -> tuple[float, float]:
        params = [pane.params[place] for pane in self.panes]
        if self.options.axes[place] == RATE:
            return self._usual_rates(scale)
        low, high = min(p.slider[0] for p in params), max(p.slider[1] for p in params)
        if params[0].scale == "near_one":  # a memory much longer than the run shows nothing new
            nines = max(2, round(math.log10(self.scene.given.steps + 1)))
            high = min(high, max(1 - 10.0**-nines, *(1 - (1 - p.default) / 10 for p in params)))
        return low, round(high, 12)

    def _usual_rates(self, scale: str) -> tuple[float, float]:
        theories = [self.theory(pane) for pane in self.panes]
        steepest = max((found.greatest for found in theories if found), default=0.0)
        steepest = steepest if 1e-80 < steepest < 1e80 else 0.0
        if scale == "linear":
            rates = (self.plan(pane).params[pane.runner.method.rate_name] for pane in self.panes)
            return 0.0, float(
                f"{4.4 / steepest if steepest else min(4 * max(rates), 1e80) or 1:.2g}"
            )
        if steepest and all(theories):
            return float(f"{0.02 / steepest:.1g}"), float(f"{8 / steepest:.1g}")
        usual = rate_axis(self.scene.terrain, self.scene.start)
        return usual.low, usual.high
