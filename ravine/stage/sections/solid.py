"""The 3D view: the surface's heights, and each run's. Only the switches while it is off."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from optim_core.analysis.terrain import grid_points
from ravine.figures.heights import Heights, choose_heights
from ravine.result import Run
from ravine.scenario.base import Model
from ravine.scene import Ground
from ravine.stage import controls
from ravine.stage.frame import Request
from ravine.stage.pack import Keyed

_SIDE = 97


class Options(Model):
    runs: bool = True  # a stage without runners shows only the surface


def build(request: Request, options: Options) -> dict[str, Any]:
    words, scenario = request.words, request.scenario
    switches = [controls.toggle("view.three_d", words("solid.switch"))]
    if not scenario.view.three_d:
        return {"controls": switches}
    logarithmic = scenario.view.log_height
    grid, heights = _sampled(request.scene.ground, logarithmic)
    identity = (scenario.surface.key, logarithmic, words.language)
    each = zip(request.run_keys, request.result.runners, strict=True) if options.runs else ()
    return {
        "controls": [controls.toggle("view.log_height", words("solid.log_height")), *switches],
        "ground": Keyed(("solid", identity), partial(_ground, request, grid, heights)),
        "runs": [Keyed((identity, key), partial(_lifted, heights, run)) for key, run in each],
    }


@lru_cache(maxsize=8)
def _sampled(ground: Ground, logarithmic: bool) -> tuple[np.ndarray, Heights]:
    side = ground.terrain.affordable(_SIDE)
    grid = ground.surface.values(grid_points(ground.terrain.window, side, side))
    grid[~np.isfinite(grid)] = np.nan
    # The grid may miss the bottom of a narrow pit, or a small patch that has values at all.
    others = [ground.terrain.floor, *(point.loss for point in ground.stationary)]
    return grid, choose_heights(np.append(grid, others), logarithmic)


def _ground(request: Request, grid: np.ndarray, heights: Heights) -> dict[str, Any]:
    return {
        "window": request.scene.terrain.window,
        "side": len(grid),
        "height": heights.place(grid).astype("f4"),
        "ticks": heights.ticks(),
        "title": request.words("solid.log_loss" if heights.unit else "stage.loss"),
    }


def _lifted(heights: Heights, run: Run) -> dict[str, Any]:
    return {"height": heights.place(run.loss).astype("f4")}
