"""Runs plans, keeping as much as the caller needs: end points, traces, or the whole state."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from optim_core import work
from optim_core.engine.lanes import PARTS
from optim_core.engine.machine import Columns, Machine
from optim_core.engine.objective import GRADIENT, VALUE, WIDTH
from optim_core.lazy import cached_property
from optim_core.plan import Plan
from optim_core.surface import Surface

_TRACED_POINTS = 2**19  # per block, so that memory does not grow with runs x steps
_TRACED_LANES = WIDTH // 2 - 8  # a power of two would put all of a run's points in one cache set
_INSTRUCTIONS_PER_PIECE = 2**24
_UNREAD = ("h:", "h_rest:", "d:")


@dataclass(frozen=True, eq=False)
class Trace:
    """The paths of a block of runs, as [step, run]. They are not cut where they blow up."""

    surface: Surface
    runs: slice  # which of the plan's runs these are
    points: np.ndarray  # [axis, step, run]
    trials: np.ndarray | None  # points tried by each step's line search

    @cached_property
    def loss(self) -> np.ndarray:
        planes = self.points.reshape(2, -1)
        return self.surface.evaluate(planes, VALUE).reshape(self.points.shape[1:])

    @cached_property
    def lengths(self) -> np.ndarray:
        """How many points each run has before its position or loss stops being finite."""
        broken = ~(np.isfinite(self.loss) & np.isfinite(self.points).all(axis=0))
        return np.where(broken.any(axis=0), broken.argmax(axis=0), len(broken))


def each_trace(surface: Surface, plan: Plan, digest: Callable[[Trace], None]) -> None:
    """Hands every block's trace to `digest`, from any thread and in any order."""
    columns = Columns(plan)
    rows = ("x", "alpha:") if plan.optimizer.line_search else ("x",)

    def block(first: int, last: int) -> None:
        record = Machine(columns).record(surface.objective(plan.batch_size), first, last, rows)
        work.current().check()
        digest(Trace(surface, slice(first, last), record[0], record[1, 1] if rows[1:] else None))

    lanes = min(
        _TRACED_LANES,
        _TRACED_POINTS // (plan.steps + 1),
        16 * _INSTRUCTIONS_PER_PIECE // (surface.cost(VALUE) * (plan.steps + 1)),
    )
    work.in_pieces(columns.runs, max(1, lanes), block)


def endpoints(surface: Surface, plan: Plan) -> np.ndarray:
    """The last finite point of each run, as (runs, 2)."""
    columns = Columns(plan)
    per_step = surface.cost(GRADIENT, plan.batch_size) + surface.cost(VALUE) * plan.may_recover + 4
    per_block = WIDTH * (plan.steps + 1) * per_step
    blocks, most = -(-columns.runs // WIDTH), max(1, _INSTRUCTIONS_PER_PIECE * 16 // per_block)

    # Threads take blocks as they go, so one that starts late, or shares its core, takes fewer.
    def piece(*_: int) -> None:
        Machine(columns).run(surface.objective(plan.batch_size), most)

    work.in_pieces(max(-(-blocks // most), min(blocks, work.THREADS)), 1, piece)
    broken = np.flatnonzero(np.isnan(columns.broken))

    def last_finite(trace: Trace) -> None:
        last = np.maximum(trace.lengths - 1, 0)
        columns.ends[broken[trace.runs]] = trace.points[:, last, np.arange(len(last))].T

    if len(broken):  # only these need their whole path
        each_trace(surface, plan.only(broken), last_finite)
    return columns.ends


@dataclass(frozen=True)
class Explanation:
    """All that the driver and the rule held after each step of one run. Index 0 is the start.

    `rows` has (steps + 1, 2) arrays: x; g, as the rule received it; the parameters, state and
    notes; and "probe:k" and "ahead:k", a typed rule's look-ahead points and their gradients.
    `parts` has the step's rate, fresh, carried, cross and decay (see `Lanes`). A line search
    multiplies them by `alpha`, which is otherwise 1.
    """

    rows: dict[str, np.ndarray]
    parts: dict[str, np.ndarray]
    alpha: np.ndarray
    trials: list[np.ndarray]  # for each step from 1, the (alpha, loss) pairs tried


def explain(surface: Surface, plan: Plan) -> Explanation:
    optimizer = plan.optimizer
    names = [name for name in (*optimizer.rows, *optimizer.reported) if name not in _UNREAD]
    machine = Machine(Columns(plan), explaining=True)
    tried = machine.keep_trials() if optimizer.line_search else None
    record = machine.record(surface.objective(plan.batch_size), 0, 1, names)
    work.current().check()
    rows = {name: values[..., 0].T for name, values in zip(names, record, strict=True)}
    alpha, counts = rows.pop("alpha:").T
    parts = {name.rstrip(":"): rows.pop(name) for name in PARTS}
    if tried is None:
        return Explanation(rows, parts, np.ones_like(alpha), [])
    trials = [step[: int(count)] for step, count in zip(tried, counts[1:], strict=True)]
    return Explanation(rows, parts, alpha, trials)
