"""Parses typed text into statements, by grammar.lark."""

import io
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import lark

from optim_core import disk_cache, limits
from optim_core.errors import InputError
from optim_core.formula.ambiguity import Ambiguities, is_coefficient
from optim_core.formula.layout import statements_of
from optim_core.formula.scanner import Token
from optim_core.formula.tree import Expr, Statement
from optim_core.formula.words import Vocabulary, ambiguous


def parse(typed: str, vocabulary: Vocabulary) -> list[Statement]:
    if len(typed) > limits.FORMULA_CHARACTERS:
        limit = limits.FORMULA_CHARACTERS
        raise InputError("formula_too_long", limit, limit=limit)
    builder = _Builder(typed, vocabulary.for_rule)
    statements = [
        builder.transform(_parse_statement(tokens, typed))
        for tokens in statements_of(typed, vocabulary)
    ]
    if not statements:
        raise InputError("formula_empty", 0)
    return statements


def comma_error(items: tuple[Expr, ...], typed: str) -> InputError | None:
    """The error for a decimal comma, if one stands between two of these items."""
    for item in items[:-1]:
        after = re.compile(r"[,，]([0-9]+)").match(typed, item.end)
        if after and (before := re.search(r"(?<![\w.])[0-9]+\Z", typed[: item.end][-20:])):
            number = f"{before[0]}.{after[1]}"
            return InputError("formula_decimal_comma", item.end, suggestion=number)
    return None


@cache
def _parser() -> lark.Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    options: Any = {"parser": "lalr", "lexer": "basic", "start": "statement"}
    name = disk_cache.name_for("grammar", grammar, options, lark.__version__)
    if not (tables := disk_cache.read(name)):  # building them takes 0.1 s
        lark.Lark(grammar, **options).save(tables := io.BytesIO())
        disk_cache.write(name, tables)
    tables.seek(0)
    return lark.Lark.load(tables)


def _parse_statement(tokens: list[Token], typed: str) -> lark.Tree:
    parser = _parser().parse_interactive("")
    for token in tokens:
        try:
            parser.feed_token(lark.Token(token.kind, token))
        except lark.UnexpectedToken:
            found = typed[token.start : token.end]
            if token.kind == "AT":
                raise InputError("formula_vector", token.start, word=found) from None
            raise InputError("formula_unexpected", token.start, found=found) from None
    try:
        return parser.feed_eof()
    except lark.UnexpectedToken:
        last = tokens[-1]
        found = typed[last.start : last.end]
        raise InputError("formula_incomplete", last.start, found=found) from None


class _Head(NamedTuple):
    """A function's name with what may be attached to it, as in log_2^3."""

    name: Token
    base: Expr | None
    power: Expr | None


def _node(
    kind: str, first: Any, last: Any, *args: Expr, text: str = "", nests: bool = False
) -> Expr:
    """A node that spans from the token or node `first` to `last`."""
    depth = max((arg.depth for arg in args), default=0) + nests
    if depth > limits.FORMULA_NESTING:
        raise InputError("formula_nesting", first.start, limit=limits.FORMULA_NESTING)
    return Expr(kind, first.start, last.end, args, text, depth=depth)


def _product(factors: list[Expr] | tuple[Expr, ...]) -> Expr:
    return _node("product", factors[0], factors[-1], *factors) if factors[1:] else factors[0]


@lark.v_args(inline=True)
class _Builder(lark.Transformer_NonRecursive):
    """One method for each rule of the grammar."""

    def __init__(self, typed: str, for_rule: bool) -> None:
        super().__init__()
        self._typed = typed
        self._checks = Ambiguities(typed, for_rule)

    def transform(self, tree: lark.Tree) -> Any:
        try:
            return super().transform(tree)
        except lark.exceptions.VisitError as error:
            raise error.orig_exc from None

    def __default_token__(self, token: lark.Token) -> Token:
        return token.value

    def statement(self, *items: Any) -> Statement:
        signs = [item for item in items if isinstance(item, Token)]
        targets, rest = items[: 2 * len(signs) : 2], items[2 * len(signs) :]
        if len(signs) > 1 and any(sign.text != "=" for sign in signs):
            raise InputError("formula_unexpected", signs[1].start, found=signs[1].text)
        header = rest[0].args[0] if rest[0].kind == "header" else None
        value = None if rest[-1].kind == "header" else rest[-1]
        if value:
            self._checks.check_calls(value)
        return Statement(targets, signs[0].text if signs else "", header, value, items[0].start)

    def header(self, *items: Any) -> Expr:
        inner = next(item for item in items if isinstance(item, Expr))
        return _node("header", items[0], items[-1], inner)

    def side(self, *items: Any) -> Expr:
        return self.arguments(*items) if items[1:] else items[0]

    def arguments(self, *items: Any) -> Expr:
        return _node("group", items[0], items[-1], *items[::2])

    def group(self, opening: Token, *rest: Any) -> Expr:
        items = rest[0].args if rest[1:] else ()
        return _node("group", opening, rest[-1], *items, text=opening.text, nests=True)

    def keyword(self, bound: Token, value: Expr) -> Expr:
        return _node("keyword", bound, value, value, text=bound.text)

    def default(self, name: Expr, _: Token, value: Expr) -> Expr:
        return _node("default", name, value, name, value)

    def leaf(self, token: Token) -> Expr:
        kind = token.kind.lower()
        return Expr(kind, token.start, token.end, text=token.text, spelling=token.spelling)

    def operation(self, left: Expr, operator: Token, right: Expr) -> Expr:
        return _node("add" if operator.text == "+" else "sub", left, right, left, right)

    def sign(self, operator: Token, operand: Expr) -> Expr:
        if operator.text == "+":
            return operand
        return _node("neg", operator, operand, operand, nests=operand.kind == "neg")

    def times(self, left: Expr, _: Token, right: Expr) -> Expr:
        self._checks.check_bare_call(left, "*", right)
        return _node("mul", left, right, left, right)

    def over(self, top: Expr, _: Token, bottom: Expr) -> Expr:
        if is_coefficient(top, bottom):
            fraction = _node("div", top, bottom.args[0], top, bottom.args[0])
            return _node("mul", top, bottom, fraction, _product(bottom.args[1:]))
        self._checks.check_division(top, bottom)
        return _node("div", top, bottom, top, bottom, nests=top.kind == "div")

    def fraction(self, command: Token, top: Expr, bottom: Expr) -> Expr:
        return _node("div", command, bottom, top, bottom)

    def power(self, base: Expr, _: Token, exponent: Expr) -> Expr:
        return _node("pow", base, exponent, base, exponent, nests=exponent.kind in ("pow", "neg"))

    def product(self, *factors: Expr) -> Expr:
        # A call with no brackets hands back the factors that were not its argument.
        flat = [part for f in factors for part in (f.args if f.kind == "product" else (f,))]
        self._checks.check_neighbours(flat)
        return _product(flat)

    def run(self, *factors: Expr) -> Expr:
        return self.product(*factors)

    def fenced(self, left: Token, inner: Expr, right: Token) -> Expr:
        is_norm = inner.kind == "call" and inner.args and inner.args[0].kind == "name"
        if is_norm and re.fullmatch(
            r"[|｜]{2}[^|｜]+[|｜]{2}", self._typed[left.start : right.end]
        ):
            raise InputError("formula_vector", left.start, word=self._typed[left.start : right.end])
        return _node("call", left, right, inner, text=left.text, nests=True)

    def root(self, command: Token, degree: Expr, radicand: Expr) -> Expr:
        return _node("root", command, radicand, radicand, degree)

    def head(self, name: Token, *rest: Any) -> _Head:
        base = rest[0] if name.kind == "LOG_BASE" else None
        power = rest[-1] if len(rest) > 1 else None
        if power:
            self._checks.check_function_power(name.text, power, name.start)
        return _Head(name, base, power)

    def method(self, subject: Expr, name: Token, group: Expr) -> Expr:
        arguments = _node("group", subject, group, subject, *group.args, nests=True)
        return self.call(_Head(name._replace(start=subject.start), None, None), arguments)

    def call(self, head: _Head, group: Expr) -> Expr:
        if head.name.text in ("min", "max"):  # max([x, y])
            while len(group.args) == 1 and group.args[0].kind == "group":
                group = replace(group, args=group.args[0].args)
        return self._applied(head, group, group.args, "")

    def bare_call(self, head: _Head, operand: Expr) -> Expr:
        factors = operand.args if operand.kind == "product" else (operand,)
        count = self._checks.argument_length(head.name.text, factors)
        argument = _product(factors[:count])
        whole = _node("group", argument, argument, argument, nests=True)
        return _product([self._applied(head, whole, (argument,), "bare"), *factors[count:]])

    def _applied(self, head: _Head, group: Expr, args: tuple[Expr, ...], spelling: str) -> Expr:
        name, kind = head.name.text, "call"
        if head.base:
            kind, args = "log_base", (replace(group, args=args), head.base)
        elif name in ("pow", "root") and len(args) == 2:
            kind = name
        elif name == "log" and len(args) == 2:
            kind, args = "log_base", self._argument_and_base(group)
        elif name == "arctan" and len(args) == 2 and group.text == "[":
            name, args = "atan2", args[::-1]  # Wolfram's ArcTan[x, y]
        call = Expr(kind, head.name.start, group.end, args, name, spelling, group.depth)
        return _node("pow", call, call, call, head.power) if head.power else call

    def _argument_and_base(self, group: Expr) -> tuple[Expr, ...]:
        """Wolfram's Log[b, u] has the base first, and Python's log(u, b) has it last."""
        if group.text == "[":
            return group.args[::-1]
        if not group.args[1].names():
            return group.args
        first, second = (self._typed[arg.start : arg.end] for arg in group.args)
        both = ambiguous(group.start, f"log_({second})({first})", f"log_({first})({second})")
        raise comma_error(group.args, self._typed) or both
