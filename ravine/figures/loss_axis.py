"""Places losses on a vertical axis, which may be logarithmic even if they are zero or negative."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from optim_core.axis import Axis
from ravine.figures.ticks import Tick, ticks

_DECADES_BELOW, _DECADES_ABOVE = 12, 3  # the start's loss
_FARTHEST = 307  # decades that a float can hold
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class LossAxis:
    """A "log" axis shows loss - offset. "symlog" is logarithmic on both sides of zero."""

    kind: Literal["linear", "log", "symlog"]
    offset: float = 0.0
    unit: float = 1.0  # "log": the least excess shown; "symlog": where the middle ends

    def place(self, loss: np.ndarray | float) -> np.ndarray:
        loss = np.asarray(loss)
        with np.errstate(over="ignore"):
            if self.kind == "log":
                return np.log10(np.maximum(loss - self.offset, self.unit))
            if self.kind == "symlog":
                return np.sign(loss) * (np.log10(self.unit + np.abs(loss)) - math.log10(self.unit))
        return loss

    def span(self, start: float, lowest: float, highest: float) -> tuple[float, float]:
        """What to show. A run that blows up leaves the picture instead of flattening the rest."""
        begin, low, high = self.place(np.array([start, lowest, highest])).tolist()
        if self.kind == "linear":
            high = min(high, begin + (begin - low or 10 * abs(begin) or 1.0))
        else:
            low, high = max(low, begin - _DECADES_BELOW), min(high, begin + _DECADES_ABOVE)
        margin = 0.04 * high - 0.04 * low or 0.5
        return low - margin, high + margin

    def ticks(self, low: float, high: float) -> list[Tick] | None:
        """Places and their labels, or None where ordinary ticks will do."""
        if self.kind == "linear":
            return None
        low, high = np.clip([low, high], -_FARTHEST, _FARTHEST).tolist()
        ladder = [tick for tick in self._ladder(low, high) if low <= tick[0] <= high]
        bottom, top = self._value_at(low), self._value_at(high)
        enough = 2 if high - low > 0.8 else 3
        if len(ladder) >= enough or not top - bottom > 1e-13 * abs(top) + 1e-250:
            return ladder
        # A close zoom lies between the rungs.
        values = ticks(Axis(bottom, top), 4)
        place = math.log10 if self.kind == "log" else self.place
        return [(float(place(value)), label) for value, label in values]

    def _value_at(self, place: float) -> float:
        """What a label there says: on "log", the excess over the offset."""
        if self.kind == "log":
            return 10.0**place
        return math.copysign(min(1e300, self.unit * (10.0 ** abs(place) - 1)), place)

    def _ladder(self, low: float, high: float) -> list[Tick]:
        every = max(1, math.ceil((high - low) / 7))
        if self.kind == "log":
            if high - low < 2.2:
                digits = (1, 2, 5) if high - low > 0.8 else np.arange(1, 10, 0.5)
                powers = range(math.floor(low), math.ceil(high))
                return [(k + math.log10(d), f"{d * 10.0**k:g}") for k in powers for d in digits]
            bottom = round(math.log10(self.unit))
            powers = range(bottom, math.ceil(high) + 1, every)
            return [(k, ("≤" if k == bottom else "") + power_of_ten(k)) for k in powers]
        first = round(math.log10(self.unit)) + 1
        powers = range(first, min(308, first + math.ceil(max(high, -low)) + 1), every)
        signed = [
            (s * 10.0**k, f"{'−' * (s < 0)}{power_of_ten(k)}") for k in powers for s in (1, -1)
        ]
        return [(0.0, "0"), *((float(self.place(value)), label) for value, label in signed)]


def power_of_ten(exponent: int) -> str:
    return {0: "1", 1: "10"}.get(exponent, "10" + str(exponent).translate(_SUPERSCRIPTS))


def choose_axis(
    logarithmic: bool, start: float, lowest: float, minima: Sequence[float] = ()
) -> LossAxis:
    """`lowest` is the least loss to show, and `minima` are the losses at the known minima."""
    if not logarithmic:
        return LossAxis("linear")
    best = min(minima, default=math.inf)
    rounding = 1e-13 * abs(best)
    if lowest >= best - rounding - 1e-15 * abs(start) and start > best:
        offset = best if abs(best) > 1e-13 * (start - best) else 0.0
    elif lowest >= 0:
        offset, rounding = 0.0, 0.0
    else:
        return LossAxis("symlog", unit=10.0 ** max(-300, round(math.log10(abs(start) or 1)) - 2))
    least = max((start - offset or 1.0) * 10.0**-_DECADES_BELOW, rounding, 1e-300)
    return LossAxis("log", offset, 10.0 ** math.ceil(math.log10(least)))
