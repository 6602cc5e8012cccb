"""The right-hand column: the data, the loss curves and the table of results."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.path import Path

from ravine.export import captions
from ravine.export.picture import text
from ravine.export.picture.pane import TITLE_SIZE, Pane, Theme, Ticks, axis_shapes, margin_for
from ravine.export.picture.shapes import Box, Shape, markers, polygon
from ravine.export.picture.thinning import extremes
from ravine.figures.curves import Curve, Curves
from ravine.result import Result, Run
from ravine.wording import Words

_ABOVE, _BELOW = 26, 42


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
    def __init__(self, fit: dict[str, Any], room: Box) -> None:
        """`fit` is the stage's section."""
        self._fit, self._room = fit, room
        self.pane = _chart(room, fit["range"], None, 22)

    def behind(self, words: Words, theme: Theme) -> Iterator[Shape]:
        pane, points = self.pane, self._fit["points"]
        yield from _heading(f"{words('fit.title')} · {points['caption']}", self._room, theme)
        for axis, name in enumerate(points["names"]):
            yield from axis_shapes(pane, axis, pane.ticks(axis), name, theme, grid=True)
        places = pane.pixels(np.c_[points["x"], points["y"]])
        radius = 1.4 if len(places) > 500 else 2.3
        for symbol, which in (("circle", ~points["held_out"]), ("circle-open", points["held_out"])):
            yield markers(symbol, places[which], radius, theme["muted"])._replace(alpha=0.6)

    def fits(self, entrants: list[Entrant], step: int) -> Iterator[Shape]:
        """Each runner's curve, and the batch that it sees."""
        pane, fit, marked = self.pane, self._fit, set()
        row = np.searchsorted(fit["steps"], step, "right") - 1
        for entrant, curve, batch in zip(entrants, fit["curves"], fit["batches"], strict=True):
            path = Path(pane.pixels(np.c_[fit["inputs"], curve["y"][row]]))
            yield Shape(path, stroke=entrant.colour, width=2.2, clip=pane.box)
            if batch and batch["size"] and batch["size"] not in marked:
                marked.add(batch["size"])
                places = pane.pixels(np.c_[batch["x"][row], batch["y"][row]])
                places, radius = places[~np.isnan(places[:, 0])], 4 if batch["size"] > 4 else 6
                yield markers(f"{entrant.marker}-open", places, radius, entrant.colour)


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
