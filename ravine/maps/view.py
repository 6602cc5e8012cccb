"""The settings of the maps page, and the atlas that they ask for."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Literal

from pydantic import Field

from optim_core import limits
from optim_core.axis import unplaced
from optim_core.parameter import Parameter
from ravine.errors import ScenarioError, blame
from ravine.maps.atlas import Atlas, axis_names
from ravine.maps.colouring import Colour, usual_colour
from ravine.maps.options import MEMORY, RATE, MapOptions
from ravine.scenario.base import Coordinate, Label, Model, Style
from ravine.scene import Scene
from ravine.traps import trap_of

_NOTHING = "-"  # in an address, where an empty value would be dropped


class Settings(Model):
    """They outlive the scenario, so any that no longer applies gives way to the usual one."""

    of: Literal["starts", "parameters"] = "starts"
    across: Label = RATE
    up: Label = MEMORY  # "" for a curve
    colour: Colour | None = None
    linear: bool = False
    resolution: Annotated[int, Field(ge=1, le=limits.MAP_SIDE)] = 256
    only: Style | None = None  # of the one runner to show
    zoom: Annotated[tuple[Coordinate, ...], Field(max_length=4)] | None = None  # in places

    def to_query(self) -> dict[str, str | None]:
        """None for a setting that the address need not carry."""
        query: dict[str, str | None] = dict.fromkeys(FIELDS)
        for name, value in self.model_dump(exclude_defaults=True).items():
            text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
            query[name] = text or _NOTHING
        return query

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> "Settings":
        given: dict[str, object] = {name: query[name] for name in FIELDS if name in query}
        if "zoom" in query:
            given["zoom"] = query["zoom"].split(",")
        if query.get("up") == _NOTHING:
            given["up"] = ""
        with blame(""):
            return cls.model_validate(given)


FIELDS = tuple(Settings.model_fields)


class View:
    def __init__(self, scene: Scene, settings: Settings) -> None:
        self.settings = settings
        runners = scene.given.runners
        self.names = axis_names(runners)
        axes: list[str] = []
        if settings.of == "parameters":
            axes = [settings.across if settings.across in self.names else [*self.names, RATE][0]]
            axes += [settings.up] if settings.up in self.names and settings.up != axes[0] else []
        options = MapOptions(axes=tuple(axes), resolution=settings.resolution)
        # All the runners decide the axes, so that enlarging one pane changes nothing else.
        self.whole = Atlas(scene, options.but(linear=settings.linear), shared=True)

        self.colours: list[Colour] = ["steps", "loss"]
        if len(axes) != 1:
            self.colours.insert(0, "minimum")
        if trap_of(scene.ground):
            self.colours.append("trapped")
        chosen = settings.colour
        self.colour = chosen if chosen and chosen in self.colours else usual_colour(self.whole)
        self.atlas = self.whole
        if not self.whole.panes:
            return
        styles = [runner.style for runner in scene.scenario.runners]
        alone = [pane.index for pane in self.whole.panes if styles[pane.index] == settings.only]
        options = self.whole.options.but(
            window=[edge for axis in self.whole.axes for edge in (axis.low, axis.high)],
            runners=alone if alone and len(axes) != 1 else None,
            trapped=self.colour == "trapped",
        )
        if settings.zoom and len(settings.zoom) == 2 * options.dimensions:
            with suppress(ScenarioError):  # nothing valid is in view
                options = options.but(window=self._window(settings.zoom))
        self.atlas = Atlas(scene, options, shared=True)

    def _window(self, zoom: tuple[float, ...]) -> list[float]:
        """The part of a zoom that every runner's parameters allow."""
        edges = []
        for place, axis in enumerate(self.whole.axes):
            low, high = unplaced(axis.scale, zoom[2 * place : 2 * place + 2]).tolist()
            for pane in self.whole.panes if self.whole.options.axes else ():
                least, most = _closed_range(pane.params[place])
                low, high = max(low, least), min(high, most)
            edges += [low, high]
        return edges


def _closed_range(param: Parameter) -> tuple[float, float]:
    inside = math.nextafter(param.above, math.inf), math.nextafter(param.below, -math.inf)
    return max(param.at_least, inside[0]), min(param.at_most, inside[1])
