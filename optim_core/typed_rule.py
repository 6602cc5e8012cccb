"""Makes an optimizer out of a typed update rule."""

import math
import re
from dataclasses import replace
from functools import lru_cache

from optim_core.engine.lanes import PARTS
from optim_core.formula import read_rule, symbol_latex, symbol_text
from optim_core.formula.readings import RuleLine
from optim_core.optimizer import Optimizer
from optim_core.optimizers import custom
from optim_core.parameter import BETA1, BETA2, EPS, LR, RHO, WEIGHT_DECAY, Parameter
from optim_core.step_parts import StepParts
from optim_core.tape.algebra import Algebra
from optim_core.tape.program import Program

STEP_NUMBER = "step:t"  # a row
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
    """Its state rows are "state:<name>". Notes hold the step number and other lines' results."""
    rule = read_rule(text)
    rate_name = next((name for name in _RATE_NAMES if name in rule.constants), "lr")
    aheads = [f"ahead:{k}" for k in range(len(rule.look_aheads))]
    states = {f"state:{name}": node for name, node in rule.states.items()}
    # Constants are inputs too, because a map gives each lane its own.
    inputs = ["x", "g", "d:", *aheads, *states, *rule.constants]
    g = Algebra(inputs)
    every = list(range(len(rule.graph.nodes)))
    adopted = g.adopt(rule.graph, every, t=g.graph.symbol("d:"))
    parts = StepParts(g, adopted[rule.x])

    # Where the driver's record has each value that a line reads or leaves.
    before = {name: f"{name}-" for name in ("x", *states)}
    slots = {node: name for name, node in {**states, "x": rule.x}.items()}
    for name in rule.graph.symbols(*every):
        slots[rule.graph.symbol(name)] = STEP_NUMBER if name == "t" else before.get(name, name)
    notes = {STEP_NUMBER: ("t", g.graph.symbol("d:"))}
    worked = []
    for number, line in enumerate(rule.lines):
        if line.node not in slots:
            slots[line.node] = f"line:{number}"
            notes[slots[line.node]] = (line.target, adopted[line.node])
        marks = [
            "rate" if slots[node] == rate_name else parts.part_of(adopted[node], adopted[line.node])
            for node, _ in line.operands
        ]
        worked.append(_worked_line(line, slots, marks))

    probes = {f"probe:{k}": adopted[node] for k, node in enumerate(rule.look_aheads)}
    step = {name: adopted[node] for name, node in {"x": rule.x, **states}.items()}
    reported = {row: node for row, (_, node) in notes.items()} | parts.rows()
    tapes = [*({name: node} for name, node in probes.items()), step, step | reported]
    return replace(
        custom.OPTIMIZER,
        equation=rule.latex,
        worked=tuple(worked),
        params=tuple(_parameter(name, name == rate_name) for name in rule.constants),
        state={row: symbol_latex(name) for row, name in zip(states, rule.states, strict=True)},
        notes={row: symbol for row, (symbol, _) in notes.items()},
        program=Program(g, [*inputs, *probes, *notes, *PARTS], tapes),
        look_aheads=len(aheads),
        uses_gradient="g" in g.graph.symbols(*probes.values(), *step.values()),
        rate_name=rate_name,
    )


def _worked_line(line: RuleLine, slots: dict[int, str], marks: list[str | None]) -> tuple[str, str]:
    def filled(texts: list[str]) -> str:
        marked = [rf"\{m}{{{text}}}" if m else text for m, text in zip(marks, texts, strict=True)]
        return re.sub(r"<(\d+)>", lambda found: f"{{{marked[int(found[1])]}}}", line.template)

    symbols = filled([latex for _, latex in line.operands])
    numbers = filled([f"<{slots[node]}>" for node, _ in line.operands])
    return f"<{slots[line.node]}> = {numbers}", rf"{line.target} \leftarrow {symbols}"


def _parameter(name: str, is_rate: bool) -> Parameter:
    """A familiar name gets the familiar slider. Only the author knows which values are valid."""
    like = LR if is_rate else _FAMILIAR.get(name, Parameter("", "", 1.0, (-5, 5)))
    return like.but(name=name, symbol=symbol_text(name), at_least=-math.inf, below=math.inf)
