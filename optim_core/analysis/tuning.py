"""Tunes one optimizer within a budget of trials. Nothing in the search is random."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from optim_core import work
from optim_core.analysis.stationary import least_loss
from optim_core.analysis.summary import DIVERGED, summarize
from optim_core.analysis.terrain import Terrain
from optim_core.analysis.verdict import SETTLED_LOSS
from optim_core.axis import Axis
from optim_core.plan import Plan

KEPT_DROP = 0.999  # a rate works if it keeps this share of the tuned run's drop in loss
KEPT_STARTS = 0.75  # from this share of the starts
RANGE_TRIALS = 144  # the runs that measure a working range; they do not affect the choice
_FAILED = 1e3  # the excess loss that a diverged run counts as, in units of the start's
_SPEED = 0.01  # the worth of settling at once, in decades of loss: enough to break ties only
_STRETCH = 1.2  # the ratio of rates that must all do well, for it not to be luck
_EDGE = 0.015  # as a share of an axis
_RUNS_AT_ONCE = 2**16


def scattered(count: int, dimensions: int, skip: int = 0) -> np.ndarray:
    """Points that fill the unit cube evenly, by Roberts's generalized golden ratio."""
    ratio = 2.0
    for _ in range(40):
        ratio = (1 + ratio) ** (1 / (dimensions + 1))
    strides = ratio ** -np.arange(1.0, dimensions + 1)
    return (0.5 + np.arange(skip + 1, skip + count + 1)[:, None] * strides) % 1


def spread_starts(terrain: Terrain, start: np.ndarray, count: int) -> np.ndarray:
    """The start, and others all over the window where the loss has a value."""
    x0, x1, y0, y1 = terrain.window
    others = (x0, y0) + (0.05 + 0.9 * scattered(40 * count, 2)) * (x1 - x0, y1 - y0)
    return np.vstack([start, others[np.isfinite(terrain.surface.values(others))]])[:count]


class Trials(NamedTuple):
    scores: np.ndarray  # for each setting; lower is better
    excess: np.ndarray  # [setting, start]: the share of the start's excess loss that is left


class Bench:
    """Tries settings of a plan from each of its starts, which has its own seed."""

    def __init__(self, terrain: Terrain, plan: Plan) -> None:
        self.terrain, self.plan = terrain, plan
        self.starts = np.reshape(plan.starts, (-1, 2))
        self.floor = least_loss(terrain)
        heights = terrain.surface.values(self.starts) - self.floor
        self.heights = np.where(heights > 0, heights, terrain.relief or 1.0)

    def run(self, settings: Mapping[str, np.ndarray]) -> Trials:
        count, size = len(next(iter(settings.values()))), _RUNS_AT_ONCE // len(self.starts)
        parts = [
            self._run({name: values[first : first + size] for name, values in settings.items()})
            for first in work.steps(range(0, count, size))
        ]
        return Trials(*map(np.concatenate, zip(*parts, strict=True)))

    def _run(self, settings: Mapping[str, np.ndarray]) -> Trials:
        plan, starts = self.plan, len(self.starts)
        count = len(next(iter(settings.values())))
        # Start by start, because neighbouring lanes with one seed share their noise.
        varied = {name: np.tile(values, starts) for name, values in settings.items()}
        runs = plan.but(
            params={**plan.params, **varied},
            starts=self.starts.repeat(count, axis=0),
            seeds=plan.seeds + np.arange(starts).repeat(count),
        )
        summary = summarize(self.terrain, runs)
        held, reasons, settled = (
            values.reshape(starts, count).T
            for values in (summary.held, summary.reasons, summary.settled)
        )
        with np.errstate(all="ignore"):
            excess = np.fmin((held - self.floor) / self.heights, _FAILED)
        excess[DIVERGED[reasons]] = _FAILED
        lateness = np.where(settled >= 0, settled / (plan.steps + 1), 1.0)
        # Rounding makes runs that have settled at one minimum equal, so that speed decides.
        decades = np.log10(np.maximum(excess, 1.01 * SETTLED_LOSS))
        decades = np.where(settled >= 0, np.floor(1000 * decades) / 1000, decades)
        return Trials((decades + _SPEED * lateness).mean(axis=1), excess)


class Search:
    """The settings tried so far, as rows with one column for each axis."""

    def __init__(self, bench: Bench, axes: Mapping[str, Axis]) -> None:
        self.bench, self.axes = bench, axes
        self.usual = np.array([bench.plan.params[name] for name in axes], np.float64)
        self.settings, self.scores = np.empty((0, len(axes))), np.empty(0)
        self.rate = [name == bench.plan.optimizer.rate_name for name in axes]

    def try_settings(self, settings: np.ndarray) -> None:
        if len(settings):
            trials = self.bench.run(dict(zip(self.axes, settings.T, strict=True)))
            self.settings = np.vstack([self.settings, settings])
            self.scores = np.concatenate([self.scores, trials.scores])

    def at(self, shares: np.ndarray) -> np.ndarray:
        pairs = zip(self.axes.values(), np.clip(shares, 0, 1).T, strict=True)
        return np.column_stack([axis.at(along, _fineness(axis)) for axis, along in pairs])

    def shares(self, settings: np.ndarray) -> np.ndarray:
        pairs = zip(self.axes.values(), settings.T, strict=True)
        return np.column_stack([axis.share(values) for axis, values in pairs])

    @property
    def best(self) -> np.ndarray:
        """Of equals, one with the most usual values, and of those the middle one."""
        scores = np.where(self._dependable(), self.scores, np.inf)
        equals = self.settings[scores == scores.min()]
        usual = ((equals == self.usual) | self.rate).sum(axis=1)
        equals = np.unique(equals[usual == usual.max()], axis=0)
        return equals[len(equals) // 2]

    def _dependable(self) -> np.ndarray:
        """Along the rate, a lucky jump gives way to a whole stretch of rates that end as low."""
        dependable = np.zeros(len(self.scores), bool)
        if ((self.settings == self.usual) | self.rate).all() and any(self.rate):
            rates = self.settings[:, self.rate.index(True)]
            order = np.argsort(rates, kind="stable")
            low = self.scores[order] <= self.scores.min() + _SPEED
            for first, end in np.flatnonzero(np.diff(low, prepend=False, append=False)).reshape(
                -1, 2
            ):
                dependable[order[first:end]] = (
                    rates[order[end - 1]] >= _STRETCH * rates[order[first]]
                )
        return dependable if dependable.any() else ~dependable

    def along_rate(self, count: int) -> None:
        """A grid over all rates, then two finer ones around the best, with the rest as usual."""
        middle, reach = 0.5, 0.5
        for points in work.steps((count - 2 * (count // 5), count // 5, count // 5)):
            shares = np.linspace(middle - reach, middle + reach, points)
            settings = self.at(np.tile(shares[:, None], len(self.axes)))
            self.try_settings(np.where(self.rate, settings, self.usual))
            middle, reach = (
                self.shares(self.best[None])[0, self.rate][0],
                3 * reach / max(3, points),
            )

    def everywhere(self, count: int) -> None:
        """Points all over the ranges, then ever closer around the best few."""
        dimensions, others = len(self.axes), np.flatnonzero(np.logical_not(self.rate))
        subsets = (itertools.combinations(others, size) for size in range(1, len(others) + 1))
        resets = list(itertools.islice(itertools.chain(*subsets), count // 20))
        each = (count - len(resets)) // 8
        reaches = (None, 0.2, 0.12, 0.07, 0.035, 0.015, 0.006)
        for number, reach in enumerate(work.steps(reaches)):
            if reach is None:
                shares = scattered(count - len(resets) - 6 * each, dimensions)
            else:
                leaders = self.settings[np.argsort(self.scores, kind="stable")[: 7 - number]]
                middles = np.resize(self.shares(leaders), (each, dimensions))
                shares = middles + reach * (2 * scattered(each, dimensions, number * each) - 1)
            self.try_settings(self.at(shares))
        # A parameter that makes no difference goes back to its usual value.
        masks = np.array([np.isin(range(dimensions), reset) for reset in resets], bool)
        self.try_settings(np.where(masks.reshape(-1, dimensions), self.usual, self.best))


def _fineness(axis: Axis) -> float:
    """Three significant digits, or about that."""
    return {"log": 0.0044, "near_one": 0.02}.get(axis.scale, axis.length / 500)


@dataclass(frozen=True)
class Choice:
    values: dict[str, float]
    trials: int
    on_edge: tuple[str, ...]  # parameters whose best value may lie beyond the range searched
    working: tuple[float, float] | None  # learning rates, around the chosen one


def tune(terrain: Terrain, plan: Plan, axes: Mapping[str, Axis], budget: int) -> Choice | None:
    """Searches the named parameters. None if no setting lowers the loss and keeps it low."""
    bench = Bench(terrain, plan)
    search = Search(bench, axes)
    has_rate = any(search.rate)
    on_rate = 0 if not has_rate else budget if len(axes) == 1 else budget // 5
    stages = [(search.along_rate, on_rate), (search.everywhere, budget - on_rate)]
    for stage, count in work.steps([pair for pair in stages if pair[1]]):
        stage(count)
    if np.ptp(search.scores) < 1e-9 or search.scores.min() >= np.log10(_FAILED):
        return None
    values = dict(zip(axes, search.best.tolist(), strict=True))
    params = {param.name: param for param in plan.optimizer.params}
    on_edge = []
    for (name, axis), share in zip(axes.items(), search.shares(search.best[None])[0], strict=True):
        # Nothing lies beyond a momentum of 0.
        at_low = share < _EDGE and axis.low > params[name].at_least and axis.low != 0
        if at_low or (share > 1 - _EDGE and axis.high < params[name].at_most):
            on_edge.append(name)
    rate = plan.optimizer.rate_name
    tuned = Bench(terrain, plan.but(params={**plan.params, **values}))
    working = _working_range(tuned, axes[rate]) if has_rate else None
    return Choice(values, len(search.scores), tuple(on_edge), working)


def _working_range(bench: Bench, axis: Axis) -> tuple[float, float]:
    """The unbroken stretch of rates that work, on a grid that is refined at both ends."""
    name = bench.plan.optimizer.rate_name
    chosen = bench.plan.params[name]

    def stretch(rates: np.ndarray) -> tuple[np.ndarray, int, int]:
        rates = np.unique([chosen, *rates])
        here = int(np.searchsorted(rates, chosen))
        excess = bench.run({name: rates}).excess
        allowed = excess[here] + (1 - KEPT_DROP) * np.abs(1 - excess[here])
        failing = np.flatnonzero((excess <= allowed).mean(axis=1) < KEPT_STARTS)
        below, above = failing[failing < here], failing[failing > here]
        return rates, below.max(initial=-1) + 1, above.min(initial=len(rates)) - 1

    ends = RANGE_TRIALS // 9
    rates, first, last = stretch(axis.at(np.linspace(0, 1, 7 * ends), _fineness(axis)))
    brackets = axis.share(rates[np.clip([[first - 1, last], [first, last + 1]], 0, len(rates) - 1)])
    finer = axis.at(np.linspace(brackets[0], brackets[1], ends).ravel(), _fineness(axis))
    rates, first, last = stretch(finer)
    return float(rates[first]), float(rates[last])
