"""What a map is of. The page, the socket, the CLI and the API all check it here."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from optim_core import limits
from ravine.errors import ScenarioError
from ravine.scenario.base import Coordinate, Label, Model

# Besides a parameter's own name, an axis may be one of these, which differ between optimizers.
RATE = "lr"  # whatever a typed rule calls its learning rate
MEMORY = "memory"  # the first decay factor, such as rho or beta1

Index = Annotated[int, Field(ge=0, lt=limits.RUNNERS)]


class MapOptions(Model):
    # No names make a map of starts, one a curve, and two a plane.
    axes: Annotated[tuple[Label, ...], Field(max_length=2)] = ()
    window: Annotated[tuple[Coordinate, ...], Field(max_length=4)] | None = None  # from, to, ...
    linear: bool = False  # space parameters evenly, not as their sliders do
    resolution: Annotated[int, Field(ge=1, le=limits.MAP_SIDE)] = 256  # cells along each axis
    runners: Annotated[tuple[Index, ...], Field(max_length=limits.RUNNERS)] | None = None
    trapped: bool = False  # also count the steps near a saddle or on flat ground

    @property
    def dimensions(self) -> int:
        return len(self.axes) or 2

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(set(self.axes)) < len(self.axes):
            raise ScenarioError("axes", "same_axes")
        if self.window is not None:
            if len(self.window) != 2 * self.dimensions:
                raise ScenarioError("window", "window_length", count=2 * self.dimensions)
            pairs = zip(self.window[::2], self.window[1::2], strict=True)
            if not all(high - low > max(1e-14 * abs(low), 1e-250) for low, high in pairs):
                raise ScenarioError("window", "empty_range")
        return self
