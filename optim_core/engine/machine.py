"""Lays out the memory for one plan on one thread, and starts the driver on it."""

from collections.abc import Sequence

import numpy as np

from optim_core.engine.driver import Job, drive
from optim_core.engine.lanes import ROW, SLOTS, TAPES
from optim_core.engine.line_search import MAX_TRIALS, Line
from optim_core.engine.objective import WIDTH, Objective
from optim_core.native import aligned_zeros
from optim_core.plan import Plan

# Wolfe's (c1, c2). The first pair asks for the minimum itself; the second is the textbook's.
_LINE_SEARCHES = {"exact": (0.0, 1e-10), "wolfe": (1e-4, 0.9)}
_DRIVERS_ROWS = ("base_lr:", "reach:", "loss:")


class Columns:
    """A plan's inputs as the driver reads them, and room for its end points. Threads share it."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.runs = runs = plan.runs
        self.starts = np.empty((runs, 2))
        self.starts[:] = plan.starts
        self.seeds = np.empty(runs, np.int64)
        self.seeds[:] = plan.seeds
        self.params = [
            np.array(plan.params[param.name], np.float64, ndmin=1)
            for param in plan.optimizer.params
        ]
        self.ends, self.broken = np.empty((runs, 2)), np.zeros(runs)
        self.next_run = np.zeros(1, np.int64)
        self.schedule = None
        if plan.schedule is not None:
            self.schedule = np.full(plan.steps + 1, plan.schedule[-1], np.float64)
            self.schedule[: len(plan.schedule)] = plan.schedule[: plan.steps + 1]


class Machine:
    def __init__(self, columns: Columns, explaining: bool = False) -> None:
        plan, optimizer = columns.plan, columns.plan.optimizer
        names = (*optimizer.rows, *(optimizer.reported if explaining else ()), *_DRIVERS_ROWS)
        self._lanes = lanes = aligned_zeros(len(names) + 1, ROW)
        base = lanes.ctypes.data
        self._rows = rows = {name: base + 8 * ROW * place for place, name in enumerate(names, 1)}
        first_param = rows["alpha:"] + 8 * ROW * (1 + 2 * optimizer.look_aheads)
        varied = [len(column) > 1 for column in columns.params]
        shared = not (any(varied) or explaining or optimizer.program)
        self._job = Job(
            rule=optimizer.kernel(explaining, shared).address,
            shared=shared,
            header=base,
            x=rows["x"],
            g=rows["g"],
            lr=rows.get(optimizer.rate_name, rows["base_lr:"]),
            hessian=rows["h:"],
            direction=rows["d:"],
            alpha=rows["alpha:"],
            ahead=rows.get("probe:0", 0),
            param_rows=first_param,
            state_rows=first_param + 8 * ROW * len(optimizer.params),
            param_count=len(optimizer.params),
            state_count=len(optimizer.state),
            uses_gradient=optimizer.uses_gradient,
            curvature=optimizer.uses_hessian,
            look_aheads=optimizer.look_aheads,
            searches=optimizer.line_search is not None,
            unit_step_first=optimizer.line_search == "wolfe",
            steps=plan.steps,
            starts=columns.starts,
            params=np.array([column.ctypes.data for column in columns.params], np.int64),
            param_strides=np.array(varied, np.int64),
            seeds=columns.seeds,
            noise=plan.noise,
            clip=plan.clip,
            base_lr=rows["base_lr:"],
            reach=rows["reach:"],
            ends=columns.ends,
            broken=columns.broken,
            checks_every_step=plan.may_recover,
            loss=rows["loss:"],
        )
        self._columns = columns
        if columns.schedule is not None:
            self._job.scheduled, self._job.schedule = True, columns.schedule
        decrease, flatness = _LINE_SEARCHES[optimizer.line_search or "exact"]
        self._line = Line(
            decrease=decrease,
            flatness=flatness,
            tried=np.empty(2 * MAX_TRIALS),
            scratch=np.empty(8),
        )
        if optimizer.program:
            self._wire_tapes(explaining)

    def run(self, objective: Objective, blocks: int) -> None:
        """Runs up to so many blocks that no thread has taken yet."""
        columns = self._columns
        drive(objective, self._job, self._line, columns.next_run, columns.runs, blocks)

    def record(
        self, objective: Objective, first: int, last: int, rows: Sequence[str]
    ) -> np.ndarray:
        """Runs one block, and returns the named rows as [row, axis, step, run]."""
        job = self._job
        job.recorded = np.array([self._rows[name] for name in rows], np.int64)
        job.recorded_count = len(rows)
        job.record = np.empty((len(rows), 2, job.steps + 1, last - first))
        drive(objective, job, self._line, np.array([first], np.int64), last, 1)
        return job.record

    def keep_trials(self) -> np.ndarray:
        """Room for each line search's (alpha, loss) trials, which the next single run fills."""
        self._job.keeps_trials = True
        self._job.trials = np.zeros((self._job.steps, MAX_TRIALS, 2))
        return self._job.trials

    def _wire_tapes(self, explaining: bool) -> None:
        """Points a typed rule's ports at the lanes. Its last tape also reports the parts."""
        program = self._columns.plan.optimizer.program
        assert program is not None
        self._memory, self._slots = program.allocate({}, 2 * WIDTH)
        for port, slot in program.ports.items():
            self._slots[slot] = self._rows.get(port, self._slots[slot])
        *probes, plain, explained = program.tapes
        tapes = [*probes, explained if explaining else plain]
        self._tapes = np.array([tape.ctypes.data for tape in tapes], np.int64)
        header = self._lanes[0].view(np.int64)
        header[TAPES], header[SLOTS] = self._tapes.ctypes.data, self._slots.ctypes.data
