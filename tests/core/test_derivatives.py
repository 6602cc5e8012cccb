"""Value, gradient and Hessian on the tape, against SymPy's derivatives evaluated by mpmath."""

import random

import mpmath
import numpy as np
import pytest
import sympy

from optim_core.graph import BINARY, UNARY
from optim_core.surface import Surface, with_derivatives
from optim_core.tape.algebra import Algebra
from tests.core.running import surface

X, Y, K = sympy.symbols("x y k")
NAN, INF = np.nan, np.inf
SAME_NAME = "sqrt exp log erf sin cos tan asin acos atan sinh cosh tanh atan2".split()  # noqa: SIM905
# Each takes `at`, an expression's value at the point, to pick the smooth piece that holds there.
ORACLE = {name: lambda at, *u, name=name: getattr(sympy, name)(*u) for name in SAME_NAME} | {
    "neg": lambda at, u: -u,
    "abs": lambda at, u: u * int(mpmath.sign(at(u))),
    "sign": lambda at, u: sympy.Integer(int(mpmath.sign(at(u)))),
    "floor": lambda at, u: sympy.Integer(int(mpmath.floor(at(u)))),
    "cbrt": lambda at, u: sympy.cbrt(u) if at(u) > 0 else -sympy.cbrt(-u),
    "sigmoid": lambda at, u: 1 / (1 + sympy.exp(-u)),
    "softplus": lambda at, u: sympy.log(1 + sympy.exp(u)),
    "add": lambda at, u, v: u + v,
    "sub": lambda at, u, v: u - v,
    "mul": lambda at, u, v: u * v,
    "div": lambda at, u, v: u / v,
    "pow": lambda at, u, v: u**v,
    "min": lambda at, u, v: min(u, v, key=at),
    "max": lambda at, u, v: max(u, v, key=at),
}
OPS = sorted(UNARY | BINARY)
ARITHMETIC = ["add", "sub", "mul", "div", "pow", "neg"]


class NotSmooth(Exception):
    pass


def random_case(chance, outermost):
    """A program, a point, and the exact value, gradient and Hessian there."""
    point = {symbol: chance.uniform(-1.5, 1.5) for symbol in (X, Y, K)}
    g = Algebra(inputs=("x", "y"))

    def at(expression):
        value = sympy.lambdify(list(point), expression, "mpmath")(*map(mpmath.mpf, point.values()))
        if isinstance(value, mpmath.mpc | complex) or not abs(value) < 1e4:
            raise NotSmooth
        return value

    built = [(g.graph.symbol(symbol.name), symbol) for symbol in (X, Y, K, X, Y)]
    numbers = [(g.number(n), sympy.Rational(n)) for n in (2, 3, -1, -2, 0.5, 1.5, 1, 5)]
    inner = [chance.choice(chance.choice([OPS, ARITHMETIC, ARITHMETIC])) for _ in range(4)]
    for op in [*inner, outermost, chance.choice(ARITHMETIC[:3])]:
        operands = [chance.choice(built[-2:])]
        if op in BINARY:
            operands.append(chance.choice(chance.choice([built, built, numbers])))
            chance.shuffle(operands)
        nodes, expressions = zip(*operands, strict=True)
        expression = ORACLE[op](at, *expressions)
        if expression.has(sympy.zoo, sympy.nan) or abs(at(expression)) < 1e-3:
            raise NotSmooth
        if op in ("asin", "acos") and abs(at(expressions[0])) > 0.99:
            raise NotSmooth
        if op == "pow" and g.literal(nodes[1]) is None and at(expressions[0]) < 0:
            raise NotSmooth
        built.append((g.apply(op, *nodes), expression))
    root, f = built[-1]
    exact = [f, f.diff(X), f.diff(Y), f.diff(X, X), f.diff(X, Y), f.diff(X, Y), f.diff(Y, Y)]
    ours = Surface(with_derivatives(g, root), {"k": point[K]})
    return ours, (point[X], point[Y]), [float(at(expression)) for expression in exact], f


def everything(ours, point):
    return [float(ours.values(point)), *ours.gradients(point), *ours.hessians(point).ravel()]


@pytest.mark.parametrize("op", OPS)
def test_random_expressions(op):
    chance, checked = random.Random(op), 0
    while checked < 6:
        try:
            with mpmath.workdps(40):
                ours, point, exact, formula = random_case(chance, op)
        except (NotSmooth, ZeroDivisionError):
            continue
        scale = max(1, *np.abs(exact))
        np.testing.assert_allclose(
            everything(ours, point), exact, 0, 1e-10 * scale, err_msg=str(formula)
        )
        checked += 1


@pytest.mark.parametrize(
    ("formula", "point", "value", "gradient"),
    [
        # A kink has the slope that PyTorch gives it, and the tip of a cone has none.
        ("|x| + |y|", (0, -1), 1, (0, -1)),
        ("max(x, y)", (2, 2), 2, (0.5, 0.5)),
        ("min(x, 3y)", (3, 1), 3, (0.5, 1.5)),
        ("sqrt(x^2 + y^2)", (0, 0), 0, (0, 0)),
        ("exp(-2 sqrt(x^2 + y^2))", (0, 0), 1, (0, 0)),
        ("(x^2 + y^2)^0.75", (0, 0), 0, (0, 0)),
        ("|x|^1.5 + y", (0, 1), 1, (0, 1)),
        ("floor(x) + sign(y)", (1, 0), 1, (0, 0)),
        ("sqrt(max(x, 0)) + y", (-1, 1), 1, (0, 1)),
        ("min(1/x^2, 4) + y", (0, 1), 5, (0, 1)),
        # Poles, and an edge.
        ("1/x + y", (0, 1), INF, (-INF, 1)),
        ("x^-2 + y", (0, 1), INF, (-INF, 1)),
        ("ln(x) + y", (0, 1), -INF, (INF, 1)),
        ("sqrt(x) + y", (0, 1), 1, (INF, 1)),
        # No value: nothing may turn it into a number.
        ("ln(x) + y", (-1, 1), NAN, (NAN, 1)),
        ("sqrt(x) + y", (-1, 1), NAN, (NAN, 1)),
        ("x^y", (-2, 0.5), NAN, (NAN, NAN)),
        ("max(sqrt(x), y)", (-1, 1), NAN, (NAN, NAN)),
        ("min(y, sqrt(x))", (-1, 1), NAN, (NAN, NAN)),
        ("asin(x) + y", (2, 1), NAN, (NAN, 1)),
        # Negative bases, and tails where a careless form overflows or cancels.
        ("x^3 + y^20", (-2, -1), -7, (12, -20)),
        ("cbrt(x) + y", (-8, 0), -2, (1 / 12, 1)),
        ("x^y", (0, 2), 0, (0, 0)),
        ("tanh(x) + y", (30, 0), 1, (4 * np.exp(-60), 1)),
        ("tanh(x) + y", (-900, 0), -1, (0, 1)),
        ("sigmoid(x) + sigmoid(y)", (-900, 40), 1, (0, np.exp(-40))),
        ("softplus(x) + softplus(y)", (900, -900), 900, (1, 0)),
        ("softplus(x) + y", (-50, 0), np.exp(-50), (np.exp(-50), 1)),
    ],
)
def test_kinks_poles_and_tails(formula, point, value, gradient):
    np.testing.assert_allclose(everything(surface(formula), point)[:3], [value, *gradient], 1e-14)


@pytest.mark.parametrize(
    ("formula", "hessian"),
    [
        ("x^2 + y^3 + xy", [[2, 1], [1, 0]]),
        ("x^1 + y^0", [[0, 0], [0, 0]]),
        ("|x|^2.5 + y^2", [[0, 0], [0, 2]]),
        ("softplus(x) + sigmoid(y)", [[0.25, 0], [0, 0]]),
        ("x^k + y^k", [[2, 0], [0, 2]]),
    ],
)
def test_hessians_at_the_origin(formula, hessian):
    np.testing.assert_allclose(surface(formula, k=2).hessians((0, 0)), hessian, atol=1e-15)
