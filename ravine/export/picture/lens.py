"""The lens's layers over a landscape: the gradient field, the curvature, and the chord."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.path import Path

from ravine.export.picture import text
from ravine.export.picture.pane import Pane, Theme
from ravine.export.picture.shapes import Box, Shape, markers, polygon, segments

_CLOSEST = 17  # pixels between arrows; small panes show every nth
_ABOVE_CHORD = "#e0443a"
_UP = np.array([1, -1])  # from a direction on the landscape to one in pixels


def _label(words: str, place: Any, theme: Theme, align: float = 0.5) -> list[Shape]:
    return text.write(words, place, 14, theme["ink"], align=align, bold=True, halo=theme["paper"])


def field(data: dict[str, Any], pane: Pane, theme: Theme) -> Iterator[Shape]:
    cell = pane.box.width / len(data["x"])
    every = math.ceil(_CLOSEST / cell)
    taken = np.s_[every // 2 :: every, every // 2 :: every]
    middles = pane.pixels(np.stack(np.meshgrid(data["x"], data["y"]), axis=-1)[taken])
    halves = 0.42 * min(every * cell, 60) * data["arrows"][taken] * _UP
    lengths = np.hypot(halves[..., :1], halves[..., 1:])
    shown = lengths[..., 0] > 0.25
    tails, tips = (middles - halves)[shown], (middles + halves)[shown]
    along = halves[shown] * np.minimum(2, 4.5 / lengths[shown])
    across = 0.45 * along[:, ::-1] * _UP
    ends = np.stack([tails, tips, tips, tips - along + across, tips, tips - along - across], axis=1)
    yield Shape(segments(ends), stroke=theme["muted"], clip=pane.box)


def curvature(data: dict[str, Any], pane: Pane, theme: Theme) -> Iterator[Shape]:
    box, middle = pane.box, pane.pixels(data["point"])
    if not box.holds(*middle):
        return
    radius = min(68, 0.25 * min(box[2:]))
    disc = markers("circle", middle, radius, theme["paper"])
    yield disc._replace(stroke=theme["contour"], alpha=0.5, clip=box)
    for curve in data.get("curves", ()):
        points = np.stack([curve["x"], curve["y"]], axis=1)
        points[np.hypot(*points.T) > 1.001] = np.nan
        yield Shape(
            Path(middle + radius * points * _UP), stroke=theme["muted"], width=1.3, clip=box
        )
    for index, (right, up) in enumerate(data["axes"]):
        value = data["eigenvalues"][index]
        reach = math.copysign(radius, right + 0.5 * up) * np.array([right, -up])
        line = segments([middle - reach, middle + reach])
        yield Shape(line, stroke=theme["ink"], width=2, clip=box, dashed=value < 0)
        name = f"λ{'₁₂'[index]}" + f" = {text.numeral(value, 4)}" * (box.width > 300)
        yield from _label(name, middle + reach + (4, -9), theme, 0)
    if box.width > 300:
        yield from _label(data["title"], middle + np.array([0, radius + 12]), theme)


def chord(data: dict[str, Any], pane: Pane, theme: Theme) -> Iterator[Shape]:
    points = pane.pixels(np.linspace(data["ends"][0], data["ends"][1], len(data["above"])))
    yield Shape(Path(points[[0, -1]]), stroke=theme["ink"], width=1.6, clip=pane.box)
    above = Path(np.where(data["above"][:, None], points, np.nan))
    yield Shape(above, stroke=_ABOVE_CHORD, width=4, clip=pane.box)
    for name, end in zip("AB", points[[0, -1]], strict=True):
        if pane.box.holds(*end):
            yield markers("circle", end, 4, theme["ink"])
            yield from _label(name, end + np.array([-13, 13]), theme)


def chord_card(data: dict[str, Any], corner: Box, theme: Theme) -> Iterator[Shape]:
    """The loss along the segment, against its chord."""
    width = max(200, text.width(data["title"], 14) + 16)
    card = Box(corner.right - width - 6, corner.top + 6, width, 124)
    yield Shape(card.outline, theme["paper"], theme["contour"], alpha=0.92)
    yield from _label(data["title"], (card.left + 8, card.top + 14), theme, 0)
    loss, known = data["loss"], data["loss"][np.isfinite(data["loss"])]
    low, high = (known.min(), known.max()) if len(known) else (0, 0)
    box = Box(card.left + 10, card.top + 32, width - 20, 66)
    pane = Pane(box, (0, len(loss) - 1, low, high if high > low else low + (abs(low) or 1)))
    curve, line = (pane.pixels(np.c_[range(len(loss)), data[key]]) for key in ("loss", "chord"))
    if data["above"].any():
        excess = np.where(data["above"][:, None], curve, line)
        yield Shape(polygon([*excess, line[0]]), _ABOVE_CHORD, alpha=0.35)
    yield Shape(Path(line), stroke=theme["ink"], width=1.2, dashed=True)
    yield Shape(Path(curve), stroke=theme["ink"], width=2)
    for end, name in enumerate("AB"):
        place = (box.left + end * box.width, card.bottom - 12)
        value = f"f({name}) = {text.numeral(loss[-end], 3)}"
        yield from text.write(value, place, 12, theme["muted"], align=end)
