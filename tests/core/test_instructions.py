"""Merging nodes into instructions changes no bit of what the graph says."""

import itertools
import random

import numpy as np
import pytest

from optim_core.tape.algebra import Algebra
from optim_core.tape.interpreter import run_tape
from optim_core.tape.program import Program

NUMPY = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "neg": np.negative,
    "sqrt": np.sqrt,
    "abs": np.abs,
}
OPS = [*NUMPY, *["add", "sub", "mul"] * 3]
EDGES = [0.0, -0.0, 1.0, -1.0, 0.1, -2.7, 1e-170, 1e170, np.inf, np.nan]
POINTS = np.array(
    [*itertools.product(EDGES, EDGES), *np.random.default_rng(0).normal(size=(41, 2))]
)
PORTS = ("x", "y", "first", "second")


def bits(values):
    return np.where(np.isnan(values), np.nan, values).view(np.int64)


@pytest.mark.parametrize("seed", range(10))
def test_random_arithmetic_equals_numpy_bit_for_bit(seed):
    chance = random.Random(seed)
    for _ in range(200):
        g, k = Algebra(inputs=PORTS[:2]), chance.choice([0.0, 0.3, -1.0])
        given = {"x": POINTS[:, 0], "y": POINTS[:, 1], "k": k}
        values = {g.graph.symbol(name): value for name, value in given.items()}
        values |= {g.number(value): value for value in (0.0, 1.0, 0.7, -3.0)}
        for op in chance.choices(OPS, k=10):
            nodes = list(values)
            args = [chance.choice(nodes[-3:]), chance.choice(nodes)][: NUMPY[op].nin]
            chance.shuffle(args)
            with np.errstate(all="ignore"):
                values[g.apply(op, *args)] = NUMPY[op](*(values[arg] for arg in args))
        # A typed rule's outputs overwrite its inputs.
        outputs = {port: chance.choice(list(values)) for port in PORTS} | {"first": max(values)}
        program = Program(g, PORTS, [outputs])
        memory, slots = program.allocate({"k": k}, len(POINTS))
        memory[:2, : len(POINTS)] = POINTS.T
        run_tape(program.tapes[0], slots, len(POINTS))
        for row, node in zip(memory, outputs.values(), strict=False):
            expected = np.broadcast_to(values[node], len(POINTS))
            np.testing.assert_array_equal(bits(row[: len(POINTS)]), bits(expected))
