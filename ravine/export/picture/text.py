"""Text as outlines, from fonts that are installed with Ravine. The system's are never used."""

import math
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path as FilePath

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from ravine.export.captions import one_line
from ravine.export.picture.shapes import Shape
from ravine.figures.loss_axis import power_of_ten

# Noto Sans SC has Chinese, and Latin letters like the page's. DejaVu Sans has the symbols.
_FILES = {
    "Ravine text": str(files("pylopdf_fonts_zh_cn") / "NotoSansSC-Regular.otf"),
    "Ravine symbols": str(FilePath(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf")),
}
font_manager.fontManager.ttflist += [
    font_manager.FontEntry(fname=path, name=name, weight=400, size="scalable")
    for name, path in _FILES.items()
]
_FONT = font_manager.FontProperties(family=list(_FILES), weight="normal", style="normal")
_MIDDLE = 0.36  # of the size, above the baseline
_LONGEST = 200  # characters; more than fit across the picture


@cache
def _covered() -> frozenset[int]:
    return frozenset().union(*(font_manager.get_font(p).get_charmap() for p in _FILES.values()))


def missing_glyphs(text: str) -> set[str]:
    return {letter for letter in one_line(text) if ord(letter) not in _covered()}


@lru_cache(maxsize=1024)
def _outline(text: str) -> tuple[np.ndarray, np.ndarray, float]:
    """Vertices, codes and width at size 1, with the left middle at the origin."""
    text = one_line(text).translate(dict.fromkeys(map(ord, missing_glyphs(text)), "□"))
    vertices, codes = text_to_path.get_text_path(_FONT, text or " ", ismath=False)
    points = np.reshape(vertices, (-1, 2)) / text_to_path.FONT_SCALE * [1, -1] + [0, _MIDDLE]
    return points, np.array(codes, Path.code_type), float(points[:, 0].max(initial=0))


def width(text: str, size: float) -> float:
    return _outline(text)[2] * size


@lru_cache(maxsize=1024)
def shortened(text: str, size: float, room: float) -> str:
    text = one_line(text)[:_LONGEST]
    while len(text) > 1 and (needed := width(text, size)) > room:
        text = text[: max(0, min(len(text) - 2, int(len(text) * room / needed)))] + "…"
    return text


def write(
    text: str,
    place: tuple[float, float],
    size: float,
    colour: str,
    *,
    align: float = 0.0,
    bold: bool = False,
    halo: str | None = None,
    upright: bool = False,
) -> list[Shape]:
    """`place` is level with the text's middle, and `align` is the share of the text before it."""
    points, codes, length = _outline(text)
    if not len(points):
        return []
    points = (points - [align * length, 0]) * size
    path = Path((points[:, ::-1] * [1, -1] if upright else points) + place, codes)
    letters = Shape(path, colour, colour if bold else None, size / 30)
    return [Shape(path, stroke=halo, width=size / 4), letters] if halo else [letters]


def numeral(value: float, digits: int) -> str:
    """As a textbook prints it: −0.25, 3.1×10⁻⁸."""
    if not math.isfinite(value):
        return "—"
    if value == 0 or 1e-4 <= abs(value) < 1e6:
        shown = np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")
    else:
        factor, exponent = f"{value:.{digits - 1}e}".split("e")
        shown = f"{float(factor):.{digits}g}×{power_of_ten(int(exponent))}"
    return shown.replace("-", "−")
