"""Escape time against one control: first the axes, then a column of points for each value."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ravine.errors import unknown_name
from ravine.escape_times import NOISE, Measure, Sweep, Times, controls_of, is_plain_descent
from ravine.figures.curves import BAND
from ravine.scenario.base import Label, Model
from ravine.stage.frame import Request

_USUAL_STEPS = 200


class Options(Model):
    control: Label
    measure: Measure = "escape"


def run(request: Request, options: Options) -> Iterator[dict[str, Any]]:
    controls = controls_of(request.scene)
    if options.control not in controls:
        raise unknown_name("control", options.control, controls)
    sweep = Sweep(request.scene, controls[options.control], options.measure)
    values = sweep.control.values
    yield {
        "values": values,
        "censored": request.words(f"escape.no_{sweep.measure}", steps=sweep.horizon),
        "note": _note(request, sweep),
    }
    for index, value in enumerate(values):
        each = zip(request.labels, sweep.at(value), strict=True)
        yield {"index": index, "points": [_point(request, sweep, value, *pair) for pair in each]}


def _note(request: Request, sweep: Sweep) -> str:
    """What the bands and the dashed curve are."""
    words, notes = request.words, []
    noisy = sweep.control.id == NOISE or request.scenario.noise > 0
    if sweep.seeds > 1:
        notes.append(words("escape.band", seeds=sweep.seeds))
    if sweep.measure == "minimum":
        return " ".join(notes)
    if not any(map(is_plain_descent, request.scenario.runners)):
        notes.append(words("escape.theory.needs_gd"))
    elif sweep.line and not sweep.line.straight:
        notes.append(words("escape.theory.curved"))
    else:
        kind = "saddle" if sweep.line else "crossing"
        notes.append(words(f"escape.theory.{kind}{'_noisy' * noisy}"))
    return " ".join(notes)


def _point(
    request: Request, sweep: Sweep, value: float, label: str, times: Times
) -> dict[str, Any]:
    setting = f"{sweep.control.param.symbol} = {value:g}".replace("e-0", "e-")
    changes, seed = sweep.changes(value), times.seed_at(0.5)
    if len(times.times) > 1:
        changes.append(("seed", seed))
    if not sweep.scheduled:
        changes.append(("steps", _steps_to_show(request, sweep, int(times.steps[seed]))))
    return {
        # An array, because JSON has no infinity.
        "times": np.array([*map(times.quantile, (0.5, *BAND)), times.theory]),
        "unfinished": float(np.isinf(times.times).mean()),
        "text": _described(request, sweep, f"{label}, {setting}", times),
        "changes": changes,
    }


def _steps_to_show(request: Request, sweep: Sweep, step: int) -> int:
    """Enough to see it happen, and a little more."""
    built_in = request.scenario.surface.built_in
    usual = built_in.scene.get("steps", _USUAL_STEPS) if built_in else _USUAL_STEPS
    return min(sweep.horizon, max(usual, int(float(f"{1.2 * step:.2g}"))))


def _described(request: Request, sweep: Sweep, subject: str, times: Times) -> str:
    words, median, seeds = request.words, times.quantile(0.5), len(times.times)
    unfinished = words(f"escape.no_{sweep.measure}", steps=sweep.horizon)
    facts = []
    if math.isfinite(median):
        facts.append(words(f"escape.point.{sweep.measure}", steps=int(median)))
    if math.isfinite(median) and seeds > 1:
        low, high = (times.quantile(share) for share in BAND)
        upper = f"{high:.0f}" if math.isfinite(high) else f">{sweep.horizon}"
        facts[0] += words("escape.point.band", low=int(low), high=upper)
    held, missed = int(np.isinf(times.times).sum()), seeds - len(times.ranked)
    for count, what in ((held, unfinished), (missed, words("escape.never_entered"))):
        if count:
            some = words("escape.point.some", count=count, seeds=seeds, what=what)
            facts.append(some if seeds > 1 else what)
    if math.isfinite(times.theory):
        facts.append(words("escape.point.theory", steps=round(times.theory)))
    return f"{subject}: {words('escape.point.separator').join(facts)}"
