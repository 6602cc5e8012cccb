"""Which segments of a long line are worth drawing, so that a picture's work has a bound."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path
from numpy.typing import ArrayLike

from ravine.export.picture.shapes import Box

_FINE, _COARSE = 0.25, 1.5  # pixels: the cells within which points count as one
_RIM = 4  # pixels around a box, so that no cut end shows
_UNRESOLVED = 1e14  # pixels; between two points further out, floats cannot place the line
_A_STROKE = 200  # segments; the rasterizer refuses a path that crosses too many pixels


class Strokes(NamedTuple):
    ends: np.ndarray  # [segment, end, axis]
    steps: np.ndarray  # at which each segment ends, rising
    is_sampled: bool = False  # whether segments that would have shown were left out

    def paths(self, after: float, until: float) -> Iterator[Path]:
        first, last = np.searchsorted(self.steps, [after, until], "right")
        for begin in range(first, last, _A_STROKE):
            ends = self.ends[begin : min(begin + _A_STROKE, last)]
            needed = np.ones((len(ends), 2), bool)
            needed[1:, 0] = (ends[1:, 0] != ends[:-1, 1]).any(axis=1)
            codes = np.tile([Path.MOVETO, Path.LINETO], (len(ends), 1))
            path = Path(ends[needed], codes[needed])
            path.should_simplify = False
            yield path


def _joined(pixels: np.ndarray, steps: np.ndarray) -> Strokes:
    return Strokes(np.stack([pixels[steps[:-1]], pixels[steps[1:]]], axis=1), steps[1:])


def _in_view(ends: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    begin, end = ends[:, 0], ends[:, 1]
    outside = (np.maximum(begin, end) < low) | (np.minimum(begin, end) > high)
    return ~(outside[:, 0] | outside[:, 1])


def _cut(strokes: Strokes, box: Box) -> Strokes:
    """The parts of the segments that lie in the box."""
    low, high = np.subtract(box[:2], _RIM), np.add((box.right, box.bottom), _RIM)
    size = np.maximum(np.abs(strokes.ends[..., 0]), np.abs(strokes.ends[..., 1]))
    seen = np.minimum(size[:, 0], size[:, 1]) < _UNRESOLVED
    ends, steps = strokes.ends[seen], strokes.steps[seen]
    for axis in (0, 1):
        seen = _in_view(ends, low, high)
        ends, steps = ends[seen], steps[seen]
        limited = np.clip(ends[..., axis], low[axis], high[axis])
        rows, which = np.nonzero(limited != ends[..., axis])
        # Measured from the nearer end, because the other may be 1e300 away.
        nearer = np.abs(ends[rows]).max(axis=2, initial=0).argmin(axis=1)
        near, along = ends[rows, nearer], ends[rows, 1 - nearer] - ends[rows, nearer]
        share = (limited[rows, which] - near[:, axis]) / along[:, axis]
        ends[rows, which] = near + share[:, None] * along
    return Strokes(ends, steps)


def _distinct(pixels: np.ndarray, box: Box, cell: float) -> Strokes:
    """Without moves inside a cell, what is out of view, and what retraces earlier segments."""
    cells, moved = np.floor(pixels / cell), np.ones(len(pixels), bool)
    moved[1:-1] = (cells[1:-1, 0] != cells[:-2, 0]) | (cells[1:-1, 1] != cells[:-2, 1])
    ends, steps, _ = _cut(_joined(pixels, np.flatnonzero(moved)), box)
    first, second = (np.floor(ends / cell).astype(np.int64) @ [1, 2**15]).T
    pairs = np.minimum(first, second) << 30 | np.maximum(first, second)
    kept = np.sort(np.unique(pairs, return_index=True)[1])
    return Strokes(ends[kept], steps[kept])


def thin_path(pixels: np.ndarray, box: Box, most: int) -> Strokes:
    """Past `most`, the first steps and an even sample of the rest. No segment is made up."""
    pixels = pixels[~np.isnan(pixels[:, 0] + pixels[:, 1])]
    for cell in (_FINE, _COARSE):
        ends, steps, _ = strokes = _distinct(pixels, box, cell)
        if len(steps) <= most:
            return strokes
    early = most // 4
    kept = np.r_[:early, np.linspace(early, len(steps) - 1, most - early).astype(int)]
    return Strokes(ends[kept], steps[kept], True)


def extremes(pixels: np.ndarray) -> np.ndarray:
    """Of a line whose x never falls: the first, highest, lowest and last point of each column."""
    columns = np.floor(pixels[:, 0])
    firsts = np.flatnonzero(np.diff(columns, prepend=-np.inf))
    kept: list[ArrayLike] = [firsts, firsts[1:] - 1, [len(pixels) - 1]]
    for begin, heights in zip(firsts, np.split(pixels[:, 1], firsts[1:]), strict=True):
        kept.append([begin + heights.argmin(), begin + heights.argmax()])
    return np.unique(np.concatenate(kept))


def thin_curve(pixels: np.ndarray) -> Strokes:
    steps = extremes(pixels)
    return _joined(pixels, steps[np.isfinite(pixels[steps]).all(axis=1)])
