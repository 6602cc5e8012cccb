import numpy as np
import pytest

from optim_core.errors import InputError
from optim_core.formula import read_loss, read_model
from tests.formula.evaluation import X, Y, assert_same, evaluate, python_value

FEATURE = np.linspace(0.2, 1.7, len(X))


@pytest.mark.parametrize(
    ("typed", "variables", "means"),
    [
        ("w*x + b", ("w", "b"), "x*u + y"),
        ("y = mx + c", ("m", "c"), "x*u + y"),
        ("y = a sin(b x)", ("a", "b"), "x*sin(y*u)"),
        ("f(x) = w2 tanh(w1 x)", ("w₁", "w₂"), "y*tanh(x*u)"),
        (r"h_\theta(x) = \theta_1 x + \theta_0", ("θ₀", "θ₁"), "y*u + x"),
        ("theta0 + theta1 X", ("θ₀", "θ₁"), "x + y*u"),
        ("A e^(-kt)", ("A", "k"), "x*exp(-y*u)"),
        ("ŷ = σ(wx_i + b)", ("w", "b"), "1/(1 + exp(-x*u - y))"),
        ("def f(x, slope, offset):\n  return offset + slope*x", ("slope", "offset"), "x*u + y"),
        ("z = wx + b; z^2", ("w", "b"), "(x*u + y)**2"),
    ],
)
def test_models(typed, variables, means):
    reading = read_model(typed)
    assert (reading.variables, reading.constants) == (variables, ())
    actual = evaluate(reading.graph, reading.root, {"x": X, "y": Y, "input": FEATURE})
    assert_same(actual, python_value(means, u=FEATURE))


@pytest.mark.parametrize(
    ("typed", "means"),
    [
        ("(p - y)^2", "(x - y)**2"),
        ("|yhat - y|", "abs(x - y)"),
        (r"\ell(\hat y, y) = \frac12(\hat{y} - 2y)^2", "(x - 2*y)**2/2"),
        ("max(0, 1 - yŷ)", "max(0, 1 - x*y)"),
        ("-y log p - (1-y) log(1-p)", "-y*log(x) - (1-y)*log(1-x)"),
        ("e = pred - target; e^3", "(x - y)**3"),
        ("y_pred - y_true", "x - y"),
    ],
)
def test_losses(typed, means):
    reading = read_loss(typed)
    actual = evaluate(reading.graph, reading.root, {"prediction": X, "target": Y})
    assert_same(actual, python_value(means))


@pytest.mark.parametrize(
    ("read", "typed", "code"),
    [
        (read_model, "w + b", "model_no_feature"),
        (read_model, "w x", "model_parameters"),
        (read_model, "ax^2 + bx + c", "model_parameters"),
        (read_model, "wx + y", "model_uses_target"),
        (read_model, "a x2 + b", "formula_ambiguous"),
        (read_loss, "(p - x)^2", "loss_unknown_name"),
        (read_loss, "y^2", "loss_no_prediction"),
    ],
)
def test_refusals(read, typed, code):
    with pytest.raises(InputError) as caught:
        read(typed)
    assert caught.value.code == code
