"""The landscape under each close-up of the anatomy page, sampled afresh at its own scale."""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
from contourpy import contour_generator
from pydantic import Field

from optim_core.analysis.terrain import Window
from ravine.figures.relief import relief
from ravine.scenario.base import Model
from ravine.stage.frame import Request

_SIDE = 71
_LEVELS = 12
_UNITS = 10_000  # along each side of a patch, from its top left corner
_RESOLVED = 1e-12  # a smaller relative change is mostly rounding, and has no contours


class Options(Model):
    windows: Annotated[list[Window], Field(max_length=2)]


def run(request: Request, options: Options) -> Iterator[list[dict[str, Any] | None]]:
    yield [_patch(request, window) for window in options.windows]


@np.errstate(all="ignore")
def _patch(request: Request, window: Window) -> dict[str, Any] | None:
    if not (_is_resolved(*window[:2]) and _is_resolved(*window[2:])):
        return None
    # Past the cache: no window comes twice, and they would push out the landscapes.
    ground = relief.__wrapped__(request.scene.terrain, window, _LEVELS, False, _SIDE)
    if not (len(ground.levels) and _is_resolved(np.nanmin(ground.loss), np.nanmax(ground.loss))):
        return None
    rows, columns = ground.height.shape
    across, down = np.linspace(0, _UNITS, columns), np.linspace(_UNITS, 0, rows)
    contours = contour_generator(across, down, ground.height, fill_type="OuterOffset")
    bounds = [-1, *range(1, len(ground.levels) + 1), len(ground.levels) + 2]
    return {
        "window": window,
        "has_void": bool(np.isnan(ground.loss).any()),
        "bands": [_outlines(*band) for band in contours.multi_filled(bounds)],
    }


def _outlines(regions: Any, starts: Any) -> list[np.ndarray]:
    """Each region's rim and the rims of its holes."""
    each = zip(regions, starts, strict=True)
    return [rim.round().astype("i2") for points, at in each for rim in np.split(points, at[1:-1])]


def _is_resolved(low: float, high: float) -> bool:
    return bool(_RESOLVED * max(abs(low), abs(high)) < high - low < np.inf)
