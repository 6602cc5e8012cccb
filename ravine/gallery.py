"""The built-in surfaces, each read from one file in surfaces/."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from optim_core.analysis.terrain import Window
from optim_core.parameter import Parameter
from ravine.paths import SITE
from ravine.wording import Words


@dataclass(frozen=True)
class Recipe:
    """How a data surface draws its samples: from its own model, at the true parameters."""

    truth: tuple[float, float]
    inputs: tuple[float, float]  # drawn evenly from this range
    samples: int
    noise: float
    # "labels" are 0 or 1, by the sign of the model's output plus logistic noise.
    targets: Literal["values", "labels"] = "values"


@dataclass(frozen=True)
class BuiltIn:
    id: str
    group: str
    order: int
    window: Window
    scene: dict[str, Any]  # the fields of a scenario that shows its phenomenon
    text: dict[str, dict[str, str]]  # by language: name, about, and each parameter's name
    params: tuple[Parameter, ...] = ()
    formula: str | None = None
    model: str | None = None  # a data surface has these in place of a formula
    loss: str | None = None
    data: Recipe | None = None
    trap: dict[str, Any] = field(default_factory=dict)  # for the escape page

    def says(self, words: Words, key: str) -> str:
        return str(words.of(f"surface.{self.id}", self.text, key))


@cache
def gallery() -> dict[str, BuiltIn]:
    found = []
    for path in (SITE / "surfaces").glob("*.toml"):
        table = tomllib.loads(path.read_text("utf-8"))
        table["window"] = tuple(map(float, table["window"]))
        table["params"] = tuple(
            Parameter(name, **spec | {"slider": tuple(spec["slider"])})
            for name, spec in table.get("params", {}).items()
        )
        if "data" in table:
            table["data"] = Recipe(**table["data"])
        found.append(BuiltIn(id=path.stem, **table))
    return {surface.id: surface for surface in sorted(found, key=lambda s: (s.order, s.id))}
