"""A typed function: its header, the names it defines on the way, and its final expression."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from optim_core.errors import InputError
from optim_core.formula.names import joined, parts, symbol_latex, symbol_text
from optim_core.formula.readings import Reading
from optim_core.formula.syntax import parse
from optim_core.formula.translate import Translator, Value
from optim_core.formula.tree import Expr, Statement
from optim_core.formula.words import Vocabulary

OPERATIONS = {"+=": "add", "-=": "sub", "*=": "mul", "/=": "div"}


class Assignment(NamedTuple):
    target: Expr
    value: Expr


def assignment(target: Expr, operator: str, value: Expr) -> Assignment:
    """Spells out `u += v` as `u = u + v`."""
    if operator in OPERATIONS:
        value = Expr(OPERATIONS[operator], target.start, value.end, (target, value))
    return Assignment(target, value)


class Definition:
    """`parameters` are the header's names, and `free` the first use of each undefined name.

    `spellings` gives the graph symbol of a slider that is not to have its canonical name.
    """

    def __init__(self, typed: str, known: set[str], spellings: Mapping[str, str] = {}) -> None:
        self._spellings = spellings
        self._typed = typed
        self.parameters: list[Expr] = []
        self._has_header = False
        self._steps: list[Assignment] = []
        self._label: Expr | None = None
        self._result = self._arrange(parse(typed, Vocabulary(frozenset(known))))
        self._defined = {step.target.text for step in self._steps}
        self._keeps = self._defined | known - {"X", "Y"}
        self.parameters = [replace(name, text=self._name(name)) for name in self.parameters]
        self.free = self._free_names()
        self._values: dict[str, Value] = {}
        self._roles: Mapping[str, str] = {}
        self._translator = Translator(typed, self._look_up)

    def reading(self, roles: Mapping[str, str], variables: tuple[str, str]) -> Reading:
        """`roles` gives the graph symbol of each free name that is not a slider."""
        self._roles = {**self._spellings, **roles}
        translator, shown = self._translator, []
        for name, use in self.free.items():
            if name not in roles:
                translator.slider(self._roles.get(name, name), use.start)
        for target, tree in self._steps:
            value, latex = translator.translate(tree), symbol_latex(target.text)
            self._values[target.text] = Value(value.node, latex)
            shown.append(f"{latex} = {value.latex}")
        result = translator.translate(self._result)
        needed = set(translator.graph.needed_for([result.node]))
        for name, value in self._values.items():
            if value.node not in needed:
                translator.note("formula_unused", name=symbol_text(name))
        latex = r", \quad ".join([result.latex, *shown])
        used = translator.graph.symbols(result.node)
        constants = tuple(name for name in translator.constants if name in used)
        notes = tuple(translator.notes)
        return Reading(translator.graph, result.node, variables, constants, latex, notes)

    def _name(self, use: Expr) -> str:
        """X and Y are x and y, unless the text defines them."""
        stem, accent, subscript = parts(use.text)
        if stem in ("X", "Y") and use.text not in self._keeps:
            return joined(joined(stem.lower(), accent), subscript)
        return use.text

    def _look_up(self, use: Expr) -> Value:
        name = self._name(use)
        if name in self._values:
            return self._values[name]
        symbol = self._translator.graph.symbol(self._roles.get(name, name))
        return Value(symbol, symbol_latex(name))

    def _free_names(self) -> dict[str, Expr]:
        free: dict[str, Expr] = {}
        bound: set[str] = set()
        parameters = {name.text for name in self.parameters}
        for target, tree in [*self._steps, (None, self._result)]:
            for use in tree.names():
                name = self._name(use)
                if name in bound:
                    continue
                if name in self._defined and name not in parameters | {"x", "y"}:
                    raise InputError("formula_used_before", use.start, name=name)
                if self._label and name == self._name(self._label):
                    raise InputError("formula_equation", use.start)
                free.setdefault(name, use)
            if target:
                bound.add(target.text)
        return dict(sorted(free.items(), key=lambda item: item[1].start))

    def _arrange(self, statements: list[Statement]) -> Expr:
        """Finds the result. Definitions may come before it, or after it as in `…, a = 1`."""
        results: list[Expr] = []
        after: list[Assignment] = []
        for statement in statements:
            value, targets = statement.value, statement.targets
            if len(targets) == 1 and value and value.text == "z" and targets[0].kind != "name":
                value, targets = targets[0], (value,)  # x^2 + y^2 = z
            headers = [target for target in targets if not _is_names(target)]
            headers += [statement.header] if statement.header else []
            for header in headers:
                self._read_header(header)
            if value is None:
                continue
            if headers or len(targets) != 1:
                results.append(value)
            else:
                steps = _unpacked(targets[0], statement.operator, value)
                (after if results else self._steps).extend(steps)
        if len(results) > 1:
            raise InputError("formula_two_results", results[1].start)
        if not results:
            return self._labelled_result(statements[-1])
        self._steps += _in_order_of_need(after)
        return results[0]

    def _labelled_result(self, last: Statement) -> Expr:
        """With nothing but assignments, the result is z if there is one, or else the last."""
        if not self._steps or last.value is None:
            raise InputError("formula_empty", last.start)
        first, rest = self._steps[0], self._steps[1:]
        used = {use.text for step in rest for use in step.value.names()}
        needs_rest = {use.text for use in first.value.names()} & {s.target.text for s in rest}
        if needs_rest - {"x", "y"} and first.target.text not in used:  # z = a x^2, a = 2
            self._steps = [*_in_order_of_need(rest), first]
        label, result = self._steps.pop()
        if set(label.text) <= set("xyXY") and label.text not in ("y", "Y"):
            raise InputError("formula_equation", label.end)
        self._label = label
        return result

    def _read_header(self, header: Expr) -> None:
        """Reads f(x, y), or the bare list of a lambda."""
        if header.kind == "product" and len(header.args) == 2 and header.args[0].kind == "name":
            header = header.args[1]
            if header.kind != "group":
                raise InputError("formula_equation", header.end)
        items = header.args if header.kind == "group" else (header,)
        names = [item.args[0] if item.kind == "default" else item for item in items]
        if not names or any(name.kind != "name" for name in names):
            raise InputError("formula_equation", header.end)
        if self._has_header:
            raise InputError("formula_two_results", header.start)
        self._has_header = True
        self.parameters = [item for item in items if item.kind == "name"]
        self._steps += [Assignment(*item.args) for item in items if item.kind == "default"]


def _is_names(target: Expr) -> bool:
    items = target.args if target.kind == "group" else (target,)
    return bool(items) and all(item.kind == "name" for item in items)


def _unpacked(target: Expr, operator: str, value: Expr) -> list[Assignment]:
    """One assignment, or several from `x, y = p` or `a, b = 1, 100`."""
    if target.kind == "name":
        return [assignment(target, operator, value)]
    if value.kind == "name":
        items = [
            replace(value, text=f"{value.text}[{index}]", spelling=f"{value.text}[{index}]")
            for index in range(len(target.args))
        ]
    else:
        items = list(value.args) if value.kind == "group" else []
    # Python assigns them all at once, which differs from one by one if they read each other.
    crossed = {use.text for item in items for use in item.names()} & {n.text for n in target.args}
    if len(items) != len(target.args) or operator != "=" or crossed:
        raise InputError("formula_comma", target.start)
    return [Assignment(name, item) for name, item in zip(target.args, items, strict=True)]


def _in_order_of_need(steps: list[Assignment]) -> list[Assignment]:
    """A `where` clause may define its names top down: u = v^2, v = x + y."""
    defined: set[str] = set()
    later = {step.target.text for step in steps} - {"x", "y"}
    for target, value in steps:
        if {use.text for use in value.names()} & (later - defined - {target.text}):
            return steps[::-1]
        defined.add(target.text)
    return steps
