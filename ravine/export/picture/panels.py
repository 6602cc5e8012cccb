"""The right-hand column: the data, the loss curves and the table of results."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path

from ravine.datasets import Dataset, fitted_curves
from ravine.export import captions
from ravine.export.picture import text
from ravine.export.picture.pane import TITLE_SIZE, Pane, Theme, Ticks, axis_shapes, margin_for
from ravine.export.picture.shapes import Box, Shape, markers, polygon
from ravine.export.picture.thinning import extremes
from ravine.figures.curves import Curve, Curves
from ravine.result import Result, Run
from ravine.wording import Words

_ABOVE, _BELOW = 26, 42
_MOST_DOTS = 2000


class Entrant(NamedTuple):
    run: Run
    label: str
    colour: str
    marker: str


def _chart(room: Box, range_: Sequence[float], up: Ticks | None, title_room: float) -> Pane:
    margin = max(56, title_room + margin_for(up or Pane(room, range_).ticks(1)))
    box = Box(
        room.left + margin, room.top + _ABOVE, room.width - margin, room.height - _ABOVE - _BELOW
    )
    return Pane(box, range_)


def _heading(title: str, room: Box, theme: Theme) -> list[Shape]:
    title = text.shortened(title, TITLE_SIZE, room.width)
    return text.write(title, (room.left, room.top + 10), TITLE_SIZE, theme["ink"], bold=True)


class LossChart:
    def __init__(self, result: Result, room: Box) -> None:
        self.curves, self._room = Curves(result), room
        self._ticks = self.curves.axis.ticks(*self.curves.span)
        self.pane = _chart(room, (0, self.curves.x_end * 1.015, *self.curves.span), self._ticks, 0)

    def pixels(self, curve: Curve, loss: np.ndarray) -> np.ndarray:
        low, high = self.curves.span
        reach = 1e3 * (high - low)  # far enough to look vertical, and x stays where it is
        placed = np.clip(self.curves.axis.place(loss), low - reach, high + reach)
        return self.pane.pixels(np.stack([curve.x, placed], axis=1))

    def behind(self, entrants: list[Entrant], words: Words, theme: Theme) -> Iterator[Shape]:
        pane, curves = self.pane, self.curves
        yield from _heading(curves.y_title(words), self._room, theme)
        across = pane.ticks(0, whole=curves.x_axis != "epochs")
        yield from axis_shapes(pane, 1, self._ticks or pane.ticks(1), "", theme, grid=True)
        yield from axis_shapes(pane, 0, across, words(f"x_axis.{curves.x_axis}"), theme, grid=True)
        for entrant, curve in zip(entrants, curves.curves, strict=True):
            if curve.band is not None:
                low, high = (self.pixels(curve, edge) for edge in curve.band)
                outline = np.concatenate([low[extremes(low)], high[extremes(high)][::-1]])
                yield Shape(polygon(outline), entrant.colour, alpha=0.16, clip=pane.box)


class DataChart:
    def __init__(self, result: Result, data: Dataset, room: Box) -> None:
        self._spec, self._data, self._room = result.scenario.surface, data, room
        low, high = data.points.min(axis=0), data.points.max(axis=0)
        spread = np.where(high > low, high - low, np.maximum(np.abs(high), 1))
        range_ = np.stack([low - spread * [0.06, 0.15], high + spread * [0.06, 0.15]], axis=1)
        self.pane = _chart(room, range_.ravel().tolist(), None, 22)

    def behind(self, words: Words, theme: Theme) -> Iterator[Shape]:
        pane, data, count = self.pane, self._data, len(self._data.points)
        shown = np.linspace(0, count - 1, min(count, _MOST_DOTS)).astype(int)
        caption = words(
            "fit.some" if count > _MOST_DOTS else "fit.count", count=count, shown=len(shown)
        )
        if data.held_out.any():
            caption = words("fit.held_out", points=caption, count=int(data.held_out.sum()))
        yield from _heading(f"{words('fit.title')} · {caption}", self._room, theme)
        names = (self._spec.data and self._spec.data.columns) or ("x", "y")
        for axis in (1, 0):
            yield from axis_shapes(pane, axis, pane.ticks(axis), names[axis], theme, grid=True)
        for symbol, held_out in (("circle", False), ("circle-open", True)):
            if len(points := data.points[shown][data.held_out[shown] == held_out]):
                dots = markers(
                    symbol, pane.pixels(points), 1.4 if count > 500 else 2.3, theme["muted"]
                )
                yield dots._replace(alpha=0.6)

    def fits(self, entrants: list[Entrant], step: int) -> Iterator[Shape]:
        inputs = np.linspace(self.pane.range[0], self.pane.range[1], 160)
        points = np.array([each.run.path[min(step, len(each.run.path) - 1)] for each in entrants])
        curves = fitted_curves(self._spec, self._data, points, inputs)
        for entrant, curve in zip(entrants, curves, strict=True):
            path = Path(self.pane.pixels(np.stack([inputs, curve], axis=1)))
            yield Shape(path, stroke=entrant.colour, width=2.2, clip=self.pane.box)


def table_height(runners: int, most: float) -> float:
    return min(most, 22 + 42 * runners)


def table(entrants: list[Entrant], room: Box, words: Words, theme: Theme) -> Iterator[Shape]:
    """Two lines a runner if there is room, and otherwise one."""
    row = (room.height - 22) / len(entrants)
    is_roomy = row >= 33
    size, muted = 15.0 if is_roomy else min(13, 0.8 * row), theme["muted"]
    name_at, outcome_at = room.left + 18, room.left + room.width * (0.42 if is_roomy else 0.6)
    outcome_room = room.right - outcome_at - (92 if is_roomy else 6 * size)
    for key, left, align in (
        ("optimizer", room.left, 0),
        ("outcome", outcome_at, 0),
        ("final_loss", room.right, 1),
    ):
        yield from text.write(words(f"stage.{key}"), (left, room.top + 10), 12, muted, align=align)
    for index, (run, label, colour, marker) in enumerate(entrants):
        top, settings = room.top + 22 + index * row, captions.settings(run.runner, words)
        middle = top + row / 2 - (8 if is_roomy else 0)
        yield Shape(Box(room.left, top, room.width, 0.8).outline, theme["grid"])
        yield markers(marker, (room.left + 6, middle), 0.33 * size, colour)
        name = text.shortened(label, size, (outcome_at - name_at - 8) * (1 if is_roomy else 0.6))
        yield from text.write(name, (name_at, middle), size, colour, bold=True)
        place, end = (name_at, middle + 17), room.right
        if not is_roomy:
            place, end = (name_at + text.width(name, size) + 8, middle), outcome_at - 8
        small = min(size, 13)
        yield from text.write(text.shortened(settings, small, end - place[0]), place, small, muted)
        verdict = run.verdict(words)
        if text.width(verdict, small) > outcome_room:
            verdict = words(f"outcome.{run.outcome}")
        yield from text.write(verdict, (outcome_at, middle), small, theme["ink"])
        loss = text.numeral(run.loss[-1], 4)
        yield from text.write(loss, (room.right, middle), small, theme["ink"], align=1)
