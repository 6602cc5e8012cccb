"""The fair race: every runner tuned with the same budget, on the steps that are plotted."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from optim_core import limits, work
from optim_core.analysis import tuning
from optim_core.analysis.stationary import minima
from optim_core.axis import Axis, rate_axis
from optim_core.lazy import cached_property
from ravine.errors import ScenarioError, blame
from ravine.figures.ticks import number_text
from ravine.maps.effort import affordable, check_work, run_work
from ravine.result import runner_labels
from ravine.scenario import Runner, Scenario, checked_copy
from ravine.scenario.base import Model
from ravine.scene import Scene
from ravine.wording import Words

SPREAD = 8  # starts, each with its own seed
_LEAST_BUDGET = 20
_USUAL_BUDGETS = {"rate": 200, "all": 1000}

Rate = Annotated[float, Field(ge=1e-100, le=1e100)]


class TuningOptions(Model):
    parameters: Literal["rate", "all"] = "rate"
    over: Literal["start", "spread"] = "start"
    budget: Annotated[int, Field(ge=_LEAST_BUDGET, le=limits.TUNING_TRIALS)] | None = None
    rates: tuple[Rate, Rate] | None = None  # the range to search

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.rates and not self.rates[1] > self.rates[0] * (1 + 1e-9):
            raise ScenarioError("rates", "empty_range")
        return self


@dataclass(frozen=True)
class Tuned:
    """One runner's result. If it is not "tuned", it keeps its values."""

    runner: Runner
    status: Literal["tuned", "no_rate", "no_parameters", "no_difference"]
    values: dict[str, float]  # those that were chosen
    trials: int = 0
    on_edge: tuple[str, ...] = ()
    working_range: tuple[float, float] | None = None  # of the learning rate

    def symbol(self, name: str) -> str:
        return next(p.symbol or name for p in self.runner.method.params if p.name == name)

    def chosen(self) -> str:
        return ", ".join(f"{self.symbol(name)}={number_text(v)}" for name, v in self.values.items())

    def remark(self, words: Words) -> str:
        if self.status != "tuned":
            return words(f"fair.{self.status}")
        names = ", ".join(map(self.symbol, self.on_edge))
        return words("fair.on_edge", names=names) if names else ""

    def to_dict(self) -> dict[str, Any]:
        return {
            "optimizer": self.runner.optimizer,
            "status": self.status,
            "values": self.values,
            "trials": self.trials,
            "on_edge": list(self.on_edge),
            "working_range": self.working_range and list(self.working_range),
        }


class FairRace:
    """`shared` lowers the budget, for all runners alike, to what a page may ask of a server."""

    def __init__(self, scene: Scene, options: TuningOptions, shared: bool = False) -> None:
        self.scene, self.options = scene, options
        start, count = np.array(scene.start), SPREAD if options.over == "spread" else 1
        self.starts = tuning.spread_starts(scene.terrain, start, count)
        self.rates = (
            Axis(*options.rates, "log") if options.rates else rate_axis(scene.terrain, start, 2, 1)
        )
        if not scene.given.steps:
            raise ScenarioError("steps", "no_steps_to_tune")
        self.asked = self.budget = options.budget or _USUAL_BUDGETS[options.parameters]
        tunable = [runner for runner in scene.given.runners if self._axes(runner)]
        each = len(self.starts) * sum(run_work(scene.given, runner) for runner in tunable)
        if shared:
            most = max(_LEAST_BUDGET, affordable(each) - tuning.RANGE_TRIALS)
            self.budget = min(self.asked, most)
        if (least := each * (_LEAST_BUDGET + tuning.RANGE_TRIALS)) > limits.WORK:
            raise ScenarioError("steps", "too_much_work", times=least / limits.WORK)
        check_work("budget", each * (self.budget + tuning.RANGE_TRIALS))
        self.runners: list[Tuned] = []

    def run(self) -> Iterator[Tuned]:
        """Fills `runners`, one at a time."""
        for runner in self.scene.scenario.runners:
            self.runners.append(self._tune(runner))
            yield self.runners[-1]

    @cached_property
    def scenario(self) -> Scenario:
        """With the chosen values, ready for `ravine.run`."""
        return self.scene.scenario.but(runners=[tuned.runner for tuned in self.runners])

    def terms(self, words: Words) -> str:
        """What each runner was given."""
        starts, key = len(self.starts), f"fair.terms_{self.options.over}"
        said = [words(key, budget=self.budget, steps=self.scene.given.steps, starts=starts)]
        if self.budget < self.asked:
            said.append(words("fair.lowered", asked=self.asked))
        if not minima(self.scene.terrain):
            said.append(words("fair.no_minimum"))
        return words("fair.between_sentences").join(said)

    def span(self, tuned: Tuned, words: Words) -> str:
        """A working range in words."""
        if not tuned.working_range:
            return ""
        low, high = map(number_text, tuned.working_range)
        return words("fair.span", low=low, high=high)

    def width(self, tuned: Tuned, words: Words) -> str:
        """The ratio of a working range's ends, which is more if it meets the edge of the search."""
        if not tuned.working_range:
            return ""
        low, high = tuned.working_range
        ratio = float(f"{high / low:.2g}")
        text = f"{ratio:,g}" if ratio < 1e5 else f"{ratio:.0e}".replace("+0", "").replace("+", "")
        is_open = low <= self.rates.low or high >= self.rates.high
        return words("fair.width_at_least" if is_open else "fair.width", ratio=text)

    def to_dict(self) -> dict[str, Any]:
        """Strict JSON values."""
        labels = runner_labels(self.scenario, Words())
        return {
            "parameters": self.options.parameters,
            "budget": self.budget,
            "rates": [self.rates.low, self.rates.high],
            "starts": self.starts.tolist(),
            "runners": [
                {"label": label, **tuned.to_dict()}
                for label, tuned in zip(labels, self.runners, strict=True)
            ],
            "scenario": self.scenario.to_dict(),
        }

    def _axes(self, runner: Runner) -> dict[str, Axis]:
        method = runner.method
        axes = {method.rate_name: self.rates} if method.rate else {}
        for param in method.params if self.options.parameters == "all" else ():
            if param is not method.rate and param.scale != "switch":
                axes[param.name] = Axis(*param.slider, param.scale)
        return axes

    def _tune(self, runner: Runner) -> Tuned:
        axes, method = self._axes(runner), runner.method
        if not axes:
            return Tuned(runner, "no_rate" if method.params else "no_parameters", {})
        # From the defaults, so that earlier tuning, by hand or by this, is no head start.
        fresh = {param.name: param.default for param in method.params if param.name in axes}
        plan = self.scene.plan(runner.but(params=runner.params | fresh), self.starts)
        choice = tuning.tune(self.scene.terrain, plan, axes, self.budget)
        if choice is None:
            return Tuned(runner, "no_difference", {}, self.budget)
        tuned = runner.but(params=runner.params | choice.values)
        return Tuned(tuned, "tuned", choice.values, choice.trials, choice.on_edge, choice.working)


def tune(scenario: Scenario | dict[str, Any], **options: Any) -> FairRace:
    """Tunes every runner with one budget. The options are those of `TuningOptions`.

    `parameters` is "rate" or "all"; `over` is "start" or "spread"; `budget` is the number of
    settings tried for each runner; `rates` is the range of learning rates to search.
    """
    with blame(""):
        checked = TuningOptions.model_validate(options)
    race = FairRace(Scene(checked_copy(scenario)), checked)
    results = race.run()
    for _ in work.steps(race.scene.given.runners):
        next(results)
    return race
