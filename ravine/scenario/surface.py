"""The surface of a scenario: a built-in, a typed formula, or a model fitted to data."""

import hashlib
from functools import lru_cache
from typing import Annotated, Self

from pydantic import Field, model_validator

from optim_core import limits
from optim_core.formula import (
    Reading,
    read_formula,
    read_loss,
    read_model,
    symbol_latex,
    symbol_text,
)
from optim_core.lazy import cached_property
from optim_core.parameter import Parameter
from ravine.errors import ScenarioError, blame, unknown_name
from ravine.gallery import BuiltIn, gallery
from ravine.scenario.base import (
    Coordinate,
    Formula,
    Label,
    Model,
    Point,
    Seed,
    Values,
    check_values,
)

SQUARED_ERROR = "(p - y)^2"
_DEFAULT_FIT = "linear_fit"  # a typed model without points of its own is fitted to this one's data

_read_formula = lru_cache(maxsize=128)(read_formula)
_read_model = lru_cache(maxsize=32)(read_model)
_read_loss = lru_cache(maxsize=32)(read_loss)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


class Data(Model):
    """`points` of one's own, or how to draw them."""

    points: (
        Annotated[list[Point], Field(min_length=1, max_length=limits.DATA_ROWS, fail_fast=True)]
        | None
    ) = None
    columns: tuple[Label, Label] | None = None
    samples: Annotated[int, Field(ge=1, le=limits.DATA_ROWS)] | None = None
    noise: Annotated[float, Field(ge=0, le=1e6)] | None = None
    seed: Seed = 0
    standardize: bool = False
    holdout: Annotated[float, Field(ge=0, le=0.9)] = 0.0  # the share of points kept from training

    @cached_property
    def key(self) -> str:
        return _digest(self.model_dump_json())


class SurfaceSpec(Model):
    id: Label | None = None
    formula: Formula | None = None
    model: Formula | None = None  # with `id`, this and `loss` replace the built-in's
    loss: Formula | None = None
    params: Values = Field(default_factory=dict)
    window: tuple[Coordinate, Coordinate, Coordinate, Coordinate] | None = None
    data: Data | None = None

    @property
    def built_in(self) -> BuiltIn | None:
        return gallery()[self.id] if self.id else None

    @property
    def data_source(self) -> BuiltIn:
        """The built-in whose recipe draws a data surface's points."""
        return gallery()[self.id or _DEFAULT_FIT]

    @property
    def fit(self) -> tuple[str, str] | None:
        """The model and the loss, if this is a data surface."""
        base = self.built_in
        if base and base.model and base.loss:
            return self.model or base.model, self.loss or base.loss
        return (self.model, self.loss or SQUARED_ERROR) if self.model else None

    @property
    def source(self) -> tuple[str, tuple[str, ...]]:
        """The formula and its declared names, if this is no data surface."""
        if base := self.built_in:
            return base.formula or "", tuple(param.name for param in base.params)
        return self.formula or "", ()

    @property
    def reading(self) -> Reading:
        """Of the formula, or of a data surface's model."""
        return _read_model(self.fit[0]) if self.fit else _read_formula(*self.source)

    @property
    def latex(self) -> str:
        """The formula or model, with a built-in's parameters shown by their sliders' symbols."""
        latex = self.reading.latex
        for param in self.built_in.params if self.built_in else ():
            if len(param.name) > 1:
                latex = latex.replace(symbol_latex(param.name), f"{{{param.symbol}}}")
        return latex

    @property
    def loss_reading(self) -> Reading | None:
        return _read_loss(self.fit[1]) if self.fit else None

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        if self.built_in:
            return self.built_in.params
        names = self.reading.constants
        return tuple(Parameter(name, symbol_text(name), 1.0, (-10, 10)) for name in names)

    @cached_property
    def key(self) -> str:
        """Equal for equal surfaces, and short however much data there is."""
        return _digest(
            self.model_dump_json(exclude={"data"}) + (self.data.key if self.data else "")
        )

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SurfaceSpec) and self.key == other.key

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.id is not None and self.id not in gallery():
            raise unknown_name("id", self.id, gallery())
        if (self.formula is None) == (self.id is None and not self.model):
            raise ScenarioError("", "one_surface")
        if self.model and self.built_in and not self.built_in.data:
            raise ScenarioError("model", "needs_data_surface")
        for field in ("loss", "data"):
            if getattr(self, field) is not None and not self.fit:
                raise ScenarioError(field, "needs_data_surface")
        with blame("model" if self.fit else "formula"):
            _ = self.reading
        with blame("loss"):
            _ = self.loss_reading
        check_values(self.params, self.parameters)
        for low, high in [self.window[:2], self.window[2:]] if self.window else []:
            if not high - low > max(1e-9 * abs(low), 1 / limits.COORDINATE):
                raise ScenarioError("window", "empty_window")
        return self
