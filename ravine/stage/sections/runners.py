"""The controls in each runner's rows of the results table."""

from typing import Any

from optim_core import limits
from optim_core.parameter import Parameter
from optim_core.schedules import SCHEDULES
from ravine.scenario import Runner
from ravine.scenario.base import Model
from ravine.stage import controls
from ravine.stage.edits import runner_path
from ravine.stage.frame import Request
from ravine.stage.pack import Keyed
from ravine.wording import Words

_CLIP = Parameter("clip", "", 1.0, (0.01, 1000), "log")
_EVERYDAY = ("lr", "rho", "beta1", "beta2", "eps", "batch_size")


class Options(Model):
    only: list[str] | None = None  # the parameters to offer, by name; then nothing else is


def build(request: Request, options: Options) -> Keyed:
    scenario = request.scenario
    shapes = [
        (r.style, r.optimizer, r.rule, r.schedule and r.schedule.kind) for r in scenario.runners
    ]
    samples = len(request.scene.surface.samples or ())
    identity = (
        shapes,
        request.labels,
        samples,
        scenario.surface.id,
        options,
        request.words.language,
    )

    def rows() -> dict[str, Any]:
        each = range(len(scenario.runners))
        return {"rows": [_row(request, index, samples, options.only) for index in each]}

    return Keyed(identity, rows)


def param_name(words: Words, param: Parameter) -> str:
    return words(f"param.{param.name}") if f"param.{param.name}" in words else param.name


def _usual_rate(request: Request, runner: Runner) -> float | None:
    """What reset gives: the rate in the surface's own scene, or None to search for one."""
    built_in = request.scenario.surface.built_in
    for usual in built_in.scene["runners"] if built_in else []:
        if usual["optimizer"] == runner.optimizer:
            return usual.get("params", {}).get("lr")
    return None


def _row(request: Request, index: int, samples: int, only: list[str] | None) -> dict[str, Any]:
    words, runner, label = request.words, request.scenario.runners[index], request.labels[index]
    method, path = runner.method, runner_path(runner)

    def named(what: str) -> str:
        return words("stage.control_name", runner=label, control=what)

    def slider(place: str, param: Parameter, shown: str = "", **more: Any) -> controls.Control:
        name = words("param.lr") if param is method.rate else param_name(words, param)
        return controls.slider(f"{path}.{place}", param, shown or name, named(name), **more)

    offered = {}
    for param in method.params:
        rate = (
            {"reset": _usual_rate(request, runner), "is_rate": True} if param is method.rate else {}
        )
        shown = f"{words('param.lr')} {param.symbol}".removesuffix(" lr") if rate else param.symbol
        offered[param.name] = slider(f"params.{param.name}", param, shown, **rate)
    if samples:
        batch = Parameter("batch_size", "", 0, (1, max(2, samples)), "log", whole=True)
        whole_set = {"off_right": None, "off_text": words("stage.all_samples"), "reset": None}
        offered["batch_size"] = slider("batch_size", batch, words("stage.batch"), **whole_set)
    offered["clip"] = slider("clip", _CLIP, off_right=None, off_text=words("stage.off"), reset=None)
    if method.rate or method.line_search:
        kinds = {"": words("schedule.none")} | {k: words(f"schedule.{k}") for k in SCHEDULES}
        name, shows = words("stage.schedule"), f"{path}.schedule.kind"
        menu = controls.choice(f"{path}.schedule", named(name), kinds, shows=shows)
        offered["schedule"] = menu | {"label": name}
    for param in SCHEDULES[runner.schedule.kind].params if runner.schedule else ():
        offered[f"schedule.{param.name}"] = slider(f"schedule.params.{param.name}", param)
    name = words("stage.label")
    offered["label"] = controls.text(
        f"{path}.label", name, named(name), most=limits.LABEL_CHARACTERS
    )

    if only is not None:
        return {
            "main": [offered[name] for name in only if name in offered],
            "more": [],
            "fixed": True,
        }
    typed = [method.rate_name, *(param.name for param in method.params)] if runner.rule else []
    main = [offered.pop(name) for name in dict.fromkeys((*typed, *_EVERYDAY)) if name in offered]
    return {"main": main, "more": list(offered.values()), "has_rule": runner.rule is not None}
