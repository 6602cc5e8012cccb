"""One runner's map, filled in from coarse to fine. No cell is run twice."""

from functools import lru_cache
from typing import Any

import numpy as np

from optim_core.analysis.summary import DIVERGED, REACHED, Summary, summarize
from optim_core.analysis.terrain import Terrain
from optim_core.analysis.traps import Trap
from optim_core.analysis.verdict import OUTCOMES
from optim_core.plan import Plan


@lru_cache(maxsize=4)
def _order(rows: int, columns: int) -> np.ndarray:
    """The cells on every 2048th row and column, then the rest of every 1024th, and so on."""
    both = np.arange(rows, dtype=np.int32)[:, None] | np.arange(columns, dtype=np.int32) | 2**14
    stride = (both & -both).astype(np.int16)
    return np.argsort(-stride, axis=None, kind="stable").astype(np.int32)


class Sheet:
    """Its arrays are [row, column]. Columns follow the first axis, and rows the second."""

    def __init__(
        self,
        terrain: Terrain,
        plan: Plan,
        names: tuple[str, ...],  # of the parameters on its axes; none for a map of starts
        values: tuple[np.ndarray, ...],  # along each axis
        trap: Trap | None,
    ) -> None:
        self._source: tuple[Terrain, Plan, Trap | None] | None = terrain, plan, trap
        self._has_trap = trap is not None
        self.names, self.values = names, values
        self.shape = (len(values[1]) if values[1:] else 1, len(values[0]))
        self.size = self.shape[0] * self.shape[1]
        self.done = 0
        self._flat = Summary.empty(self.size)
        self.cells = Summary(*(array.reshape(self.shape) for array in self._flat))
        self.known = np.zeros(self.shape, bool)

    def advance(self, count: int) -> None:
        """Runs the next cells."""
        if self._source is None or count < 1:
            return
        terrain, plan, trap = self._source
        cells = _order(*self.shape)[self.done : self.done + count]
        rows, columns = np.divmod(cells, self.shape[1])
        taken = [along[index] for along, index in zip(self.values, (columns, rows), strict=False)]
        if self.names:
            varied = dict(zip(self.names, taken, strict=True))
            plan = plan.but(params={**plan.params, **varied})
        else:
            plan = plan.but(starts=np.column_stack(taken))
        found = summarize(terrain, plan, trap)
        for whole, part in zip(self._flat, found, strict=True):
            whole[cells] = part
        self.known[rows, columns] = True
        self.done += len(cells)
        if self.done == self.size:
            self._source = None  # a cached sheet must not keep a large data set alive

    def filled(self, array: np.ndarray) -> np.ndarray:
        """Each cell that is not run yet takes the value at the corner of its coarser block."""
        if self.done == self.size:
            return array
        stride = 1 << max(self.shape).bit_length()
        picture = array[:1, :1]
        while stride := stride // 2:
            known = self.known[::stride, ::stride]
            coarse = picture.repeat(2, 0).repeat(2, 1)[: known.shape[0], : known.shape[1]]
            picture = np.where(known, array[::stride, ::stride], coarse)
        return picture

    @property
    def outcome(self) -> np.ndarray:
        return np.array(OUTCOMES, object)[self.cells.reasons]

    @property
    def settled_step(self) -> np.ndarray:
        """The step from which the run stays at a minimum, or -1."""
        return self.cells.settled

    @property
    def loss(self) -> np.ndarray:
        """At the run's last finite point."""
        return self.cells.loss

    @property
    def minimum(self) -> np.ndarray:
        """The index of the minimum reached; -1 for none, and -2 for one outside the window."""
        return np.where(REACHED[self.cells.reasons], self.cells.minimum, -1)

    @property
    def trapped(self) -> np.ndarray | None:
        """Steps near a saddle or on flat ground, if asked for and the surface has any."""
        return self.cells.trapped if self._has_trap else None

    @property
    def shares(self) -> dict[str, float]:
        """Of all cells. "best" is a part of "reached"."""
        reasons = self.filled(self.cells.reasons)
        reached, diverged = (np.count_nonzero(table[reasons]) for table in (REACHED, DIVERGED))
        counts = {
            "best": np.count_nonzero(self.filled(self.cells.best)),
            "reached": reached,
            "unsettled": self.size - reached - diverged,
            "diverged": diverged,
        }
        return {name: int(count) / self.size for name, count in counts.items()}

    def best_values(self) -> dict[str, float] | None:
        """The parameters that settle at the best minimum soonest, or else stay lowest."""
        cells = self.cells
        settled = cells.best & (cells.settled >= 0)
        among, cost = (
            (settled, cells.settled) if settled.any() else (~DIVERGED[cells.reasons], cells.held)
        )
        costs = np.where(among & np.isfinite(cost), cost, np.inf)
        if costs.min() == np.inf:
            return None
        indices = np.unravel_index(costs.argmin(), self.shape)[::-1]
        return {n: float(v[k]) for n, v, k in zip(self.names, self.values, indices, strict=False)}

    def columns(self) -> dict[str, np.ndarray]:
        """The arrays by name, with None where a cell has no value."""
        arrays = {
            "outcome": self.outcome,
            "settled_step": np.where(self.settled_step >= 0, self.settled_step, np.array(None)),
            "loss": np.where(np.isfinite(self.loss), self.loss, np.array(None)),
            "minimum": self.minimum,
        }
        return arrays if self.trapped is None else arrays | {"trapped": self.trapped}

    def to_dict(self) -> dict[str, Any]:
        listed = {name: array.tolist() for name, array in self.columns().items()}
        return {"shares": self.shares, **listed}
