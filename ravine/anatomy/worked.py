"""An update equation with blanks for one step's numbers, which the browser fills in.

A line is a list of pieces, between which it may wrap. A piece is MathML, and a blank for each of
its `rv-number` elements, in order.
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from optim_core.optimizer import Optimizer
from optim_core.typed_rule import STEP_NUMBER
from ravine import equations
from ravine.anatomy.dissection import Dissection, same_on_both_axes
from ravine.mathml import mathml

Piece = dict[str, Any]

_DIGITS = 4
_TYPED_DIGITS = 12  # so that 1 - 0.99999 does not read as 1 - 1
_BLANK = re.compile(r"@(\d+)@")


class Blank(NamedTuple):
    column: str  # a row's name, with "-" for its value before the step
    entry: int  # of the column's numbers for one step
    digits: int
    is_operand: bool  # then a negative number needs brackets


def column(run: Dissection, name: str, steps: np.ndarray) -> np.ndarray:
    """The numbers that a blank's column stands for."""
    if name == "alpha" and run.method.line_search:  # a typed rule may have its own
        return run.alpha[steps]
    if name == "matrix":
        rate, cross = run.parts["rate"][steps], run.parts["cross"][steps]
        return np.column_stack([rate[:, 0], cross, rate[:, 1]])
    if name.startswith("arrow "):
        return run.links.get(name.removeprefix("arrow "), run.step)[steps]
    return run.rows[name.removesuffix("-")][steps - name.endswith("-")]


def scalar_rows(run: Dissection) -> frozenset[str]:
    """The rows that are one number for both axes."""
    same = {name for name, row in run.rows.items() if same_on_both_axes(row)}
    if same & {"x", "g"}:  # on a line of symmetry, vectors look like scalars too
        same = {*(param.name for param in run.method.params), *run.method.clocks, STEP_NUMBER}
    return frozenset(same | {"alpha"})


def _mark(part: str) -> str:
    return rf"\class{{rv-{part}}}"


class _Writer:
    def __init__(self, method: Optimizer, scalars: frozenset[str]) -> None:
        self.method, self.scalars = method, scalars
        self._typed = {STEP_NUMBER, *(param.name for param in method.params)} - {method.rate_name}
        self._blanks: list[Blank] = []

    def numbers(self, name: str, is_operand: bool = False) -> str:
        row = name.removesuffix("-")

        def blank(entry: int, is_operand: bool = False) -> str:
            digits = _TYPED_DIGITS if row in self._typed else _DIGITS
            self._blanks.append(Blank(name, entry, digits, is_operand))
            return f"@{len(self._blanks) - 1}@"

        if row in self.scalars:
            return blank(0, is_operand)
        cells = [f"{blank(0)} & {blank(1)}", f"{blank(2)} & {blank(3)}"] if row == "matrix" else []
        body = r" \\ ".join(cells or [blank(0), blank(1)])
        return rf"\class{{rv-square}}{{\begin{{matrix}}{body}\end{{matrix}}}}"

    def piece(self, latex: str, role: str) -> Piece:
        """Its role is "symbols" or "numbers"."""
        blanks = [self._blanks[int(index)] for index in _BLANK.findall(latex)]
        markup = mathml(_BLANK.sub(r"\\class{rv-number}{0}", latex))
        return {"role": role, "mathml": markup, "blanks": blanks}

    def value(self, symbol: str, name: str, part: str = "") -> Piece:
        gap = "" if symbol == "{}" else r"\quad"
        latex = f"{symbol} = {self.numbers(name)} {gap}"
        return self.piece(f"{_mark(part)}{{{latex}}}" if part else latex, "numbers")

    def line(self, template: str, symbols: str) -> list[Piece]:
        left, _, right = template.partition(" = ")
        pieces = [self.piece(symbols, "symbols")]
        if not (target := equations.SLOT.fullmatch(left)):
            return pieces
        is_worked = equations.SLOT.search(right) or self.method.program
        if not is_worked:  # it is not element-wise arithmetic
            return [*pieces, self.value(r"\;\Rightarrow " + self.symbol(target), target["name"])]

        def slot(found: re.Match[str]) -> str:
            name = "matrix" if found["matrix"] else found["name"] + found["before"]
            return f"{{{self.numbers(name, is_operand=True)}}}"

        worked = self.piece(f"{{}} = {equations.filled(right, slot, _mark)}", "numbers")
        return [*pieces, worked, self.value("{}", target["name"] + target["before"])]

    def symbol(self, slot: re.Match[str]) -> str:
        return equations.slot_symbol(self.method, slot)

    def typed_lines(self) -> list[list[Piece]]:
        """The gradient at each look-ahead point, then the lines."""
        ahead = [
            self.value(rf"\nabla f {self.numbers(f'probe:{k}')}", f"ahead:{k}", "fresh")
            for k in range(self.method.look_aheads)
        ]
        lines = [
            self.line(template, equations.marked(symbols, _mark))
            for template, symbols in self.method.worked
        ]
        return [ahead, *lines] if ahead else lines


@lru_cache(maxsize=128)
def worked_lines(method: Optimizer, scalars: frozenset[str]) -> list[list[Piece]]:
    writer = _Writer(method, scalars)
    if method.program:
        return writer.typed_lines()
    pairs = zip(method.equation, equations.symbolic(method, _mark), strict=True)
    return [writer.line(template, symbols) for template, symbols in pairs]


@lru_cache(maxsize=128)
def arrow_numbers(method: Optimizer, name: str) -> Piece:
    """The components of one of `Dissection.links`, or of the "step"."""
    writer = _Writer(method, frozenset())
    return writer.piece(writer.numbers(f"arrow {name}"), "numbers")
