"""What a scenario keeps when its surface changes."""

from functools import cache
from typing import Any

from ravine.errors import blame
from ravine.gallery import gallery
from ravine.scenario import Data, Runner, Scenario, SurfaceSpec
from ravine.scene import default_scenario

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
    """An edited formula keeps the values of the sliders that it still has."""
    with blame("surface"):
        surface, old = SurfaceSpec(formula=text), scenario.surface
    names = [param.name for param in surface.parameters] if old.formula else []
    kept = {name: value for name, value in old.params.items() if name in names}
    return moved_to(surface.but(params=kept), scenario)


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
