"""Rules that no framework has in this form, against NumPy versions of their papers."""

import mpmath
import numpy as np
import pytest
from scipy.optimize import rosen_der, rosen_hess

from tests.core.running import run

ROSENBROCK = "(1 - x)^2 + 100(y - x^2)^2"
START = (-1.2, 1.6)


@pytest.mark.parametrize(("gamma", "eps"), [(0.05, 1e-12), (2.0, 1e-12), (0.5, 300.0)])
def test_sophia(gamma, eps):
    """Liu et al. 2023, Algorithm 3, with the exact diagonal at every step."""
    lr, beta1, beta2 = 0.02, 0.8, 0.9
    path, m, h = [np.array(START)], 0, 0
    for _ in range(50):
        m = beta1 * m + (1 - beta1) * rosen_der(path[-1])
        h = beta2 * h + (1 - beta2) * np.diag(rosen_hess(path[-1]))
        path.append(path[-1] - lr * np.clip(m / np.maximum(gamma * h, eps), -1, 1))
    params = {"lr": lr, "beta1": beta1, "beta2": beta2, "gamma": gamma, "eps": eps}
    np.testing.assert_allclose(run(ROSENBROCK, START, 50, "sophia", params).path, path, atol=1e-9)


@pytest.mark.parametrize("eps", [1e-10, 1e-3, 5.0])
def test_full_matrix_adagrad(eps):
    """Duchi et al. 2011, Figure 2. The first G is singular, so the oracle needs more digits."""
    path, total = [np.array(START)], mpmath.zeros(2)
    with mpmath.workdps(60):
        for _ in range(50):
            g = mpmath.matrix(rosen_der(path[-1]))
            total += g * g.T
            values, axes = mpmath.eigsy(total)
            scales = mpmath.diag([1 / (mpmath.sqrt(abs(value)) + eps) for value in values])
            path.append(path[-1] - 0.05 * np.array(list(axes * scales * axes.T * g), float))
    ours = run(ROSENBROCK, START, 50, "full_adagrad", {"lr": 0.05, "eps": eps})
    np.testing.assert_allclose(ours.path, path, atol=1e-9)


def test_full_matrix_adagrad_stays_on_the_line_of_its_gradients():
    """All gradients are parallel, so it is AdaGrad along that line, whatever the rounding."""
    path = run("(0.6x + 0.8y)^2", (3, 4), 50, "full_adagrad", {"lr": 0.5}).path
    along = run("x^2 + 0y", (5, 0), 50, "adagrad", {"lr": 0.5}).path[:, :1]
    np.testing.assert_allclose(path, along * [0.6, 0.8], atol=1e-4)


def test_adam_without_bias_correction():
    path, m, v = [np.array(START)], 0, 0
    for _ in range(50):
        g = rosen_der(path[-1])
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
        path.append(path[-1] - 0.01 * m / (np.sqrt(v) + 1e-8))
    ours = run(ROSENBROCK, START, 50, "adam", {"lr": 0.01, "bias_correction": 0})
    np.testing.assert_allclose(ours.path, path, atol=1e-9)


@pytest.mark.parametrize(("lr", "damping"), [(1, 0), (0.5, 0), (1, 7)])
def test_newton(lr, damping):
    path = [np.array(START)]
    for _ in range(30):
        matrix = rosen_hess(path[-1]) + damping * np.eye(2)
        path.append(path[-1] - lr * np.linalg.solve(matrix, rosen_der(path[-1])))
    ours = run(ROSENBROCK, START, 30, "newton", {"lr": lr, "damping": damping})
    np.testing.assert_allclose(ours.path, path, atol=1e-9)


@pytest.mark.parametrize(
    ("formula", "damping", "end"),
    [
        ("x^2 - y^2", 0, (0, 0)),  # raw Newton goes to a saddle
        ("-x^2 - 3y^2", 0, (0, 0)),
        ("1e200 (x^2 + xy + y^2)", 0, (0, 0)),
        ("1e-200 (x^2 + xy + y^2)", 0, (0, 0)),
        ("x^2 + 1e-20 y^2", 0, (0, 0)),  # badly scaled is not singular
        # Singular: the pseudo-inverse takes the shortest step that the quadratic allows.
        ("x^2 + y", 0, (0, 2)),
        ("(x + y)^2", 0, (-0.5, 0.5)),
        ("(0.1x + 0.7y)^2", 0, (0.7, -0.1)),
        ("x + 2y", 0, (1, 2)),
        ("x + 2y", 2, (0.5, 1)),
        ("x^2 - y^2", 2, (0.5, 2)),  # damping cancels the negative curvature exactly
    ],
)
def test_newtons_first_step(formula, damping, end):
    path = run(formula, (1, 2), 1, "newton", {"damping": damping}).path
    np.testing.assert_allclose(path[1], end, atol=1e-12)
