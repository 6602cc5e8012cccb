"""Which segments of a long line are worth drawing, so that a picture's work has a bound."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path

from ravine.export.picture.shapes import Box

_FINE, _COARSE = 0.25, 1.5  # pixels: the cells within which points count as one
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


def _distinct(pixels: np.ndarray, box: Box, cell: float) -> Strokes:
    """Without moves inside a cell, segments out of view, and those that retrace earlier ones."""
    cells = np.floor(pixels / cell).astype(np.int64) @ [1, 2**25]
    moved = np.ones(len(cells), bool)
    moved[1:-1] = cells[1:-1] != cells[:-2]
    steps = np.flatnonzero(moved)
    begins, ends = pixels[steps[:-1]], pixels[steps[1:]]
    outside = (np.maximum(begins, ends) < box[:2]) | (
        np.minimum(begins, ends) > (box.right, box.bottom)
    )
    seen = np.flatnonzero(~(outside[:, 0] | outside[:, 1]))
    first, second = cells[steps[seen]], cells[steps[seen + 1]]
    pairs = np.minimum(first, second) * 0x2545F4914F6CDD1D + np.maximum(first, second)  # a hash
    kept = seen[np.sort(np.unique(pairs, return_index=True)[1])]
    return Strokes(np.stack([begins[kept], ends[kept]], axis=1), steps[kept + 1])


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
    kept = [firsts, firsts[1:] - 1, [len(pixels) - 1]]
    for begin, heights in zip(firsts, np.split(pixels[:, 1], firsts[1:]), strict=True):
        kept.append([begin + heights.argmin(), begin + heights.argmax()])
    return np.unique(np.concatenate(kept))


def thin_curve(pixels: np.ndarray) -> Strokes:
    steps = extremes(pixels)
    return _joined(pixels, steps[np.isfinite(pixels[steps]).all(axis=1)])
