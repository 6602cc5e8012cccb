"""What a race gives back."""

import itertools
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from optim_core.analysis.verdict import Reason
from ravine.export import Job
from ravine.scenario import Runner, Scenario
from ravine.scene import Scene
from ravine.wording import ENGLISH, Words

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Evaluations(NamedTuple):
    """Running totals, one entry for each point of the path."""

    function: np.ndarray
    gradient: np.ndarray
    hessian: np.ndarray


@dataclass(frozen=True, eq=False)
class Run:
    """One runner's race."""

    runner: Runner
    reason: Reason
    path: np.ndarray  # (points, 2): the start and every step, for as long as they are finite
    loss: np.ndarray
    settled_step: int | None
    evaluations: Evaluations
    target: tuple[float, float] | None  # the stationary point that it ended at or beside
    beyond: tuple[float, float] | None  # the point after the path's last, where the loss is none
    missed_lowest: bool  # it settled at a minimum, and the window holds a lower one
    # With `repeats`: [seed, step, axis] and [seed, step], NaN after a run stops being finite.
    repeated_paths: np.ndarray | None = None
    repeated_losses: np.ndarray | None = None

    @property
    def optimizer(self) -> str:
        return self.runner.optimizer

    @property
    def outcome(self) -> str:
        return self.reason.outcome

    @property
    def steps_needed(self) -> int:
        """Until it settled, or else all that it took."""
        return len(self.path) - 1 if self.settled_step is None else self.settled_step

    @property
    def cost(self) -> str:
        """The evaluations up to `steps_needed`, such as "8 ∇ + 8 f"."""
        function, gradient, hessian = (int(n[self.steps_needed]) for n in self.evaluations)
        extras = [
            f"{count} {symbol}" for count, symbol in ((function, "f"), (hessian, "H")) if count
        ]
        return " + ".join([f"{gradient} ∇", *extras])

    def verdict(self, words: Words) -> str:
        """The outcome in plain words."""
        key = f"verdict.{'local_minimum' if self.missed_lowest else self.reason.name.lower()}"
        return words(key, step=self.steps_needed, next=len(self.path))

    def to_dict(self) -> dict[str, Any]:
        return {
            "optimizer": self.optimizer,
            "params": dict(self.runner.params),
            "outcome": self.outcome,
            "reason": self.reason.name.lower(),
            "settled_step": self.settled_step,
            "evaluations": {name: int(n[-1]) for name, n in self.evaluations._asdict().items()},
            "path": self.path.tolist(),
            "loss": self.loss.tolist(),
        }


@dataclass(frozen=True, eq=False)
class Result:
    scene: Scene
    runners: list[Run]

    @property
    def scenario(self) -> Scenario:
        """With every value resolved."""
        return self.scene.scenario

    def to_dict(self) -> dict[str, Any]:
        """Strict JSON values."""
        labels = runner_labels(self.scenario, Words())
        runs = zip(labels, self.runners, strict=True)
        runners = [{"label": label, **run.to_dict()} for label, run in runs]
        return {"scenario": self.scenario.to_dict(), "runners": runners}

    def figure(self, language: str = ENGLISH) -> "Figure":
        """The landscape and the loss curves, as a Plotly figure."""
        from ravine.figures.static import figure  # Plotly is slow to import

        return figure(self, Words(language))

    def export(
        self, path: str | os.PathLike[str], language: str = ENGLISH, theme: str = "light"
    ) -> list[str]:
        """Writes a .png, .svg, .gif, .mp4, .html, .csv, .py or .json file.

        Returns notes on what the file leaves out, or does otherwise than the app.
        """
        return Job(self, Words(language), theme).save(path)

    def _repr_html_(self) -> str:
        from ravine.export.player import for_notebook  # it imports this module

        return for_notebook(Job(self, Words()))


def optimizer_name(runner: Runner, words: Words) -> str:
    return str(words.of(f"optimizer.{runner.optimizer}", runner.method.text, "name"))


def runner_labels(scenario: Scenario, words: Words) -> list[str]:
    """A distinct name for each runner: its own, or its optimizer's with the batch size."""
    names = []
    for runner in scenario.runners:
        name = optimizer_name(runner, words)
        if runner.batch_size:
            name = words("runner.with_batch", name=name, size=runner.batch_size)
        names.append(runner.label or name)
    labels: list[str] = []
    for name in names:
        numbered = (f"{name} {number}" for number in itertools.count(1))
        free = (label for label in numbered if label not in (*names, *labels))
        labels.append(next(free) if names.count(name) > 1 else name)
    return labels
