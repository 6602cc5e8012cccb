"""The scenario itself, and reading one from a dict or from JSON."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from optim_core import limits
from optim_core.engine.objective import GRADIENT, HESSIAN, VALUE
from optim_core.surface import fit_program, formula_program
from ravine.errors import ScenarioError, blame
from ravine.scenario.base import Model, Point, Seed, Style, check_version
from ravine.scenario.runner import Runner
from ravine.scenario.surface import SurfaceSpec

VERSION = 1
_TYPICAL_TRIALS = 8  # of a line search, for estimating work
_SURVEYED_POINTS = 4000  # what a costly surface's window, contours and stationary points come to


class View(Model):
    """How a scenario is shown. Nothing here changes a run."""

    panels: bool = False
    loss_axis: Literal["log", "linear"] = "log"
    x_axis: Literal["steps", "evaluations", "epochs", "samples"] = "steps"
    curve: Literal["full", "batch", "holdout"] = "full"
    levels: Annotated[int, Field(ge=2, le=60)] = 16
    even_levels: bool = False
    three_d: bool = False
    log_height: bool = False
    gradient_field: bool = False
    lens: Point | None = None  # where the curvature lens lies, if it is on
    chord: tuple[Point, Point] | None = None
    # The styles of the one or two runners that the anatomy page shows.
    compared: Annotated[list[Style], Field(min_length=1, max_length=2)] | None = None


class Scenario(Model):
    version: Literal[1] = 1
    surface: SurfaceSpec
    runners: Annotated[list[Runner], Field(min_length=1, max_length=limits.RUNNERS, fail_fast=True)]
    start: Point | None = None
    steps: Annotated[int, Field(ge=0, le=limits.STEPS)] = 200
    seed: Seed = 0
    noise: Annotated[float, Field(ge=0, le=limits.COORDINATE)] = 0.0
    repeats: Annotated[int, Field(ge=1, le=limits.REPEATS)] = 1
    view: View = View()

    @property
    def work(self) -> int:
        """About how many tape instructions its runs take."""
        cost, samples = self._evaluation()
        total = 0
        for runner in self.runners:
            method = runner.method
            step = cost[GRADIENT] * (1 + method.look_aheads) + cost[HESSIAN] * method.uses_hessian
            if method.line_search:
                step += _TYPICAL_TRIALS * (cost[VALUE] + cost[GRADIENT])
            total += step * min(samples, runner.batch_size or samples) + cost[VALUE] * samples
            total += sum(map(len, method.program.tapes[:-1])) if method.program else 0
        return total * self.steps * self.repeats

    def _evaluation(self) -> tuple[list[int], int]:
        """The instructions for one sample, by order of derivative, and the number of samples."""
        spec = self.surface
        program = fit_program(*spec.fit) if spec.fit else formula_program(*spec.source)
        samples = 1
        if spec.fit:
            recipe = spec.data_source.data
            assert recipe is not None
            given = spec.data and (len(spec.data.points or ()) or spec.data.samples)
            samples = given or recipe.samples
        return [len(tape) for tape in program.tapes], samples

    @model_validator(mode="before")
    @classmethod
    def _check_version(cls, value: Any) -> Any:
        check_version(value, VERSION)
        return value

    @model_validator(mode="after")
    def _check(self) -> Self:
        for index, runner in enumerate(self.runners):
            if runner.batch_size and not self.surface.fit:
                raise ScenarioError(f"runners[{index}].batch_size", "needs_data_surface")
            if runner.style is not None and runner.style in (r.style for r in self.runners[:index]):
                raise ScenarioError(f"runners[{index}].style", "style_taken", style=runner.style)
        points = self.steps * len(self.runners) * self.repeats
        if points > limits.RECORDED_POINTS:
            raise ScenarioError(
                "steps", "too_many_points", count=points, limit=limits.RECORDED_POINTS
            )
        cost, samples = self._evaluation()
        if (survey := _SURVEYED_POINTS * cost[VALUE] * samples) > limits.WORK:
            raise ScenarioError("surface", "surface_too_costly", times=survey / limits.WORK)
        if (work := self.work) > limits.WORK:
            raise ScenarioError("steps", "too_much_work", times=work / limits.WORK)
        return self


def parse(scenario: Scenario | dict[str, Any]) -> Scenario:
    if isinstance(scenario, Scenario):
        return scenario
    with blame(""):
        return Scenario.model_validate(scenario)


def checked_copy(scenario: Scenario | dict[str, Any]) -> Scenario:
    """For a caller's own object, whose lists and dicts it may have changed, or may yet."""
    return parse(
        scenario.model_dump(warnings=False) if isinstance(scenario, Scenario) else scenario
    )


def read_json(content: bytes) -> Any:
    """The value in a saved file."""
    if len(content) > limits.FILE_BYTES:
        raise ScenarioError("", "file_too_large", limit=limits.FILE_BYTES >> 20)
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        cut = error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated")
        code = "json_cut_off" if cut else "json_syntax"
        raise ScenarioError("", code, line=error.lineno, column=error.colno) from None
    except (ValueError, RecursionError):
        raise ScenarioError("", "json_unreadable") from None
