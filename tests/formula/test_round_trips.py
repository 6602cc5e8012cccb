"""A random expression means the same in every spelling, and SymPy agrees on what that is."""

import operator
from typing import NamedTuple

import numpy as np
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from optim_core.formula import read_formula
from tests.formula.evaluation import SLIDERS, X, Y, heights

SUM, PRODUCT, POWER, ATOM = range(4)
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
SYMBOLS = sympy.symbols("x y a", real=True)
FUNCTIONS = {"sin": sympy.sin, "cos": sympy.cos, "tanh": sympy.tanh, "abs": sympy.Abs}
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


class Style(NamedTuple):
    brackets: str
    times: str
    over: str
    power: str
    call: str
    absolute: str


STYLES = {
    "plain": Style("(%s)", " ", "%s/%s", "^%s", "%s(%s)", "|%s|"),
    "numpy": Style("(%s)", "*", "%s / %s", "**%s", "np.%s(%s)", "np.abs(%s)"),
    "matlab": Style("(%s)", " .* ", "%s ./ %s", ".^%s", "%s(%s)", "abs(%s)"),
    "wolfram": Style("(%s)", " ", "%s/%s", "^%s", "%s[%s]", "Abs[%s]"),
    "unicode": Style("[%s]", "·", "%s÷%s", "%s", "%s(%s)", "|%s|"),
    "latex": Style(
        r"\left(%s\right)", r"\cdot ", r"\frac{%s}{%s}", "^{%s}", r"\%s(%s)", r"\left|%s\right|"
    ),
}

trees = st.recursive(
    st.sampled_from(["x", "y", "a", "2", "0.5", "13"]),
    lambda inner: (
        st.tuples(st.sampled_from("+-*/"), inner, inner)
        | st.tuples(st.sampled_from([*FUNCTIONS, "neg", "2", "3"]), inner)
    ),
    max_leaves=10,
)


def exact(tree):
    if isinstance(tree, str):
        return SYMBOLS["xya".index(tree)] if tree.isalpha() else sympy.Rational(tree)
    op, *args = tree[0], *map(exact, tree[1:])
    if op == "/":
        assume(np.all(np.abs(values(args[1])) > 1e-3))
        return args[0] / args[1]
    if op.isdigit():
        return args[0] ** int(op)
    result = (FUNCTIONS | OPERATORS | {"neg": operator.neg})[op](*args)
    assume(np.all(np.abs(values(result)) < 1e4))
    return result


def values(expression):
    points = [
        dict(zip(SYMBOLS, (x, y, SLIDERS["a"]), strict=True)) for x, y in zip(X, Y, strict=True)
    ]
    return np.array([float(expression.xreplace(point)) for point in points])


def spell(tree, name, at_least=SUM):
    """With no more brackets than precedence needs."""
    text, level = _spell(tree, name)
    return text if level >= at_least else STYLES[name].brackets % text


def _spell(tree, name):
    style = STYLES[name]
    if isinstance(tree, str):
        return tree, ATOM
    op, first, second = tree[0], tree[1], tree[-1]
    if op in "+-":
        return f"{spell(first, name)} {op} {spell(second, name, PRODUCT)}", SUM
    if op == "*":
        left, right = spell(first, name, PRODUCT), spell(second, name, POWER)
        needs_sign = right[0] in "0123456789|" or "/" in left
        return left + ("*" if needs_sign and style.times == " " else style.times) + right, PRODUCT
    if op == "/":
        return style.over % (spell(first, name, PRODUCT), spell(second, name, POWER)), PRODUCT
    if op == "neg":
        return "-" + spell(first, name, PRODUCT), SUM
    if op.isdigit():
        exponent = op.translate(RAISED) if name == "unicode" else op
        return spell(first, name, ATOM) + style.power % exponent, POWER
    if op == "abs":
        inner = spell(first, name)
        return style.absolute % (f"({inner})" if inner in ("|x|", "|y|", "|a|") else inner), ATOM
    return style.call % (op.title() if name == "wolfram" else op, spell(first, name)), ATOM


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(trees)
def test_every_spelling_and_its_echo_agree_with_sympy(tree):
    tree = ("+", tree, "x")
    expected = values(exact(tree))
    texts = [spell(tree, name) for name in STYLES]
    for text in [*texts, texts[0].translate(FULL_WIDTH)]:
        reading = read_formula(text)
        np.testing.assert_allclose(heights(reading), expected, rtol=1e-6, atol=1e-8, err_msg=text)
        echo = read_formula(reading.latex)
        np.testing.assert_allclose(heights(echo), expected, rtol=1e-6, atol=1e-8, err_msg=text)
        assert echo.latex == reading.latex
