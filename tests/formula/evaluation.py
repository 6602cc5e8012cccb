"""Evaluates graphs and expected Python expressions, sharing no code with the tape."""

import operator

import numpy as np
from scipy import special

OPERATIONS = {
    **{name: getattr(operator, name) for name in ["neg", "add", "sub", "mul", "pow"]},
    **{name: getattr(np, name) for name in ["abs", "sign", "floor", "sqrt", "cbrt", "exp", "log"]},
    **{name: getattr(np, name) for name in ["sin", "cos", "tan", "sinh", "cosh", "tanh"]},
    **{name: getattr(np, name) for name in ["asin", "acos", "atan", "atan2"]},
    "div": np.divide,
    "min": np.minimum,
    "max": np.maximum,
    "erf": special.erf,
    "sigmoid": special.expit,
    "softplus": lambda u: np.logaddexp(0, u),
}
X = np.array([0.31, 0.83, -0.57, 1.9, -1.3, 2.6])
Y = np.array([0.72, 0.19, 0.41, -0.8, -2.2, 1.4])
SLIDERS = {"a": 1.3, "b": 0.7, "c": 2.1, "k": 1.7, "A": 3.1, "alpha": 0.45, "kappa": 9.0}
SLIDERS |= {"lambda": 0.23, "sigma": 1.15, "a_1": 0.6, "a_2": 2.9, "x_0": 0.15, "y_0": -0.35}


def evaluate(graph, root, symbols):
    values = {}
    with np.errstate(all="ignore"):
        for index in graph.needed_for([root]):
            op, args, leaf = graph.nodes[index]
            if op in ("number", "symbol"):
                values[index] = np.float64(leaf if op == "number" else symbols[leaf])
            else:
                values[index] = OPERATIONS[op](*(values[arg] for arg in args))
    return values[root]


def heights(reading):
    return evaluate(reading.graph, reading.root, {"x": X, "y": Y, **SLIDERS})


def python_value(source, **symbols):
    """The value of an expectation written in these tests."""
    scope = {**OPERATIONS, **SLIDERS, "np": np, "pi": np.pi, "lam": SLIDERS["lambda"]}
    with np.errstate(all="ignore"):
        return eval(source, scope | {"x": X, "y": Y} | symbols)


def assert_same(actual, expected):
    assert np.isfinite(expected).any()
    np.testing.assert_allclose(actual, expected, rtol=1e-11, atol=1e-13)
