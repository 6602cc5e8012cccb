"""Expression graphs as PyTorch source. It is written from nodes, and never from typed text."""

import keyword
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from optim_core.graph import Graph

_SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(5)
_INFIX = {"add": ("+", _SUM), "sub": ("-", _SUM), "mul": ("*", _PRODUCT), "div": ("/", _PRODUCT)}
_CALLS = {
    "min": "torch.minimum({0}, {1})",
    "max": "torch.maximum({0}, {1})",
    "softplus": "torch.nn.functional.softplus({0}, threshold=40)",  # 20 would lose 6 digits
    "cbrt": "(torch.sign({0}) * torch.abs({0}) ** (1 / 3))",
}
_LONGEST = 72  # characters; a longer operand gets a line of its own


class Term(NamedTuple):
    source: str
    binding: int = _ATOM
    is_tensor: bool = True


def number(value: float) -> str:
    if not math.isfinite(value):
        return f"float('{value}')"
    return {math.pi: "torch.pi", math.e: "torch.e"}.get(value, repr(value))


def identifiers(names: Iterable[str], taken: Iterable[str]) -> dict[str, str]:
    """A Python name for each of the user's: the same one, if that is plain and free."""
    used, chosen = {"torch", "float", *taken}, {}
    for name in names:
        free = name if re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name) else "c"
        while free in used or keyword.iskeyword(free) or re.fullmatch(r"u\d+", free):
            free += "_"
        used.add(free)
        chosen[name] = free
    return chosen


def _inside(term: Term, binding: int) -> str:
    return term.source if term.binding >= binding else f"({term.source})"


def _tensor(term: Term) -> Term:
    """torch's functions take no floats, and Python's own powers and quotients may raise."""
    return term if term.is_tensor else Term(f"torch.tensor(float({term.source}))")


def _applied(op: str, args: list[Term]) -> Term:
    if op in ("div", "pow") and not any(arg.is_tensor for arg in args):
        args = [_tensor(args[0]), args[1]]
    is_tensor = any(arg.is_tensor for arg in args)
    if op == "neg":
        return Term(f"-{_inside(args[0], _POWER)}", _SIGNED, is_tensor)
    if op == "pow":
        return Term(f"{_inside(args[0], _ATOM)} ** {_inside(args[1], _ATOM)}", _POWER)
    if op in _INFIX:
        sign, binding = _INFIX[op]
        # The right operand keeps its brackets, because floats do not associate.
        source = f"{_inside(args[0], binding)} {sign} {_inside(args[1], binding + 1)}"
        return Term(source, binding, is_tensor)
    sources = [_tensor(arg).source for arg in args]
    return Term(
        _CALLS[op].format(*sources) if op in _CALLS else f"torch.{op}({', '.join(sources)})"
    )


class Writer:
    """Collects `lines` that compute what is shared or long, and gives the rest as expressions."""

    def __init__(self, graph: Graph, roots: Sequence[int], symbols: Mapping[str, Term]) -> None:
        self.lines: list[str] = []
        self._graph, self._symbols = graph, symbols
        self._terms: dict[int, Term] = {}
        self._uses = Counter(roots)
        for index in graph.needed_for(roots):
            op, args, _ = graph.nodes[index]
            self._uses.update(args * (2 if op == "cbrt" else 1))

    def expression(self, root: int) -> str:
        for index in self._graph.needed_for([root]):
            if index not in self._terms:
                self._terms[index] = self._term(index)
        return _tensor(self._terms[root]).source

    def _term(self, index: int) -> Term:
        op, args, leaf = self._graph.nodes[index]
        if op == "symbol":
            return self._symbols[str(leaf)]
        if op == "number":
            source = number(float(leaf))
            if abs(float(leaf)) < 1000:  # a product of larger integers might overflow in torch
                source = source.removesuffix(".0")
            return Term(source, _SIGNED if source.startswith("-") else _ATOM, False)
        for arg in sorted(args, key=lambda arg: -len(self._terms[arg].source)):
            if sum(len(self._terms[each].source) for each in args) > _LONGEST:
                self._terms[arg] = self._named(self._terms[arg])
        term = _applied(op, [self._terms[arg] for arg in args])
        return self._named(term) if self._uses[index] > 1 and len(term.source) > 16 else term

    def _named(self, term: Term) -> Term:
        name = f"u{len(self.lines) + 1}"
        self.lines.append(f"{name} = {term.source}")
        return Term(name, _ATOM, term.is_tensor)
