"""The figures that a lesson quotes, measured on its runs, and comparisons between them."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from optim_core.analysis.verdict import OUTCOMES
from optim_core.surface import Surface, formula_program
from ravine.errors import unknown_name
from ravine.race import run
from ravine.result import Result, Run
from ravine.scenario.base import Model
from ravine.stage.edits import edited

Value = float | str

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Fact(Model):
    of: str  # one of MEASURES
    runner: Annotated[int, Field(ge=1)] = 1
    step: int = -1  # negative steps count from the end
    formula: str = ""  # in x and y
    changes: dict[str, Any] = Field(default_factory=dict)  # measure on a variant of the scene
    per: str | None = None  # divide by this earlier fact
    digits: int = 3

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.of not in MEASURES:
            raise unknown_name("of", self.of, MEASURES)
        return self


def _along(run: Run, fact: Fact) -> np.ndarray:
    return Surface(formula_program(fact.formula)).values(run.path)


def _first(_: Result, run: Run, fact: Fact) -> float:
    steps = np.flatnonzero(_along(run, fact) > 0)
    return int(steps[0]) if len(steps) else math.inf


def _strides(run: Run) -> np.ndarray:
    """Entry t is the move of step t, so the first is none."""
    return np.diff(run.path, axis=0, prepend=run.path[:1])


def _turn(_: Result, run: Run, fact: Fact) -> float:
    before, after = (complex(*_strides(run)[fact.step + k]) for k in (0, 1))
    return abs(float(np.angle(after * before.conjugate(), deg=True)))


def _floor(result: Result, run: Run, _: Fact) -> float:
    losses = run.loss if run.repeated_losses is None else run.repeated_losses
    lowest = min(point.loss for point in result.scene.ground.stationary)
    return float(losses[..., losses.shape[-1] * 3 // 4 :].mean() - lowest)


def _curvature(result: Result, run: Run, fact: Fact) -> float:
    return float(result.scene.surface.greatest_curvatures(run.path[fact.step]))


def _limit(result: Result, run: Run, fact: Fact) -> float:
    curvature = _curvature(result, run, fact)
    return run.runner.method.stable_rate(run.runner.params, curvature) or math.nan


def _samples(result: Result, run: Run, _: Fact) -> int:
    return result.scenario.steps * (
        run.runner.batch_size or len(result.scene.surface.samples or ())
    )


def _count(kind: str) -> Callable[[Result, Run, Fact], Value]:
    return lambda result, *_: sum(point.kind == kind for point in result.scene.ground.stationary)


# docs/lesson-files.md says what each one means.
MEASURES: dict[str, Callable[[Result, Run, Fact], Value]] = {
    "outcome": lambda _, run, __: run.outcome,
    "steps": lambda _, run, __: math.inf if run.settled_step is None else run.settled_step,
    "gradients": lambda _, run, __: int(run.evaluations.gradient[run.steps_needed]),
    "samples": _samples,
    "loss": lambda _, run, fact: float(run.loss[fact.step]),
    "floor": _floor,
    "value": lambda _, run, fact: float(_along(run, fact)[fact.step]),
    "most": lambda _, run, fact: float(_along(run, fact).max()),
    "first": _first,
    "stride": lambda _, run, fact: math.hypot(*_strides(run)[fact.step]),
    "longest_stride": lambda _, run, __: float(np.hypot(*_strides(run).T).max()),
    "turn": _turn,
    "slope": lambda r, run, fact: math.hypot(*r.scene.surface.gradients(run.path[fact.step])),
    "curvature": _curvature,
    "limit": _limit,
    "minima": _count("minimum"),
    "saddles": _count("saddle"),
    "maxima": _count("maximum"),
}


def measure(facts: Mapping[str, Fact], result: Result) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for name, fact in facts.items():
        on = result
        if fact.changes:
            on = run(edited(result.scenario.to_dict(), list(fact.changes.items())))
        value = MEASURES[fact.of](on, on.runners[fact.runner - 1], fact)
        values[name] = float(value) / float(values[fact.per]) if fact.per else value
    return values


def written(value: Value, digits: int = 3) -> str:
    """As prose has it: 67, −1673, 0.0479, 2 × 10⁻⁶."""
    if isinstance(value, str | int):
        return str(value)
    if not math.isfinite(value):
        return "—"
    rounded = float(f"{value:.{digits}g}")
    if rounded == 0 or 1e-4 <= abs(rounded) < 1e6:
        return f"{rounded:g}".replace("-", "−")
    lead, power = f"{rounded:.{digits - 1}e}".split("e")
    factor = f"{float(lead):g}\u00a0×\u00a0".replace("-", "−").removeprefix("1\u00a0×\u00a0")
    return f"{factor}10{str(int(power)).translate(_RAISED)}"


_RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    "<": operator.lt,
    "=": operator.eq,
    "~": lambda left, right: math.isclose(left, right, rel_tol=0.02),
}
_RELATION = re.compile(rf"\s*({'|'.join(_RELATIONS)})\s*")


def operands(claim: str) -> list[str]:
    return _RELATION.split(claim)[::2]


def holds(claim: str, values: Mapping[str, Value]) -> bool:
    """A claim is a chain such as "0 < adam <= gd", of facts, numbers and names of outcomes."""

    def read(word: str) -> Value:
        return values[word] if word in values else word if word in OUTCOMES else float(word)

    sides, relations = [read(word) for word in operands(claim)], _RELATION.findall(claim)
    pairs = zip(sides[:-1], relations, sides[1:], strict=True)
    return bool(relations) and all(_RELATIONS[sign](left, right) for left, sign, right in pairs)
