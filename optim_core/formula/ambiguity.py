"""Notation that people read in two ways. It is refused, with both readings named."""

import re
from itertools import pairwise

from optim_core.errors import InputError
from optim_core.formula.names import parts
from optim_core.formula.tree import Expr
from optim_core.formula.words import ambiguous

_VARIABLE_STEMS = frozenset({"x", "y", "X", "Y", "theta", "g"})
# Before a bracket, these are functions. The others are only before a lone name, as in h(x).
_FUNCTIONS = frozenset({"f", "gamma", "Gamma", "zeta", "Phi"})
FUNCTION_LIKE = _FUNCTIONS | {"g", "h", "F", "H", "delta", "phi", "psi", "sigma"}


def _base(factor: Expr) -> Expr:
    return factor.args[0] if factor.kind == "pow" else factor


def _unsigned(node: Expr) -> Expr:
    while node.kind == "neg":
        node = node.args[0]
    return node


def _last_factor(node: Expr) -> Expr:
    while node.kind in ("neg", "mul", "product"):
        node = node.args[-1]
    return node


def _varies(node: Expr) -> bool:
    return any(parts(name.text)[0] in _VARIABLE_STEMS for name in node.names())


def _is_e(node: Expr) -> bool:
    return (node.kind, node.text) == ("constant", "e")


def _is_bare_call(node: Expr) -> bool:
    return node.kind == "call" and node.spelling == "bare"


class Ambiguities:
    """Checks on parts of the tree, whose messages quote the text as it was typed."""

    def __init__(self, typed: str, for_rule: bool) -> None:
        self._typed = typed
        self._for_rule = for_rule

    def _quote(self, first: Expr, last: Expr | None = None) -> str:
        return self._typed[first.start : (last or first).end]

    def check_neighbours(self, factors: list[Expr]) -> None:
        for left, right in pairwise(factors):
            before, after = self._quote(left), self._quote(right)
            if _base(right).kind == "number":
                if left.kind in ("number", "pow"):
                    raise InputError("formula_missing_operator", right.start, a=before, b=after)
                # A paste from a PDF loses superscripts.
                raise ambiguous(right.start, f"{before}^{after}", f"{before}*{after}")
            is_last = right.end == len(self._typed.rstrip()) and left.end < right.start
            if is_last and re.fullmatch(r"[(（][0-9.]+[)）]", after):  # an equation's number
                raise InputError("formula_missing_operator", right.start, a=before, b=after)
            is_numeric_fraction = right.kind == "div" and all(
                part.ungrouped().kind == "number" for part in right.args
            )
            if left.kind == "number" and is_numeric_fraction:
                raise ambiguous(right.start, f"{before} + {after}", f"{before}*{after}")
            if left.kind == "pow" and left.end == right.start and _may_extend(left, right):
                base, exponent = left.args
                inside = f"{self._quote(base)}^({self._quote(exponent, right)})"
                raise ambiguous(right.start, inside, f"{before}*{after}")

    def check_calls(self, value: Expr) -> None:
        """f(x) and gamma(x) call functions that we do not have: they are not sliders times x."""
        for node in value.walk():
            for left, right in pairwise(node.args if node.kind == "product" else ()):
                if left.kind == "name" and _base(right).kind == "group":
                    self._check_call(left, _base(right))
            if node.kind == "pow" and node.args[1].ungrouped().text == "T":
                raise InputError("formula_vector", node.start, word=self._quote(node))

    def _check_call(self, name: Expr, group: Expr) -> None:
        touches = name.end == group.start
        if touches and group.text == "[" and not self._for_rule and not _varies(group):  # x[i]
            raise InputError("formula_vector", name.start, word=self._quote(name, group))
        if name.text in (("f",) if self._for_rule else FUNCTION_LIKE):
            # The character γ is a coefficient; the word gamma is more likely Euler's function.
            is_function = name.text in _FUNCTIONS and self._quote(name) not in ("γ", r"\gamma")
            if is_function or len(group.args) != 1 or group.args[0].kind == "name":
                raise InputError("formula_unknown_function", name.start, word=self._quote(name))

    def argument_length(self, name: str, factors: tuple[Expr, ...]) -> int:
        """How many of the factors after a function with no brackets are its argument."""
        varies = False
        for count, (left, right) in enumerate(pairwise(factors), start=1):
            varies = varies or _varies(left)
            spaced = left.end < right.start
            is_radical = name in ("sqrt", "cbrt")
            if (is_radical and spaced and not varies) or (varies and _is_e(_base(right))):
                return count
            if count == 1 and left.kind == "call" and left.text == "abs":
                return count
            if is_radical or (varies and (spaced or _base(right).kind != "name")):
                short = f"{name}({self._quote(factors[0], left)})*{self._quote(right, factors[-1])}"
                whole = f"{name}({self._quote(factors[0], factors[-1])})"
                raise ambiguous(right.start, whole, short)
        return len(factors)

    def check_bare_call(self, left: Expr, operator: str, right: Expr) -> None:
        """sin x/2 and cos 2*pi*x. Nobody doubts sin x / x or sin x * cos y."""
        call = _last_factor(left)
        if not _is_bare_call(call) or call.text in ("sqrt", "cbrt"):
            return
        argument = call.args[0]
        if not (argument.names() if operator == "*" else right.names() and argument.names()):
            inside, after = self._quote(argument), operator + self._quote(right)
            whole, short = f"{call.text}({inside}{after})", f"{call.text}({inside}){after}"
            raise ambiguous(right.start, whole, short)

    def check_division(self, top: Expr, bottom: Expr) -> None:
        self.check_bare_call(top, "/", bottom)
        last, divisor = _last_factor(top), _unsigned(bottom)
        if last.kind == "pow" and _wants_divisor(*last.args):
            base, exponent = self._quote(last.args[0]), self._quote(last.args[1], bottom)
            if divisor.kind == "number":
                second = f"({self._quote(last)})/{self._quote(bottom)}"
                raise ambiguous(bottom.start, f"{base}^({exponent})", second)
        if divisor.kind == "product":
            first, rest = divisor.args[0], self._quote(divisor.args[1], divisor)
            short = f"({self._quote(top, first)})*{rest}"
            raise ambiguous(first.end, short, f"{self._quote(top)}/({self._quote(bottom)})")

    def check_function_power(self, name: str, exponent: Expr, position: int) -> None:
        exponent = exponent.ungrouped()
        if exponent.kind == "neg" and exponent.args[0].ungrouped().text == "1":
            inverse = {"ln": "exp", "log": "exp", "exp": "ln"}.get(name, f"arc{name}")
            raise ambiguous(position, f"{inverse}(…)", f"1/{name}(…)")


def is_coefficient(top: Expr, bottom: Expr) -> bool:
    """In `1/2 x^2` the space shows that the fraction is complete. `1/2 pi` stays in doubt."""
    if _unsigned(top).kind != "number" or bottom.kind != "product":
        return False
    first, second = bottom.args[:2]
    return first.kind == "number" and first.end < second.start and second.text != "pi"


def _wants_divisor(base: Expr, exponent: Expr) -> bool:
    """Whether a /2 may belong to the exponent: x^1/2 and the Gaussian e^-x^2/2, but not x^2/2."""
    is_gaussian = _is_e(base) and exponent.kind == "neg" and exponent.args[0].kind == "pow"
    return is_gaussian or _unsigned(exponent).text == "1"


def _may_extend(power: Expr, following: Expr) -> bool:
    """Whether the exponent may have been meant to go on: e^2x and 2^xy, but not x^2y or 10^-3x."""
    base, exponent = power.args[0], _unsigned(power.args[1])
    if exponent.kind == "group" or not (_is_e(base) or base.kind == "number"):
        return False
    if exponent.kind == "number":
        return base.text != "10" and following.kind != "call"
    return _base(following).kind == "name" or following.text == "pi"
