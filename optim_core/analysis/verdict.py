"""Says how each run ended. docs/outcomes.md gives the tests in words."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from optim_core.analysis.local_shape import (
    Kind,
    curved_kind,
    is_level_some_way,
    kink_kind,
    polish,
    stationary_kind,
)
from optim_core.analysis.motion import (
    Course,
    aim_at_nearest_minimum,
    arrival,
    between,
    distance,
    farthest,
    longest_stay,
    peaks_last,
    speeds_up,
    surrounds,
    travelled,
    trend,
)
from optim_core.analysis.stationary import least_loss, minima
from optim_core.analysis.terrain import Scale, Terrain
from optim_core.engine.objective import GRADIENT, VALUE, Objective, evaluate
from optim_core.native import Ints, kernel, shift
from optim_core.plan import Plan
from optim_core.simulation import Trace, each_trace

# A run goes on unseen for this long, which tells staying at a point from passing through it.
CONFIRMING_STEPS = 40
SETTLED_LOSS = 1e-6  # the share of the start's excess loss that may be left
NEAR = 0.005  # this and the next three are shares of the window's size
FAR = 1.0
CRAWL = 0.02
BESIDE = 0.05
FLAT_SLOPE = 0.3  # as a share of relief / size
_LOST = 1e6  # sizes from the window, or reliefs below its floor
_UNDECIDED = -1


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
    JITTER = 11  # around a minimum, kept moving by noise or mini-batches
    SPENT = 12  # its schedule has taken the rate to nearly zero

    @property
    def outcome(self) -> str:
        return OUTCOMES[self]


OUTCOMES = (
    *("converged", "saddle", "maximum"),
    *("stalled",) * 2,
    *("oscillating",) * 2,
    *("diverged",) * 3,
    *("running", "oscillating", "stalled"),
)


@dataclass(frozen=True)
class Verdicts:
    """One entry for each run of a trace."""

    reasons: np.ndarray
    settled: np.ndarray  # the step from which it stays at its stationary point, or -1
    last: np.ndarray  # the last finite step of the path
    targets: np.ndarray  # (runs, 2): the stationary point that it is at or beside, or NaN


@kernel
def _breakdown(scale: Scale, run: Course) -> int:
    """Why a run stopped being finite."""
    remote = distance(run, run.end, scale.centre_x, scale.centre_y) / scale.size
    landing = distance(run, run.end + 1, scale.centre_x, scale.centre_y) / scale.size
    if not math.isfinite(landing):  # the gradient or the rule gave no number
        return Reason.UNDEFINED.value if remote < FAR else Reason.OVERFLOW.value
    hole = math.isnan(run.loss[(run.end + 1) * run.stride]) and remote < _LOST
    return Reason.UNDEFINED.value if hole or landing < FAR else Reason.OVERFLOW.value


@kernel
def _runs_away(scale: Scale, run: Course, drift: int) -> int:
    start = distance(run, 0, scale.centre_x, scale.centre_y)
    now = distance(run, run.steps, scale.centre_x, scale.centre_y)
    later = distance(run, run.end, scale.centre_x, scale.centre_y)
    if now > _LOST * max(scale.size, start):  # a line search gets there in a step, and may stick
        return 1
    if now > max(FAR * scale.size, start):
        if run.loss[run.steps * run.stride] < scale.floor - _LOST * scale.relief:
            return 1
        # Farthest against farthest: a wide swing that does not grow is not running away.
        shown = farthest(run, 1, run.steps, scale.centre_x, scale.centre_y)
        coming = farthest(run, run.steps, run.end, scale.centre_x, scale.centre_y)
        if run.end == run.steps or (coming > 1.001 * shown and (later > now or drift > 0)):
            return 1
    if not run.loss[run.end * run.stride] > run.loss[0] or run.random:
        return 0
    # Just past the stability limit it is still near, but its steps or its swings keep growing.
    swinging = travelled(run, run.steps // 2, run.end) > 4 * between(run, run.steps // 2, run.end)
    grows = later > 100 * max(scale.size, start) or speeds_up(run) or (swinging and drift > 0)
    return peaks_last(run) if grows else 0


@kernel
def _at_rest(scale: Scale, run: Course, kind: int, level: float) -> int:
    """The reason, if the run is at its target, a stationary point of this kind and loss."""
    slack = SETTLED_LOSS * abs(run.loss[0] - level) + 1e-13 * (abs(level) + scale.relief)
    slack = slack if kind == Kind.MINIMUM else math.inf
    since = arrival(run, run.end, NEAR * scale.size, level, slack)
    if since <= run.steps and run.end == run.steps + CONFIRMING_STEPS:
        if kind == Kind.MINIMUM and speeds_up(run):
            return Reason.LEAVES.value
        # On its noise floor a run dips within the tolerance now and then, and leaves it again.
        is_late = since > run.steps - run.steps // 4
        if run.random and not run.spent and is_late and longest_stay(run, since, level, slack) > 4:
            return _UNDECIDED
        # Adam can rest for hundreds of steps between bursts. This rest must outlast the earlier
        # ones, each of which ended with a loss far above the tolerance.
        burst = arrival(run, since, math.inf, level, 10 * slack)
        rest = longest_stay(run, burst, level, slack) if kind == Kind.MINIMUM else 0
        if rest >= CONFIRMING_STEPS and 2 * rest >= run.end - since:
            return Reason.LEAVES.value
        run.settled = since
        return kind - Kind.MINIMUM.value + Reason.MINIMUM.value
    since = arrival(run, run.steps, NEAR * scale.size, level, slack)
    if kind != Kind.MINIMUM or since >= run.steps - 4 or run.random:
        return _UNDECIDED
    # Momentum that is still ringing also comes and goes, but does not go far.
    if arrival(run, run.end, 4 * NEAR * scale.size, level, 4 * slack) > run.steps:
        return Reason.LEAVES.value
    return _UNDECIDED


@kernel
def _crawls(f: Objective, scale: Scale, run: Course, height: float, reach: float) -> int:
    """Whether the run hardly moves, on a slope that would lose little of `height` in `reach`."""
    if between(run, run.steps - run.steps // 4, run.end) >= CRAWL * scale.size:
        return 0
    work = scale.scratch
    work[0], work[1] = run.x[run.steps * run.stride], run.y[run.steps * run.stride]
    evaluate(f, GRADIENT, work, 1, 1, shift(work, 2), 0, 0)
    return math.hypot(work[2], work[3]) * reach <= FLAT_SLOPE * height


@kernel
def _unsettled(scale: Scale, run: Course, drift: int) -> int:
    """The reason for a run that is not at rest, diverging or crawling."""
    steps, end = run.steps, run.end
    first = steps - steps // 4
    middle = (first + end) // 2
    early, late = travelled(run, first, middle), travelled(run, middle, 2 * middle - first)
    net = between(run, first, end)
    still = NEAR if run.spent else 1e-12
    if travelled(run, steps, end) <= still * scale.size and end > steps:
        return Reason.SPENT.value if run.spent else Reason.STOPPED.value
    if early + late > 4 * net and late > 0.7 * early and drift >= 0 and not run.random:
        return Reason.SWINGING.value
    if run.random and drift >= 0 and late > BESIDE * scale.size * (end - middle):
        return Reason.SWINGING.value  # noise makes any path wiggle, so only wide steps count
    return Reason.OUT_OF_STEPS.value


@kernel
def _reason(f: Objective, scale: Scale, run: Course) -> int:
    steps, end, target, work = run.steps, run.end, run.target, scale.scratch
    if end < steps:
        return _breakdown(scale, run)

    target[0], target[1] = run.x[steps * run.stride], run.y[steps * run.stride]
    first_step = polish(f, scale, target)
    away = distance(run, steps, target[0], target[1])
    kind = stationary_kind(f, scale, target) if first_step >= 0.0 else Kind.NONE.value
    # Where Newton's first step covers much of the way, the run is on that point's own slopes.
    on_slopes = kind != Kind.NONE and 0.1 * away <= first_step <= 5 * away
    in_bowl = on_slopes and kind == Kind.MINIMUM
    curved = on_slopes and curved_kind(f, scale, target) == kind
    beside = curved and away < BESIDE * scale.size
    if not in_bowl and (kind == Kind.NONE or away > NEAR * scale.size):
        target[0], target[1] = run.x[end * run.stride], run.y[end * run.stride]
        kind = kink_kind(f, scale, target)
        if kind == Kind.NONE:  # Newton's method cannot see a minimum at a kink
            near = aim_at_nearest_minimum(run)
            if near < BESIDE * scale.size or (
                run.random and near < math.inf and surrounds(run, 2.0)
            ):
                kind, in_bowl, away = Kind.MINIMUM.value, True, near
    evaluate(f, VALUE, target, 1, 1, work, 0, 0)
    level = work[0]
    at_level = abs(run.loss[end * run.stride] - level) <= 1e-12 * scale.relief
    if in_bowl and not curved and at_level and travelled(run, steps, end) < 1e-6 * scale.size:
        # In a level trough Newton's method may slide along to another minimum, just as low.
        target[0], target[1] = run.x[end * run.stride], run.y[end * run.stride]
    if kind == Kind.FLAT:  # a level floor, as of a hinge loss, is a minimum; a level shelf is not
        kind = Kind.MINIMUM.value if level <= scale.floor else Kind.NONE.value
    remote = math.hypot(target[0] - scale.centre_x, target[1] - scale.centre_y) / scale.size
    # A tail such as exp(x) only becomes level to the last digit. A true floor reaches the window.
    is_lower = level < scale.floor - 1e-14 * (abs(level) + scale.relief)
    if not curved and (
        remote > _LOST or (remote > 0.5 and is_lower and is_level_some_way(f, scale, target))
    ):
        kind, in_bowl = Kind.NONE.value, False

    if kind == Kind.NONE:
        target[0] = target[1] = math.nan
    else:
        reason = _at_rest(scale, run, kind, level)
        if reason != _UNDECIDED:
            return reason
    drift = trend(run, level if in_bowl else scale.floor)
    heading_in = in_bowl and distance(run, end, target[0], target[1]) < away and drift <= 0
    if not heading_in and _runs_away(scale, run, drift):
        return Reason.RUNAWAY.value
    # Noise can fake a trend, so a run that is well centred on the minimum jitters all the same.
    if run.random and not run.spent and in_bowl and surrounds(run, 2.0 if drift >= 0 else 0.7):
        return Reason.JITTER.value
    # A valley's floor is gentle beside its walls, but not beside the drop that is left.
    drop = run.loss[steps * run.stride] - (level if in_bowl else scale.floor)
    height = min(scale.relief, 2 * drop) if in_bowl or run.minima_count else scale.relief
    reach = max(scale.size, away) if in_bowl else scale.size
    if not beside and height > 0.0 and _crawls(f, scale, run, height, reach):
        return Reason.PLATEAU.value
    return _unsettled(scale, run, drift)


@kernel
def _judge(
    f: Objective, scale: Scale, run: Course, ends: Ints, reasons: Ints, settled: Ints
) -> None:
    for lane in range(run.stride):
        run.end, run.settled = ends[lane], -1
        reasons[lane] = _reason(f, scale, run) if run.end >= 0 else Reason.UNDEFINED.value
        settled[lane] = run.settled
        run.x, run.y, run.loss = shift(run.x, 1), shift(run.y, 1), shift(run.loss, 1)
        run.target = shift(run.target, 2)


def each_judged(terrain: Terrain, plan: Plan, digest: Callable[[Trace, Verdicts], None]) -> None:
    """`each_trace`, with verdicts. The traces go on for CONFIRMING_STEPS past `plan.steps`."""
    places, floor = np.array([(point.x, point.y) for point in minima(terrain)]), least_loss(terrain)
    random = plan.is_random(terrain.surface)
    spent = plan.schedule is not None and bool(plan.schedule[-1] < 1e-3 * plan.schedule.max())

    def judge(trace: Trace) -> None:
        ends, count = trace.lengths - 1, trace.loss.shape[1]
        reasons, settled = np.empty((2, count), np.int64)
        targets = np.full((count, 2), np.nan)
        x, y = trace.points
        run = Course(x=x, y=y, loss=trace.loss, stride=count, steps=plan.steps, target=targets)
        run.random, run.spent, run.minima, run.minima_count = random, spent, places, len(places)
        scale = terrain.scale()
        scale.floor = floor
        _judge(terrain.surface.objective(), scale, run, ends, reasons, settled)
        digest(trace, Verdicts(reasons, settled, np.clip(ends, 0, plan.steps), targets))

    each_trace(terrain.surface, plan.but(steps=plan.steps + CONFIRMING_STEPS), judge)
