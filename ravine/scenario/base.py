"""What all parts of a scenario share."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field

from optim_core import limits
from optim_core.lazy import cached_property
from optim_core.parameter import Parameter
from ravine.errors import ScenarioError, blame, quoted, unknown_name

Coordinate = Annotated[float, Field(ge=-limits.COORDINATE, le=limits.COORDINATE)]
Point = tuple[Coordinate, Coordinate]
Seed = Annotated[int, Field(ge=0, le=2**32 - 1)]
Style = Annotated[int, Field(ge=0, lt=limits.RUNNERS)]  # a runner's colour and marker
Formula = Annotated[str, Field(max_length=limits.FORMULA_CHARACTERS)]
Label = Annotated[str, Field(max_length=limits.LABEL_CHARACTERS)]
Values = Annotated[dict[str, float], Field(max_length=2 * limits.FORMULA_CONSTANTS, fail_fast=True)]


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, ignored_types=(cached_property,)
    )

    def but(self, **changes: Any) -> Self:
        """A checked copy with some fields changed."""
        fields = {name: getattr(self, name) for name in type(self).model_fields}
        with blame(""):
            return self.model_validate(fields | changes)

    def to_dict(self) -> dict[str, Any]:
        """JSON values, without the fields that are unset."""
        return self.model_dump(mode="json", exclude_none=True)


def check_version(document: Any, known: int) -> None:
    """Call it first, because a later format's new fields would otherwise be blamed."""
    version = document.get("version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > known:
        raise ScenarioError("version", "future_version", version=quoted(version), known=known)


def check_values(values: Mapping[str, float], params: Sequence[Parameter]) -> None:
    known = {param.name: param for param in params}
    for name, value in values.items():
        if name not in known:
            raise unknown_name("params", name, known)
        if not known[name].allows(value):
            allowed = known[name].valid_range()
            raise ScenarioError(f"params.{name}", "out_of_range", value=value, allowed=allowed)


def with_defaults(values: Mapping[str, float], params: Sequence[Parameter]) -> dict[str, float]:
    return {param.name: float(values.get(param.name, param.default)) for param in params}
