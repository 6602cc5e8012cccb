"""A loss surface, ready to evaluate: a formula with its constants, and perhaps a data set."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from optim_core import work
from optim_core.engine.objective import GRADIENT, HESSIAN, PORTS, VALUE, WIDTH, Objective, evaluate
from optim_core.formula import read_formula, read_loss, read_model
from optim_core.native import shift_address
from optim_core.tape.algebra import Algebra
from optim_core.tape.derivatives import differentiate
from optim_core.tape.program import Program

_INSTRUCTIONS_PER_PIECE = 2**23  # a few milliseconds: worth a thread, and quick to cancel


@dataclass(frozen=True, eq=False)
class Samples:
    inputs: np.ndarray
    targets: np.ndarray

    def __post_init__(self) -> None:
        for name in ("inputs", "targets"):
            object.__setattr__(self, name, np.ascontiguousarray(getattr(self, name), np.float64))
        if self.inputs.shape != self.targets.shape or not self.inputs.size:
            raise ValueError("inputs and targets must be equally long, and not empty")

    def __len__(self) -> int:
        return len(self.inputs)


def with_derivatives(g: Algebra, root: int) -> Program:
    (fx,), (fy,) = (differentiate(g, [root], axis) for axis in "xy")
    fxx, fxy = differentiate(g, [fx, fy], "x")
    (fyy,) = differentiate(g, [fy], "y")
    orders = [[root], [fx, fy], [fxx, fyy, fxy]]
    return Program(g, PORTS, [{f"out{k}": node for k, node in enumerate(o)} for o in orders])


@lru_cache(maxsize=128)
def formula_program(text: str, names: tuple[str, ...] = ()) -> Program:
    reading = read_formula(text, names)
    g = Algebra(inputs=("x", "y"))
    return with_derivatives(g, *g.adopt(reading.graph, [reading.root]))


@lru_cache(maxsize=32)
def fit_program(model: str, loss: str) -> Program:
    """One sample's loss, as a function of the model's two parameters."""
    g = Algebra(inputs=("x", "y", "input", "target"))
    fit, cost = read_model(model), read_loss(loss)
    (prediction,) = g.adopt(fit.graph, [fit.root])
    return with_derivatives(g, *g.adopt(cost.graph, [cost.root], prediction=prediction))


class Surface:
    """Any thread may use it. Points are arrays whose last axis is (x, y)."""

    def __init__(
        self,
        program: Program,
        constants: Mapping[str, float] | None = None,
        samples: Samples | None = None,
    ) -> None:
        self.program = program
        self.constants = constants or {}
        self.samples = samples

    def values(self, points: ArrayLike) -> np.ndarray:
        return self._at(points, VALUE)[..., 0]

    def gradients(self, points: ArrayLike) -> np.ndarray:
        return self._at(points, GRADIENT)

    def hessians(self, points: ArrayLike) -> np.ndarray:
        return self._at(points, HESSIAN)[..., [[0, 2], [2, 1]]]

    def greatest_curvatures(self, points: ArrayLike) -> np.ndarray:
        """The Hessian's larger eigenvalue. Entries with no value, as at a kink, count as 0."""
        hessians = np.nan_to_num(self.hessians(points), posinf=0, neginf=0)
        return np.linalg.eigvalsh(hessians)[..., -1]

    def cost(self, order: int, batch_size: int = 0) -> int:
        """Tape instructions per evaluation, as a measure of work."""
        samples = batch_size or (len(self.samples) if self.samples else 1)
        return len(self.program.tapes[order]) * samples

    def is_sampled(self, batch_size: int | None) -> bool:
        """Whether batches of this size leave samples out."""
        return 0 < (batch_size or 0) < len(self.samples or ())

    def evaluate(self, planes: np.ndarray, order: int) -> np.ndarray:
        """From contiguous (2, n) coordinates to (order + 1, n) results."""
        count = planes.shape[1]
        out = np.empty((order + 1, count))

        def piece(first: int, last: int) -> None:
            points, results = shift_address(planes, first), shift_address(out, first)
            evaluate(self.objective(), order, points, last - first, count, results, 0, 0)

        work.in_pieces(count, max(1, _INSTRUCTIONS_PER_PIECE // self.cost(order)), piece)
        return out

    def objective(self, batch_size: int = 0) -> Objective:
        """This thread's working copy, valid until the thread asks for another."""
        if getattr(_held, "surface", None) is not self:
            _held.memory, slots = self.program.allocate(self.constants, WIDTH)
            value, gradient, hessian = self.program.tapes
            _held.objective = Objective(
                value=value, gradient=gradient, hessian=hessian, slots=slots
            )
            if self.samples:
                f = _held.objective
                f.samples, f.inputs = len(self.samples), self.samples.inputs
                f.targets = self.samples.targets
                f.batch_inputs, f.batch_targets = np.empty((2, len(self.samples)))
            _held.surface = self
        f = _held.objective
        f.batch_size = batch_size if self.is_sampled(batch_size) else 0
        f.batch_step = 0
        f.cancelled = work.current().flag
        return f

    def _at(self, points: ArrayLike, order: int) -> np.ndarray:
        array = np.asarray(points, np.float64)
        planes = np.ascontiguousarray(array.reshape(-1, 2).T)
        return self.evaluate(planes, order).T.reshape(*array.shape[:-1], order + 1)


_held = threading.local()
