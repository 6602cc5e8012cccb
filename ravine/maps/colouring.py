"""Turns a map's cells into colour codes, with the palette and the legend that explain them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from optim_core.analysis.summary import DIVERGED, ELSEWHERE, REACHED, STUCK
from optim_core.axis import Axis, placed
from optim_core.lazy import cached_property
from ravine.figures.loss_axis import LossAxis, choose_axis
from ravine.figures.ticks import Tick, ticks
from ravine.maps.atlas import Atlas
from ravine.maps.sheet import Sheet
from ravine.wording import Words

Colour = Literal["minimum", "steps", "loss", "trapped"]

# Codes below RAMP are a scale. A minimum's code plus _PALE means "beside it, but not settled".
RAMP, _DEPTHS, _NAMED = 200, 14, 6
_FIRST_NAMED, _FIRST_DEPTH, _PALE = RAMP, RAMP + _NAMED, _NAMED + _DEPTHS
_UNSETTLED, _STUCK, _DIVERGED, _ELSEWHERE, _JITTER = range(RAMP + 2 * _PALE, RAMP + 2 * _PALE + 5)

_RAMP = ("#fdf08a", "#a5db5c", "#3fb881", "#23888f", "#2f5590", "#2b2f6b")  # lightness falls evenly
_NAMED_COLOURS = ("#f5b83d", "#4f9fdc", "#2aa98b", "#b583cf", "#e8835a", "#a3c45a")
_DEPTH_COLOURS = ("#a9d3f2", "#5b8fd0", "#34428c")
_PLAIN = {  # unsettled, stuck, diverged, elsewhere, jitter
    "light": ("#dde2e9", "#77818f", "#8a2b38", "#8c7355", "#d9c2e6"),
    "dark": ("#39424f", "#9aa4b1", "#7a2330", "#a88b68", "#7c5f91"),
}


def _blend(colours: Sequence[str], shares: Sequence[float] | np.ndarray) -> list[str]:
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]).T
    stops = np.linspace(0, 1, len(colours))
    mixed = np.column_stack([np.interp(shares, stops, channel) for channel in channels])
    return [f"#{row.tobytes().hex()}" for row in mixed.round().astype(np.uint8)]


@cache
def palette(theme: str) -> list[str]:
    """The colour of each code."""
    minima = [*_NAMED_COLOURS, *_blend(_DEPTH_COLOURS, np.linspace(0, 1, _DEPTHS))]
    pale = [_blend([colour, _PLAIN[theme][0]], [0.62])[0] for colour in minima]
    return [*_blend(_RAMP, np.linspace(0, 1, RAMP)), *minima, *pale, *_PLAIN[theme]]


class Entry(NamedTuple):
    """A line of the legend."""

    name: str
    codes: Sequence[int]


@dataclass(frozen=True)
class Ruler:
    """The scale of a measure: what the ramp spans, and the height of a curve."""

    title: str
    span: tuple[float, float]
    ticks: list[Tick]
    scale: LossAxis | str

    def place(self, values: np.ndarray) -> np.ndarray:
        if isinstance(self.scale, LossAxis):
            return self.scale.place(values)
        return placed(self.scale, np.maximum(values, 1) if self.scale == "log" else values)


def usual_colour(atlas: Atlas) -> Colour:
    if atlas.options.axes or not atlas.minima:
        return "loss"
    if len(atlas.minima) > 1:
        return "minimum"
    scenario = atlas.scene.given
    settles = not (scenario.noise or any(runner.batch_size for runner in scenario.runners))
    return "steps" if settles else "loss"


class Colouring:
    """One scale for all the sheets, as far as they are filled in."""

    def __init__(self, atlas: Atlas, sheets: Sequence[Sheet], colour: Colour, words: Words) -> None:
        self.atlas, self.sheets, self.colour, self.words = atlas, sheets, colour, words

    def measure(self, sheet: Sheet) -> tuple[np.ndarray, np.ndarray]:
        """Each cell's value, and whether it has one."""
        cells = sheet.cells
        if self.colour == "steps":
            return cells.settled, cells.settled >= 0
        finite = ~DIVERGED[cells.reasons]
        if self.colour == "loss":
            return cells.loss, finite
        # Beyond a pure saddle every run diverges, and its time in the trap still counts.
        return cells.trapped, (finite | cells.escaped) & ~cells.caught

    def codes(self, sheet: Sheet) -> np.ndarray:
        cells = sheet.cells
        plain = np.select([DIVERGED, STUCK, REACHED], [_DIVERGED, _STUCK, _JITTER], _UNSETTLED)
        codes = plain.astype(np.uint8)[cells.reasons]
        if self.ruler:
            values, valid = self.measure(sheet)
            low, high = self.ruler.span
            shares = (self.ruler.place(values[valid]) - low) / (high - low)
            codes[valid] = np.clip(shares * RAMP, 0, RAMP - 1)
            if self.colour == "trapped":
                codes[cells.caught] = _UNSETTLED
        else:
            known = cells.minimum >= 0
            pale = ~REACHED[cells.reasons[known]]
            codes[known] = self._minimum_codes[cells.minimum[known]] + _PALE * pale
            codes[cells.minimum == ELSEWHERE] = _ELSEWHERE
        return sheet.filled(codes)

    def heights(self, sheet: Sheet) -> np.ndarray:
        """For a curve: each cell's place on the ruler, or NaN."""
        assert self.ruler is not None
        values, valid = self.measure(sheet)
        return sheet.filled(np.where(valid, self.ruler.place(values), np.nan))[0]

    @cached_property
    def ruler(self) -> Ruler | None:
        if self.colour == "minimum":
            return None
        values = np.concatenate([self._sample(sheet) for sheet in self.sheets])
        if self.colour == "loss":
            return self._loss_ruler(values)
        low, high = (values.min(), values.max()) if len(values) else (0, 1)
        if self.colour == "steps" and len(values) and not self.atlas.options.axes:
            low = np.quantile(values, 0.02)  # the few starts beside a minimum would take the ramp
        wide = high > 20 and high > 6 * low
        axis = Axis(max(low, 1), high, "log") if wide else Axis(low, max(high, low + 1))
        whole = [tick for tick in ticks(axis, 5) if tick[1].isdigit()]
        if wide and low == 0:
            whole[0] = (whole[0][0], "≤1")
        return Ruler(self.words(f"maps.colour.{self.colour}"), axis.extent, whole, axis.scale)

    @cached_property
    def legend(self) -> list[Entry]:
        def entry(key: str, *codes: int, **details: object) -> Entry:
            return Entry(self.words(f"maps.legend.{key}", **details), codes)

        unsettled = entry("caught" if self.colour == "trapped" else "unsettled", _UNSETTLED)
        plain = [unsettled, entry("stuck", _STUCK), entry("diverged", _DIVERGED)]
        if self.ruler:
            return [entry("jitter", _JITTER), *plain]
        minima, named = self.atlas.minima, self._named
        return [
            *(
                entry(
                    "lowest" if point.lowest else "minimum", code, **self._place(point.x, point.y)
                )
                for code, point in enumerate(minima[:named], _FIRST_NAMED)
            ),
            entry(
                "others", *range(_FIRST_DEPTH, _FIRST_DEPTH + _DEPTHS), count=len(minima) - named
            ),
            entry("elsewhere", _ELSEWHERE),
            entry("beside", *range(RAMP + _PALE, RAMP + 2 * _PALE)),
            *plain,
        ]

    def shares(self, codes: np.ndarray) -> list[float]:
        """Of each entry of the legend."""
        counts = np.bincount(codes.ravel(), minlength=256)
        return [int(counts[list(entry.codes)].sum()) / codes.size for entry in self.legend]

    def _place(self, x: float, y: float) -> dict[str, str]:
        tiny = 1e-6 * self.atlas.scene.terrain.size
        return {name: f"{0 if abs(v) < tiny else v:.3g}" for name, v in (("x", x), ("y", y))}

    @property
    def _named(self) -> int:
        """Among many minima, only a few lowest ones get colours of their own."""
        minima = self.atlas.minima
        lowest = sum(point.lowest for point in minima)
        return len(minima) if len(minima) <= _NAMED else lowest if lowest <= _NAMED else 0

    @cached_property
    def _minimum_codes(self) -> np.ndarray:
        others = self.atlas.minima[self._named :]
        if all(point.lowest for point in others):  # equally deep, so go round the origin
            ranks = np.argsort(np.argsort([np.arctan2(point.y, point.x) for point in others]))
        else:
            ranks = np.arange(len(others))
        depths = _FIRST_DEPTH + _DEPTHS * np.sqrt(ranks / max(1, len(others)))
        return np.concatenate([_FIRST_NAMED + np.arange(self._named), depths]).astype(np.uint8)

    def _sample(self, sheet: Sheet) -> np.ndarray:
        """Coarse cells only, so that the scale holds still while the picture sharpens."""
        values, valid = self.measure(sheet)
        every = 1 << max(0, min(sheet.shape).bit_length() - 7)
        return values[::every, ::every][(valid & sheet.known)[::every, ::every]]

    def _loss_ruler(self, losses: np.ndarray) -> Ruler:
        scene, words = self.atlas.scene, self.words
        start = float(scene.surface.values(scene.start))
        lowest, highest = (losses.min(), losses.max()) if len(losses) else (start, start)
        axis = choose_axis(True, start, lowest, [point.loss for point in self.atlas.minima])
        low, high = sorted(axis.span(start, lowest, min(highest, max(start, lowest))))
        title = words("maps.colour.loss")
        if axis.offset:
            title = words("curve.excess", loss=title, minimum=f"{axis.offset:.6g}")
        inside = [tick for tick in axis.ticks(low, high) or [] if low <= tick[0] <= high]
        return Ruler(title, (low, high), inside[:: 1 + len(inside) // 8], axis)
