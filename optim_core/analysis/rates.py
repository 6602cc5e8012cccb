"""Finds a learning rate that works, for a runner that was given none."""

import math

import numpy as np

from optim_core.analysis.framing import choose_start
from optim_core.analysis.stationary import stationary_points
from optim_core.analysis.terrain import Terrain
from optim_core.analysis.verdict import OUTCOMES, SETTLED_LOSS, Verdicts, each_judged
from optim_core.engine.objective import VALUE
from optim_core.plan import Plan
from optim_core.simulation import Trace

_MANTISSAS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)  # ten round numbers a decade
_COARSE = 5  # the first sweep tries every fifth
_NUDGE = 1.15
_MOST_STEPS = 500
_BUDGET = 4e6  # tape instructions for each rate tried
_WIDE_SWING = 0.02  # as a share of the window's size
_AS_GOOD = 0.04  # as a share of the best score


def _rates(indices: range) -> np.ndarray:
    return np.array([float(f"{_MANTISSAS[index % 10]}e{index // 10}") for index in indices])


def _plausible(terrain: Terrain, start: np.ndarray) -> range:
    """Indices of rates. A step is about the rate, or the rate times the slope."""
    slopes = [1.0, terrain.relief / terrain.size, math.hypot(*terrain.surface.gradients(start))]
    decades = [math.log10(terrain.size) - math.log10(s) for s in slopes if 1e-290 < s < 1e290]
    low, high = max(min(decades) - 7, -300), min(max(decades) + 3, 300)
    return range(10 * math.floor(low), 10 * math.ceil(high), _COARSE)


def _stable_limit(terrain: Terrain, plan: Plan) -> float:
    """The largest rate that theory lets rest at the lowest minimum, where it gives one."""
    goal = next((point for point in stationary_points(terrain) if point.lowest), None)
    if goal is None or plan.schedule is not None:
        return math.inf
    curvature = float(terrain.surface.greatest_curvatures((goal.x, goal.y)))
    limit = plan.optimizer.stable_rate(plan.params, curvature)
    return math.inf if limit is None else float(limit)


def _worst_ahead(terrain: Terrain, plan: Plan, rates: np.ndarray) -> np.ndarray:
    """For each step and rate, the highest loss still to come: infinite if the run misbehaves."""
    x0, x1, y0, y1 = terrain.window
    centre, steps = np.array([x0 + x1, y0 + y1]) / 2, plan.steps
    leash = np.maximum(0.6 * np.array([x1 - x0, y1 - y0]), 1.2 * np.abs(plan.starts - centre))
    losses = np.empty((steps + 1, len(rates)))
    stable = rates < _stable_limit(terrain, plan)

    def keep(trace: Trace, verdicts: Verdicts) -> None:
        outcomes, points = np.take(OUTCOMES, verdicts.reasons), trace.points
        tame = (np.abs(points[:, : steps + 1].T - centre) <= leash).all(axis=(1, 2))
        swing = np.ptp(points[:, steps:], axis=1).max(axis=0)
        tame &= (outcomes != "oscillating") | (swing < _WIDE_SWING * terrain.size)
        tame &= (outcomes == "converged") | (stable[trace.runs] & (outcomes != "diverged"))
        losses[:, trace.runs] = np.where(tame, trace.loss[: steps + 1], np.inf)

    each_judged(terrain, plan.but(params={**plan.params, plan.optimizer.rate_name: rates}), keep)
    return np.maximum.accumulate(losses[::-1])[::-1]


def _scores(ahead: np.ndarray) -> np.ndarray | None:
    """Lower is better. Staying low counts, and the logarithm rewards getting all the way."""
    drop = ahead[0].min() - ahead.min()
    if not drop > 0:
        return None
    excess = np.maximum((ahead - ahead.min()) / drop, SETTLED_LOSS)
    return np.log(excess[len(ahead) // 8 :]).mean(axis=0)


def _first_good(scores: np.ndarray) -> int:
    return int(np.argmax(scores <= scores.min() + _AS_GOOD * abs(scores.min())))


def _best_rate(terrain: Terrain, plan: Plan) -> float | None:
    coarse = _plausible(terrain, plan.starts)
    scores = _scores(_worst_ahead(terrain, plan, _rates(coarse)))
    if scores is None:
        return None
    around = coarse[_first_good(scores)]
    rates = _rates(range(around - 2 * _COARSE, around + _COARSE + 1))
    # Its neighbours count too: a nudge of the slider must not blow it up, or undo a lucky jump.
    ahead = _worst_ahead(terrain, plan, np.outer([1, _NUDGE, 1 / _NUDGE], rates).ravel())
    safe = np.isfinite(ahead[0]).reshape(3, -1).all(axis=0)
    scores = _scores(np.where(np.tile(safe, 3), ahead, np.inf))
    if scores is None:
        return float(rates[2 * _COARSE])
    return float(rates[_first_good(scores.reshape(3, -1).mean(axis=0))])


def working_rate(terrain: Terrain, plan: Plan) -> float:
    """The smallest rate that gets low about as soon as any, and stays there and in view."""
    affordable = int(_BUDGET / terrain.surface.cost(VALUE))
    trial = plan.but(steps=max(30, min(plan.steps, _MOST_STEPS, affordable)))
    with np.errstate(all="ignore"):
        # From a stationary point no rate is better than another, so ask again from elsewhere.
        rate = _best_rate(terrain, trial) or _best_rate(
            terrain, trial.but(starts=np.array(choose_start(terrain)))
        )
    assert plan.optimizer.rate is not None
    return rate or plan.optimizer.rate.default
