"""The runs behind one cell of a map, for the preview."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from ravine.errors import ScenarioError
from ravine.maps.atlas import Atlas, Pane
from ravine.maps.options import Index
from ravine.maps.view import Settings, View
from ravine.race import run_one
from ravine.scenario import Scenario
from ravine.scenario.base import Coordinate, Model
from ravine.scene import Scene
from ravine.stage.frame import Request


class Options(Model):
    settings: Settings
    runner: Index  # whose pane the cell is in
    values: Annotated[tuple[Coordinate, ...], Field(max_length=2)]


def _located(scene: Scene, options: Options) -> tuple[Atlas, Pane]:
    atlas = View(scene, options.settings).atlas
    pane = next((pane for pane in atlas.panes if pane.index == options.runner), None)
    if pane is None or len(options.values) != atlas.options.dimensions:
        raise ScenarioError("", "no_such_cell")
    return atlas, pane


def cell_scenario(scene: Scene, options: Options) -> Scenario:
    atlas, pane = _located(scene, options)
    return atlas.scenario_at(pane, options.values)


def run(request: Request, options: Options) -> Iterator[list[dict[str, Any]]]:
    """Every pane's run, since all of them have this cell."""
    atlas, _ = _located(request.scene, options)
    found = []
    for pane in atlas.panes:
        scene = Scene(atlas.scenario_at(pane, options.values).but(repeats=1))
        one = run_one(scene, scene.given.runners[pane.index])
        found.append(
            {
                "runner": pane.index,
                "x": one.path[:, 0],
                "y": one.path[:, 1],
                "loss": one.loss[-1],
                "outcome": one.outcome,
                "verdict": one.verdict(request.words),
            }
        )
    yield found
