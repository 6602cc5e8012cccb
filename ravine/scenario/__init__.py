"""The one value behind a page, a link, a saved file, a lesson, the CLI and the API."""

from ravine.scenario.model import Scenario, View, checked_copy, parse, read_json
from ravine.scenario.runner import Runner, Schedule
from ravine.scenario.surface import Data, SurfaceSpec

__all__ = [
    "Data",
    "Runner",
    "Scenario",
    "Schedule",
    "SurfaceSpec",
    "View",
    "checked_copy",
    "parse",
    "read_json",
]
