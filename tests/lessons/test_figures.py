"""The lessons' figures against values found without the app: closed forms and plain NumPy."""

import math

import numpy as np
import pytest
from scipy.optimize import minimize_scalar

import ravine
from ravine.lessons.facts import measure
from ravine.lessons.lesson import lessons
from ravine.lessons.telling import told
from ravine.wording import Words


def descent_steps(curvatures, start, rate):
    """Gradient descent on a quadratic, until the loss is a millionth of its start."""
    h, x, t = np.array(curvatures), np.array(start), np.arange(2000)[:, None]
    loss = (h * (x * (1 - rate * h) ** t) ** 2).sum(axis=1)
    return int(np.argmax(loss < 1e-6 * loss[0]))


def heavy_ball(curvatures, start, rate, rho, steps):
    h, x, v, path = np.array(curvatures), np.array(start, float), 0, []
    for _ in range(steps):
        v = rho * v + h * x
        path.append(x := x - rate * v)
    return np.array(path)


def well(low, high):
    return minimize_scalar(lambda x: (x**2 - 1) ** 2 - 0.3 * x, bounds=(low, high)).fun


def race_loss(rate, rho):
    x, y = heavy_ball((0.1, 2), (-7, 2), rate, rho, 30)[-1]
    return x**2 / 20 + y**2


EXPECTED = {
    "convexity/2": {"loss": well(-2, -0.5), "lower": well(0.5, 2)},
    "threshold/1": {"curvature": 4, "shrinks": -0.6, "grows": -1.4, "y": -2 * 1.4**20},
    "threshold/2": {"limit": 0.5, "near": descent_steps((0.2, 4), (-5, -2), 0.495)},
    "conditioning/1": {"steps": descent_steps((1 / 5, 1), (-5.2, 2.4), 1.67)},
    "conditioning/2": {"steps": descent_steps((1 / 50, 1), (-5.2, 2.4), 1.96)},
    "batches/2": {"few": 40 * 4, "many": 40 * 64},
    "momentum/1": {"gd": 67, "momentum": 124},
    "momentum/2": {"gd": 307, "momentum": 130},
    "momentum/3": {"gd": well(-2, -0.5), "momentum": well(0.5, 2)},
    "nesterov/1": {"momentum_y": heavy_ball((0.2, 4), (-5, -2), 0.1, 0.9, 150)[:, 1].max()},
    "nesterov/2": {"round_ahead": 3.8 / 2.8, "round_plain": 3.8, "limit": 3.8 / 2.8 / 4},
    "conjugate/1": {"turn": 90},
    "conjugate/2": {"cg": 2},
    "saddles/1": {"gd": math.ceil(math.log(1e6, 1.02)), "momentum": 140, "adam": 77, "rmsprop": 72},
    "saddles/3": {"minima": 4, "saddles": 8, "maxima": 4},
    "plateaus/2": {"limit": 2 / (2 + 1 / 200)},
    "axes/1": {"adagrad": 7, "gd": 67, "adam": 122},
    "axes/2": {"adagrad": 92, "gd": 67, "adam": 124, "angle": 45},
    "adaptive/1": {"first": 0.1 * math.sqrt(2)},
    "adaptive/2": {"leaves": 52, "swing": 0.4 / 2},
    "adaptive/3": {"times": math.sqrt(1e-4 / 1e-6)},
    "adam/1": {"gd_ratio": (4 * 2) / (0.2 * 5), "along": 0.3},
    "adam/2": {"times": (1 - 0.9) / math.sqrt(1 - 0.999)},
    "fair_races/1": {"gd": race_loss(0.1, 0), "momentum": race_loss(0.1, 0.9)},
    "fair_races/2": {"gd": race_loss(0.95, 0), "momentum": race_loss(0.95, 0.9)},
    "cliffs/1": {"wall": 3 * 20 / 4 + (1.5 - 0.4) / 5},  # the sigmoid's steepest slope is 1/4
    "cliffs/2": {"longest": 0.36 * 1},
    "newton/1": {"newton": 1},
}


@pytest.mark.parametrize("place", EXPECTED)
def test_figures_agree_with_independent_values(place):
    lesson, number = place.split("/")
    scene = lessons()[lesson].scene(int(number))
    values = measure(scene.facts, ravine.run(scene.staged(Words())))
    assert {name: values[name] for name in EXPECTED[place]} == pytest.approx(EXPECTED[place], 1e-3)


def test_figures_reach_the_prose():
    assert "y\u00a0=\u00a0−1673" in told("threshold", 1, "en")["explain"]
    assert "3.16 倍" in told("adam", 2, "zh")["explain"]


def test_one_in_a_thousand_stationary_points_of_ten_cosines_is_a_minimum():
    corners = np.pi * np.indices([2] * 10).reshape(10, -1)  # one period's stationary points
    assert (-np.cos(corners) > 0).all(axis=0).mean() == pytest.approx(1e-3, rel=0.03)


def test_a_random_hessian_in_many_dimensions_is_nearly_always_a_saddles():
    matrices = np.random.default_rng(0).normal(size=(2000, 10, 10))
    curvatures = np.linalg.eigvalsh(matrices + matrices.swapaxes(1, 2))
    assert ((curvatures[:, 0] < 0) & (curvatures[:, -1] > 0)).mean() > 0.99


def test_momentum_tuned_to_the_valley_takes_steps_in_proportion_to_the_root_of_kappa():
    def steps(kappa):
        root = math.sqrt(kappa)
        params = {"lr": 4 / (1 + 1 / root) ** 2, "rho": ((root - 1) / (root + 1)) ** 2}
        surface, runner = {"id": "ellipse", "params": {"kappa": kappa}}, {"optimizer": "momentum"}
        scenario = {"surface": surface, "steps": 2000, "runners": [runner | {"params": params}]}
        return ravine.run(scenario).runners[0].settled_step

    assert 10 <= steps(10_000) / steps(100) < 14  # gradient descent would take 100 times as many


def test_bfgs_never_steps_uphill_and_newton_does():
    _, newton, bfgs = ravine.run(lessons()["newton"].scene(3).staged(Words())).runners
    assert np.diff(bfgs.loss).max() <= 0 < np.diff(newton.loss).max()
