"""Each runner's path and result, which most parts read."""

import math
from functools import partial
from typing import Any

import numpy as np

from ravine.figures.style import marker
from ravine.result import Run
from ravine.scenario.base import Model
from ravine.stage.frame import Request
from ravine.stage.pack import Keyed

_MOST_CLOUD_POINTS = 40_000  # a runner; past this, fewer of the seeds are drawn


class Options(Model):
    pass


def build(request: Request, _options: Options) -> list[Keyed]:
    each = zip(request.run_keys, request.labels, request.result.runners, strict=True)
    return [
        Keyed((key, label, request.words.language), partial(_described, request, label, run))
        for key, label, run in each
    ]


def stable_rate(request: Request, run: Run) -> float | None:
    """The largest stable rate at the minimum that the run is at, or else at the nearest one."""
    method, minima = run.runner.method, request.scene.ground.curvatures
    if not method.stability or not minima:
        return None
    near = run.target or request.scene.start
    steepest = minima[min(minima, key=lambda point: math.dist(point, near))]
    return method.stable_rate(run.runner.params, steepest)


def _described(request: Request, label: str, run: Run) -> dict[str, Any]:
    schedule, cloud = run.runner.schedule, run.repeated_paths
    if cloud is not None:
        cloud = np.clip(cloud[1 : 2 + _MOST_CLOUD_POINTS // cloud.shape[1]], -1e30, 1e30)
    return {
        "label": label,
        "style": run.runner.style,
        "marker": marker(run.runner.style or 0),
        "x": run.path[:, 0],
        "y": run.path[:, 1],
        "loss": run.loss,
        "beyond": run.beyond,
        "cloud": []
        if cloud is None
        else [{"x": x, "y": y} for x, y in cloud.astype("f4").swapaxes(1, 2)],
        "outcome": run.outcome,
        "verdict": run.verdict(request.words),
        "steps": run.steps_needed,
        "evaluations": run.cost,
        "limit": stable_rate(request, run),
        "schedule": schedule and schedule.factors(request.scenario.steps).astype("f4"),
    }
