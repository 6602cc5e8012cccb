"""The controls of the whole scene: the surface's shape, the start, steps and noise."""

from typing import Any

from optim_core import limits
from optim_core.parameter import LR, Parameter
from ravine.scenario.base import Model
from ravine.stage import controls
from ravine.stage.controls import Control
from ravine.stage.edits import runner_path
from ravine.stage.frame import Request
from ravine.stage.pack import Keyed

_STEPS = Parameter("steps", "", 200, (1, 10_000), "log", whole=True)
_NOISE = Parameter("noise", "", 0, (0.001, 10), "log")
_REPEATS = Parameter("repeats", "", 1, (1, limits.REPEATS), "log", whole=True)
_LEVELS = Parameter("levels", "", 16, (2, 60), whole=True)
_FACTOR = Parameter("all_rates", "", 1, (0.01, 100), "log")
_ON_REQUEST = ("shared_rate",)
_TUCKED_AWAY = ("seed", "repeats", "window", "levels")


class Options(Model):
    # The groups to offer, by their names in `_groups`; a shape parameter goes by its own name.
    only: list[str] | None = None


def build(request: Request, options: Options) -> Keyed:
    spec, rates = request.scenario.surface, _rate_paths(request)
    drawn = bool(spec.data and not spec.data.points)
    identity = (spec.id, spec.formula, spec.model, drawn, rates, options, request.words.language)
    return Keyed(identity, lambda: _arranged(_groups(request), options.only))


def _rate_paths(request: Request) -> list[str]:
    rated = (runner for runner in request.scenario.runners if runner.method.rate)
    return [f"{runner_path(runner)}.params.{runner.method.rate_name}" for runner in rated]


def _arranged(groups: dict[str, list[Control]], only: list[str] | None) -> dict[str, Any]:
    def listed(names: Any) -> list[Control]:
        return [control for name in names for control in groups.get(name, [])]

    if only is not None:
        return {"main": listed(only), "more": []}
    everyday = [name for name in groups if name not in (*_TUCKED_AWAY, *_ON_REQUEST)]
    return {"main": listed(everyday), "more": listed(_TUCKED_AWAY)}


def _groups(request: Request) -> dict[str, list[Control]]:
    words, spec = request.words, request.scenario.surface
    across, up = spec.reading.variables

    def slider(path: str, param: Parameter, **more: Any) -> list[Control]:
        return [controls.slider(path, param, words(f"knob.{param.name}"), **more)]

    groups = {}
    for param in spec.parameters:
        name = spec.built_in.says(words, param.name) if spec.built_in else ""
        label = f"{name} {param.symbol}".strip()
        # A typed formula's slider may be called anything, so it must not displace a knob below.
        group = param.name if spec.built_in else f"constant {param.name}"
        groups[group] = [controls.slider(f"surface.params.{param.name}", param, label, name)]
    recipe = spec.data_source.data
    if spec.data and not spec.data.points and recipe:
        samples = Parameter("samples", "", recipe.samples, (2, 2000), "log", whole=True)
        scatter = Parameter("scatter", "", recipe.noise, (0, 4 * recipe.noise or 1))
        groups["samples"] = slider("surface.data.samples", samples)
        groups["scatter"] = slider("surface.data.noise", scatter)

    if rates := _rate_paths(request):
        groups["all_rates"] = slider("", _FACTOR, paths=rates, kind="factor")
        groups["shared_rate"] = slider(rates[0], LR.but(name="shared_rate"), paths=rates)
    usual_steps = spec.built_in.scene.get("steps") if spec.built_in else None
    groups["steps"] = slider("steps", _STEPS.but(default=usual_steps or _STEPS.default))
    groups["noise"] = slider("noise", _NOISE, off=0)
    start = words("knob.start")
    groups["start"] = [
        controls.together(
            controls.number("start.0", f"{start} {across}"),
            controls.number("start.1", up, f"{start} {up}"),
        )
    ]
    groups["seed"] = [controls.number("seed", words("knob.seed"))]
    if spec.data:
        groups["seed"].append(controls.number("surface.data.seed", words("knob.data_seed")))
    groups["repeats"] = slider("repeats", _REPEATS)
    edges = [(axis, edge) for axis in (across, up) for edge in ("from", "to")]
    groups["window"] = [
        controls.number(f"surface.window.{index}", words(f"knob.{edge}", axis=axis))
        for index, (axis, edge) in enumerate(edges)
    ]
    even = controls.toggle("view.even_levels", words("knob.even_levels"))
    groups["levels"] = [*slider("view.levels", _LEVELS), even]
    return groups
