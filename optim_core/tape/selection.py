"""Chooses the tape's instructions, each of which covers several nodes of the graph.

A pass over a row costs its loads and its store, and the arithmetic between them is almost free.
So an instruction multiplies and adds constants on its way. Every rounding of the graph is kept.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from optim_core.tape.algebra import Algebra
from optim_core.tape.interpreter import Op

_BY_SHAPE = {  # the number of rows in each of the terms of a sum
    (1,): Op.SCALE,
    (2,): Op.PRODUCT,
    (1, 1): Op.SUM,
    (2, 1): Op.PRODUCT_SUM,
    (2, 2): Op.TWO_PRODUCTS,
}
_TAKES_SCALED_ARGUMENT = ("sqrt", "exp", "log", "sin", "cos", "tanh", "sech2")


class Instruction(NamedTuple):
    """In nodes: `rows` are the interpreter's a to d, `factors` its p and q, `offset` its r."""

    op: Op
    rows: tuple[int, ...]
    factors: tuple[int, ...] = ()
    offset: int | None = None

    @property
    def operands(self) -> tuple[int, ...]:
        return (*self.rows, *self.factors, *([] if self.offset is None else [self.offset]))


class _Term(NamedTuple):
    factor: int
    rows: tuple[int, ...]  # one, or two to multiply


def select(
    g: Algebra, roots: Iterable[int], is_constant: Callable[[int], bool]
) -> dict[int, Instruction]:
    """The instructions that compute the roots from leaves and constants, by node, in order."""
    wanted = set(roots)
    order = [i for i in g.graph.needed_for(wanted) if g.graph.nodes[i].args and not is_constant(i)]
    uses = Counter([*wanted, *(arg for index in order for arg in g.graph.nodes[index].args)])
    matcher = _Matcher(g, is_constant, uses)
    chosen = {}
    for index in reversed(order):
        if index in wanted:
            chosen[index] = matcher.instruction(index)
            wanted.update(chosen[index].rows)
    return dict(reversed(chosen.items()))


class _Matcher:
    def __init__(self, g: Algebra, is_constant: Callable[[int], bool], uses: Counter[int]) -> None:
        self._g, self._nodes, self._is_constant, self._uses = g, g.graph.nodes, is_constant, uses

    def instruction(self, index: int) -> Instruction:
        op, args, _ = self._nodes[index]
        if op in ("add", "sub", "mul", "neg"):
            terms, offset = self._sum(index)
            terms.sort(key=lambda term: -len(term.rows))
            shape = _BY_SHAPE[tuple(len(term.rows) for term in terms)]
            rows = tuple(row for term in terms for row in term.rows)
            factors = tuple(term.factor for term in terms)
            # A square reads its row once, and loads are what a pass waits for.
            if shape == Op.TWO_PRODUCTS and rows[::2] == rows[1::2]:
                shape = Op.TWO_SQUARES
            elif shape == Op.PRODUCT_SUM and rows[0] == rows[1] and factors[0] == self._g.one:
                shape = Op.SQUARE_SUM
            return Instruction(shape, rows, factors, offset)
        if op in _TAKES_SCALED_ARGUMENT:
            (term, *others), offset = self._sum(args[0])
            if not others and len(term.rows) == 1:
                return Instruction(Op[op.upper()], term.rows, (term.factor,), offset)
            return Instruction(Op[op.upper()], args, (self._g.one,))
        return Instruction(Op[op.upper()], args)

    def _sum(self, index: int) -> tuple[list[_Term], int | None]:
        """A node as one or two terms, and a constant that is added last."""
        addends = self._addends(index, 1)
        for (fixed, sign), rest in zip(addends, addends[::-1], strict=True):
            if self._is_constant(fixed) and len(addends) == 2:
                inner = self._addends(*rest) if self._uses[rest[0]] == 1 else [rest]
                if any(self._is_constant(node) for node, _ in inner):
                    inner = [rest]
                return [self._term(*addend) for addend in inner], self._signed(fixed, sign)
        return [self._term(*addend) for addend in addends], None

    def _addends(self, index: int, sign: int) -> list[tuple[int, int]]:
        op, args, _ = self._nodes[index]
        if op not in ("add", "sub") or (sign < 0):  # -(a - b) and b - a differ in the sign of 0
            return [(index, sign)]
        return [(args[0], 1), (args[1], 1 if op == "add" else -1)]

    def _term(self, index: int, sign: int) -> _Term:
        factor = self._g.one
        while self._nodes[index].op == "neg":
            index, sign = self._nodes[index].args[0], -sign
        op, args, _ = self._nodes[index]
        if op == "mul" and any(map(self._is_constant, args)):
            factor, index = args if self._is_constant(args[0]) else args[::-1]
            op, args, _ = self._nodes[index]
        is_product = op == "mul" and not any(map(self._is_constant, args))
        return _Term(self._signed(factor, sign), args if is_product else (index,))

    def _signed(self, constant: int, sign: int) -> int:
        if sign > 0:
            return constant
        value = self._g.literal(constant)
        return self._g.number(-value) if value else self._g.apply("neg", constant)
