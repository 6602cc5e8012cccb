"""The escape page: the trap, each runner's time in it, and what can be swept."""

from functools import cache, partial
from typing import Any

import numpy as np

from optim_core.analysis import random_hessians
from optim_core.analysis.escape_theory import StableLine
from optim_core.analysis.terrain import Window, grid_points
from optim_core.analysis.traps import Trap
from optim_core.simulation import Trace
from ravine.escape_times import DISTANCE, HORIZON, NOISE, Control, controls_of, line_of
from ravine.gallery import gallery
from ravine.result import Run
from ravine.stage import controls
from ravine.stage.frame import Request
from ravine.stage.pack import Keyed
from ravine.stage.zoom import Zoomable
from ravine.traps import SCENES, definition, trap_of
from ravine.wording import Words

_SIDE = 161  # of the grid from which the trap is drawn
_DIMENSIONS, _MATRICES = 8, 1_000_000


class Options(Zoomable):
    can_return: bool = False  # the visitor's own scene is put aside


def build(request: Request, options: Options) -> dict[str, Any]:
    scene, words = request.scene, request.words
    trap = trap_of(scene.ground)
    shown = {
        "definition": definition(scene.ground, words),
        "scenes": [{"id": name, "name": gallery()[name].says(words, "name")} for name in SCENES],
        "can_return": options.can_return,
        "hessians": Keyed(("hessians", words.language), partial(_hessians, words)),
    }
    if not trap:
        return shown
    window, line, sweeps = options.window(scene), line_of(scene), controls_of(scene)
    each = zip(request.run_keys, request.result.runners, strict=True)
    return shown | {
        "trap": Keyed(
            ("trap", request.scenario.surface.key, window), partial(_drawn, trap, window)
        ),
        "reach": trap.reach if len(trap.minima) else None,
        "standings": [Keyed(("standing", key), partial(_standing, trap, run)) for key, run in each],
        "line": line and _line(words, line, sweeps[DISTANCE]),
        "sweeps": [_sweep(request, control, line) for control in sweeps.values()],
    }


def _drawn(trap: Trap, window: Window) -> dict[str, Any]:
    side = trap.terrain.affordable(_SIDE)
    planes = np.ascontiguousarray(grid_points(window, side, side).reshape(-1, 2).T)
    margin = np.nan_to_num(np.clip(trap.margin(planes), -1e6, 1e6), nan=1e6)
    return {"window": window, "side": side, "margin": margin.astype("f4")}


def _standing(trap: Trap, run: Run) -> dict[str, Any]:
    trace = Trace(trap.terrain.surface, slice(0, 1), run.path.T[..., None].copy(), None)
    passages = trap.passages(trace)
    inside = passages.inside[:, 0]
    return {
        "inside": inside,
        "counts": (np.cumsum(inside) - inside).astype("i4"),  # by step: those taken from inside
        "entered": int(inside.argmax()) if inside.any() else -1,
        "escaped": passages.escaped[0],
        "arrived": trap.arrivals(trace)[0],
    }


def _line(words: Words, line: StableLine, control: Control) -> dict[str, Any]:
    name = words("escape.distance")
    return {
        "saddle": line.saddle.tolist(),
        "along": line.along.tolist(),
        "foot": line.foot.tolist(),
        "away": line.away.tolist(),
        "distance": line.distance,
        "name": words("escape.stable_line" if line.straight else "escape.stable_tangent"),
        "control": controls.slider("", control.param, f"{name} d", name, off=0),
    }


def _sweep(request: Request, control: Control, line: StableLine | None) -> dict[str, Any]:
    words, scenario, param = request.words, request.scenario, control.param
    spec = scenario.surface
    if control.id in (DISTANCE, NOISE):
        name, title = words(f"escape.sweep.{control.id}"), words(f"escape.{control.id}")
    else:
        name = title = spec.built_in.says(words, param.name) if spec.built_in else ""
    # All that a sweep depends on, which leaves out its own control.
    swept = {param.name} if control.id.startswith("params.") else set()
    own_steps = scenario.steps > HORIZON or any(runner.schedule for runner in scenario.runners)
    identity = (
        control.id,
        spec.model_dump_json(exclude={"params": swept, "data": True}),
        spec.data and spec.data.key,
        [f"{x:.9g}" for x in (*line.foot, *line.away)]
        if line and control.id == DISTANCE
        else scenario.start,
        control.id == NOISE or scenario.noise,
        own_steps and scenario.steps,
        [runner.model_dump_json() for runner in scenario.runners],
    )
    return {
        "id": control.id,
        "name": name or param.symbol,
        "title": f"{title} {param.symbol}".strip(),
        "value": control.value,
        "range": param.slider,
        "log": param.scale == "log",
        "has_zero": control.has_zero,
        "key": Keyed(identity, dict).key,
    }


@cache
def _minima_counts() -> list[int]:
    return random_hessians.count_minima(_DIMENSIONS, _MATRICES, seed=0)


def _percent(share: float, digits: int) -> str:
    return np.format_float_positional(100 * share, digits, fractional=False, trim="-") + "%"


def _hessians(words: Words) -> dict[str, Any]:
    bound = random_hessians.upper_bound(_MATRICES)
    rows = []
    for n, count in enumerate(_minima_counts(), 1):
        exact, digits = random_hessians.EXACT.get(n), min(3, (len(str(count)) + 1) // 2)
        rows.append(
            {
                "dimension": n,
                "count": f"{count:,}",
                "share": _percent(count / _MATRICES, digits)
                if count
                else f"< {_percent(bound, 1)}",
                "exact": _percent(exact, 3) if exact else "",
                "bar": np.log(2 * count) / np.log(2 * _MATRICES) if count else 0,
            }
        )
    return {"rows": rows, "note": words("escape.hessians.note", samples=_MATRICES)}
