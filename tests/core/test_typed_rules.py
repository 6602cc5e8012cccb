"""Typed rules, against built-ins and against the same lines in Python."""

import numpy as np
import pytest
from scipy.optimize import rosen_der

from optim_core.optimizers.custom import STARTERS
from tests.core.running import run

ROSENBROCK = "(1 - x)^2 + 100(y - x^2)^2"
START = (-1.2, 1.6)


def typed(rule, steps=40, runner=None, **params):
    return run(ROSENBROCK, START, steps, "custom", params, {"rule": rule, **(runner or {})})


@pytest.mark.parametrize("runner", [{}, {"clip": 3.0}, {"schedule": "cosine"}])
@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("adam", {"lr": 0.05, "beta1": 0.8, "beta2": 0.97, "eps": 1e-4}),
        ("momentum", {"lr": 5e-4, "rho": 0.7}),
    ],
)
def test_a_starter_equals_the_built_in(name, params, runner):
    built_in = run(ROSENBROCK, START, 50, name, params, runner).path
    np.testing.assert_allclose(typed(STARTERS[name], 50, runner, **params).path, built_in, 0, 1e-11)


def test_the_wrong_sign_climbs():
    assert (np.diff(typed("x += lr*g", lr=1e-5).loss) > 0).all()


def test_pytorchs_nesterov_visits_the_textbooks_look_ahead_points():
    textbook = typed(STARTERS["textbook_nesterov"], lr=4e-4, rho=0.8).path
    look_ahead = textbook + 0.8 * np.diff(textbook, axis=0, prepend=textbook[:1])
    built_in = run(ROSENBROCK, START, 40, "nesterov", {"lr": 4e-4, "rho": 0.8}).path
    np.testing.assert_allclose(built_in, look_ahead, atol=1e-12)
    assert np.abs(built_in - textbook).max() > 0.01


@pytest.mark.parametrize(
    ("rule", "params"),
    [
        (STARTERS["rmsprop_eps_inside"], {"lr": 0.01, "rho": 0.8, "eps": 0.1}),
        ("x -= lr*grad(x - lr*g)", {"lr": 3e-4}),
        (
            "a = grad(x - lr*g/2)\nb = grad(x - lr*a/2)\nc = grad(x - lr*b)\n"
            "x -= lr*(g + 2*a + 2*b + c)/6",
            {"lr": 3e-4},
        ),
        ("c = a\na = b\nb = c + g\nx -= lr*(a + 2*b)", {"lr": 1e-5}),  # states swap
        ("x -= lr*b\nb = a\na = g", {"lr": 1e-4}),  # a delay line
        ("c = x\nx -= lr*g - rho*(x - a)*min(t - 1, 1)\na = c", {"lr": 3e-4, "rho": 0.5}),
        ("a = a + g\nb = b + g\nx -= lr*(a + b)", {"lr": 1e-6}),
        ("x -= lr*(g + a + b)\na = g*2\nb = g*2", {"lr": 1e-4}),  # two states, one value
        ("x -= lr*g - 0.01*(a - x)\na = x", {"lr": 1e-4}),  # a state equal to the new x
        ("x -= lr*(g + a)\na = 3", {"lr": 1e-4}),
        ("x -= 0.01", {}),
        ("x = 0.5", {}),
        ("x = x", {}),
        ("x -= lr*sign(g)/sqrt(t)", {"lr": 0.05}),
        ("x -= lr*g/t^k", {"lr": 1e-3, "k": 0.6}),
        ("a = rho*a + 1\nx -= lr*g/a", {"lr": 1e-3, "rho": 0.6}),  # a state that ignores the run
        ("h = decay*h + g\nd = rate*h\nx -= d", {"decay": 0.5, "rate": 1e-4}),
        ("x -= alpha*g*h*d", {"alpha": 1e-4, "h": 2, "d": 1.5}),
        ("rate = lr/t\ndecay = 0.01*x\nx -= rate*g + decay", {"lr": 1e-3}),
        ("size = size + g^2\nfresh = g/sqrt(size)\nx -= lr*fresh", {"lr": 0.1}),
    ],
)
def test_a_rule_does_what_its_lines_do_in_python(rule, params):
    names = {"sqrt": np.sqrt, "sign": np.sign, "grad": rosen_der, **params}
    names = dict.fromkeys(["a", "b", "h", "r", "size"], 0.0) | names
    path = [np.array(START)]
    code = rule.replace("^", "**").replace("x -= ", "x = x - (")
    code = "\n".join(line + ")" * line.startswith("x = x - (") for line in code.split("\n"))
    for t in range(1, 41):
        names |= {"x": path[-1], "g": rosen_der(path[-1]), "t": t}
        exec(code, names)
        path.append(np.broadcast_to(names["x"], 2))
    np.testing.assert_allclose(typed(rule, **params).path, path, atol=1e-10)
