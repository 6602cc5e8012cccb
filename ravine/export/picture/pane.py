"""A rectangle that shows a range of data, and its axes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ravine.export.picture import text
from ravine.export.picture.shapes import Box, Shape, segments

Theme = Mapping[str, Any]
Ticks = Sequence[tuple[float, str]]

TICK_SIZE, TITLE_SIZE = 13, 15
_FAR = 1e6  # pixels; a renderer loses the direction of a line to a point much further out


class Pane(NamedTuple):
    box: Box
    range: Sequence[float]  # x from, x to, y from, y to

    def true_pixels(self, points: ArrayLike) -> np.ndarray:
        """However far out they are."""
        x0, x1, y0, y1 = self.range
        per_unit = np.array([self.box.width / (x1 - x0), -self.box.height / (y1 - y0)])
        with np.errstate(over="ignore", invalid="ignore"):
            offsets = np.clip((np.asarray(points, float) - [x0, y1]) * per_unit, -1e300, 1e300)
        return offsets + self.box[:2]

    def pixels(self, points: ArrayLike) -> np.ndarray:
        """For a very distant point, a nearer pixel in the same direction."""
        middle = np.add(self.box[:2], np.divide(self.box[2:], 2))
        offsets = self.true_pixels(points) - middle
        reach = np.maximum(np.abs(offsets[..., :1]), np.abs(offsets[..., 1:]))
        return offsets / np.maximum(1, reach / _FAR) + middle

    def ticks(self, axis: int, whole: bool = False) -> Ticks:
        low, high = self.range[2 * axis : 2 * axis + 2]
        count = max(3, int(self.box[2 + axis] / (44 if axis else 64)))
        unit = 10.0 ** np.floor(np.log10(high - low))  # the locator gives up on tiny ranges
        locator = MaxNLocator(count, steps=[1, 2, 5, 10], min_n_ticks=2)
        places = np.round(locator.tick_values(low / unit, high / unit), 4) * unit
        return [(p, text.numeral(p, 13)) for p in places.tolist() if not whole or p == round(p)]


def _placed(pane: Pane, axis: int, ticks: Ticks) -> Iterator[tuple[float, str]]:
    """The ticks that are in range, and whose labels do not run into each other."""
    low, high = pane.range[2 * axis : 2 * axis + 2]
    slack, end = 1e-9 * (high - low), -np.inf
    for place, label in sorted(ticks):
        pixel = float(
            pane.pixels([place, pane.range[2]] if axis == 0 else [pane.range[0], place])[axis]
        )
        along, half = (-pixel, 7.0) if axis else (pixel, text.width(label, TICK_SIZE) / 2 + 4)
        if low - slack <= place <= high + slack and along - half >= end:
            end = along + half
            yield pixel, label


def margin_for(ticks: Ticks) -> float:
    """The room that a vertical axis's labels take."""
    return 8 + max((text.width(label, TICK_SIZE) for _, label in ticks), default=0)


def axis_shapes(
    pane: Pane, axis: int, ticks: Ticks, title: str, theme: Theme, grid: bool = False
) -> Iterator[Shape]:
    box, muted = pane.box, theme["muted"]
    reach, colour = (box[3 - axis], theme["grid"]) if grid else (-4, theme["contour"])
    placed = list(_placed(pane, axis, ticks))
    for pixel, label in placed:
        if axis:
            ends = [(box.left, pixel), (box.left + reach, pixel)]
            yield from text.write(label, (box.left - 7, pixel), TICK_SIZE, muted, align=1)
        else:
            ends = [(pixel, box.bottom), (pixel, box.bottom - reach)]
            yield from text.write(label, (pixel, box.bottom + 14), TICK_SIZE, muted, align=0.5)
        yield Shape(segments(ends), stroke=colour)
    corner, end = (box.left, box.bottom), box[:2] if axis else (box.right, box.bottom)
    yield Shape(segments([corner, end]), stroke=theme["contour"])
    place = (box.left + box.width / 2, box.bottom + 32)
    if axis:
        place = (box.left - margin_for(placed) - 12, box.top + box.height / 2)
    title = text.shortened(title, TITLE_SIZE, box[2 + axis])
    yield from text.write(title, place, TITLE_SIZE, muted, align=0.5, upright=bool(axis))
