"""Steepest descent, conjugate gradient and BFGS, and what they cost."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize
from scipy.optimize import rosen, rosen_der

import ravine
from tests.core.running import explain, run, scenario

ROSENBROCK = "(1 - x)^2 + 100(y - x^2)^2"
START = (-1.2, 1.0)
WINDOW = [-2, 2, -2, 2]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    condition=st.floats(0, 4),
    angle=st.floats(0, np.pi),
    height=st.integers(-30, 30),
    distance=st.integers(-12, 12),
    bearing=st.floats(0, 2 * np.pi),
    centre=st.sampled_from([0, 0.3, -40]),
    floor=st.sampled_from([0, 1, -1e6]),
)
def test_cg_ends_any_positive_definite_quadratic_in_two_steps(
    condition, angle, height, distance, bearing, centre, floor
):
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    (a, b), (_, c) = 10.0**height * turn @ np.diag([1, 10**condition]) @ turn.T
    radius = 10.0**distance
    params = {"a": a, "b": b, "c": c, "m": centre * radius, "k": floor * a * radius**2}
    surface = {"formula": "a(x-m)^2 + 2b(x-m)(y-m) + c(y-m)^2 + k", "params": params}
    start = radius * (centre + np.array([np.cos(bearing), np.sin(bearing)]))
    end = ravine.endpoints(scenario(surface, start, 2, "cg"), [start])[0]
    np.testing.assert_allclose(end / radius, centre, atol=1e-7)


@pytest.mark.parametrize("formula", [ROSENBROCK, "x^2 + 9y^2 + xy", "cosh(x - y) + y^4 + sin(x)"])
def test_steepest_descent_turns_at_right_angles(formula):
    ours = run(formula, START, 6, "steepest")
    steps = np.diff(ours.path, axis=0)
    steps /= np.linalg.norm(steps, axis=1, keepdims=True)
    np.testing.assert_allclose((steps[1:] * steps[:-1]).sum(axis=1), 0, atol=1e-7)
    assert (np.diff(ours.loss) < 0).all()


def test_cg_follows_polak_and_ribiere():
    path = run(ROSENBROCK, START, 12, "cg").path
    gradients = [rosen_der(point) for point in path]
    direction = -gradients[0]
    for step, g, new in zip(np.diff(path, axis=0), gradients, gradients[1:], strict=False):
        np.testing.assert_allclose(
            step / np.linalg.norm(step), direction / np.linalg.norm(direction), atol=1e-7
        )
        direction = max(0, new @ (new - g) / (g @ g)) * direction - new


def test_bfgs_takes_wolfe_steps_along_scipys_directions():
    told = explain(ROSENBROCK, START, 25, "bfgs")
    path, inverse = told.rows["x"], optimize.BFGS(init_scale=1.0, min_curvature=0.0)
    inverse.initialize(2, "inv_hess")
    for old, new, alpha in zip(path, path[1:], told.alpha[1:], strict=False):
        step, g = new - old, rosen_der(old)
        np.testing.assert_allclose(step, -alpha * inverse.dot(g), rtol=1e-7, atol=1e-12)
        assert rosen(new) <= rosen(old) + 1e-4 * g @ step
        assert abs(rosen_der(new) @ step) <= 0.9 * abs(g @ step)
        inverse.update(step, rosen_der(new) - g)


@pytest.mark.parametrize("optimizer", ["cg", "bfgs"])
def test_it_solves_rosenbrock_and_stays(optimizer):
    path = run(ROSENBROCK, START, 300, optimizer).path
    np.testing.assert_allclose(path[60:], np.ones((241, 2)), atol=1e-9)


@pytest.mark.parametrize("optimizer", ["steepest", "cg", "bfgs"])
@pytest.mark.parametrize(
    "formula",
    [
        "|x| + 3|y|",
        "x^2 - ln(x + 2) + y^2 - ln(3 - y)",
        "x^2 + y^2 - 3cos(7x) - 3cos(5y)",
        "-exp(-9x^2 - 20y^2)",
        "sqrt(x^2 + y^2)",
    ],
)
@pytest.mark.parametrize("noise", [0, 2])
def test_a_search_never_climbs_or_leaves_the_domain(optimizer, formula, noise):
    ours = run({"formula": formula, "window": WINDOW}, START, 60, optimizer, noise=noise)
    assert len(ours.loss) == 61
    assert (np.diff(ours.loss) <= 1e-11 * np.abs(ours.loss[:-1])).all()
    assert ours.loss[-1] < ours.loss[0]


@pytest.mark.parametrize("optimizer", ["steepest", "cg", "bfgs"])
def test_a_search_at_a_stationary_point_stays(optimizer):
    assert not run("x^2 - y^2", (0, 0), 5, optimizer).path.any()


@pytest.mark.parametrize(
    ("optimizer", "rule", "per_step"),
    [
        ("adam", None, (0, 1, 0)),
        ("nesterov", None, (0, 1, 0)),
        ("newton", None, (0, 1, 1)),
        ("sophia", None, (0, 1, 1)),
        ("custom", "x -= lr*grad(x - lr*g)", (0, 2, 0)),
        ("custom", "v = rho*v + grad(x - lr*rho*v)\nx -= lr*v", (0, 1, 0)),
        ("custom", "x -= lr*x", (0, 0, 0)),
    ],
)
def test_evaluations_of_a_rule_without_a_search(optimizer, rule, per_step):
    counts = run(ROSENBROCK, START, 9, optimizer, {"lr": 1e-4}, {"rule": rule}).evaluations
    np.testing.assert_array_equal(counts, np.outer(per_step, range(10)))


@pytest.mark.parametrize("optimizer", ["steepest", "cg", "bfgs"])
def test_every_trial_of_a_search_is_counted_and_real(optimizer):
    told = explain(ROSENBROCK, START, 9, optimizer)
    path, tried = told.rows["x"], sum(map(len, told.trials))
    for old, new, alpha, trials in zip(path, path[1:], told.alpha[1:], told.trials, strict=False):
        losses = [rosen(old + trial / alpha * (new - old)) for trial in trials[:, 0]]
        np.testing.assert_allclose(trials[:, 1], losses, rtol=1e-9)
    counts = run(ROSENBROCK, START, 9, optimizer).evaluations
    assert [count[-1] for count in counts] == [9 + tried, 9 + tried, 0]
