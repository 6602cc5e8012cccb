"""Exact derivatives of a graph, by the chain rule.

Four operations are born here. `chain(a, b)` is a*b with 0*inf = 0, which gives the tip of a cone
the slope 0. `gate(a, b)` is a*b, and 0 wherever a is, so that the loser of a min or max has no say.
`nonnegative(u)` is NaN below 0, so that log has no slope where it has no value.
`sech2(u)` stands for 1 - tanh(u)^2, which would cancel to 0 on a plateau.
"""

import math
from collections.abc import Callable

from optim_core.tape.algebra import Algebra


def _square(g: Algebra, u: int) -> int:
    return g.apply("mul", u, u)


def _arcsine_slope(g: Algebra, u: int) -> int:
    return g.div(g.one, g.apply("sqrt", g.mul(g.sub(g.one, u), g.add(g.one, u))))


# The slope of f(u), from the argument u and the value f.
_SLOPES: dict[str, Callable[[Algebra, int, int], int]] = {
    "neg": lambda g, u, f: g.number(-1),
    "abs": lambda g, u, f: g.apply("sign", u),
    "sign": lambda g, u, f: g.zero,
    "floor": lambda g, u, f: g.zero,
    "nonnegative": lambda g, u, f: g.one,
    "sqrt": lambda g, u, f: g.apply("div", g.number(0.5), f),
    "cbrt": lambda g, u, f: g.apply("div", g.number(1 / 3), _square(g, f)),
    "exp": lambda g, u, f: f,
    "log": lambda g, u, f: g.div(g.one, g.apply("nonnegative", u)),
    "sigmoid": lambda g, u, f: g.scale(0.25, g.apply("sech2", g.scale(0.5, u))),
    "softplus": lambda g, u, f: g.apply("sigmoid", u),
    "erf": lambda g, u, f: g.scale(
        2 / math.sqrt(math.pi), g.apply("exp", g.scale(-1, _square(g, u)))
    ),
    "sin": lambda g, u, f: g.apply("cos", u),
    "cos": lambda g, u, f: g.scale(-1, g.apply("sin", u)),
    "tan": lambda g, u, f: g.add(g.one, _square(g, f)),
    "asin": lambda g, u, f: _arcsine_slope(g, u),
    "acos": lambda g, u, f: g.scale(-1, _arcsine_slope(g, u)),
    "atan": lambda g, u, f: g.div(g.one, g.add(g.one, _square(g, u))),
    "sinh": lambda g, u, f: g.apply("cosh", u),
    "cosh": lambda g, u, f: g.apply("sinh", u),
    "tanh": lambda g, u, f: g.apply("sech2", u),
    "sech2": lambda g, u, f: g.scale(-2, g.mul(f, g.apply("tanh", u))),
}
_STEEP_AT_ZERO = ("sqrt", "cbrt")


def differentiate(g: Algebra, roots: list[int], variable: str) -> list[int]:
    """The derivative of each root by one symbol, as new nodes of the same graph."""
    slopes: dict[int, int] = {}
    for index in g.graph.needed_for(roots):
        op, args, leaf = g.graph.nodes[index]
        inner = [slopes[arg] for arg in args]
        if all(slope == g.zero for slope in inner):
            slopes[index] = g.one if op == "symbol" and leaf == variable else g.zero
        elif len(args) == 1:
            outer = _SLOPES[op](g, args[0], index)
            slopes[index] = (
                _chain(g, inner[0], outer) if op in _STEEP_AT_ZERO else g.mul(inner[0], outer)
            )
        else:
            slopes[index] = _binary(g, index, *inner)
    return [slopes[root] for root in roots]


def _chain(g: Algebra, a: int, b: int) -> int:
    plain = g.literal(a) is not None or g.literal(b) is not None
    return g.mul(a, b) if plain else g.apply("chain", a, b)


def _gate(g: Algebra, share: int, slope: int) -> int:
    return g.apply("gate", share, slope) if g.literal(slope) is None else g.mul(share, slope)


def _binary(g: Algebra, f: int, da: int, db: int) -> int:
    op, (a, b), _ = g.graph.nodes[f]
    match op:
        case "add":
            return g.add(da, db)
        case "sub":
            return g.sub(da, db)
        case "mul":
            return g.add(g.mul(da, b), g.mul(a, db))
        case "chain":
            return g.add(_chain(g, da, b), _chain(g, a, db))
        case "gate":
            return _gate(g, a, db)
        case "div":
            return g.div(g.sub(da, g.mul(f, db)), b)
        case "atan2":
            return g.div(g.sub(g.mul(b, da), g.mul(a, db)), g.add(_square(g, a), _square(g, b)))
        case "pow":
            by_exponent = g.mul(db, g.apply("chain", f, g.apply("log", a)))
            return g.add(_power_by_base(g, a, b, da), by_exponent)
    # min and max: a tie shares the slope equally, as in PyTorch.
    lead = g.apply("sign", g.apply("sub", *((a, b) if op == "max" else (b, a))))
    return g.scale(0.5, g.add(_gate(g, g.add(g.one, lead), da), _gate(g, g.sub(g.one, lead), db)))


def _power_by_base(g: Algebra, a: int, b: int, da: int) -> int:
    exponent = g.literal(b)
    if exponent is None:
        return _chain(g, g.mul(b, da), g.apply("pow", a, g.sub(b, g.one)))
    if exponent == 1:
        return da
    lower = a if exponent == 2 else g.apply("pow", a, g.number(exponent - 1))
    return g.mul(b, _chain(g, da, lower) if exponent % 1 else g.mul(da, lower))
