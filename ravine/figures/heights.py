"""Places losses on the vertical axis of the 3D view, from 0 at the floor to 1 at the top."""

import math
from dataclasses import dataclass

import numpy as np

_SPIKE = 4  # times the span of nearly all the ground; anything taller, such as a pole, is cut off
_TICKS = 5


@dataclass(frozen=True)
class Heights:
    low: float
    high: float
    cut_low: bool
    cut_high: bool
    unit: float | None  # if logarithmic: the excess over `low` below which it is nearly linear

    def place(self, loss: np.ndarray | float) -> np.ndarray:
        """Losses beyond the ends are drawn at the ends."""
        share = (np.clip(loss, self.low, self.high) / 2 - self.low / 2) / self._half_span
        return np.log1p(share * self._stretch) / np.log1p(self._stretch) if self.unit else share

    def loss_at(self, place: float) -> float:
        share = (
            math.expm1(place * math.log1p(self._stretch)) / self._stretch if self.unit else place
        )
        return (1 - share) * self.low + share * self.high

    @property
    def _half_span(self) -> float:
        return self.high / 2 - self.low / 2  # the whole might overflow

    @property
    def _stretch(self) -> float:
        return self._half_span / (self.unit or 1) * 2

    def ticks(self) -> list[tuple[float, str]]:
        """Places, and the true loss at each."""
        if self.unit:
            places = np.linspace(0, 1, _TICKS + 1)
            spans = (np.clip((place - 0.05, place + 0.05), 0, 1) for place in places)
            values = [_roundest(*map(self.loss_at, span)) for span in spans]
        else:
            rough = self._half_span / _TICKS * 2
            decade = 10.0 ** math.floor(math.log10(rough))
            step = next(decade * times for times in (1, 2, 5, 10) if decade * times >= 0.7 * rough)
            counts = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step) + 1)
            values = [count * step for count in counts]
        ticks = [(float(self.place(value)), _label(value)) for value in values]
        for is_cut, end, text in (
            (self.cut_low, 0.0, f"≤ {self.low:.3g}"),
            (self.cut_high, 1.0, f"≥ {self.high:.3g}"),
        ):
            if is_cut:
                ticks = [tick for tick in ticks if abs(tick[0] - end) > 0.1] + [(end, text)]
        return sorted(ticks)


def _label(value: float) -> str:
    return (
        f"{value:.2g}" if abs(value) >= 1e6 and float(f"{value:.2g}") == value else f"{value:.12g}"
    )


def _roundest(low: float, high: float) -> float:
    """The number between them that has the fewest digits."""
    if low <= 0 <= high:
        return 0.0
    top = math.floor(math.log10(max(abs(low), abs(high))))
    steps = (times * 10.0**power for power in range(top, top - 16, -1) for times in (5, 1))
    multiples = (math.ceil(low / step) * step for step in steps if step)
    return next((value for value in multiples if value <= high), low)


def choose_heights(losses: np.ndarray, logarithmic: bool) -> Heights:
    """For the losses in view, of which at least one must be finite."""
    finite = np.clip(losses[np.isfinite(losses)], -1e300, 1e300)
    low, bottom, floor, top, high = np.quantile(finite, (0, 0.01, 0.04, 0.98, 1)).tolist()
    most = top - bottom
    cut_low = most > 0 and bottom - low > 10 * _SPIKE * most
    cut_high = most > 0 and high - top > _SPIKE * most and not logarithmic
    low, high = bottom - most if cut_low else low, top + most if cut_high else high
    high = max(high, low + max(1e-9 * abs(low), 1e-200)) if high > low else low + max(1, abs(low))
    # Below the lowest few percent of the ground the grid is too coarse to show more detail.
    unit = min(max(floor - low, 1e-15 * (high - low)), 0.05 * (high - low))
    return Heights(low, high, cut_low, cut_high, unit if logarithmic else None)
