"""Turns a syntax tree into graph nodes and LaTeX in one pass, so that the two cannot disagree."""

import math
import re
from collections.abc import Callable
from enum import IntEnum
from functools import reduce
from typing import NamedTuple

from optim_core import limits
from optim_core.errors import InputError
from optim_core.formula.ambiguity import FUNCTION_LIKE
from optim_core.formula.functions import FUNCTIONS, Recipe, logarithm, root
from optim_core.formula.names import symbol_latex
from optim_core.formula.readings import Note
from optim_core.formula.syntax import comma_error
from optim_core.formula.tree import Expr
from optim_core.graph import Graph

_CALLABLE = tuple(symbol_latex(name) for name in FUNCTION_LIKE - {"gamma"})


class Binding(IntEnum):
    """How tightly a piece of LaTeX holds together, which decides where it needs brackets."""

    SUM = 0
    SIGNED = 1
    PRODUCT = 2
    POWER = 3
    ATOM = 4


class Value(NamedTuple):
    node: int
    latex: str
    binding: Binding = Binding.ATOM

    def within(self, binding: Binding) -> str:
        return self.latex if self.binding >= binding else _bracketed(self.latex)


def _bracketed(latex: str) -> str:
    return rf"\left({latex}\right)"


class Translator:
    """`look_up` says what a name stands for, and `gradient` what grad(point) does in a rule."""

    def __init__(
        self,
        typed: str,
        look_up: Callable[[Expr], Value],
        gradient: Callable[[Expr, Value], Value] | None = None,
    ) -> None:
        self.graph = Graph()
        self.notes: list[Note] = []
        self.constants: list[str] = []
        self._typed = typed
        self._look_up = look_up
        self._gradient = gradient

    def note(self, code: str, **details: str) -> None:
        if Note(code, details) not in self.notes:
            self.notes.append(Note(code, details))

    def slider(self, name: str, position: int) -> Value:
        if name not in self.constants:
            if len(self.constants) == limits.FORMULA_CONSTANTS:
                raise InputError("formula_constants", position, limit=limits.FORMULA_CONSTANTS)
            self.constants.append(name)
        return Value(self.graph.symbol(name), symbol_latex(name))

    def translate(self, tree: Expr) -> Value:
        values: dict[Expr, Value] = {}
        bounds = {arg for node in tree.walk() if node.text == "clip" for arg in node.args}
        for node in tree.walk():
            if node.kind == "default" or (node.kind == "keyword" and node not in bounds):
                found = self._typed[node.start : node.end]
                raise InputError("formula_unexpected", node.start, found=found)
            values[node] = self._value(node, [values[arg] for arg in node.args])
        return values[tree]

    def template(self, tree: Expr) -> tuple[str, tuple[tuple[int, str], ...]]:
        """LaTeX with <k> in place of each name or gradient, and the kth one's node and LaTeX."""
        shown: dict[Expr, Value] = {}
        slotted: dict[Expr, Value] = {}
        operands: list[tuple[int, str]] = []
        for node in tree.walk():
            value = shown[node] = self._value(node, [shown[arg] for arg in node.args])
            if node.kind == "name" or (node.kind, node.text) == ("call", "grad"):
                # Like a word, a number needs a dot to be read as a factor.
                slotted[node] = Value(value.node, rf"\mathrm{{<{len(operands)}>}}")
                operands.append((value.node, value.latex))
            else:
                slotted[node] = self._value(node, [slotted[arg] for arg in node.args])
        return re.sub(r"\\mathrm\{(<\d+>)\}", r"\1", slotted[tree].latex), tuple(operands)

    def combine(self, op: str, left: Value, right: Value) -> Value:
        node = self.graph.apply(op, left.node, right.node)
        if op == "div":
            return Value(node, rf"\frac{{{left.latex}}}{{{right.latex}}}", Binding.POWER)
        second = right.within(Binding.PRODUCT)
        if op == "mul":
            first = left.within(Binding.SIGNED)
            # Without a dot, 2·3 would read as 23, 2·½ as a mixed number and g·(…) as a call.
            is_call = second.startswith(r"\left(") and first.endswith(_CALLABLE)
            after_word = re.search(r"\\mathrm\{[^{}]*\}\Z", first[-80:])
            dotted = is_call or after_word or re.match(r"[0-9]|\\frac|\\mathrm", second)
            binding = Binding.SIGNED if left.binding == Binding.SIGNED else Binding.PRODUCT
            return Value(node, first + (r" \cdot " if dotted else " ") + second, binding)
        return Value(node, f"{left.latex} {'+' if op == 'add' else '-'} {second}", Binding.SUM)

    def _value(self, node: Expr, args: list[Value]) -> Value:
        match node.kind:
            case "number":
                return self._number(node)
            case "constant":
                number, latex = (math.pi, r"\pi") if node.text == "pi" else (math.e, "e")
                return Value(self.graph.number(number), latex)
            case "name":
                return self._look_up(node)
            case "group" | "keyword":
                return self._only(node, args)
            case "neg":
                latex = "-" + args[0].within(Binding.PRODUCT)
                return Value(self.graph.apply("neg", args[0].node), latex, Binding.SIGNED)
            case "product":
                return reduce(lambda left, right: self.combine("mul", left, right), args)
            case "pow":
                return self._power(node, *args)
            case "root":
                return self._root(node, *args)
            case "log_base":
                latex = rf"\log_{{{args[1].latex}}}{_bracketed(args[0].latex)}"
                recipe = logarithm(args[0].node, args[1].node)
                return Value(self._build(recipe), latex, Binding.POWER)
            case "call":
                return self._call(node, args)
        return self.combine(node.kind, *args)

    def _only(self, group: Expr, args: list[Value]) -> Value:
        if not args:
            raise InputError("formula_empty_brackets", group.start)
        if len(args) > 1:
            misplaced = InputError("formula_comma", group.args[0].end)
            raise comma_error(group.args, self._typed) or misplaced
        return args[0]

    def _number(self, node: Expr) -> Value:
        number = float(node.text)
        digits, _, exponent = node.text.lower().partition("e")
        if math.isinf(number) or (number == 0 and digits.strip("0.")):
            raise InputError("formula_number_range", node.start, number=node.text)
        digits = ("0" + digits if digits.startswith(".") else digits).rstrip(".")
        if not exponent:
            return Value(self.graph.number(number), digits)
        latex = ("" if digits == "1" else rf"{digits} \cdot ") + f"10^{{{int(exponent)}}}"
        return Value(self.graph.number(number), latex, Binding.PRODUCT)

    def _power(self, node: Expr, base: Value, exponent: Value) -> Value:
        typed_base = node.args[0].ungrouped()
        if (typed_base.kind, typed_base.text) == ("constant", "e"):
            power = self.graph.apply("exp", exponent.node)
        else:
            power = self.graph.apply("pow", base.node, exponent.node)
        name, bracket, rest = base.latex.partition(r"\left(")
        is_trigonometric = typed_base.kind == "call" and re.fullmatch(r"\\(sin|cos|tan)h?", name)
        if is_trigonometric and exponent.latex.isdigit():
            return Value(power, f"{name}^{{{exponent.latex}}}{bracket}{rest}", Binding.POWER)
        return Value(power, f"{base.within(Binding.ATOM)}^{{{exponent.latex}}}", Binding.POWER)

    def _root(self, node: Expr, radicand: Value, degree: Value) -> Value:
        typed_degree = node.args[1].ungrouped()
        number = float(typed_degree.text) if typed_degree.kind == "number" else 0.0
        recipe = root(radicand.node, degree.node, odd=number % 2 == 1)
        if number == 3:
            recipe = ("cbrt", radicand.node)
        latex = rf"\sqrt[{{{degree.latex}}}]{{{radicand.latex}}}"
        return Value(self._build(recipe), latex, Binding.POWER)

    def _call(self, node: Expr, args: list[Value]) -> Value:
        name = node.text
        if name == "grad" and self._gradient and len(args) == 1:
            return self._gradient(node, args[0])
        if name == "clip":
            name, args = self._clip(node, args)
        function = FUNCTIONS.get(name)
        expected = function.arguments if function else 1 if name == "grad" else 2
        if not function or (len(args) != expected if expected else len(args) < 2):
            code = "formula_arguments" if expected else "formula_two_or_more"
            wrong = InputError(code, node.start, name=name, expected=expected or 2, given=len(args))
            raise comma_error(node.args, self._typed) or wrong
        if name == "log":
            self.note("formula_natural_log")
        if name == "sigma":
            self.note("formula_sigmoid")
        result = self._build(function.recipe(*(arg.node for arg in args)))
        inside = ", ".join(arg.latex for arg in args)
        if "%s" in function.latex:
            binding = Binding.POWER if name in ("sqrt", "cbrt") else Binding.ATOM
            return Value(result, function.latex % inside, binding)
        return Value(result, function.latex + _bracketed(inside), Binding.POWER)

    def _clip(self, node: Expr, args: list[Value]) -> tuple[str, list[Value]]:
        """PyTorch's clamp(u, min=0) has one bound, and named bounds may come in either order."""
        bounds = [arg.text if arg.kind == "keyword" else "" for arg in node.args]
        if bounds in (["", "min"], ["", "max"]):
            return "max" if bounds[1] == "min" else "min", args
        if bounds == ["", "max", "min"]:
            return "clip", [args[0], args[2], args[1]]
        if bounds[1:2] == ["max"] or bounds[2:3] == ["min"]:
            raise InputError("formula_unexpected", node.args[-1].start, found=bounds[-1] or ",")
        return "clip", args

    def _build(self, recipe: Recipe) -> int:
        """Recipes are shallow, but for a long max(...), which leans left and is unwound here."""
        spine = []
        while isinstance(recipe, tuple):
            spine.append(recipe)
            recipe = recipe[1]
        node = self.graph.number(recipe) if isinstance(recipe, float) else recipe
        for op, _, *others in reversed(spine):
            node = self.graph.apply(op, node, *map(self._build, others))
        return node
