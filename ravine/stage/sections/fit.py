"""The data panel: the points, and each runner's fit and batch at each step."""

from functools import partial
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from optim_core import limits
from optim_core.engine.objective import batch_members
from ravine.datasets import Dataset, fitted_curves, predicts_log_odds
from ravine.result import Run
from ravine.scenario.base import Model
from ravine.stage.edits import MOST_POINTS_SENT
from ravine.stage.frame import Request
from ravine.stage.pack import Keyed

_CURVE_POINTS = 64
_MOST_STEPS = 500  # a longer run is sampled, and sent in full only around the step in focus
_AROUND = 20
_LARGEST_MARKED_BATCH = 256


class Options(Model):
    focus: Annotated[int, Field(ge=0, le=limits.STEPS)] | None = None


def build(request: Request, options: Options) -> dict[str, Any] | None:
    scenario, data = request.scenario, request.scene.ground.dataset
    if data is None:
        return None
    is_sampled = scenario.steps > _MOST_STEPS
    focus = (options.focus if is_sampled else None, request.held_step)
    steps = _steps_sent(scenario.steps, *focus)
    low, high = data.points.min(axis=0), data.points.max(axis=0)
    margin = np.where(high > low, high - low, np.maximum(np.abs(high), 1)) * [0.06, 0.15]
    inputs = np.linspace(low[0] - margin[0], high[0] + margin[0], _CURVE_POINTS)
    key, which = scenario.surface.key, (scenario.seed, scenario.steps, focus)
    return {
        "steps": steps,
        "is_sampled": is_sampled,
        "inputs": inputs,
        "range": [inputs[0], inputs[-1], low[1] - margin[1], high[1] + margin[1]],
        "points": Keyed((key, request.words.language), partial(_points, request, data)),
        "curves": [
            Keyed((run_key, focus), partial(_curves, request, data, run, steps, inputs))
            for run_key, run in zip(request.run_keys, request.result.runners, strict=True)
        ],
        "batches": [
            Keyed((key, which, size), partial(_batches, data, size, scenario.seed, steps))
            if (size := runner.batch_size)
            else None
            for runner in scenario.runners
        ],
    }


def _steps_sent(last: int, focus: int | None, held: int | None) -> np.ndarray:
    if held is not None:  # a clock at the end stays there while the number of steps is dragged
        return np.union1d([min(held, last)], [last])
    steps = np.union1d(np.arange(0, last, max(1, -(-last // _MOST_STEPS))), [last])
    if focus is not None:
        steps = np.union1d(steps, np.arange(focus - _AROUND, focus + _AROUND))
    return steps[(steps >= 0) & (steps <= last)]


def _points(request: Request, data: Dataset) -> dict[str, Any]:
    words, settings = request.words, request.scenario.surface.data
    count = len(data.points)
    shown = np.linspace(0, count - 1, min(count, MOST_POINTS_SENT)).astype(int)
    caption = words(
        "fit.count" if len(shown) == count else "fit.some", count=count, shown=len(shown)
    )
    if held_out := int(data.held_out.sum()):
        caption = words("fit.held_out", points=caption, count=held_out)
    return {
        "x": data.points[shown, 0],
        "y": data.points[shown, 1],
        "held_out": data.held_out[shown],
        "editable": len(shown) == count,
        "labels": predicts_log_odds(request.scenario.surface),
        "names": (settings and settings.columns) or ("x", "y"),
        "caption": caption,
    }


def _curves(
    request: Request, data: Dataset, run: Run, steps: np.ndarray, inputs: np.ndarray
) -> dict[str, Any]:
    parameters = run.path[np.minimum(steps, len(run.path) - 1)]
    curves = fitted_curves(request.scenario.surface, data, parameters, inputs)
    return {"y": np.clip(curves, -1e30, 1e30).astype("f4")}


def _batches(data: Dataset, size: int, seed: int, steps: np.ndarray) -> dict[str, Any]:
    """The points of the batch that each step starts from, padded with NaN."""
    training = data.points[~data.held_out]
    if size >= len(training) or size > _LARGEST_MARKED_BATCH:
        return {"size": 0}
    members = np.full((len(steps), size), len(training), float)
    for step, row in zip(steps.tolist(), members, strict=True):
        batch_members(len(training), size, seed, step + 1, row)
    points = np.append(training, [[np.nan, np.nan]], axis=0)[members.astype(int)]
    return {"size": size, "x": points[..., 0], "y": points[..., 1]}
