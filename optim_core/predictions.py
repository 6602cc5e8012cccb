"""A model's curve among the data, for many values of its parameters at once."""

from functools import lru_cache

import numpy as np

from optim_core.formula import read_model
from optim_core.tape.algebra import Algebra
from optim_core.tape.interpreter import run_tape
from optim_core.tape.program import Program

_PORTS = ("x", "y", "input", "out")
_WIDTH = 1024


@lru_cache(maxsize=32)
def _program(model: str) -> Program:
    reading, g = read_model(model), Algebra(inputs=_PORTS[:3])
    (root,) = g.adopt(reading.graph, [reading.root])
    return Program(g, _PORTS, [{"out": root}])


def predictions(model: str, parameters: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """The model's output as [row of the (n, 2) parameters, input]."""
    program = _program(model)
    memory, slots = program.allocate({}, _WIDTH)
    columns = np.stack(np.broadcast_arrays(parameters[:, :1], parameters[:, 1:], inputs))
    flat, out = columns.reshape(3, -1), np.empty(columns[0].size)
    for first in range(0, len(out), _WIDTH):
        count = min(_WIDTH, len(out) - first)
        memory[:3, :count] = flat[:, first : first + count]
        run_tape(program.tapes[0], slots, count)
        out[first : first + count] = memory[3, :count]
    return out.reshape(columns[0].shape)
