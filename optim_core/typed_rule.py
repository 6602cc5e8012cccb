"""Makes an optimizer out of a typed update rule."""

import math
from dataclasses import replace
from functools import lru_cache

from optim_core.engine.lanes import PARTS
from optim_core.formula import read_rule, symbol_latex, symbol_text
from optim_core.optimizer import Optimizer
from optim_core.optimizers import custom
from optim_core.parameter import BETA1, BETA2, EPS, LR, RHO, WEIGHT_DECAY, Parameter
from optim_core.tape.algebra import Algebra
from optim_core.tape.program import Program

_RATE_NAMES = ("lr", "learning_rate", "step_size", "eta", "alpha")
_FAMILIAR = {
    **dict.fromkeys(("rho", "mu", "momentum", "beta", "gamma", "decay", "decay_rate"), RHO),
    **dict.fromkeys(("beta1", "beta_1", "b1"), BETA1),
    **dict.fromkeys(("beta2", "beta_2", "b2"), BETA2),
    **dict.fromkeys(("eps", "epsilon"), EPS),
    **dict.fromkeys(("weight_decay", "wd", "lambda"), WEIGHT_DECAY),
}


@lru_cache(maxsize=128)
def typed_optimizer(text: str) -> Optimizer:
    """Its state rows are "state:<name>", and its other assigned names are notes, "local:<name>"."""
    rule = read_rule(text)
    rate_name = next((name for name in _RATE_NAMES if name in rule.constants), "lr")
    aheads = [f"ahead:{k}" for k in range(len(rule.look_aheads))]
    states = [f"state:{name}" for name in rule.states]
    notes = [f"local:{name}" for name in rule.locals]
    # Constants are inputs too, because a map gives each lane its own.
    inputs = ["x", "g", "d:", *aheads, *states, *rule.constants]
    g = Algebra(inputs)

    def adopt(names: list[str], roots: list[int]) -> dict[str, int]:
        return dict(zip(names, g.adopt(rule.graph, roots, t=g.graph.symbol("d:")), strict=True))

    probes = adopt([f"probe:{k}" for k in range(len(aheads))], list(rule.look_aheads))
    step = adopt(["x", *states], [rule.x, *rule.states.values()])
    reported = adopt(notes, list(rule.locals.values())) | _parts(g, step["x"])
    tapes = [*({name: node} for name, node in probes.items()), step, step | reported]
    return replace(
        custom.OPTIMIZER,
        equation=rule.latex,
        params=tuple(_parameter(name, name == rate_name) for name in rule.constants),
        state={row: symbol_latex(name) for row, name in zip(states, rule.states, strict=True)},
        notes={row: symbol_latex(name) for row, name in zip(notes, rule.locals, strict=True)},
        program=Program(g, [*inputs, *probes, *notes, *PARTS], tapes),
        look_aheads=len(aheads),
        uses_gradient="g" in g.graph.symbols(*probes.values(), *step.values()),
        rate_name=rate_name,
    )


def _parameter(name: str, is_rate: bool) -> Parameter:
    """A familiar name gets the familiar slider. Only the author knows which values are valid."""
    like = LR if is_rate else _FAMILIAR.get(name, Parameter("", "", 1.0, (-5, 5)))
    return like.but(name=name, symbol=symbol_text(name), at_least=-math.inf, below=math.inf)


def _parts(g: Algebra, new_x: int) -> dict[str, int]:
    """Splits the step into what came from the state, from the gradient and from x itself."""
    terms: dict[int, dict[str, int]] = {}  # for each node that is a sum of such terms
    factors: dict[int, int] = {}  # what multiplies the outermost sum in that node
    for index in g.graph.needed_for([new_x]):
        op, args, leaf = g.graph.nodes[index]
        summed = [terms.get(arg) for arg in args]
        if op == "symbol":
            kind = {"x": "decay", "g": "fresh", "ahead": "fresh", "state": "carried"}.get(
                str(leaf).split(":")[0]
            )
            if kind:
                terms[index] = {kind: index}
        elif op in ("add", "sub") and any(summed):
            left, right = (terms.get(arg, {"fresh": arg}) for arg in args)
            join = g.add if op == "add" else g.sub
            terms[index] = {
                k: join(left.get(k, g.zero), right.get(k, g.zero)) for k in left | right
            }
            if set(left) == {"decay"} and args[1] in factors:
                factors[index] = factors[args[1]]
        elif op in ("mul", "div", "neg") and any(summed):
            side = 0 if summed[0] or op == "div" else 1
            if (inner := summed[side]) is None:
                continue

            def through(node: int, op: str = op, args: tuple = args, side: int = side) -> int:
                return g.apply(op, *args[:side], node, *args[side + 1 :])

            terms[index] = {kind: through(node) for kind, node in inner.items()}
            factors[index] = through(factors.get(args[side], g.one))

    split = terms.get(new_x, {"fresh": new_x})
    rate = g.apply("abs", factors.get(new_x, g.one))
    undo = g.apply("div", g.number(-1), rate)
    return {
        "rate:": rate,
        "fresh:": g.apply("chain", split.get("fresh", g.zero), undo),
        "carried:": g.apply("chain", split.get("carried", g.zero), undo),
        "decay:": g.sub(split.get("decay", g.zero), g.graph.symbol("x")),
    }
