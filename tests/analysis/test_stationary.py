"""Stationary points of typed formulas, against what calculus gives."""

from math import e, pi, sqrt

import numpy as np
import pytest

from optim_core.analysis.stationary import stationary_points
from optim_core.analysis.terrain import Terrain
from optim_core.surface import Surface, formula_program

# One window has the axes on its grid, and the other does not.
WINDOWS = [(-4, 4, -3, 3), (-3.83, 4.11, -2.91, 3.27)]
ROOT = 1 / sqrt(2)
ISOLATED = {
    "1e-30(x^2 + 3y^2)": [("minimum", 0, 0)],
    "1e30(x^2 + 3y^2)": [("minimum", 0, 0)],
    "1e9 + (x - 1)^2 + y^2": [("minimum", 1, 0)],
    "x^2 + 1e6 y^2": [("minimum", 0, 0)],
    "x^4 + y^4": [("minimum", 0, 0)],
    "(x - 1)^10 + y^10": [("minimum", 1, 0)],
    "x^3 + y^2": [("saddle", 0, 0)],
    "x^2 - y^4": [("saddle", 0, 0)],
    "x^3 - 3x y^2": [("saddle", 0, 0)],
    "exp(-30(x^2 + y^2))": [("maximum", 0, 0)],
    "-exp(-1000((x - 1)^2 + (y - 2)^2))": [("minimum", 1, 2)],
    "x/(1 + x^2 + y^2)": [("minimum", -1, 0), ("maximum", 1, 0)],
    "x y exp(-x^2 - y^2)": [
        ("saddle", 0, 0),
        *[("maximum", s * ROOT, s * ROOT) for s in (1, -1)],
        *[("minimum", s * ROOT, -s * ROOT) for s in (1, -1)],
    ],
    "cos(x) + y^2": [("saddle", 0, 0), ("minimum", pi, 0), ("minimum", -pi, 0)],
    "x log(x) + y log(y)": [("minimum", 1 / e, 1 / e)],
    "-log(x) - log(y) - log(1 - x - y)": [("minimum", 1 / 3, 1 / 3)],
    "x + 1/x + y + 4/y": [
        ("minimum", 1, 2),
        ("maximum", -1, -2),
        ("saddle", 1, -2),
        ("saddle", -1, 2),
    ],
    # Kinks.
    "|x - 1| + |y|": [("minimum", 1, 0)],
    "-|x| - |y - 1|": [("maximum", 0, 1)],
    "sqrt(x^2 + y^2)": [("minimum", 0, 0)],
    "sqrt(|x|) + sqrt(|y|)": [("minimum", 0, 0)],
    "|x + y| + 0.1|x - y - 1|": [("minimum", 0.5, -0.5)],
    "10|y - x^2| + (1 - x)^2": [("minimum", 1, 1)],
    # Slopes, poles, tails and edges are not stationary.
    "x + y": [],
    "0x + 0y + 5": [],
    "x + y^2": [],
    "x + |y|": [],
    "1/(x^2 + y^2)": [],
    "-1/(x^2 + y^2)": [],
    "log(x^2 + y^2)": [],
    "1/x + y^2": [],
    "tan(x) + y^2": [],
    "exp(-x) + y^2": [],
    "tanh(x) + y^2": [],
    "sqrt(x) + y^2": [],
}


def found(formula, window):
    return stationary_points(Terrain(Surface(formula_program(formula)), window))


@pytest.mark.parametrize("window", WINDOWS)
@pytest.mark.parametrize("formula", ISOLATED)
def test_finds_these_points_and_no_others(formula, window):
    points = found(formula, window)
    assert len(points) == len(ISOLATED[formula])
    for kind, x, y in ISOLATED[formula]:
        (match,) = (p for p in points if np.hypot(p.x - x, p.y - y) < 1e-6)
        assert (match.kind, match.isolated) == (kind, True)


@pytest.mark.parametrize("window", WINDOWS)
@pytest.mark.parametrize("formula", ["x^2 + 0y", "(x - y)^2", "|x - 1| + 0y", "(x y - 1)^2"])
def test_a_trough_gets_a_few_marks_along_its_floor(formula, window):
    minima = [point for point in found(formula, window) if point.kind == "minimum"]
    assert 6 <= len(minima) <= 30
    assert all(point.loss < 1e-12 and point.lowest for point in minima)
    assert np.ptp([point.y for point in minima]) > 4.5
    assert sum(point.isolated for point in minima) == 0


def test_crossing_troughs_are_both_marked():
    points = found("x^2 y^2", (-3.9, 3.9, -3, 3))
    assert max(abs(point.x) for point in points) > 3
    assert max(abs(point.y) for point in points) > 2
