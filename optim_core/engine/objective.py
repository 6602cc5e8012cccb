"""Evaluates a surface inside kernels: a formula directly, or its mean over a batch of data."""

import math

from optim_core.engine.randomness import shuffled
from optim_core.native import Floats, Ints, Rows, Struct, inline, kernel, shift
from optim_core.tape.interpreter import run_tape

WIDTH = 256  # points per pass over a tape: enough to hide the dispatch, few enough to stay in L1
VALUE, GRADIENT, HESSIAN = 0, 1, 2  # an order has order + 1 results: f; fx, fy; fxx, fyy, fxy
PORTS = ("x", "y", "input", "target", "out0", "out1", "out2")
_X, _Y, _INPUT, _TARGET, _OUT = range(5)


class Objective(Struct):
    """One thread's view of a surface."""

    value: Ints
    gradient: Ints
    hessian: Ints
    slots: Rows
    cancelled: Ints
    samples: int  # 0 for a formula without data
    inputs: Floats
    targets: Floats
    batch_size: int  # 0 for all samples
    batch_inputs: Floats
    batch_targets: Floats
    batch_count: int
    batch_seed: int  # with batch_step: which batch has been gathered
    batch_step: int


@kernel
def batch_members(samples: int, size: int, seed: int, step: int, out: Floats) -> int:
    """Lists the samples of a step (from 1), and counts them. An epoch's last batch may be short."""
    per_epoch = (samples + size - 1) // size
    first = (step - 1) % per_epoch * size
    count = min(size, samples - first)
    for k in range(count):
        out[k] = shuffled(seed, (step - 1) // per_epoch, samples, first + k)
    return count


@kernel
def _gather(f: Objective, seed: int, step: int) -> None:
    f.batch_seed, f.batch_step = seed, step
    f.batch_count = batch_members(f.samples, f.batch_size, seed, step, f.batch_inputs)
    for k in range(f.batch_count):
        sample = int(f.batch_inputs[k])
        f.batch_inputs[k], f.batch_targets[k] = f.inputs[sample], f.targets[sample]


@kernel
def _total(row: Floats, n: int) -> float:
    # Four chains hide the latency of adding, in an order that does not depend on the CPU.
    a = b = c = d = 0.0
    whole = n & -4
    for i in range(0, whole, 4):
        a, b, c, d = a + row[i], b + row[i + 1], c + row[i + 2], d + row[i + 3]
    for i in range(whole, n):
        a += row[i]
    return (a + b) + (c + d)


@inline
def _tape(f: Objective, order: int) -> Ints:
    return f.value if order == VALUE else f.gradient if order == GRADIENT else f.hessian


@inline
def evaluate_block(
    f: Objective, order: int, points: Floats, n: int, stride: int, out: Floats
) -> None:
    """`evaluate` for at most WIDTH points of a formula without data."""
    slots = f.slots
    slots[_X], slots[_Y] = points, shift(points, stride)
    for k in range(order + 1):
        slots[_OUT + k] = shift(out, k * stride)
    run_tape(_tape(f, order), slots, n)


@kernel
def evaluate(
    f: Objective, order: int, points: Floats, n: int, stride: int, out: Floats, seed: int, step: int
) -> None:
    """Evaluates n points. Their y lies `stride` after their x, and so do successive results.

    On data, step 0 means all samples, and any other step means that step's batch.
    """
    if not f.samples:
        for first in range(0, n, WIDTH):
            size = min(WIDTH, n - first)
            evaluate_block(f, order, shift(points, first), size, stride, shift(out, first))
        return

    code, slots = _tape(f, order), f.slots
    inputs, targets, count = f.inputs, f.targets, f.samples
    if f.batch_size and step:
        if f.batch_seed != seed or f.batch_step != step:
            _gather(f, seed, step)
        inputs, targets, count = f.batch_inputs, f.batch_targets, f.batch_count
    for point in range(n):
        # Here the samples fill the tape's width, and the point is the same for all of them.
        x, y, row_x, row_y = points[point], points[stride + point], slots[_X], slots[_Y]
        for i in range(min(WIDTH, count)):
            row_x[i], row_y[i] = x, y
        live = math.isfinite(x) and math.isfinite(y) and not f.cancelled[0]
        for k in range(order + 1):
            out[k * stride + point] = 0.0 if live else math.nan
        for first in range(0, count if live else 0, WIDTH):
            size = min(WIDTH, count - first)
            slots[_INPUT], slots[_TARGET] = shift(inputs, first), shift(targets, first)
            run_tape(code, slots, size)
            for k in range(order + 1):
                out[k * stride + point] += _total(slots[_OUT + k], size)
        for k in range(order + 1):
            out[k * stride + point] /= count


@kernel
def batch_losses(f: Objective, path: Floats, n: int, out: Floats, seed: int) -> None:
    """The loss at each point of a path (all x, then all y) on the batch that it steps from."""
    for t in range(n):
        evaluate(f, VALUE, shift(path, t), 1, n, shift(out, t), seed, t + 1)
