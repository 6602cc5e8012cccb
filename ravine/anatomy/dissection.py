"""The driver's record of one run, read as arrows. Nothing here knows any update rule."""

import numpy as np

from optim_core.lazy import cached_property
from optim_core.simulation import explain
from ravine.scenario import Runner
from ravine.scene import Scene

LINKS = ("carried", "fresh", "decay")  # in the order in which they are drawn tip to tail
LOOK_AHEAD = "look_ahead"

_NEGLIGIBLE = 1e-8  # of the first step
_VISIBLE_GAP = 0.005  # of the longest arrow


def length(vectors: np.ndarray) -> np.ndarray:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / length(vectors)[..., None]


def same_on_both_axes(row: np.ndarray) -> bool:
    return np.array_equal(row[:, 0], row[:, 1], equal_nan=True)


class Dissection:
    """Arrays are [step, axis]. Step t goes from point t - 1 to point t; step 0 is the start.

    A run that blows up has infinities in its last steps, so callers silence NumPy's warnings.
    """

    def __init__(self, scene: Scene, runner: Runner, last: int) -> None:
        """`last` is the run's last step with a finite result."""
        self.runner, self.method, self.last = runner, runner.method, last
        self.surface = scene.surface
        record = explain(scene.surface, scene.plan(runner).but(steps=last))
        self.rows, self.parts, self.alpha = record.rows, record.parts, record.alpha
        self._trial_ends = np.cumsum([0, *map(len, record.trials)])
        self._trials = np.concatenate([np.empty((0, 2)), *record.trials])

    @property
    def nbytes(self) -> int:
        return 16 * (self.last + 1) * (len(self.rows) + 12) + self._trials.nbytes

    @cached_property
    def step(self) -> np.ndarray:
        x = self.rows["x"]
        return np.diff(x, axis=0, prepend=x[:1])

    @cached_property
    def scaling(self) -> np.ndarray:
        """[step, row, column]: the matrix that turns the rule's direction into a step."""
        rate, cross = (self.alpha[:, None] * self.parts[name] for name in ("rate", "cross"))
        return np.stack([rate[:, 0], cross[:, 0], cross[:, 1], rate[:, 1]], 1).reshape(-1, 2, 2)

    @property
    def rate(self) -> np.ndarray:
        return np.diagonal(self.scaling, axis1=1, axis2=2)

    @cached_property
    def scales_unevenly(self) -> bool:
        rate, cross = self.parts["rate"], self.parts["cross"]
        return bool(cross.any() or not same_on_both_axes(rate))

    @property
    def gradient(self) -> np.ndarray:
        """The gradient that the rule used. Some typed rules only take one at a look-ahead."""
        is_elsewhere = self.method.look_aheads and not self.method.uses_gradient
        return self.rows["ahead:0" if is_elsewhere else "g"]

    @cached_property
    def links(self) -> dict[str, np.ndarray]:
        """The arrows that add up to the step, without those that are zero throughout."""
        links = {name: self.alpha[:, None] * part for name, part in self._unsearched().items()}
        return {name: links[name] for name in LINKS if np.nan_to_num(links[name]).any()}

    def _unsearched(self, steps: np.ndarray | slice = slice(None)) -> dict[str, np.ndarray]:
        """The step's parts before a line search has scaled them. See `Lanes`."""
        part = {name: values[steps] for name, values in self.parts.items()}
        return {
            "carried": -part["rate"] * part["carried"],
            "fresh": -part["rate"] * part["fresh"] - part["cross"] * part["fresh"][:, ::-1],
            "decay": part["decay"],
        }

    def adds_up(self, steps: np.ndarray) -> np.ndarray:
        """False where rounding or overflow leaves a gap between the arrows and the step."""
        arrows = np.array([-self.step[steps], *(link[steps] for link in self.links.values())])
        gap = length(arrows.sum(axis=0))
        return np.isfinite(gap) & (gap <= _VISIBLE_GAP * length(arrows).max(axis=0))

    def trials(self, steps: np.ndarray) -> dict[str, np.ndarray]:
        """The line searches of these steps. The kth has the entries ends[k] to ends[k + 1]."""
        firsts, lasts = self._trial_ends[steps - 1], self._trial_ends[steps]
        alpha, loss = self._trials[np.concatenate([*map(np.arange, firsts, lasts)])].T
        directions = np.sum(list(self._unsearched(steps).values()), axis=0)
        return {
            "ends": np.cumsum([0, *(lasts - firsts)]),
            "alpha": alpha,
            "loss": loss,
            "offset": alpha[:, None] * np.repeat(directions, lasts - firsts, axis=0),
        }

    @property
    def moves_until(self) -> int:
        """The last step before the run has as good as stopped."""
        lengths = length(self.step[1:])
        stopped = np.flatnonzero(lengths < _NEGLIGIBLE * lengths[:1])
        return int(stopped[0]) if len(stopped) else self.last

    def bend(self, steps: int) -> np.ndarray:
        """For the first steps, how open a triangle the carried and the gradient part make."""
        bends = np.zeros(steps + 1)
        if {"carried", "fresh"} <= self.links.keys():
            a, b = (self.links[name][: steps + 1] for name in ("carried", "fresh"))
            area = np.abs(a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0])
            bends[: len(a)] = np.nan_to_num(area / (length(a) ** 2 + length(b) ** 2))
        return bends
