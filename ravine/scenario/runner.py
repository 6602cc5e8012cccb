"""One runner of a scenario: an optimizer and its settings."""

from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from optim_core import limits
from optim_core.optimizer import Optimizer, catalogue
from optim_core.optimizers.custom import STARTERS
from optim_core.schedules import SCHEDULES
from optim_core.typed_rule import typed_optimizer
from ravine.errors import ScenarioError, blame, unknown_name
from ravine.scenario.base import Formula, Label, Model, Style, Values, check_values, with_defaults

CUSTOM = "custom"


class Schedule(Model):
    """May also be given as just its kind."""

    kind: Label
    params: Values = Field(default_factory=dict)

    @property
    def values(self) -> dict[str, float]:
        return with_defaults(self.params, SCHEDULES[self.kind].params)

    def factors(self, steps: int) -> np.ndarray:
        return SCHEDULES[self.kind].factor(np.arange(max(1, steps), dtype=float), **self.values)

    @model_validator(mode="before")
    @classmethod
    def _from_kind(cls, value: Any) -> Any:
        return {"kind": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.kind not in SCHEDULES:
            raise unknown_name("kind", self.kind, SCHEDULES)
        check_values(self.params, SCHEDULES[self.kind].params)
        return self


class Runner(Model):
    optimizer: Label
    params: Values = Field(default_factory=dict)
    rule: Formula | None = None  # the text of a `custom` optimizer
    label: Label | None = None
    style: Style | None = None
    batch_size: Annotated[int, Field(ge=1, le=limits.DATA_ROWS)] | None = None
    schedule: Schedule | None = None
    clip: Annotated[float, Field(gt=0)] | None = None

    @property
    def rule_text(self) -> str | None:
        if self.optimizer != CUSTOM:
            return None
        return STARTERS["momentum"] if self.rule is None else self.rule

    @property
    def method(self) -> Optimizer:
        text = self.rule_text
        return catalogue()[self.optimizer] if text is None else typed_optimizer(text)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.optimizer not in catalogue():
            raise unknown_name("optimizer", self.optimizer, catalogue())
        if self.rule is not None and self.optimizer != CUSTOM:
            raise ScenarioError("rule", "needs_custom")
        with blame("rule"):
            method = self.method
        check_values(self.params, method.params)
        if self.schedule and not (method.rate or method.line_search):
            raise ScenarioError("schedule", "needs_rate")
        return self
