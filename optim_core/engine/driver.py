"""The one loop behind races, maps and sweeps. It owns batches, noise, clipping and schedules."""

import math

from optim_core.engine.lanes import ROW, SETTINGS, SIZE, STAGE, T
from optim_core.engine.line_search import MAX_TRIALS, Line, search
from optim_core.engine.objective import (
    GRADIENT,
    HESSIAN,
    VALUE,
    WIDTH,
    Objective,
    evaluate,
    evaluate_block,
)
from optim_core.engine.randomness import normal_pair
from optim_core.native import Floats, Ints, Rows, Struct, call, claim, inline, kernel, shift

_FIRST_TRIAL_DISTANCE = 0.1


class Job(Struct):
    """One optimizer, many runs. A run's inputs are columns with one entry a run."""

    rule: int  # the address of its kernel
    header: Ints  # the start of the lanes
    x: Floats  # this and the next are rows of the lanes
    g: Floats
    lr: Floats
    hessian: Floats
    direction: Floats
    alpha: Floats  # what the line search found, then how many points it tried
    ahead: Floats  # for each look-ahead, a row of points and a row of gradients
    param_rows: Floats
    state_rows: Floats
    param_count: int
    state_count: int
    uses_gradient: int
    curvature: int
    look_aheads: int
    searches: int
    unit_step_first: int
    steps: int
    starts: Floats  # [run, axis]
    params: Rows
    param_strides: Ints  # 0 where all runs share a value
    shared: int  # whether the rule's kernel reads one number for each parameter
    seeds: Ints
    noise: float
    clip: float
    scheduled: int
    schedule: Floats  # a factor for each step
    base_lr: Floats
    reach: Floats  # each lane's last distance along a line
    ends: Floats  # [run, axis]
    broken: Floats  # 0 for a run, or NaN if its position or loss was seen not to be finite
    checks_every_step: int  # or only the last
    loss: Floats
    recorded: Rows  # the lanes' rows to keep, for a job of one block
    recorded_count: int
    record: Floats  # [row, axis, step, run]
    keeps_trials: int
    trials: Floats  # [step, trial, (alpha, loss)] of run 0


@kernel
def _fill(out: Floats, source: Floats, stride: int, n: int) -> None:
    for i in range(n):
        out[i] = source[i * stride]


@inline
def _measure(
    f: Objective, order: int, points: Floats, out: Floats, seeds: Ints, n: int, t: int
) -> None:
    if not f.samples:  # on a short formula, one more call would be a tenth of the step
        evaluate_block(f, order, points, n, n, out)
    elif f.batch_size:
        for lane in range(n):
            evaluate(f, order, shift(points, lane), 1, n, shift(out, lane), seeds[lane], t)
    else:
        evaluate(f, order, points, n, n, out, 0, 0)


@kernel
def _disturb(job: Job, g: Floats, draw: Floats, seeds: Ints, n: int, t: int) -> None:
    """Adds the simulated noise, then clips as torch.nn.utils.clip_grad_norm_ does."""
    if job.noise:
        for lane in range(n):
            if lane == 0 or seeds[lane] != seeds[lane - 1]:
                normal_pair(seeds[lane], t, draw)
            g[lane] += job.noise * draw[0]
            g[n + lane] += job.noise * draw[1]
    if job.clip:
        for lane in range(n):
            factor = min(1.0, job.clip / (math.hypot(g[lane], g[n + lane]) + 1e-6))
            g[lane] *= factor
            g[n + lane] *= factor


@kernel
def _search_lines(f: Objective, job: Job, line: Line, seeds: Ints, n: int, t: int) -> None:
    x, d, work = job.x, job.direction, line.scratch
    for lane in range(n):
        line.x, line.y, line.dx, line.dy = x[lane], x[n + lane], d[lane], d[n + lane]
        line.seed, line.step = seeds[lane], t
        work[2], work[3] = job.g[lane], job.g[n + lane]
        if job.noise or job.clip:  # the search follows the real loss, so it needs the real slope
            work[0], work[1] = line.x, line.y
            evaluate(f, GRADIENT, work, 1, 1, shift(work, 2), line.seed, t)
        length = math.hypot(line.dx, line.dy)
        if job.unit_step_first:
            guess = 1.0 if job.reach[lane] else min(1.0, 1.0 / length)
        else:
            guess = (job.reach[lane] or _FIRST_TRIAL_DISTANCE) / length
        if job.keeps_trials:
            line.tried = shift(job.trials, (t - 1) * 2 * MAX_TRIALS)
        alpha = search(f, line, guess, work[2] * line.dx + work[3] * line.dy)
        job.reach[lane] = alpha * length
        if job.scheduled:
            alpha *= job.schedule[t - 1]
        x[lane] += alpha * line.dx
        x[n + lane] += alpha * line.dy
        job.alpha[lane], job.alpha[n + lane] = alpha, line.trials


@kernel
def _record(job: Job, n: int, t: int) -> None:
    plane = (job.steps + 1) * n
    for k in range(2 * job.recorded_count):
        source, out = shift(job.recorded[k >> 1], (k & 1) * n), shift(job.record, k * plane + t * n)
        for lane in range(n):
            out[lane] = source[lane]


@kernel
def _load(job: Job, first: int, n: int) -> None:
    job.header[SIZE], job.header[SETTINGS] = 2 * n, 1 if job.shared else 2 * n
    for axis in range(2):
        _fill(shift(job.x, axis * n), shift(job.starts, 2 * first + axis), 2, n)
        for k in range(job.param_count):
            stride = job.param_strides[k]
            row = shift(job.param_rows, k * ROW + axis * n)
            _fill(row, shift(job.params[k], first * stride), stride, 1 if job.shared else n)
    for k in range(job.state_count):
        row = shift(job.state_rows, k * ROW)
        for i in range(2 * n):
            row[i] = 0.0
    for i in range(n):
        job.reach[i] = 0.0
    if job.scheduled:
        _fill(job.base_lr, job.lr, 1, job.header[SETTINGS])


@kernel
def _check(f: Objective, job: Job, broken: Floats, n: int) -> None:
    x, loss = job.x, job.loss
    evaluate(f, VALUE, x, n, n, loss, 0, 0)
    for lane in range(n):
        broken[lane] += 0.0 * loss[lane] + 0.0 * x[lane] + 0.0 * x[n + lane]


@kernel
def drive(f: Objective, job: Job, line: Line, next_run: Ints, end: int, blocks: int) -> None:
    """Takes up to so many blocks of the runs from `next_run`, which threads may share, to `end`.

    Nothing here stops or clamps a run. One that blows up goes on as inf and NaN, which costs
    less than looking, and whoever reads the record cuts it there.
    """
    disturbed = job.noise > 0.0 or job.clip > 0.0
    for _ in range(blocks):
        first = claim(next_run, WIDTH)
        n = min(WIDTH, end - first)
        if n <= 0:
            return
        seeds = shift(job.seeds, first)
        _load(job, first, n)
        _record(job, n, 0)
        for t in range(1, job.steps + 1):
            if f.cancelled[0]:
                return
            job.header[T] = t
            if job.uses_gradient:
                _measure(f, GRADIENT, job.x, job.g, seeds, n, t)
                if disturbed:
                    _disturb(job, job.g, line.scratch, seeds, n, t)
            if job.curvature:
                _measure(f, HESSIAN, job.x, job.hessian, seeds, n, t)
            if job.scheduled:
                lr, base_lr, factor = job.lr, job.base_lr, job.schedule[t - 1]
                for i in range(job.header[SETTINGS]):
                    lr[i] = base_lr[i] * factor
            for stage in range(job.look_aheads):
                job.header[STAGE] = stage
                call(job.rule, job.header)
                points = shift(job.ahead, 2 * stage * ROW)
                _measure(f, GRADIENT, points, shift(points, ROW), seeds, n, t)
                _disturb(job, shift(points, ROW), line.scratch, seeds, n, t)
            job.header[STAGE] = job.look_aheads
            call(job.rule, job.header)
            if job.searches:
                _search_lines(f, job, line, seeds, n, t)
            if job.recorded_count:
                _record(job, n, t)
            elif job.checks_every_step or t == job.steps:
                _check(f, job, shift(job.broken, first), n)
        x, ends = job.x, shift(job.ends, 2 * first)
        for lane in range(n):
            ends[2 * lane], ends[2 * lane + 1] = x[lane], x[n + lane]
