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


def _label(value: float) -> str:
    plain = value == 0 or 1e-4 <= abs(value) < 1e6
    write = np.format_float_positional if plain else np.format_float_scientific
    return (
        write(value, precision=15, trim="-")
        .replace("e-0", "e-")
        .replace("e+0", "e")
        .replace("+", "")
    )


def ticks(axis: Axis, most: int = 6) -> list[Tick]:
    begin, end = axis.extent
    if axis.scale != "linear" and axis.length >= 2.9:
        every = math.ceil(axis.length / most)
        powers = range(math.ceil(begin / every - 1e-9) * every, math.floor(end + 1e-9) + 1, every)
        values = [float(f"1e{k}") if axis.scale == "log" else 1 - 10.0**-k for k in powers]
    else:
        count = most if axis.length > 1e-3 * max(abs(begin), abs(end)) else 3  # long labels
        slots = (np.arange(count)[:, None] + [-0.3, 0.3]) / (count - 1)
        ranges = axis.at(np.clip(slots, 0, 1), axis.length / 1000).tolist()
        if axis.scale == "near_one":
            values = [1 - _roundest(1 - high, 1 - low) for low, high in ranges]
        else:
            values = [_roundest(low, high) for low, high in ranges]
    return [(float(placed(axis.scale, value)), _label(value)) for value in dict.fromkeys(values)]
