"""Rewrites the operations that the interpreter lacks in terms of those that it has."""

from optim_core.tape.algebra import Algebra

_LARGEST_MULTIPLIED_POWER = 16  # beyond this, repeated rounding loses to pow()


def lower(g: Algebra, roots: list[int]) -> list[int]:
    lowered: dict[int, int] = {}
    for index in g.graph.needed_for(roots):
        op, args, _ = g.graph.nodes[index]
        lowered[index] = _rewrite(g, op, [lowered[arg] for arg in args]) if args else index
    return [lowered[root] for root in roots]


def _rewrite(g: Algebra, op: str, args: list[int]) -> int:
    u = args[0]
    match op:
        case "pow" if exponent := g.literal(args[1]):
            if exponent == 0.5:
                return g.apply("sqrt", u)
            if exponent % 1 == 0 and abs(exponent) <= _LARGEST_MULTIPLIED_POWER:
                power = _multiplied(g, u, int(abs(exponent)))
                return power if exponent > 0 else g.apply("div", g.one, power)
        case "exp" | "sin" | "cos" | "tanh" | "sech2":
            return g.apply(op, _with_one_factor(g, u, g.one))
        case "sigmoid":
            decay = g.apply("exp", _with_one_factor(g, u, g.number(-1)))
            return g.apply("div", g.one, g.add(g.one, decay))
        case "softplus":
            # max(u, 0) + log(1 + e), with the part of e that 1 + e rounds away put back.
            e = g.apply("exp", g.scale(-1, g.apply("abs", u)))
            total = g.add(g.one, e)
            lost = g.apply("div", g.sub(e, g.sub(total, g.one)), total)
            return g.add(g.apply("max", u, g.zero), g.add(g.apply("log", total), lost))
    return g.apply(op, *args)


def _with_one_factor(g: Algebra, u: int, factor: int) -> int:
    """factor * u, with -v / k as (-1 / k) v, which the instruction multiplies on its way.

    That costs an ulp, so it is for smooth functions only: floor(49 / 49) must stay 1.
    """
    while g.varies(u):
        op, args, _ = g.graph.nodes[u]
        if op == "neg":
            factor, u = g.scale(-1, factor), args[0]
        elif op == "div" and not g.varies(args[1]):
            factor, u = g.apply("div", factor, args[1]), args[0]
        elif op == "mul" and not g.varies(args[0]):
            factor, u = g.mul(factor, args[0]), args[1]
        else:
            break
    return u if factor == g.one else g.apply("mul", factor, u)


def _multiplied(g: Algebra, u: int, count: int) -> int:
    if count == 1:
        return u
    half = _multiplied(g, u, count // 2)
    square = g.apply("mul", half, half)
    return g.apply("mul", square, u) if count % 2 else square
