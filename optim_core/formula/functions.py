"""The functions that can be typed: their spellings, their LaTeX and their graph operations."""

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

# An operation and its operands. An int is a node that exists already and a float is a number.
Recipe = int | float | tuple[Any, ...]


class Function(NamedTuple):
    """`latex` is an operator name, or a template with a %s for each argument."""

    latex: str
    recipe: Callable[..., Recipe]
    arguments: int | None = 1  # None is two or more


def _named(name: str, recipe: Callable[..., Recipe], arguments: int = 1) -> Function:
    return Function(rf"\operatorname{{{name}}}", recipe, arguments)


def _op(op: str) -> Callable[..., Recipe]:
    return lambda *operands: (op, *operands)


def _folded(op: str) -> Callable[..., Recipe]:
    return lambda *operands: reduce(_op(op), operands)


def _reciprocal(op: str) -> Callable[..., Recipe]:
    return lambda u: ("div", 1.0, (op, u))


def logarithm(u: Recipe, base: Recipe) -> Recipe:
    return ("div", ("log", u), ("log", base))


def root(u: Recipe, degree: Recipe, odd: bool) -> Recipe:
    """An odd root is real for negative numbers too."""
    exponent = ("div", 1.0, degree)
    return ("mul", ("sign", u), ("pow", ("abs", u), exponent)) if odd else ("pow", u, exponent)


def _asinh(u: Recipe) -> Recipe:
    # Mirroring avoids cancellation for u < 0. `side` is never 0, so the slope at 0 stays right.
    side = ("sign", ("add", ("sign", u), 0.5))
    return ("mul", side, ("log", ("add", ("mul", side, u), _hypot(u, 1.0))))


def _acosh(u: Recipe) -> Recipe:
    return ("log", ("add", u, ("sqrt", ("sub", ("pow", u, 2.0), 1.0))))


def _atanh(u: Recipe) -> Recipe:
    return ("mul", 0.5, ("log", ("div", ("add", 1.0, u), ("sub", 1.0, u))))


def _hypot(u: Recipe, v: Recipe) -> Recipe:
    return ("sqrt", ("add", ("pow", u, 2.0), ("pow", v, 2.0)))


FUNCTIONS = {
    **{op: Function("\\" + op, _op(op)) for op in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{"arc" + op: Function(r"\arc" + op, _op("a" + op)) for op in ("sin", "cos", "tan")},
    **{op: _named(op, _op(op)) for op in ("sign", "sigmoid", "softplus", "erf")},
    **{op: Function("\\" + op, _folded(op), None) for op in ("min", "max")},
    "sigma": _named("sigmoid", _op("sigmoid")),  # σ(u), where σ is not a slider
    "exp": Function(r"\exp", _op("exp")),
    "ln": Function(r"\ln", _op("log")),
    "log": Function(r"\ln", _op("log")),
    "log2": Function(r"\log_{2}", lambda u: logarithm(u, 2.0)),
    "log10": Function(r"\log_{10}", lambda u: logarithm(u, 10.0)),
    "sec": Function(r"\sec", _reciprocal("cos")),
    "csc": Function(r"\csc", _reciprocal("sin")),
    "cot": Function(r"\cot", _reciprocal("tan")),
    "coth": Function(r"\coth", _reciprocal("tanh")),
    "sqrt": Function(r"\sqrt{%s}", _op("sqrt")),
    "cbrt": Function(r"\sqrt[3]{%s}", _op("cbrt")),
    "abs": Function(r"\left|%s\right|", _op("abs")),
    "floor": Function(r"\left\lfloor %s\right\rfloor", _op("floor")),
    "ceil": Function(r"\left\lceil %s\right\rceil", lambda u: ("neg", ("floor", ("neg", u)))),
    "sech": _named("sech", _reciprocal("cosh")),
    "csch": _named("csch", _reciprocal("sinh")),
    "arsinh": _named("arsinh", _asinh),
    "arcosh": _named("arcosh", _acosh),
    "artanh": _named("artanh", _atanh),
    "log1p": _named("log1p", lambda u: ("log", ("add", 1.0, u))),
    "exp2": _named("exp2", lambda u: ("pow", 2.0, u)),
    "expm1": _named("expm1", lambda u: ("sub", ("exp", u), 1.0)),
    "erfc": _named("erfc", lambda u: ("sub", 1.0, ("erf", u))),
    "rsqrt": _named("rsqrt", _reciprocal("sqrt")),
    "square": _named("square", lambda u: ("pow", u, 2.0)),
    "relu": _named("relu", lambda u: ("max", u, 0.0)),
    "heaviside": _named("heaviside", lambda u: ("mul", 0.5, ("add", ("sign", u), 1.0))),
    "atan2": _named("atan2", _op("atan2"), 2),
    "hypot": _named("hypot", _hypot, 2),
    "mod": _named("mod", lambda u, v: ("sub", u, ("mul", v, ("floor", ("div", u, v)))), 2),
    "logaddexp": _named("logaddexp", lambda u, v: ("add", u, ("softplus", ("sub", v, u))), 2),
    "clip": _named("clip", lambda u, low, high: ("min", ("max", u, low), high), 3),
}

_OTHER_SPELLINGS = {
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan arctg",
    "arsinh": "asinh arcsinh",
    "arcosh": "acosh arccosh",
    "artanh": "atanh arctanh",
    "atan2": "arctan2",
    "csc": "cosec",
    "log10": "lg",
    "abs": "fabs absolute realabs",
    "sign": "sgn signum",
    "ceil": "ceiling",
    "cbrt": "cuberoot",
    "max": "maximum fmax",
    "min": "minimum fmin",
    "clip": "clamp",
    "relu": "ramp",
    "sigmoid": "expit logistic logisticsigmoid",
    # These two are operators with a function's spelling; the grammar's builder rewrites them.
    "pow": "pow power",
    "root": "nthroot surd",
}
SPELLINGS = {name: name for name in FUNCTIONS if name != "sigma"} | {
    spelling: name for name, others in _OTHER_SPELLINGS.items() for spelling in others.split()
}
