"""One or two runs taken apart: each step's arrows and numbers, and their state over time."""

import threading
from functools import partial
from typing import Annotated, Any

import numpy as np
from cachetools import LRUCache, cached
from pydantic import Field

from optim_core import limits
from ravine import equations
from ravine.anatomy import histories, pairs, worked
from ravine.anatomy.dissection import LOOK_AHEAD, Dissection, length, unit
from ravine.mathml import mathml
from ravine.scenario.base import Model
from ravine.stage.frame import Request
from ravine.stage.pack import Keyed
from ravine.stage.sections import runners

_SPREAD = 400  # steps sent from all over a run, for playing it fast
_NEARBY = 150  # steps sent on each side of the one that is looked at
_LATEST_OPENING = 30  # the page opens on this step at the latest
_EARLIER = 0.95  # how much a step counts against the one before it, in that choice

_symbol = cached(LRUCache(256), lock=threading.Lock())(mathml)


class Options(Model):
    around: Annotated[int, Field(ge=0, le=limits.STEPS)] = 0  # matters only in a long run


def build(request: Request, options: Options) -> dict[str, Any]:
    indices, language = pairs.shown(request.scenario), request.words.language
    keys = [request.run_keys[index] for index in indices]
    return {
        "runners": runners.build(request, runners.Options()),
        "both": Keyed(("both", keys, language), partial(_both, request, indices)),
        "columns": [
            {
                "index": index,
                "run": Keyed(
                    ("anatomy", key, options, language), partial(_run, request, index, options)
                ),
            }
            for index, key in zip(indices, keys, strict=True)
        ],
    }


@cached(
    LRUCache(128 * 2**20, lambda run: max(2**19, run.nbytes)),
    key=lambda request, index: request.run_keys[index],
    lock=threading.Lock(),
)
def _dissection(request: Request, index: int) -> Dissection:
    last = len(request.result.runners[index].path) - 1
    return Dissection(request.scene, request.scenario.runners[index], last)


@np.errstate(all="ignore")
def _both(request: Request, indices: list[int]) -> dict[str, Any]:
    runs = [_dissection(request, index) for index in indices]

    series = {
        "gradient_norm": [length(run.gradient) for run in runs],
        "step_length": [length(run.step) for run in runs],
    }
    return {
        "opening": _opening(runs),
        "plots": [
            {"name": name, "title": request.words(f"anatomy.plot.{name}"), **histories.plot(lines)}
            for name, lines in series.items()
        ],
    }


def _opening(runs: list[Dissection]) -> int:
    """An early step in which all still move, and whose parts point in different directions."""
    latest = min(_LATEST_OPENING, *(run.moves_until for run in runs))
    bends = np.sum([run.bend(latest) for run in runs], axis=0)
    usual = min(1, max(run.last for run in runs))
    return max(range(2, latest + 1), key=lambda t: bends[t] * _EARLIER**t, default=usual)


def _steps_sent(last: int, around: int) -> np.ndarray:
    if last <= _SPREAD + 2 * _NEARBY:
        return np.arange(1, last + 1)
    nearby = np.clip(np.arange(around - _NEARBY, around + _NEARBY + 1), 1, last)
    return np.union1d(np.linspace(1, last, _SPREAD).astype(int), nearby)


@np.errstate(all="ignore")
def _run(request: Request, index: int, options: Options) -> dict[str, Any]:
    run = _dissection(request, index)
    method, steps = run.method, _steps_sent(run.last, options.around)
    scalars = worked.scalar_rows(run)
    lines = worked.worked_lines(method, scalars)
    arrows = {name: worked.arrow_numbers(method, name) for name in (*run.links, "step")}
    pieces = [*arrows.values(), *(piece for line in lines for piece in line)]
    names = {blank.column for piece in pieces for blank in piece["blanks"]}
    return {
        "steps": steps,
        "numbers": {name: worked.column(run, name, steps) for name in names},
        "geometry": _geometry(request, run, steps),
        "arrows": arrows,
        "look_aheads": method.look_aheads,
        "trials": run.trials(steps) if method.line_search and run.last else None,
        "lines": lines,
        "caption": _caption(request, run),
        "plots": _plots(request, run, steps, scalars),
    }


def _geometry(request: Request, run: Dissection, steps: np.ndarray) -> dict[str, np.ndarray]:
    """What the close-up draws besides the arrows. Places are offsets from where the step began."""
    origin, is_sampled = run.rows["x"][steps - 1], run.surface.is_sampled(run.runner.batch_size)
    table = {
        "origin": origin,
        "gradient_norm": length(run.gradient[steps]),
        "step_length": length(run.step[steps]),
        "adds_up": run.adds_up(steps),
    }
    if run.method.uses_gradient:
        table["descent"] = unit(-run.rows["g"][steps])
    if request.scenario.noise or is_sampled:
        table["true_descent"] = unit(-run.surface.gradients(origin))
    if run.method.line_search and not is_sampled:  # trials see only their batch
        table["loss"] = run.surface.values(origin)
    if run.scales_unevenly:
        scaling = run.scaling[steps]
        table["scaling"] = scaling / length(scaling).max(axis=1)[:, None, None]
    if LOOK_AHEAD in run.rows:  # the rule keeps the look-ahead point, and this note leads to it
        table["textbook"] = -run.rows[LOOK_AHEAD][steps]
    for k in range(run.method.look_aheads):
        table[f"probe {k}"] = run.rows[f"probe:{k}"][steps] - origin
        table[f"descent {k}"] = unit(-run.rows[f"ahead:{k}"][steps])
    return table


def _caption(request: Request, run: Dissection) -> str:
    """What the driver did to the gradient and the rate before the rule saw them."""
    runner, noise = run.runner, request.scenario.noise
    applies = {
        "batch": run.surface.is_sampled(runner.batch_size),
        "noise": noise,
        "clip": runner.clip,
        "schedule": runner.schedule,
        LOOK_AHEAD: LOOK_AHEAD in run.rows,
    }
    details = {"size": runner.batch_size, "noise": f"{noise:g}", "clip": f"{runner.clip or 0:g}"}
    return " ".join(request.words(f"anatomy.says.{k}", **details) for k in applies if applies[k])


def _plots(
    request: Request, run: Dissection, steps: np.ndarray, scalars: frozenset[str]
) -> list[dict[str, Any]]:
    def described(role: str, values: np.ndarray, is_scalar: bool) -> dict[str, Any]:
        values = values[:, : 1 if is_scalar else 2]
        title = request.words(f"anatomy.plot.{role}")
        return {"title": title, "values": values[steps], **histories.plot(list(values.T))}

    plots = [
        described(role, run.rows[name], name in scalars)
        | {"symbol": _symbol(equations.symbol(run.method, name))}
        for name, role in histories.plotted_state(run.method).items()
        if run.rows[name].any()
    ]
    return [described("rate", run.rate, not run.scales_unevenly), *plots]
