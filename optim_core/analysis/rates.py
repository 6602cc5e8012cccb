"""Finds a learning rate that works, for a runner that was given none."""

import numpy as np

from optim_core.analysis.terrain import Terrain
from optim_core.analysis.verdict import OUTCOMES, Verdicts, each_judged
from optim_core.engine.objective import VALUE
from optim_core.plan import Plan
from optim_core.simulation import Trace

_RATES = np.array([float(f"{m}e{e}") for e in range(-12, 4) for m in (1, 1.5, 2, 3, 5, 7)])
_MOST_STEPS = 500
_MARGIN = 2  # this many larger rates must work too, so that the first nudge does not blow it up
_BUDGET = 3e8  # tape instructions


def working_rate(terrain: Terrain, plan: Plan) -> float:
    """The rate that gets low soonest and stays there, without leaving the window far behind."""
    steps = min(plan.steps, _MOST_STEPS)
    thinning = 3 if terrain.surface.cost(VALUE) * steps * len(_RATES) > _BUDGET else 1
    rates = _RATES[::thinning]
    x0, x1, y0, y1 = terrain.window
    centre = np.array([x0 + x1, y0 + y1])[:, None, None] / 2
    leash = max(0.6 * terrain.size, 1.2 * np.abs(plan.starts - centre.ravel()).max())
    losses = np.empty((steps + 1, len(rates)))

    def keep(trace: Trace, verdicts: Verdicts) -> None:
        tame = np.abs(trace.points[:, : steps + 1] - centre).max(axis=(0, 1)) <= leash
        tame &= np.take(OUTCOMES, verdicts.reasons) != "diverged"
        losses[:, trace.runs] = np.where(tame, trace.loss[: steps + 1], np.inf)

    sweep = plan.but(params={**plan.params, plan.optimizer.rate_name: rates}, steps=steps)
    each_judged(terrain, sweep, keep)
    if not np.isfinite(losses[-1]).any():
        assert plan.optimizer.rate is not None
        return plan.optimizer.rate.default

    # The worst loss still to come rewards staying low, and its logarithm rewards getting there.
    ahead = np.maximum.accumulate(losses[::-1])[::-1]
    drop = max(ahead[0].min() - ahead.min(), np.finfo(float).tiny)
    with np.errstate(over="ignore"):
        scores = np.log((ahead - ahead.min()) / drop + 1e-6)[steps // 8 :].mean(axis=0)
    padded = np.append(scores, np.full(_MARGIN, np.inf))
    safe = np.max([padded[k : k + len(rates)] for k in range(1 + _MARGIN // thinning)], axis=0)
    return float(rates[np.argmin(safe if np.isfinite(safe).any() else scores)])
