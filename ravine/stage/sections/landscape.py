"""The contour picture and its stationary points."""

from typing import Any

import numpy as np

from optim_core.analysis.terrain import Window
from ravine.figures.relief import SIDE, marks, relief
from ravine.figures.style import STATIONARY_MARKERS
from ravine.scene import usual_window
from ravine.stage import controls
from ravine.stage.frame import Request
from ravine.stage.pack import Keyed
from ravine.stage.zoom import Zoomable

_SIDE_IN_MOTION = 101  # grid points; the canvas that stands in during a drag is coarse anyway


class Options(Zoomable):
    caption: bool = True


def build(request: Request, options: Options) -> Keyed:
    scenario, window = request.scenario, options.window(request.scene)
    looks = (scenario.view.levels, scenario.view.even_levels, options.caption, request.reshaping)
    identity = (scenario.surface.key, window, looks, request.words.language)
    return Keyed(identity, lambda: _described(request, window, options))


def _described(request: Request, window: Window, options: Options) -> dict[str, Any]:
    words, spec, view = request.words, request.scenario.surface, request.scenario.view
    side = _SIDE_IN_MOTION if request.reshaping else SIDE
    ground = relief(request.scene.terrain, window, view.levels, view.even_levels, side)
    about = spec.built_in.says(words, "about") if spec.built_in and usual_window(spec) else ""
    return {
        "window": window,
        "rows": ground.loss.shape[0],
        "columns": ground.loss.shape[1],
        "loss": np.clip(ground.loss, -3e38, 3e38).astype("f4"),
        "height": ground.height.astype("f4"),
        "levels": len(ground.levels),
        "has_void": bool(np.isnan(ground.loss).any()),
        "variables": spec.reading.variables,
        "caption": about if options.caption else "",
        "marks": [
            {
                "name": words(f"kind.{kind}"),
                "symbol": STATIONARY_MARKERS[kind],
                "x": [point.x for point in points],
                "y": [point.y for point in points],
                "loss": [point.loss for point in points],
            }
            for kind, points in marks(request.scene.ground.stationary).items()
        ],
        "controls": [controls.toggle("view.panels", words("stage.panels"))],
    }
