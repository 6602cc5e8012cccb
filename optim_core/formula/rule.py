"""Reads an update rule: element-wise assignments that are carried out in order."""

import re
from collections import Counter

from optim_core import limits
from optim_core.errors import InputError
from optim_core.formula.definition import Assignment, assignment
from optim_core.formula.names import canonical, parts, symbol_latex, symbol_text, timed
from optim_core.formula.readings import RuleLine, RuleReading
from optim_core.formula.syntax import parse
from optim_core.formula.translate import Binding, Translator, Value
from optim_core.formula.tree import Expr, Statement
from optim_core.formula.words import Vocabulary, ambiguous
from optim_core.graph import Graph

_POSITIONS = ("x", "theta", "w", "param", "params", "weight", "weights", "W", "X", "p")
_GRADIENTS = ("g", "grad", "grads", "dx", "dw", "dW", "dtheta")
_HYPERPARAMETERS = (
    "lr learning_rate learningrate rate step step_size stepsize momentum mom decay decay_rate "
    "weight_decay wd damping dampening friction threshold max_norm scale warmup lam lambd lmbda"
)
_VOCABULARY = Vocabulary(
    frozenset([*_POSITIONS, *_GRADIENTS, "t", *_HYPERPARAMETERS.split()]), for_rule=True
)


def read_rule(text: str) -> RuleReading:
    return _Rule(text).reading()


def _as_assignment(statement: Statement) -> Assignment:
    targets = statement.targets
    if statement.header or not statement.value or len(targets) != 1 or targets[0].kind != "name":
        raise InputError("rule_not_assignment", statement.start)
    return assignment(targets[0], statement.operator, statement.value)


class _Rule:
    def __init__(self, text: str) -> None:
        self._text = text
        statements = parse(text, _VOCABULARY)
        self._lines = [_as_assignment(s) for s in statements if not _is_wrapping(s)]
        self._translator = Translator(text, self._look_up, self._gradient_at)
        self._graph = self._translator.graph
        self._trees = [tree for line in self._lines for tree in line]
        self._uses = [use for tree in self._trees for use in tree.names()]
        # m_t is m at a step only beside an m_{t-1}: lr_t = lr * … defines a name of its own.
        self._sequences = {stem for use in self._uses for stem, lag in [timed(use.text)] if lag}
        self._sequences |= {"x", "theta", "w", "g", "m", "v"}
        self._roles: dict[str, str] = {}
        self._roles = self._find_roles()
        self._new_step = {self._key(line.target): self._step(line.target) for line in self._lines}
        self._first_uses = {self._key(use): use for use in reversed(self._uses)}
        self._assignments = Counter(self._key(line.target) for line in self._lines)
        self._values: dict[str, int] = {}
        self._steps_used: dict[str, set[int | None]] = {key: set() for key in self._first_uses}
        for use in self._uses:
            self._steps_used[self._key(use)].add(self._step(use))
        self._states: list[str] = []
        self._look_aheads: list[int] = []
        self._carried_out: list[RuleLine] = []

    def _find_roles(self) -> dict[str, str]:
        """Which typed names are the position and the gradient. The others are ordinary names."""
        assigned = {self._key(line.target) for line in self._lines}
        position = next((name for name in _POSITIONS if name in assigned), None)
        if position is None:
            raise InputError("rule_no_update", self._lines[-1].target.start if self._lines else 0)
        read = {self._key(use) for line in self._lines for use in line.value.names()}
        asks = any(node.text == "grad" for tree in self._trees for node in tree.walk())
        # In `dx = -lr*g`, dx is the step; with no other gradient in sight it is the gradient.
        has_other = asks or bool(read & set(_GRADIENTS) - assigned)
        gradients = [
            n for n in _GRADIENTS if n in ("g", "grad") or not (n in assigned and has_other)
        ]
        roles = {position: "x"} | dict.fromkeys(gradients, "g")
        if not read & {position, "x"}:  # x = theta - lr*g; beside a position in use, w is a slider
            roles |= dict.fromkeys({"theta", "w"} - assigned, "x")
        indices = {parts(use.text)[2][:1] for use in self._uses if timed(use.text)[1]}
        return roles | dict.fromkeys(indices & {"k", "n"} - assigned, "t")  # the k of x_{k+1}

    def _key(self, use: Expr) -> str:
        stem = timed(use.text)[0]
        name = stem if stem in self._sequences else use.text
        return self._roles.get(name, name)

    def _step(self, use: Expr) -> int | None:
        stem, step = timed(use.text)
        return step if stem in self._sequences else None

    def _spelled(self, key: str) -> str:
        """A name keeps its first spelling if that was plain ASCII, such as b1 or epsilon."""
        use = self._first_uses[key]
        typed = self._text[use.start : use.end]
        return typed if re.fullmatch(r"\w+", typed, re.ASCII) and canonical(typed) == key else key

    def reading(self) -> RuleReading:
        latex = tuple(self._carry_out(line) for line in self._lines)
        translator = self._translator
        states = {self._spelled(key): self._values[key] for key in self._states}
        self._check_names()
        if states:
            translator.note("rule_states", names=", ".join(map(symbol_text, states)))
        if not self._uses_gradient(self._values["x"], *states.values()):
            translator.note("rule_no_gradient")
        return RuleReading(
            self._graph,
            self._values["x"],
            states,
            tuple(self._look_aheads),
            tuple(translator.constants),
            latex,
            tuple(self._carried_out),
            tuple(translator.notes),
        )

    def _check_names(self) -> None:
        """`lr *= 0.99` leaves lr at 0 for ever, and `y -= lr*g` moves nothing."""
        read = {
            self._key(use)
            for target, value in self._lines
            for use in value.names()
            if self._key(use) != self._key(target)
        }
        for key, node in self._values.items():
            name = self._spelled(key)
            if key in self._states and _is_multiple(self._graph, node, f"state:{name}"):
                position = self._first_uses[key].start
                raise InputError("rule_stays_zero", position, name=symbol_text(name))
            if key not in read and key != "x":
                self._translator.note("rule_unused", name=symbol_text(name))

    def _carry_out(self, line: Assignment) -> str:
        key, position = self._key(line.target), line.target.start
        value = self._translator.translate(line.value)
        if key == "t":
            if value.latex not in ("t + 1", "1 + t"):
                raise InputError("rule_assigns_step", position)
            self._translator.note("rule_step_counted")
        elif key == "g" and not self._uses_gradient(value.node):
            raise InputError("rule_assigns_gradient", position)
        elif self._resets(line, value):
            raise InputError("rule_initial_value", position, name=symbol_text(line.target.text))
        else:
            template, operands = self._translator.template(line.value)
            target = symbol_latex(line.target.text)
            self._carried_out.append(RuleLine(target, value.node, template, operands))
            self._values[key] = value.node
        return rf"{symbol_latex(line.target.text)} \leftarrow {value.latex}"

    def _resets(self, line: Assignment, value: Value) -> bool:
        """`v = 0` above `v = rho*v + g` would run at every step and wipe out the momentum."""
        key = self._key(line.target)
        is_first_of_several = key not in self._values and self._assignments[key] > 1
        return is_first_of_several and not self._graph.symbols(value.node)

    def _uses_gradient(self, *nodes: int) -> bool:
        return any(name == "g" or name.startswith("ahead:") for name in self._graph.symbols(*nodes))

    def _look_up(self, use: Expr) -> Value:
        key = self._key(use)
        latex = symbol_latex(key if use.text == "grad" or key == "t" else use.text)
        is_current = self._is_current(use)
        if key in self._values and is_current:
            return Value(self._values[key], latex)
        if key in ("x", "g", "t"):
            return Value(self._graph.symbol(key), latex)
        if key not in self._new_step:
            self._check_slider(key, use)
            return self._translator.slider(self._spelled(key), use.start)
        if key not in self._states:
            if len(self._states) == limits.RULE_STATES:
                raise InputError("rule_states", use.start, limit=limits.RULE_STATES)
            self._states.append(key)
        return Value(self._graph.symbol(f"state:{self._spelled(key)}"), latex)

    def _check_slider(self, key: str, use: Expr) -> None:
        """m_hat or g2 that no line assigns is a slip, though x_0 and lr_max are sliders."""
        stem, accent, subscript = parts(key)
        changes = self._roles.get(stem, stem) in ("x", "g", *self._assignments)
        if changes and subscript == "2" and use.spelling.isalnum():
            raise ambiguous(use.start, f"{stem}^2", f"{stem}_2")
        is_derived = changes and key != stem and not subscript.isdigit()
        if accent or key.startswith("Delta_") or (is_derived and key not in _VOCABULARY.names):
            raise InputError("rule_unknown_word", use.start, word=self._text[use.start : use.end])

    def _is_current(self, use: Expr) -> bool:
        """False for m_{t-1} where the rule assigns m_t. Only those two steps are at hand."""
        key, step = self._key(use), self._step(use)
        new = self._new_step.get(key)
        if key == "g":
            # Books index the one gradient of a step like the old position or like the new one.
            position = self._new_step["x"]
            fits = not step or (position is not None and step in (position, position - 1))
            if fits and len({used or 0 for used in self._steps_used["g"]}) == 1:
                return True
        elif step is None:
            return True
        elif new is None:
            if step == 0:
                return True
        elif step == new - 1 or (step == new and key in self._values):
            return step == new
        elif step == new and self._steps_used[key] == {new}:
            return True  # x_t = x_t - lr*g, as in code
        raise InputError("rule_step_index", use.start, name=self._text[use.start : use.end])

    def _gradient_at(self, call: Expr, point: Value) -> Value:
        latex = rf"\nabla f\left({point.latex}\right)"
        if point.node == self._graph.symbol("x"):
            return Value(self._graph.symbol("g"), latex, Binding.POWER)
        symbols = self._graph.symbols(point.node)
        if not any(name == "x" or name.startswith("state:") for name in symbols):
            raise InputError("rule_gradient_point", call.start)
        if point.node not in self._look_aheads:
            if len(self._look_aheads) == limits.RULE_LOOK_AHEADS:
                raise InputError("rule_look_aheads", call.start, limit=limits.RULE_LOOK_AHEADS)
            self._look_aheads.append(point.node)
        symbol = self._graph.symbol(f"ahead:{self._look_aheads.index(point.node)}")
        return Value(symbol, latex, Binding.POWER)


def _is_multiple(graph: Graph, root: int, symbol: str) -> bool:
    multiples = {graph.symbol(symbol)}
    for index in graph.needed_for([root]):
        op, args, _ = graph.nodes[index]
        factors = args if op == "mul" else args[:1] if op == "div" else ()
        if multiples.intersection(factors):
            multiples.add(index)
    return root in multiples


def _is_wrapping(statement: Statement) -> bool:
    """A pasted function's `def` line and its `return x, v` change nothing."""
    value = statement.value
    if value is None:
        return not statement.targets
    if statement.targets or statement.header or statement.start == 0:
        return False
    return all(item.kind == "name" for item in (value.args if value.kind == "group" else [value]))
