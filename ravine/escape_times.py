"""Escape times as one control of a scene is varied."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from optim_core import limits
from optim_core.analysis.escape_theory import (
    StableLine,
    crossing_time,
    half_width,
    saddle_time,
    stable_line,
)
from optim_core.analysis.traps import Trap
from optim_core.lazy import cached_property
from optim_core.parameter import Parameter
from optim_core.plan import Plan
from optim_core.simulation import Trace, each_trace
from ravine.errors import ScenarioError
from ravine.scenario import Runner
from ravine.scene import Ground, Scene
from ravine.traps import trap_of

Measure = Literal["escape", "minimum"]

DISTANCE, NOISE = "distance", "noise"  # the other controls are "params.<name>"
HORIZON = 20_000  # steps, unless the scene has more, or a schedule ties it to its own
SEEDS = 31  # odd, so that the median is a run that can be played
_POINTS = 21
_LEAST_SEEDS = 5
_FIRST_TRY = 400  # steps; only the runs that need more are run again, 7 times as long


@dataclass(frozen=True)
class Control:
    id: str
    param: Parameter
    value: float
    has_zero: bool = False  # beyond the left end of its logarithmic range

    @property
    def values(self) -> list[float]:
        """Round numbers over its range."""
        low, high = self.param.slider
        if self.has_zero:
            powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
            digits = (1, 3) if len(powers) > 6 else (1, 2, 3, 5)
            rounds = (float(f"{digit}e{power}") for power in powers for digit in digits)
            return [0.0, *(value for value in rounds if low <= value < high)]
        spread = np.geomspace if self.param.scale == "log" else np.linspace
        digits_kept = 2 if self.param.scale == "log" else 3
        rounded = {float(f"{value:.{digits_kept}g}") for value in spread(low, high, _POINTS)}
        return sorted(filter(self.param.allows, rounded))


def line_of(scene: Scene) -> StableLine | None:
    trap = trap_of(scene.ground)
    return stable_line(trap, scene.start) if trap else None


def controls_of(scene: Scene) -> dict[str, Control]:
    """All that can be swept, by id. A scene without a trap has none."""
    trap, line = trap_of(scene.ground), line_of(scene)
    if not trap:
        return {}
    found = []
    if line:
        width = min(half_width(trap, line.saddle, line.away), scene.terrain.size)
        width = float(f"{width or scene.terrain.size:.2g}")
        decade = round(math.log10(width))
        ends = (float(f"1e{decade - 12}"), width)
        param = Parameter(DISTANCE, "d", float(f"1e{decade - 4}"), ends, "log")
        found.append(Control(DISTANCE, param, line.distance, has_zero=True))
    for param in scene.ground.spec.parameters:
        found.append(Control(f"params.{param.name}", param, scene.ground.constants[param.name]))
    noise = Parameter(NOISE, "σ", 0, (0.001, 10), "log")
    found.append(Control(NOISE, noise, scene.given.noise, has_zero=True))
    return {control.id: control for control in found}


def is_plain_descent(runner: Runner) -> bool:
    """Whether the theory is about this runner."""
    return runner.optimizer == "gd" and not (runner.schedule or runner.clip or runner.batch_size)


@dataclass(frozen=True)
class Times:
    """One runner at one value of the control: an entry for each of the seeds 0, 1, 2..."""

    times: np.ndarray  # inf if it does not happen, and NaN if the run never enters the trap
    steps: np.ndarray  # the step at which it happens, or -1
    theory: float  # NaN if there is none

    @cached_property
    def ranked(self) -> np.ndarray:
        """The seeds that have a time, fastest first."""
        return np.argsort(self.times, kind="stable")[: np.count_nonzero(~np.isnan(self.times))]

    def seed_at(self, share: float) -> int:
        """The run at a quantile. Runs that did not finish count as the slowest."""
        return int(self.ranked[round(share * (len(self.ranked) - 1))]) if len(self.ranked) else 0

    def quantile(self, share: float) -> float:
        """NaN if most runs never entered the trap: the few others would not be typical."""
        is_typical = 2 * len(self.ranked) > len(self.times)
        return float(self.times[self.seed_at(share)]) if is_typical else math.nan


class Sweep:
    def __init__(self, scene: Scene, control: Control, measure: Measure) -> None:
        self.scene, self.control, self.measure = scene, control, measure
        self.line = line_of(scene)
        scenario = scene.scenario
        self.plans = [scene.plan(runner) for runner in scenario.runners]
        self.scheduled = any(runner.schedule for runner in scenario.runners)
        batches = any(runner.batch_size for runner in scenario.runners)
        self.seeds = SEEDS if control.id == NOISE or scenario.noise or batches else 1
        one_step = scenario.but(steps=1, repeats=1).work
        steps = min(limits.SWEEP_STEPS / len(self.plans), limits.SWEEP_WORK / one_step)
        steps /= len(control.values)
        # Within the budget, the scene's own steps come first, then seeds, then a longer horizon.
        affordable = int(steps / max(1, scenario.steps))
        if affordable < min(self.seeds, _LEAST_SEEDS):
            most = int(steps / min(self.seeds, _LEAST_SEEDS))
            raise ScenarioError("", "sweep_too_long", limit=most)
        self.seeds = min(self.seeds, (affordable - 1) | 1)
        longest = min(HORIZON, int(steps / self.seeds) // 1000 * 1000)
        self.horizon = max(scenario.steps, 0 if self.scheduled else longest)

    def changes(self, value: float) -> list[tuple[str, Any]]:
        """The dotted paths and values that give the scenario this value of the control."""
        if self.line and self.control.id == DISTANCE:
            return [
                (f"start.{axis}", x) for axis, x in enumerate(self.line.start_at(value).tolist())
            ]
        return [(NOISE if self.control.id == NOISE else f"surface.{self.control.id}", value)]

    def at(self, value: float) -> list[Times]:
        """For each runner."""
        ground, start, noise = self.scene.ground, self.scene.start, self.scene.given.noise
        if self.control.id == NOISE:
            noise = value
        elif self.line and self.control.id == DISTANCE:
            start = tuple(self.line.start_at(value).tolist())
        else:
            spec = self.scene.scenario.surface
            ground = Ground(spec.but(params=spec.params | {self.control.param.name: value}), None)
        try:
            trap = trap_of(ground)
        except ScenarioError:  # with this constant, the surface has no value anywhere
            trap = None
        if not trap:
            return [Times(np.full(1, np.nan), np.full(1, -1), math.nan) for _ in self.plans]
        found = []
        for runner, plan in zip(self.scene.scenario.runners, self.plans, strict=True):
            seeds = np.arange(self.seeds if noise or plan.batch_size else 1)
            theory = math.nan
            if self.measure == "escape" and is_plain_descent(runner):
                theory = _theory(trap, start, runner.params["lr"], noise)
            varied = plan.but(starts=np.array(start), noise=noise, seeds=seeds)
            found.append(Times(*self._timed(trap, varied), theory))
        return found

    def _timed(self, trap: Trap, plan: Plan) -> tuple[np.ndarray, np.ndarray]:
        times, steps = np.full(plan.runs, np.inf), np.full(plan.runs, -1)
        waiting = np.full(plan.runs, self.measure == "escape" or len(trap.minima) > 0)

        def digest(trace: Trace) -> None:
            runs = pending[trace.runs]
            if self.measure == "escape":
                passages = trap.passages(trace)
                times[runs], steps[runs] = passages.escape_time, passages.escaped
            else:
                steps[runs] = trap.arrivals(trace)
                times[runs] = np.where(steps[runs] < 0, np.inf, steps[runs])
            waiting[runs] = (steps[runs] < 0) & (trace.lengths > length)

        length = min(_FIRST_TRY, self.horizon)
        while len(pending := np.flatnonzero(waiting)):
            each_trace(trap.terrain.surface, plan.only(pending).but(steps=length), digest)
            if length == self.horizon:
                break
            length = self.horizon if 14 * length > self.horizon else 7 * length
        return times, steps


def _theory(trap: Trap, start: tuple[float, float], rate: float, noise: float) -> float:
    line = stable_line(trap, start)
    return saddle_time(trap, line, rate, noise) if line else crossing_time(trap, start, rate)
