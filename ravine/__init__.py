"""Ravine: race gradient descent and its relatives across 2D loss surfaces."""

from ravine.errors import ScenarioError
from ravine.race import endpoints, run
from ravine.result import Result, Run
from ravine.scenario import Scenario

__all__ = ["Result", "Run", "Scenario", "ScenarioError", "endpoints", "run"]
