"""A run's state over time, as lines for small plots."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from optim_core.optimizer import Optimizer
from ravine import equations

_MOST_POINTS = 600
_WIDE = 100  # a ratio of values that calls for a logarithmic axis
_RUNAWAY = 1e4  # growth beyond the first steps that would flatten all before it


def plotted_state(method: Optimizer) -> dict[str, str]:
    """The rows worth a plot, each with its role: velocity, direction, accumulator or state."""
    if method.program:
        return dict.fromkeys(method.state, "state")
    roles = {}
    for line in method.equation:
        left, _, right = line.partition(" = ")
        if (name := left.strip("<>")) not in method.state:
            continue
        if r"\carried" in right:
            roles[name] = "direction" if method.line_search else "velocity"
        else:
            roles[name] = "accumulator" if "^2" in right or r"\max" in right else "state"
    # An equation in matrices names no row. What only remembers the last x or g is of no interest.
    copies = {equations.symbol(method, name, step) for name in "xg" for step in ("t", "t-1")}
    changing = [name for name, symbol in method.state.items() if "#" in symbol]
    return roles or {n: "state" for n in changing if equations.symbol(method, n) not in copies}


def _thinned(values: np.ndarray) -> np.ndarray:
    """Indices that keep each stretch's least and greatest value, so that no spike is lost."""
    if len(values) <= _MOST_POINTS:
        return np.arange(len(values))
    width = -(-2 * len(values) // _MOST_POINTS)
    stretches = np.pad(values, (0, -len(values) % width), "edge").reshape(-1, width)
    firsts = np.arange(len(stretches)) * width
    extremes = [firsts + stretches.argmin(axis=1), firsts + stretches.argmax(axis=1)]
    return np.unique(np.concatenate([[0, len(values) - 1], *extremes]))


def plot(series: Sequence[np.ndarray]) -> dict[str, Any]:
    """Lines on one axis, from step 1. Heights run from 0 to 1, which stand for `low` and `high`."""
    kept = [_thinned(values[1:]) + 1 for values in series]
    shown = [values[steps] for values, steps in zip(series, kept, strict=True)]
    known = np.concatenate([np.empty(0), *shown])
    known = known[np.isfinite(known)]
    low, high = (known.min(), known.max()) if len(known) else (0.0, 0.0)
    least = known[known > 0].min(initial=np.inf)
    early = np.abs(np.concatenate([np.empty(0), *(values[1:4] for values in series)]))
    early_size = early[np.isfinite(early)].max(initial=0)
    is_positive = low >= 0 and high / _WIDE > least
    runs_away = 0 < early_size < max(-low, high) / _RUNAWAY
    if low < high and not (is_positive or runs_away):
        low, high = min(low, 0.0), max(high, 0.0)

    def stretched(values: Any) -> Any:
        if is_positive:
            floor = 1.1 * np.log(least) - 0.1 * np.log(high)  # a place for exact zeros
            return np.maximum(np.log(values), floor)
        if runs_away:
            return np.sign(values) * (np.log(np.abs(values) + early_size) - np.log(early_size))
        return values / 2  # so that the span cannot overflow

    def height(values: Any) -> Any:
        bottom, top = stretched(low), stretched(high)
        return (stretched(values) - bottom) / (top - bottom) if low < high else 0 * values + 0.5

    return {
        "low": float(low),
        "high": float(high),
        "zero": float(height(0.0)) if low < 0 < high else None,
        "is_log": bool(is_positive or runs_away),
        "lines": [
            {"x": steps.astype("f4"), "y": height(values).astype("f4")}
            for steps, values in zip(kept, shown, strict=True)
        ],
    }
