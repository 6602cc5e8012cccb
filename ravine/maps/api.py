"""The public `start_map` and `parameter_map`, and what they give back."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from optim_core import work
from optim_core.analysis.stationary import StationaryPoint
from ravine.errors import ScenarioError, blame, unknown_name
from ravine.maps.atlas import Atlas, axis_names
from ravine.maps.options import RATE, MapOptions
from ravine.maps.sheet import Sheet
from ravine.result import runner_labels
from ravine.scenario import Scenario, checked_copy
from ravine.scene import Scene
from ravine.wording import ENGLISH, Words

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_CELLS_AT_ONCE = 2**16


@dataclass(frozen=True, eq=False)
class Maps:
    """Finished maps. `runners` has one `Sheet` for each runner that has the axes' parameters."""

    atlas: Atlas
    runners: list[Sheet]

    @property
    def values(self) -> tuple[np.ndarray, ...]:
        """The values along each axis: of the columns, then of the rows."""
        return self.atlas.values

    @property
    def minima(self) -> list[StationaryPoint]:
        """The minima in the scenario's window, lowest first."""
        return self.atlas.minima

    def cell(self, runner: int, row: int, column: int) -> Scenario:
        """The scenario with just the run of one cell, for `ravine.run`.

        `runner` counts `self.runners`, which leaves out those that lack the axes' parameters.
        """
        pane, indices = self.atlas.panes[runner], (column, row)
        values = (float(along[k]) for along, k in zip(self.values, indices, strict=False))
        scenario = self.atlas.scenario_at(pane, tuple(values))
        return scenario.but(runners=[scenario.runners[pane.index]])

    def to_dict(self) -> dict[str, Any]:
        """Strict JSON values."""
        scenario = self.atlas.scene.scenario
        labels, variables = runner_labels(scenario, Words()), scenario.surface.reading.variables
        axes = zip(self.atlas.options.axes or variables, self.values, strict=True)
        return {
            "scenario": scenario.to_dict(),
            "axes": [{"name": name, "values": values.tolist()} for name, values in axes],
            "minima": [
                {"x": p.x, "y": p.y, "loss": p.loss, "lowest": p.lowest} for p in self.minima
            ],
            "runners": [
                {"runner": pane.index, "label": labels[pane.index], "varied": list(pane.names)}
                | sheet.to_dict()
                for pane, sheet in zip(self.atlas.panes, self.runners, strict=True)
            ],
        }

    def figure(self, colour: str | None = None, language: str = ENGLISH) -> "Figure":
        """As on the page, coloured by "minimum", "steps", "loss" or "trapped"."""
        from ravine.maps.figure import figure  # Plotly is slow to import

        return figure(self, colour, Words(language))


def compute(scenario: Scenario | dict[str, Any], options: dict[str, Any]) -> Maps:
    with blame(""):
        checked = MapOptions.model_validate(options)
    atlas = Atlas(Scene(checked_copy(scenario)), checked)
    if not atlas.panes:
        known = axis_names(atlas.scene.given.runners)
        for name in checked.axes:
            if name not in known and name != RATE:
                raise unknown_name("axes", name, known)
        raise ScenarioError("axes" if checked.axes else "runners", "nothing_to_map")
    sheets = [atlas.blank_sheet(pane) for pane in atlas.panes]
    for sheet in work.steps(sheets):
        for _ in work.steps(range(0, sheet.size, _CELLS_AT_ONCE)):
            sheet.advance(_CELLS_AT_ONCE)
    return Maps(atlas, sheets)


def start_map(scenario: Scenario | dict[str, Any], **options: Any) -> Maps:
    """Runs every runner from each cell of a grid of starts.

    Options: `resolution` (cells a side), `window` (x from, x to, y from, y to), `runners`
    (indices), and `trapped`, which also counts the steps near a saddle or on flat ground.
    """
    return compute(scenario, options)


def parameter_map(
    scenario: Scenario | dict[str, Any], across: str = RATE, up: str | None = None, **options: Any
) -> Maps:
    """Runs every runner that has these parameters at each cell of a grid of their values.

    The options are those of `start_map`, and `linear`, which spaces the values evenly.
    """
    return compute(scenario, options | {"axes": (across,) if up is None else (across, up)})
