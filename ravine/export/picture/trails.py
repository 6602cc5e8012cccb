"""Runners on a pane: their lines, and at their heads a marker or an arrow, with a name."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ravine.export.picture import text
from ravine.export.picture.shapes import Box, Shape, markers, polygon, segments
from ravine.export.picture.thinning import Strokes

_LINE, _LABEL, _ROW, _ARROW = 2.2, 15, 17, 16
_DOTTED_STEPS, _DOT_SPACING = 60, 9  # single iterates can be told apart while steps are long


class Trail(NamedTuple):
    box: Box
    pixels: np.ndarray  # one a step
    strokes: Strokes
    label: str
    colour: str
    marker: str
    path: np.ndarray | None = None  # on a landscape, the points themselves

    def line(self, after: int, until: int) -> Iterator[Shape]:
        for path in self.strokes.paths(after, until):
            yield Shape(path, stroke=self.colour, width=_LINE, clip=self.box)
        early = self.pixels[after : min(until, _DOTTED_STEPS) + 1]
        dots = early[1:][np.hypot(*np.diff(early, axis=0).T) >= _DOT_SPACING]
        if self.path is not None and len(dots):
            yield markers("circle", dots, 2.7, self.colour)._replace(clip=self.box)


class _Label(NamedTuple):
    x: float
    y: float
    text: str
    colour: str


def _arrow(box: Box, x: float, y: float, from_middle: bool) -> np.ndarray:
    """The corners of an arrow on the edge that points at a runner. Runs are never clamped."""
    tip = np.clip([x, y], np.add(box[:2], 2), [box.right - 2, box.bottom - 2])
    origin = (box.left + box.width / 2, box.top + box.height / 2) if from_middle else tip
    angle = math.atan2(y - origin[1], x - origin[0])
    along = _ARROW * np.array([math.cos(angle), math.sin(angle)])
    across = 0.45 * along[::-1] * [-1, 1]
    return np.array([tip, tip - along + across, tip - along - across])


def heads(trails: Sequence[Trail], position: float, paper: str) -> Iterator[Shape]:
    """For the trails of one pane. The position may lie between two steps."""
    labels, tips, box = [], [], trails[0].box
    for trail in trails:
        reached = min(position, len(trail.pixels) - 1)
        step, name = int(reached), trail.label
        begin, end = trail.pixels[step], trail.pixels[math.ceil(reached)]
        x, y = (begin + (end - begin) * (reached - step)).tolist()
        if math.isnan(x + y):
            continue
        if reached > step:
            yield Shape(segments([begin, (x, y)]), stroke=trail.colour, width=_LINE, clip=box)
        name = text.shortened(name, _label_size(box), min(260, 0.9 * box.width))
        if box.holds(x, y):
            head = markers(trail.marker, (x, y), 6, trail.colour)
            tips += [head._replace(stroke=paper, width=3), head]
        else:
            corners = _arrow(box, x, y, trail.path is not None)
            tips.append(Shape(polygon(corners), trail.colour))
            x, y = corners[1:].mean(axis=0)
            if trail.path is not None and box.width > 250:
                name += f" ({', '.join(text.numeral(v, 3) for v in trail.path[step])})"
        labels.append(_Label(x, y, name, trail.colour))
    yield from _spread(labels, box, paper)
    yield from tips


def _label_size(box: Box) -> float:
    return _LABEL if box.width > 250 else 12


def _spread(labels: list[_Label], box: Box, paper: str) -> Iterator[Shape]:
    """Names move up or down until they are clear of earlier ones. The table has them all."""
    placed: list[tuple[float, float, float]] = []
    size = _label_size(box)
    for x, y, name, colour in labels:
        width = text.width(name, size)
        left = max(box.left + 3, x + 10 if x + 12 + width <= box.right else x - 10 - width)
        wanted = min(max(y - 9, box.top + _ROW / 2), box.bottom - _ROW / 2)
        for rows in sorted(range(-4, 5), key=abs):
            middle = wanted + rows * _ROW
            is_clear = all(
                abs(level - middle) >= _ROW - 1 or begin > left + width + 4 or left > end + 4
                for level, begin, end in placed
            )
            if is_clear and box.top + _ROW / 2 <= middle <= box.bottom - _ROW / 2:
                placed.append((middle, left, left + width))
                yield from text.write(name, (left, middle), size, colour, bold=True, halo=paper)
                break
