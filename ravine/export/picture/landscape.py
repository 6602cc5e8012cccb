"""The contour map, in one pane or in one pane a runner."""

import math
from collections.abc import Iterator

import numpy as np
from contourpy import FillType, contour_generator
from matplotlib.colors import to_hex, to_rgb
from matplotlib.path import Path

from optim_core.analysis.terrain import Window
from ravine.export.picture import text
from ravine.export.picture.pane import Pane, Theme, axis_shapes, margin_for
from ravine.export.picture.shapes import Box, Shape, markers, segments
from ravine.export.picture.thinning import thin_path
from ravine.figures.relief import marks, relief
from ravine.figures.style import STATIONARY_MARKERS
from ravine.result import Result, Run
from ravine.wording import Words

_GAP, _BELOW = 8, 42
_CLOUD_SEGMENTS, _CLOUD_POINTS = 40_000, 400_000  # in the picture; past these, fewer seeds


def _grid(room: Box, window: tuple[float, ...], count: int) -> tuple[list[Box], int]:
    """Boxes with equal scales on both axes, as large as they can be, and the number of columns."""
    aspect = min(max((window[1] - window[0]) / (window[3] - window[2]), 1e-3), 1e3)

    def width_with(columns: int) -> float:
        height = (room.height + _GAP) / math.ceil(count / columns) - _GAP
        return min((room.width + _GAP) / columns - _GAP, height * aspect)

    columns = max(range(1, count + 1), key=width_with)
    width = width_with(columns)
    across, down = width + _GAP, width / aspect + _GAP
    left = room.left + (room.width + _GAP - columns * across) / 2
    top = room.top + (room.height + _GAP - math.ceil(count / columns) * down) / 2
    places = (divmod(index, columns) for index in range(count))
    return [
        Box(left + c * across, top + r * down, width, width / aspect) for r, c in places
    ], columns


class Landscape:
    def __init__(
        self, result: Result, window: Window, room: Box, words: Words, theme: Theme
    ) -> None:
        self.result, self.words, self.theme = result, words, theme
        terrain, view = result.scene.terrain, result.scenario.view
        count = len(result.runners) if view.panels else 1
        self.relief = relief(terrain, window, view.levels, view.even_levels)
        self.marks = marks(result.scene.ground.stationary)
        margin = 22 + margin_for(Pane(room, window).ticks(1))
        room = Box(room.left + margin, room.top, room.width - margin, room.height - _BELOW)
        boxes, self._columns = _grid(room, window, count)
        self.panes = [Pane(box, window) for box in boxes]
        self._has_void = bool(np.isnan(self.relief.loss).any())

    def pane_of(self, runner: int) -> Pane:
        return self.panes[runner % len(self.panes)]

    @property
    def band_colours(self) -> list[str]:
        floor, wall = to_rgb(self.theme["low"]), to_rgb(self.theme["high"])
        shades = np.linspace(floor, wall, len(self.relief.levels) + 1)
        return [to_hex(shade) for shade in shades]

    def behind(self) -> Iterator[Shape]:
        theme, (across, up) = self.theme, self.result.scenario.surface.reading.variables
        bands = list(self._bands())
        for index, pane in enumerate(self.panes):
            box = pane.box
            if self._has_void:
                yield from self._hatching(box)
            for points, codes, colour in bands:
                path = Path(pane.pixels(points), codes)
                yield Shape(path, colour, theme["contour"], 0.55, clip=box)
            yield Shape(box.outline, stroke=theme["contour"])
            for kind, found in self.marks.items():
                radius = (
                    2.8 if len(found) > 12 or box.width < 250 else 6 if kind == "lowest" else 4.5
                )
                places = pane.pixels([(point.x, point.y) for point in found])
                shape = markers(STATIONARY_MARKERS[kind], places, radius, theme["muted"])
                yield shape._replace(clip=box)
            if index + self._columns >= len(self.panes):
                is_last_row = box.top == self.panes[-1].box.top
                yield from axis_shapes(pane, 0, pane.ticks(0), across * is_last_row, theme)
            if index % self._columns == 0:
                yield from axis_shapes(pane, 1, pane.ticks(1), up, theme)

    def cloud(self, run: Run, pane: Pane, colour: str) -> Iterator[Shape]:
        """The paths of the other seeds."""
        if run.repeated_paths is None:
            return
        runners, steps = len(self.result.runners), run.repeated_paths.shape[1]
        seeds = min(
            _CLOUD_POINTS // (runners * steps), _CLOUD_SEGMENTS // (runners * min(steps, 500))
        )
        others = run.repeated_paths[1 : 1 + max(1, seeds)]
        alpha = min(0.4, 0.9 / math.sqrt(len(others)))
        for other in others:
            most = _CLOUD_SEGMENTS // (runners * len(others))
            for path in thin_path(pane.true_pixels(other), pane.box, most).paths(0, steps):
                yield Shape(path, stroke=colour, alpha=alpha, clip=pane.box)

    def in_front(self) -> Iterator[Shape]:
        """The start, and the key to the marks."""
        theme = self.theme
        for pane in self.panes:
            x, y = pane.pixels(self.result.scene.start)
            if pane.box.holds(x, y):
                is_large = pane.box.width > 250
                yield markers("circle-open", (x, y), 8 if is_large else 5, theme["ink"])._replace(
                    width=2
                )
                name = self.words("stage.start") * is_large
                place = (x, y + (20 if y + 30 < pane.box.bottom else -20))
                yield from text.write(name, place, 14, theme["ink"], align=0.5, halo=theme["paper"])

    def key(self, right: float, middle: float) -> tuple[list[Shape], float]:
        """What the marks mean, as a row that ends at `right`, and where the row begins."""
        muted, shapes = self.theme["muted"], []
        entries = [(f"kind.{kind}", STATIONARY_MARKERS[kind], muted) for kind in self.marks]
        entries += [("stage.void", "square", self.theme["void"])] * self._has_void
        for key, symbol, colour in reversed(entries):
            right -= text.width(self.words(key), 13)
            shapes += text.write(self.words(key), (right, middle), 13, muted)
            shapes.append(
                markers(symbol, (right - 10, middle), 4.5 if colour == muted else 7, colour)
            )
            right -= 28
        return shapes, right

    def _bands(self) -> Iterator[tuple[np.ndarray, np.ndarray, str]]:
        """For each level, all that lies above it. Stacked, they leave no seams."""
        ground, count = self.relief, len(self.panes)
        (x0, x1, y0, y1), every = ground.window, 3 if count > 6 else 2 if count > 1 else 1
        rows, columns = (np.unique(np.r_[:size:every, size - 1]) for size in ground.height.shape)
        height = ground.height if len(ground.levels) else 0 * ground.height
        tracer = contour_generator(
            x0 + (x1 - x0) * columns / columns[-1],
            y0 + (y1 - y0) * rows / rows[-1],
            np.ma.masked_invalid(height[np.ix_(rows, columns)]),
            fill_type=FillType.ChunkCombinedCode,
        )
        for level, colour in enumerate(self.band_colours):
            (points,), (codes,), *_ = tracer.filled(level or -1, np.inf)
            if points is not None and codes is not None:
                yield points, codes, colour

    def _hatching(self, box: Box) -> Iterator[Shape]:
        yield Shape(box.outline, self.theme["void"])
        lefts = np.arange(box.left - box.height, box.right, 9)
        lines = [[(left, box.bottom), (left + box.height, box.top)] for left in lefts]
        yield Shape(segments(lines), stroke=self.theme["contour"], width=0.6, clip=box)


def last_step(run: Run, pane: Pane, colour: str) -> Iterator[Shape]:
    """The step that found no value, if there was one."""
    if run.beyond:
        ends = [run.path[-1], run.beyond]
        for path in thin_path(pane.true_pixels(ends), pane.box, 1).paths(0, 1):
            yield Shape(path, stroke=colour, width=1.4, clip=pane.box, dashed=True)
        yield markers("x-thin-open", pane.pixels(run.beyond), 5, colour)._replace(clip=pane.box)
