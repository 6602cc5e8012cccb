"""A frame: all that a stage shows for one scenario, in sections."""

import importlib
import pkgutil
import threading
from collections.abc import Iterator, Mapping
from functools import cache
from types import ModuleType
from typing import Any

from cachetools import LRUCache

from optim_core import work
from optim_core.lazy import cached_property
from ravine.errors import ScenarioError, blame, unknown_name
from ravine.race import run_one
from ravine.result import Result, Run, runner_labels
from ravine.scenario import Runner, Scenario
from ravine.scene import Scene
from ravine.server.assets import files
from ravine.stage import sections, tasks
from ravine.stage.edits import for_browser
from ravine.wording import Words

Parts = Mapping[str, Mapping[str, Any]]  # the options of each part, by name


def _bytes_held(run: Run) -> int:
    repeated = 0 if run.repeated_losses is None else run.repeated_losses.size
    return max(2**17, 48 * len(run.path) + 24 * repeated)


# A drag changes one runner, and its release asks for the same runs again.
_runs: LRUCache[str, Run] = LRUCache(160 * 2**20, _bytes_held)
_runs_lock = threading.Lock()
_importing = threading.Lock()


class Request:
    """What a section or a task works from."""

    def __init__(
        self,
        scenario: Scenario,
        words: Words,
        held_step: int | None = None,
        reshaping: bool = False,
    ) -> None:
        self.scene = Scene(scenario)
        self.words = words
        self.held_step = held_step  # during a drag playback stands still, so no other is shown
        self.reshaping = reshaping  # the surface itself is being dragged

    @property
    def scenario(self) -> Scenario:
        return self.scene.scenario

    @cached_property
    def labels(self) -> list[str]:
        return runner_labels(self.scenario, self.words)

    @cached_property
    def run_keys(self) -> list[str]:
        """For each runner, a text that is equal for equal runs."""
        s = self.scenario
        shared = f"{s.surface.key} {s.start} {s.steps} {s.seed} {s.noise} {s.repeats}"
        return [f"{shared} {runner.model_dump_json()}" for runner in s.runners]

    @cached_property
    def result(self) -> Result:
        pairs = list(zip(self.run_keys, self.scenario.runners, strict=True))
        return Result(self.scene, [self._run(*pair) for pair in work.steps(pairs)])

    def _run(self, key: str, runner: Runner) -> Run:
        with _runs_lock:
            run = _runs.get(key)
        if run is None:
            run = run_one(self.scene, runner)
            with _runs_lock:
                _runs[key] = run
        return run


@cache
def _names(package: ModuleType) -> list[str]:
    return [module.name for module in pkgutil.iter_modules(package.__path__)]


@cache
def _module(package: ModuleType, name: str) -> ModuleType:
    with _importing:  # threads that import the same packages at once can deadlock
        return importlib.import_module(f"{package.__name__}.{name}")


def import_everything() -> None:
    for package in (sections, tasks):
        for name in _names(package):
            _module(package, name)


def standard_parts() -> dict[str, dict[str, Any]]:
    """The runs, and every part in static/parts/."""
    scripts = (name for name in files() if name.startswith("parts/") and name.endswith(".js"))
    return {"runs": {}} | {name.removeprefix("parts/").removesuffix(".js"): {} for name in scripts}


def _options(module: ModuleType, name: str, given: Mapping[str, Any]) -> Any:
    with blame(name):
        return module.Options.model_validate(given)


def build(request: Request, parts: Parts) -> dict[str, Any]:
    """The resolved scenario, and the section of each part that has one."""
    frame = {"scenario": for_browser(request.scenario)}
    for name, given in parts.items():
        if name in _names(sections):
            module = _module(sections, name)
            frame[name] = module.build(request, _options(module, name, given))
    return frame


def run_task(request: Request, name: str, given: Mapping[str, Any]) -> Iterator[Any]:
    if name not in _names(tasks):
        raise unknown_name("task", name, _names(tasks))
    module = _module(tasks, name)
    yield from module.run(request, _options(module, name, given))


def explain(error: ScenarioError, words: Words) -> str:
    """The message for a page, where a field's path means less than its last name."""
    name = error.field.rpartition(".")[2].partition("[")[0]
    key = next((key for key in (f"param.{name}", f"knob.{name}") if key in words), None)
    cause = error.cause(words)
    return words("error.in_field", field=words(key), cause=cause) if key else cause
