"""What a scenario keeps when its surface changes."""

from difflib import SequenceMatcher
from functools import cache
from typing import Any

from optim_core.simulation import endpoints
from ravine.errors import blame
from ravine.gallery import gallery
from ravine.scenario import Data, Runner, Scenario, SurfaceSpec
from ravine.scene import Scene, default_scenario

_ALIKE = 0.6  # the share of its text that makes a formula an edit of the last one
Cast = tuple[tuple[object, ...], ...]


def moved_to(surface: SurfaceSpec, scenario: Scenario, **fields: object) -> dict[str, Any]:
    """The same runners on another surface, where they need new rates and a new start."""
    runners = []
    for runner in scenario.runners:
        params = {k: v for k, v in runner.params.items() if k != runner.method.rate_name}
        size = runner.batch_size if surface.fit else None
        runners.append(runner.but(params=params, batch_size=size))
    # Noise has the units of the old surface's gradient, and would mean nothing on the new one.
    kept = {"steps": scenario.steps, "seed": scenario.seed, "repeats": scenario.repeats}
    view = scenario.view.but(lens=None, chord=None)
    return {"surface": surface, "runners": runners, "view": view, **kept, **fields}


def with_formula(text: str, scenario: Scenario) -> dict[str, Any]:
    """An edit keeps the values of the sliders that remain, and the start if it still fits."""
    with blame("surface"):
        surface, old = SurfaceSpec(formula=text), scenario.surface
    if SequenceMatcher(None, old.formula or "", text).ratio() < _ALIKE:
        return moved_to(surface, scenario)
    names = [param.name for param in surface.parameters]
    surface = surface.but(params={k: v for k, v in old.params.items() if k in names})
    moved = moved_to(surface, scenario)
    scene, start = Scene(moved), scenario.start
    x0, x1, y0, y1 = scene.terrain.window
    fits = start and x0 < start[0] < x1 and y0 < start[1] < y1 and scene.ground.has_value(start)
    return moved | {"start": start} if fits else moved


def refitted(surface: SurfaceSpec, scenario: Scenario) -> Scenario:
    """On other data or another model. Runners that were compared at one rate get one rate again."""
    scene = Scene(moved_to(surface.but(window=None), scenario))
    runners = list(scene.scenario.runners)
    groups: dict[object, list[int]] = {}
    for index, runner in enumerate(scenario.runners):
        if rate := runner.params.get(runner.method.rate_name):
            groups.setdefault((runner.optimizer, runner.rule, rate), []).append(index)
    for group in groups.values():
        name = runners[group[0]].method.rate_name
        rates = sorted({runners[index].params[name] for index in group}, reverse=True)
        for rate in rates:  # the least is safe for all
            trials = {k: runners[k].but(params=runners[k].params | {name: rate}) for k in group}
            if rate == rates[-1] or all(_descends(scene, trial) for trial in trials.values()):
                runners = [trials.get(index, runner) for index, runner in enumerate(runners)]
                break
    return scene.scenario.but(runners=runners)


def _descends(scene: Scene, runner: Runner) -> bool:
    surface = scene.ground.sketch.surface
    (end,) = endpoints(surface, scene.plan(runner))
    return bool(surface.values(end) < surface.values(scene.start) / 2)


def with_built_in(surface_id: str, scenario: Scenario) -> Scenario | dict[str, Any]:
    """A built-in opens on its own scene, but the visitor's own runners and table come along."""
    usual, data = default_scenario(surface_id), scenario.surface.data
    surface = SurfaceSpec(id=surface_id)
    if surface.fit and data and data.points and data.columns:
        surface = surface.but(data=Data(points=data.points, columns=data.columns))
    is_own = _cast(scenario.runners) not in _usual_casts()
    if is_own or surface.data:
        runners = scenario if is_own else scenario.but(surface=surface, runners=usual.runners)
        return moved_to(surface, runners, steps=usual.steps)
    return usual.but(view=scenario.view.but(lens=None, chord=None))


def _cast(runners: list[Runner]) -> Cast:
    return tuple((r.optimizer, r.rule, r.label, r.schedule, r.clip) for r in runners)


@cache
def _usual_casts() -> list[Cast]:
    scenes = (built_in.scene["runners"] for built_in in gallery().values())
    return [_cast([Runner.model_validate(runner) for runner in scene]) for scene in scenes]
