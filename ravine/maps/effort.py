"""How much work many runs are, and how much of it anyone may ask for."""

from optim_core import limits
from optim_core.analysis.verdict import CONFIRMING_STEPS
from ravine.errors import ScenarioError
from ravine.scenario import Runner, Scenario

_SHARED_WORK = limits.WORK // 8  # a few seconds: what one page may ask of a shared server
_STEP_WORK = 30  # the update rule, the record and the verdict, in tape instructions
_LONE_LANE = 8  # how much slower a line search is, since it takes one run at a time


def run_work(scenario: Scenario, runner: Runner) -> int:
    """About how many tape instructions one judged run takes."""
    step = scenario.model_copy(update={"runners": [runner], "steps": 1, "repeats": 1}).work
    lone = runner.method.line_search and not scenario.surface.fit
    return (step * (_LONE_LANE if lone else 1) + _STEP_WORK) * (scenario.steps + CONFIRMING_STEPS)


def affordable(each: int) -> int:
    """How many times a page may ask for this much work."""
    return _SHARED_WORK // max(1, each)


def check_work(field: str, total: int) -> None:
    if total > limits.WORK:
        raise ScenarioError(field, "too_many_runs", times=total / limits.WORK, option=field)
