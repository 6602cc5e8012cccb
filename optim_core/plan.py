"""What to run: one optimizer, from any number of starts, parameter values and seeds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from optim_core.optimizer import Optimizer
from optim_core.surface import Surface


@dataclass(frozen=True, eq=False)
class Plan:
    """`starts` is (2,) or (runs, 2). Each parameter, and `seeds`, is one value or one a run."""

    optimizer: Optimizer
    params: Mapping[str, Any]
    starts: Any
    steps: int
    seeds: Any = 0
    noise: float = 0.0  # the standard deviation added to each gradient component
    batch_size: int = 0  # 0 for all samples
    schedule: np.ndarray | None = None  # a factor on the rate at each step; the last one holds
    clip: float = 0.0  # the largest gradient norm, or 0

    @property
    def runs(self) -> int:
        values = (*self.params.values(), self.seeds)
        shapes = [np.shape(value) for value in values if not isinstance(value, float)]
        return np.broadcast_shapes((1,), np.shape(self.starts)[:-1], *shapes)[0]

    @property
    def may_recover(self) -> bool:
        """Whether a run's last point may hide that an earlier one had no finite loss.

        A batch can miss the sample that has no value, and a step size that changes can bring a run
        back from where the loss overflows.
        """
        changing = self.schedule is not None or self.optimizer.uses_hessian
        return bool(self.batch_size or changing or self.optimizer.program)

    def is_random(self, surface: Surface) -> bool:
        """Whether the seed matters."""
        return bool(self.noise > 0 or surface.is_sampled(self.batch_size))

    def but(self, **changes: Any) -> "Plan":
        return replace(self, **changes)

    def only(self, runs: np.ndarray) -> "Plan":
        """The plan of some of the runs, by index."""
        return self.but(
            params={name: v[runs] if np.ndim(v) else v for name, v in self.params.items()},
            starts=np.broadcast_to(self.starts, (self.runs, 2))[runs],
            seeds=self.seeds[runs] if np.ndim(self.seeds) else self.seeds,
        )
