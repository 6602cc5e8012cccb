"""Shapes, and painting them with one of Matplotlib's renderers.

There is no pyplot, Figure or Text here. So threads share nothing, a user's Matplotlib settings
change nothing, and no label can be taken for mathtext or TeX.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import ArrayLike

WIDTH, HEIGHT = 1280, 720

# Matplotlib's marker and its size, by Plotly's names.
_MARKERS = {
    "circle": ("o", 2.0),
    "square": ("s", 1.75),
    "diamond": ("D", 1.8),
    "triangle-up": ("^", 2.2),
    "triangle-down": ("v", 2.2),
    "pentagon": ("p", 2.3),
    "hexagon": ("h", 2.2),
    "star": ("*", 2.9),
    "x-thin": ("x", 2.0),
}


class Box(NamedTuple):
    """y grows downwards."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def outline(self) -> Path:
        return polygon(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * self[2:] + self[:2])

    def holds(self, x: float, y: float) -> bool:
        return self.left - 0.5 <= x <= self.right + 0.5 and self.top - 0.5 <= y <= self.bottom + 0.5


class Shape(NamedTuple):
    path: Path
    fill: str | None = None
    stroke: str | None = None
    width: float = 1.0
    alpha: float = 1.0
    clip: Box | None = None
    dashed: bool = False


def polygon(corners: ArrayLike) -> Path:
    points = np.asarray(corners)
    return Path(np.concatenate([points, points[:1]]), closed=True)


def segments(ends: ArrayLike) -> Path:
    """Separate strokes, from [segment, end, axis]."""
    points = np.reshape(ends, (-1, 2))
    return Path(points, np.tile([Path.MOVETO, Path.LINETO], len(points) // 2))


def markers(symbol: str, places: ArrayLike, radius: float, colour: str) -> Shape:
    """Filled, or only outlined if the name says "open"."""
    name, is_open, _ = symbol.partition("-open")
    code, size = _MARKERS[name]
    style = MarkerStyle(code)
    one = style.get_path().transformed(style.get_transform())
    points = np.reshape(places, (-1, 1, 2))
    vertices = points + np.asarray(one.vertices) * [size * radius, -size * radius]
    path = Path(vertices.reshape(-1, 2), np.tile(np.asarray(one.codes), len(points)))
    return Shape(path, stroke=colour, width=0.36 * radius) if is_open else Shape(path, colour)


def paint(renderer: RendererBase, shapes: Iterable[Shape], scale: float) -> None:
    to_canvas = Affine2D().scale(scale, -scale).translate(0, HEIGHT * scale)
    for path, fill, stroke, width, alpha, clip, dashed in shapes:
        if not len(path):
            continue
        pen = renderer.new_gc()
        pen.set_foreground(to_rgba(stroke or "none", alpha))
        pen.set_linewidth(width * scale if stroke else 0)
        pen.set_joinstyle("round")
        pen.set_capstyle("round")
        pen.set_snap(False)
        if dashed:
            pen.set_dashes(0, [4 * scale, 5 * scale])
        if clip:
            corners = to_canvas.transform([(clip.left, clip.bottom), (clip.right, clip.top)])
            pen.set_clip_rectangle(Bbox(corners))
        renderer.draw_path(pen, path, to_canvas, to_rgba(fill, alpha) if fill else None)
