"""Ravine: race gradient descent and its relatives across 2D loss surfaces."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ravine.errors import ScenarioError as ScenarioError
    from ravine.fair_race import FairRace as FairRace
    from ravine.fair_race import tune as tune
    from ravine.maps.api import Maps as Maps
    from ravine.maps.api import parameter_map as parameter_map
    from ravine.maps.api import start_map as start_map
    from ravine.race import endpoints as endpoints
    from ravine.race import run as run
    from ravine.result import Result as Result
    from ravine.result import Run as Run
    from ravine.scenario import Scenario as Scenario

# Imported on first use, so that the server can listen and `--help` can answer while Numba loads.
_HOMES = {
    "FairRace": "fair_race",
    "Maps": "maps.api",
    "Result": "result",
    "Run": "result",
    "Scenario": "scenario",
    "ScenarioError": "errors",
    "endpoints": "race",
    "parameter_map": "maps.api",
    "run": "race",
    "start_map": "maps.api",
    "tune": "fair_race",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
