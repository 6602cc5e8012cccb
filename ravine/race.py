"""Runs scenarios: the public `run` and `endpoints`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from optim_core import limits, simulation, work
from optim_core.analysis.verdict import Reason, Verdicts, each_judged
from optim_core.plan import Plan
from optim_core.simulation import Trace
from ravine.errors import ScenarioError
from ravine.result import Evaluations, Result, Run
from ravine.scenario import Runner, Scenario, checked_copy
from ravine.scene import Scene


def run(scenario: Scenario | dict[str, Any]) -> Result:
    """Races the scenario's runners. Bad input raises ScenarioError."""
    scene = Scene(checked_copy(scenario))
    return Result(scene, [run_one(scene, runner) for runner in work.steps(scene.scenario.runners)])


def endpoints(scenario: Scenario | dict[str, Any], starts: ArrayLike) -> np.ndarray:
    """The first runner's final point from each row of an (n, 2) array of starts."""
    scene = Scene(checked_copy(scenario))
    try:
        points = np.asarray(starts, np.float64)
    except (TypeError, ValueError, OverflowError):
        raise ScenarioError("starts", "starts_shape") from None
    if points.ndim != 2 or points.shape[1] != 2:
        raise ScenarioError("starts", "starts_shape")
    if not (is_valid := np.abs(points) <= limits.COORDINATE).all():
        row = int(is_valid.all(axis=1).argmin())
        raise ScenarioError(f"starts[{row}]", "start_too_far", limit=limits.COORDINATE)
    runner = scene.given.runners[0]
    one_run = scene.given.model_copy(update={"runners": [runner], "repeats": 1}).work
    if (total := one_run * len(points)) > limits.WORK:
        raise ScenarioError("starts", "too_many_starts", times=total / limits.WORK)
    return simulation.endpoints(scene.surface, scene.plan(runner, points))


def run_one(scene: Scene, runner: Runner) -> Run:
    plan = scene.plan(runner)
    repeats = scene.given.repeats if plan.is_random(scene.surface) else 1
    paths, losses = np.empty((repeats, plan.steps + 1, 2)), np.empty((repeats, plan.steps + 1))
    first: list[tuple[Trace, Verdicts]] = []

    def keep(trace: Trace, verdicts: Verdicts) -> None:
        paths[trace.runs] = trace.points[:, : plan.steps + 1].T
        losses[trace.runs] = trace.loss[: plan.steps + 1].T
        if trace.runs.start == 0:
            first.append((trace, verdicts))
        for index, last in enumerate(verdicts.last, trace.runs.start):
            paths[index, last + 1 :] = losses[index, last + 1 :] = np.nan

    each_judged(scene.terrain, plan.but(seeds=plan.seeds + np.arange(repeats)), keep)
    ((trace, verdicts),) = first
    count, reason = int(verdicts.last[0]) + 1, Reason(verdicts.reasons[0])
    return Run(
        runner=runner,
        reason=reason,
        path=paths[0, :count].copy(),
        loss=losses[0, :count].copy(),
        settled_step=int(verdicts.settled[0]) if verdicts.settled[0] >= 0 else None,
        evaluations=_evaluations(plan, trace, count),
        target=_finite_point(verdicts.targets[0]),
        beyond=_finite_point(trace.points[:, count, 0]) if count <= plan.steps else None,
        missed_lowest=reason is Reason.MINIMUM and _misses_lowest(scene, verdicts),
        repeated_paths=paths if repeats > 1 else None,
        repeated_losses=losses if repeats > 1 else None,
    )


def _misses_lowest(scene: Scene, verdicts: Verdicts) -> bool:
    minima = [point.loss for point in scene.ground.stationary if point.kind == "minimum"]
    if len(minima) < 2:
        return False
    excess = scene.surface.values(verdicts.targets[0]) - min(minima)
    return bool(excess > 1e-6 * scene.terrain.relief)


def _finite_point(point: np.ndarray) -> tuple[float, float] | None:
    return (float(point[0]), float(point[1])) if np.isfinite(point).all() else None


def _evaluations(plan: Plan, trace: Trace, count: int) -> Evaluations:
    """What the method used. The losses that are only plotted, and the verdict, are not its cost."""
    method, steps = plan.optimizer, np.arange(count)
    function, gradient = 0 * steps, steps * (method.uses_gradient + method.look_aheads)
    if trace.trials is not None:
        trials = trace.trials[:count, 0].astype(np.int64)
        function = np.cumsum(trials + (trials > 0))  # a search also needs the loss where it begins
        gradient = gradient + np.cumsum(trials) + steps * bool(plan.noise or plan.clip)
    return Evaluations(function, gradient, steps * method.uses_hessian)
