"""Round numbers along an axis, at any zoom."""

import math

import numpy as np

from optim_core.axis import Axis, placed

Tick = tuple[float, str]  # a place on the axis's scale, and its label


def _roundest(low: float, high: float) -> float:
    if low <= 0 <= high:
        return 0.0
    top = math.floor(math.log10(max(abs(low), abs(high))))
    for exponent in range(top + 1, top - 18, -1):
        for digit in (10, 5, 2):
            value = float(
                f"{math.ceil(low / (digit * 10.0 ** (exponent - 1))) * digit}e{exponent - 1}"
            )
            if value <= high:
                return value
    return low


def number_text(value: float) -> str:
    return f"{value:.15g}".replace("e-0", "e-").replace("e+", "e")


def _ladder(axis: Axis, most: int) -> list[float]:
    """Powers of ten, with 2 and 5 between them if there is room; on "near_one", 1 minus these."""
    every = math.ceil(axis.length / most)
    digits = (
        (1, 2, 5) if 3 * axis.length <= most + 1 else (1, 3) if 2 * axis.length <= most else (1,)
    )
    sign = 1 if axis.scale == "log" else -1
    begin, end = sorted(sign * edge for edge in axis.extent)
    powers = range(math.floor(begin / every) * every, math.ceil(end) + 1, every)
    rungs = [
        (d, k) for k in powers for d in digits if begin - 1e-9 <= k + math.log10(d) <= end + 1e-9
    ]
    values = [float(f"{digit}e{power}") for digit, power in rungs]
    return values if sign > 0 else [1 - value for value in reversed(values)]


def ticks(axis: Axis, most: int = 6) -> list[Tick]:
    if axis.scale != "linear" and axis.length >= 1:
        values = _ladder(axis, most)
    else:
        count = most if axis.length > 1e-3 * np.abs(axis.extent).max() else 3  # long labels
        slots = (np.arange(count)[:, None] + [-0.25, 0.25]) / (count - 1)
        ranges = axis.at(np.clip(slots, 0, 1), axis.length / 1000).tolist()
        values = [_roundest(low, high) for low, high in ranges]
    return [
        (float(placed(axis.scale, value)), number_text(value)) for value in dict.fromkeys(values)
    ]
