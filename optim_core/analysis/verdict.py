"""Says how each run ended. docs/outcomes.md gives the tests in words."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from optim_core.analysis.local_shape import Kind, kink_kind, polish, stationary_kind
from optim_core.analysis.terrain import Scale, Terrain
from optim_core.engine.objective import GRADIENT, VALUE, Objective, evaluate
from optim_core.native import Floats, Ints, Struct, inline, kernel, shift
from optim_core.plan import Plan
from optim_core.simulation import Trace, each_trace

# A run goes on unseen for this long, which tells staying at a point from passing through it.
CONFIRMING_STEPS = 40
SETTLED_LOSS = 1e-6  # the share of the start's excess loss that may be left
NEAR = 0.005  # this and the next two are shares of the window's size
FAR = 1.0
CRAWL = 0.02
FLAT_SLOPE = 0.2  # as a share of relief / size


class Reason(IntEnum):
    MINIMUM = 0
    SADDLE = 1
    MAXIMUM = 2
    PLATEAU = 3
    STOPPED = 4  # on a slope, with no step size left
    SWINGING = 5
    LEAVES = 6  # at a minimum on the last step, but not for long
    OVERFLOW = 7
    UNDEFINED = 8
    RUNAWAY = 9
    OUT_OF_STEPS = 10

    @property
    def outcome(self) -> str:
        return OUTCOMES[self]


OUTCOMES = (
    *("converged", "saddle", "maximum"),
    *("stalled",) * 2,
    *("oscillating",) * 2,
    *("diverged",) * 3,
    "running",
)


@dataclass(frozen=True)
class Verdicts:
    """One entry for each run of a trace."""

    reasons: np.ndarray
    settled: np.ndarray  # the step from which it stays at its stationary point, or -1
    last: np.ndarray  # the last finite step of the path
    targets: np.ndarray  # (runs, 2): the stationary point that it is at or beside, or NaN


class _Run(Struct):
    x: Floats  # this and the next two have one entry every `stride`
    y: Floats
    loss: Floats
    stride: int
    steps: int
    end: int  # the last finite step, the confirming ones included
    target: Floats
    settled: int


@inline
def _distance(run: _Run, t: int, x: float, y: float) -> float:
    return math.hypot(run.x[t * run.stride] - x, run.y[t * run.stride] - y)


@inline
def _between(run: _Run, t: int, other: int) -> float:
    return _distance(run, t, run.x[other * run.stride], run.y[other * run.stride])


@kernel
def _travelled(run: _Run, first: int, last: int) -> float:
    total = 0.0
    for t in range(first, last):
        i, j = t * run.stride, (t + 1) * run.stride
        total += abs(run.x[j] - run.x[i]) + abs(run.y[j] - run.y[i])
    return total


@kernel
def _arrival(run: _Run, last: int, radius: float, loss: float, slack: float) -> int:
    """The first step from which the run stays at its target, up to step `last`."""
    for t in range(last, -1, -1):
        i = t * run.stride
        squared = (run.x[i] - run.target[0]) ** 2 + (run.y[i] - run.target[1]) ** 2
        if not (squared <= radius**2 and abs(run.loss[i] - loss) <= slack):
            return t + 1
    return 0


@kernel
def _runs_away(run: _Run, scale: Scale) -> int:
    start = _distance(run, 0, scale.centre_x, scale.centre_y)
    now = _distance(run, run.steps, scale.centre_x, scale.centre_y)
    later = _distance(run, run.end, scale.centre_x, scale.centre_y)
    if now > max(FAR * scale.size, start) and (later > 1.001 * now or run.end == run.steps):
        return 1
    if not run.loss[run.end * run.stride] > max(run.loss[0], run.loss[run.steps * run.stride]):
        return 0
    if later > 100 * max(scale.size, start):
        return 1
    # Just past the stability limit it is still near, but every step is longer than the last.
    for t in range(run.steps + 1, run.end):
        if not _between(run, t, t + 1) > _between(run, t - 1, t):
            return 0
    return run.end > run.steps + 1


@kernel
def _reason(f: Objective, scale: Scale, run: _Run) -> int:
    steps, end, target, work = run.steps, run.end, run.target, scale.scratch
    if end < steps:
        remote = _distance(run, end, scale.centre_x, scale.centre_y) / scale.size
        hole = math.isnan(run.loss[(end + 1) * run.stride]) and remote < 1e6
        return Reason.UNDEFINED.value if hole or remote < FAR else Reason.OVERFLOW.value

    x, y = run.x[steps * run.stride], run.y[steps * run.stride]
    target[0], target[1] = x, y
    first_step = polish(f, scale, target)
    away = _distance(run, steps, target[0], target[1])
    kind = stationary_kind(f, scale, target) if first_step >= 0.0 else Kind.NONE.value
    # Where Newton's first step covers much of the way, the run is on the minimum's own slopes.
    in_bowl = kind == Kind.MINIMUM and 0.2 * away <= first_step <= 5 * away
    if not in_bowl and (kind == Kind.NONE or away > NEAR * scale.size):
        target[0], target[1] = run.x[end * run.stride], run.y[end * run.stride]
        kind = kink_kind(f, scale, target)
    evaluate(f, VALUE, target, 1, 1, work, 0, 0)
    level = work[0]
    if kind == Kind.FLAT:  # a level floor, as of a hinge loss, is a minimum; a level shelf is not
        kind = Kind.MINIMUM.value if level <= scale.floor else Kind.NONE.value

    if kind == Kind.NONE:
        target[0] = target[1] = math.nan
    else:
        slack = SETTLED_LOSS * abs(run.loss[0] - level) + 1e-13 * (abs(level) + scale.relief)
        slack = slack if kind == Kind.MINIMUM else math.inf
        arrival = _arrival(run, end, NEAR * scale.size, level, slack)
        if arrival <= steps and end == steps + CONFIRMING_STEPS:
            run.settled = arrival
            return kind - Kind.MINIMUM.value + Reason.MINIMUM.value
        if (
            kind == Kind.MINIMUM
            and _arrival(run, steps, NEAR * scale.size, level, slack) < steps - 4
        ):
            return Reason.LEAVES.value
    heading_in = in_bowl and _distance(run, end, target[0], target[1]) < away
    if not heading_in and _runs_away(run, scale):
        return Reason.RUNAWAY.value

    first = steps - steps // 4
    middle = (first + end) // 2
    early, late = _travelled(run, first, middle), _travelled(run, middle, 2 * middle - first)
    net = _between(run, first, end)
    if not in_bowl and net < CRAWL * scale.size:
        work[0], work[1] = x, y
        evaluate(f, GRADIENT, work, 1, 1, shift(work, 2), 0, 0)
        if math.hypot(work[2], work[3]) * scale.size <= FLAT_SLOPE * scale.relief:
            return Reason.PLATEAU.value
    if _travelled(run, steps, end) <= 1e-12 * scale.size and end > steps:
        return Reason.STOPPED.value
    if early + late > 4 * net and late > 0.7 * early:
        return Reason.SWINGING.value
    return Reason.OUT_OF_STEPS.value


@kernel
def _judge(f: Objective, scale: Scale, run: _Run, ends: Ints, reasons: Ints, settled: Ints) -> None:
    for lane in range(run.stride):
        run.end, run.settled = ends[lane], -1
        reasons[lane] = _reason(f, scale, run) if run.end >= 0 else Reason.UNDEFINED.value
        settled[lane] = run.settled
        run.x, run.y, run.loss = shift(run.x, 1), shift(run.y, 1), shift(run.loss, 1)
        run.target = shift(run.target, 2)


def each_judged(terrain: Terrain, plan: Plan, digest: Callable[[Trace, Verdicts], None]) -> None:
    """`each_trace`, with verdicts. The traces go on for CONFIRMING_STEPS past `plan.steps`."""

    def judge(trace: Trace) -> None:
        ends, count = trace.lengths - 1, trace.loss.shape[1]
        reasons, settled = np.empty((2, count), np.int64)
        targets = np.full((count, 2), np.nan)
        x, y = trace.points
        run = _Run(x=x, y=y, loss=trace.loss, stride=count, steps=plan.steps, target=targets)
        scale = terrain.scale()
        _judge(terrain.surface.objective(), scale, run, ends, reasons, settled)
        digest(trace, Verdicts(reasons, settled, np.clip(ends, 0, plan.steps), targets))

    each_trace(terrain.surface, plan.but(steps=plan.steps + CONFIRMING_STEPS), judge)
