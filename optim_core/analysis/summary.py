"""A few numbers for each of many runs. The paths are dropped block by block."""

from typing import NamedTuple

import numpy as np

from optim_core.analysis.stationary import minima
from optim_core.analysis.terrain import Terrain
from optim_core.analysis.traps import Passages, Trap, nearest
from optim_core.analysis.verdict import BESIDE, OUTCOMES, Reason, Verdicts, each_judged
from optim_core.plan import Plan
from optim_core.simulation import Trace

NO_MINIMUM, ELSEWHERE = -1, -2  # the second is a minimum that the window does not show
_SAME_PLACE = 0.005  # as a share of the window's size
_SAME_LEVEL = 1e-6  # as a share of the relief


def _among(*outcomes: str) -> np.ndarray:
    return np.isin(OUTCOMES, outcomes)


# Tables by Reason. Under noise no run settles, and jittering around a minimum is reaching it.
REACHED = _among("converged") | (np.arange(len(OUTCOMES)) == Reason.JITTER)
DIVERGED = _among("diverged")
STUCK = _among("saddle", "maximum", "stalled")


class Summary(NamedTuple):
    """One entry a run."""

    reasons: np.ndarray
    settled: np.ndarray  # the step from which it stays at a minimum, or -1
    loss: np.ndarray  # at the last finite step
    held: np.ndarray  # the highest loss in the last tenth of the run and its confirming steps
    minimum: np.ndarray  # which of `minima` it reached or ended beside
    best: np.ndarray  # it reached a minimum, and none of `minima` is lower
    trapped: np.ndarray  # steps taken inside the trap
    escaped: np.ndarray  # it got out of the trap, on the downhill side
    caught: np.ndarray  # it is in the trap at the last step

    @classmethod
    def empty(cls, runs: int) -> "Summary":
        kinds = (np.int8, np.int32, np.float64, np.float64, np.int16, bool, np.int32, bool, bool)
        return cls(*(np.zeros(runs, kind) for kind in kinds))


def summarize(terrain: Terrain, plan: Plan, trap: Trap | None = None) -> Summary:
    summary, places = Summary.empty(plan.runs), np.empty((plan.runs, 2))

    def keep(trace: Trace, verdicts: Verdicts) -> None:
        runs, last = trace.runs, (verdicts.last, np.arange(len(verdicts.last)))
        summary.reasons[runs], summary.settled[runs] = verdicts.reasons, verdicts.settled
        summary.loss[runs] = trace.loss[last]
        summary.held[runs] = trace.loss[plan.steps - plan.steps // 10 :].max(axis=0)
        reached = REACHED[verdicts.reasons, None]
        places[runs] = np.where(reached, verdicts.targets, trace.points[:, *last].T)
        if trap:
            passages = _passages(trap, trace, verdicts, plan.steps)
            summary.trapped[runs], summary.caught[runs] = passages.steps_inside, passages.inside[-1]
            summary.escaped[runs] = passages.escaped >= 0

    each_judged(terrain, plan, keep)
    summary.settled[summary.reasons != Reason.MINIMUM] = -1
    _name_minima(terrain, summary, places)
    return summary


def _passages(trap: Trap, trace: Trace, verdicts: Verdicts, steps: int) -> Passages:
    """Looking costs more than running, so it stops where all have settled outside the trap."""
    if (verdicts.reasons == Reason.MINIMUM).all():
        passages = trap.passages(trace, int(verdicts.settled.max()))
        if not passages.inside[-1].any():
            return passages
    return trap.passages(trace, steps)


def _name_minima(terrain: Terrain, summary: Summary, places: np.ndarray) -> None:
    known, reasons = minima(terrain), summary.reasons
    reached = REACHED[reasons]
    summary.minimum[:] = np.where(reached, ELSEWHERE, NO_MINIMUM)
    if not known:
        return
    gaps, which = nearest(places.T, np.array([(point.x, point.y) for point in known]))
    gaps /= terrain.size
    levels, slack = np.full(len(places), np.nan), _SAME_LEVEL * terrain.relief
    levels[reached] = terrain.surface.values(places[reached])
    # One known point stands for a whole stretch of a level trough.
    troughs = np.array([np.nan if point.isolated else point.loss for point in known])
    at = reached & ((gaps < _SAME_PLACE) | (np.abs(levels - troughs[which]) <= slack))
    beside = ~(reached | DIVERGED[reasons] | STUCK[reasons]) & (gaps < BESIDE)
    summary.minimum[at | beside] = which[at | beside]
    lowest = np.array([point.lowest for point in known])
    summary.best[:] = np.where(at, lowest[which], levels <= known[0].loss + slack)
