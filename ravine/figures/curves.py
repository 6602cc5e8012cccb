"""The loss curves of a result, as its scenario's view asks for them."""

from dataclasses import dataclass

import numpy as np

from optim_core.engine.objective import batch_losses
from optim_core.lazy import cached_property
from optim_core.surface import Surface
from ravine.figures.loss_axis import choose_axis
from ravine.result import Result, Run
from ravine.wording import Words

BAND = (0.1, 0.9)  # the quantiles over seeds that a band spans


@dataclass(frozen=True)
class Curve:
    x: np.ndarray
    loss: np.ndarray  # the median, when there is a band
    band: np.ndarray | None = None  # [low or high, step]


class Curves:
    def __init__(self, result: Result) -> None:
        self.result = result
        scene, view = result.scene, result.scenario.view
        self._dataset = scene.ground.dataset
        self.x_choices, self.loss_choices = ["steps", "evaluations"], ["full"]
        if self._dataset:
            self.x_choices += ["epochs", "samples"]
            self.loss_choices += ["batch", "holdout"] if self._dataset.held_out.any() else ["batch"]
        self.x_axis = view.x_axis if view.x_axis in self.x_choices else "steps"
        self.shown = view.curve if view.curve in self.loss_choices else "full"

        self.curves = [self._curve(run) for run in result.runners]
        drawn = [curve.loss if curve.band is None else curve.band for curve in self.curves]
        start = float(self.curves[0].loss[0])
        lowest = float(np.fmin.reduce([np.fmin.reduce(values, axis=None) for values in drawn]))
        highest = float(np.fmax.reduce([np.fmax.reduce(values, axis=None) for values in drawn]))
        known = scene.ground.stationary if self.shown == "full" else []
        minima = [point.loss for point in known if point.lowest]
        self.axis = choose_axis(view.loss_axis == "log", start, lowest, minima)
        self.span = self.axis.span(start, lowest, highest)

    @cached_property
    def x_end(self) -> float:
        steps = self.result.scenario.steps if self.x_axis == "steps" else 0
        return max(steps, *(float(curve.x[-1]) for curve in self.curves)) or 1.0

    def y_title(self, words: Words) -> str:
        title = words(f"curve.{self.shown}")
        if self.axis.offset:
            title = words("curve.excess", loss=title, minimum=f"{self.axis.offset:.6g}")
        if any(curve.band is not None for curve in self.curves):
            title = words("curve.median", loss=title, seeds=self.result.scenario.repeats)
        return title

    def _curve(self, run: Run) -> Curve:
        if run.repeated_paths is None or run.repeated_losses is None:
            return Curve(self._x(run, len(run.loss)), self._losses(run, run.path, run.loss, 0))
        each = enumerate(zip(run.repeated_paths, run.repeated_losses, strict=True))
        losses = np.array([self._losses(run, path, loss, index) for index, (path, loss) in each])
        # A seed that has blown up counts as the highest loss, not as a missing one.
        losses[~np.isfinite(losses)] = np.finfo(float).max / 4
        low, median, high = np.quantile(losses, [BAND[0], 0.5, BAND[1]], axis=0)
        count = len(run.loss) if self.x_axis == "evaluations" else len(median)
        return Curve(self._x(run, count), median[:count], np.array([low, high])[:, :count])

    def _losses(self, run: Run, path: np.ndarray, full: np.ndarray, repeat: int) -> np.ndarray:
        surface = self.result.scene.surface
        if self.shown == "holdout" and self._dataset:
            return Surface(surface.program, samples=self._dataset.samples(True)).values(path)
        if self.shown == "batch" and run.runner.batch_size:
            out, seed = np.empty(len(path)), self.result.scenario.seed + repeat
            objective = surface.objective(run.runner.batch_size)
            batch_losses(objective, np.ascontiguousarray(path.T), len(path), out, seed)
            return out
        return full

    def _x(self, run: Run, count: int) -> np.ndarray:
        steps = np.arange(count)
        if self.x_axis == "steps":
            return steps
        if self.x_axis == "evaluations":
            return run.evaluations.gradient
        total = len(self.result.scene.surface.samples or ())
        size = min(run.runner.batch_size or total, total)
        epochs, batches = np.divmod(steps, -(-total // size))
        seen = epochs * total + batches * size
        return seen if self.x_axis == "samples" else seen / total
