"""Measures of how one run moves, from which its verdict is drawn."""

import math

from optim_core.native import Floats, Struct, kernel

_PARTS = 4
_CHANGE = 0.02  # of the excess loss, from one part of a run to the next, that counts as a trend


class Course(Struct):
    """One lane of a trace."""

    x: Floats  # this and the next two have one entry every `stride`
    y: Floats
    loss: Floats
    stride: int
    steps: int
    end: int  # the last finite step, the confirming ones included
    random: int  # noise or mini-batches disturb it
    spent: int  # its schedule has taken the rate to nearly zero
    minima: Floats  # (x, y) pairs: those known in the window
    minima_count: int
    target: Floats
    settled: int


@kernel
def distance(run: Course, t: int, x: float, y: float) -> float:
    return math.hypot(run.x[t * run.stride] - x, run.y[t * run.stride] - y)


@kernel
def between(run: Course, t: int, other: int) -> float:
    return distance(run, t, run.x[other * run.stride], run.y[other * run.stride])


@kernel
def farthest(run: Course, first: int, last: int, x: float, y: float) -> float:
    most = 0.0
    for t in range(first, last + 1):
        most = max(most, distance(run, t, x, y))
    return most


@kernel
def travelled(run: Course, first: int, last: int) -> float:
    total = 0.0
    for t in range(first, last):
        i, j = t * run.stride, (t + 1) * run.stride
        total += abs(run.x[j] - run.x[i]) + abs(run.y[j] - run.y[i])
    return total


@kernel
def arrival(run: Course, last: int, radius: float, loss: float, slack: float) -> int:
    """The first step from which the run stays at its target, up to step `last`."""
    for t in range(last, -1, -1):
        i = t * run.stride
        squared = (run.x[i] - run.target[0]) ** 2 + (run.y[i] - run.target[1]) ** 2
        if not (squared <= radius**2 and abs(run.loss[i] - loss) <= slack):
            return t + 1
    return 0


@kernel
def longest_stay(run: Course, before: int, loss: float, slack: float) -> int:
    """The most steps in a row, before step `before`, that were within `slack` of a loss."""
    longest = stay = 0
    for t in range(before):
        stay = stay + 1 if abs(run.loss[t * run.stride] - loss) <= slack else 0
        longest = max(longest, stay)
    return longest


@kernel
def speeds_up(run: Course) -> int:
    """Whether the confirming steps grow by a steady factor, as past a stability limit."""
    if run.end < run.steps + 8:
        return 0
    growth = first_growth = 0.0
    previous = between(run, run.end, run.end - 1)
    for t in range(run.end - 1, (run.steps + run.end) // 2, -1):
        length = between(run, t, t - 1)
        first_growth, previous = previous / length - 1, length
        growth = growth or first_growth
        if not first_growth > 1e-9:
            return 0
    return growth > 0.9 * first_growth


@kernel
def peaks_last(run: Course) -> int:
    """Whether the loss reaches a new height after the steps shown. A bounded swing seldom does."""
    shown = coming = -math.inf
    for t in range(run.end + 1):
        if t < min(run.steps, run.end - 1):
            shown = max(shown, run.loss[t * run.stride])
        else:
            coming = max(coming, run.loss[t * run.stride])
    return coming > shown


@kernel
def trend(run: Course, floor: float) -> int:
    """-1 if the loss falls steadily through the second half of the run, 1 if it rises, else 0."""
    length = (run.end - run.steps // 2) // (2 * _PARTS) * 2  # even, since zigzags come in pairs
    falls = rises = 0
    later = 0.0
    for part in range(_PARTS if length else 0):
        excess = 0.0
        for t in range(run.end - (part + 1) * length, run.end - part * length):
            excess += run.loss[(t + 1) * run.stride] - floor
        if part:
            falls += later < excess - _CHANGE * abs(excess)
            rises += later > excess + _CHANGE * abs(excess)
        later = excess
    return int(rises == _PARTS - 1) - int(falls == _PARTS - 1)


@kernel
def surrounds(run: Course, spreads: float) -> int:
    """Whether the target is within so many standard deviations of the run's late positions."""
    x, y = run.target[0], run.target[1]
    first = run.steps - run.steps // 4
    sum_x = sum_y = square = 0.0
    for t in range(first, run.end + 1):
        dx, dy = run.x[t * run.stride] - x, run.y[t * run.stride] - y
        sum_x, sum_y, square = sum_x + dx, sum_y + dy, square + dx * dx + dy * dy
    count = run.end + 1 - first
    offset = (sum_x**2 + sum_y**2) / count**2
    return offset <= spreads**2 * (square / count - offset)


@kernel
def aim_at_nearest_minimum(run: Course) -> float:
    """Sets the target to the nearest known minimum, and returns how far off the last step is."""
    x, y = run.x[run.steps * run.stride], run.y[run.steps * run.stride]
    least = math.inf
    for k in range(run.minima_count):
        squared = (run.minima[2 * k] - x) ** 2 + (run.minima[2 * k + 1] - y) ** 2
        if squared < least:
            least, run.target[0], run.target[1] = squared, run.minima[2 * k], run.minima[2 * k + 1]
    return math.sqrt(least)
