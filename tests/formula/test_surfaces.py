import tomllib
from pathlib import Path

import pytest

from optim_core import limits
from optim_core.errors import InputError
from optim_core.formula import Note, read_formula, symbol_latex, symbol_text
from tests.formula.evaluation import X, assert_same, evaluate, heights, python_value


def table(name):
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


SPELLINGS = [case for kind in table("spellings.toml").values() for case in kind.items()]
REFUSALS = [(text, code) for code, texts in table("refusals.toml").items() for text in texts]


def refusal(text):
    with pytest.raises(InputError) as caught:
        read_formula(text)
    return caught.value


@pytest.mark.parametrize(("typed", "means"), SPELLINGS)
def test_a_spelling_and_its_echo_mean_what_python_means(typed, means):
    reading = read_formula(typed)
    assert_same(heights(reading), python_value(means))
    if reading.variables == ("x", "y"):
        assert_same(heights(read_formula(reading.latex)), python_value(means))


@pytest.mark.parametrize(("marked", "code"), REFUSALS)
def test_a_refusal_names_the_cause_and_the_place(marked, code):
    error = refusal(marked.replace("▸", ""))
    assert (error.code, error.position) == (code, marked.index("▸"))


@pytest.mark.parametrize(
    ("typed", "first", "second"),
    [
        ("1/2x^2", "x**2/2", "1/(2*x**2)"),
        ("x/2y", "x/2*y", "x/(2*y)"),
        ("e^2x", "exp(2*x)", "exp(2)*x"),
        ("sin x/2", "sin(x/2)", "sin(x)/2"),
        ("√2x", "sqrt(2*x)", "sqrt(2)*x"),
        ("x^1/2", "sqrt(x)", "x/2"),
        ("(1-x)2", "(1-x)**2", "(1-x)*2"),
        ("e^-x^2/2", "exp(-x**2/2)", "exp(-x**2)/2"),
    ],
)
def test_both_readings_of_an_ambiguity_can_be_typed_back(typed, first, second):
    details = refusal(typed).details
    assert_same(heights(read_formula(details["first"])), python_value(first))
    assert_same(heights(read_formula(details["second"])), python_value(second))


@pytest.mark.parametrize(
    ("typed", "suggestion"),
    [
        ("sinn(x)", "sin"),
        ("sqr(x)", "sqrt"),
        ("ab+x", "a*b"),
        ("lamda x", "lambda"),
        ("0,5x", "0.5"),
    ],
)
def test_suggestions(typed, suggestion):
    assert refusal(typed).details["suggestion"] == suggestion


@pytest.mark.parametrize(
    ("typed", "variables", "constants"),
    [
        ("b(y-x^2)^2 + (a-x)^2", ("x", "y"), ("b", "a")),
        (r"\kappa x + λ y + a1 + β₁ + ε", ("x", "y"), ("kappa", "lambda", "a_1", "beta1", "eps")),
        ("J(w,b) = w + b + a", ("w", "b"), ("a",)),
        (r"\theta_2 + \theta_1", ("θ₁", "θ₂"), ()),
        ("u = a; v = b; x + v", ("x", "y"), ("b",)),
        ("t^2", ("t", "y"), ()),
    ],
)
def test_variables_and_sliders(typed, variables, constants):
    reading = read_formula(typed)
    assert (reading.variables, reading.constants) == (variables, constants)


def test_declared_names_keep_their_spelling():
    reading = read_formula(
        "depth1 x + width y + a1 + epsilon", ["depth1", "width", "a1", "epsilon"]
    )
    assert reading.constants == ("depth1", "width", "a1", "epsilon")
    symbols = {"x": 2, "y": 3, "depth1": 5, "width": 7, "a1": 100, "epsilon": 1000}
    assert evaluate(reading.graph, reading.root, symbols) == 1131


def test_notes_say_what_was_assumed():
    assert read_formula("x^2 + ln y").notes == ()
    assert read_formula("log x").notes == (
        Note("formula_flat", {"name": "y"}),
        Note("formula_natural_log"),
    )
    assert read_formula("w + b").notes == (
        Note("formula_variables", {"first": "w", "second": "b"}),
    )


@pytest.mark.parametrize(
    ("typed", "latex"),
    [
        ("log(x)/2", r"\frac{\ln\left(x\right)}{2}"),
        ("2*3*x*(1/2)", r"2 \cdot 3 x \cdot \frac{1}{2}"),
        ("x - (y - 1)", r"x - \left(y - 1\right)"),
        ("relu(x) + 2e-3", r"\operatorname{relu}\left(x\right) + 2 \cdot 10^{-3}"),
        ("u = x + y; u^2", r"u^{2}, \quad u = x + y"),
        (r"x # \href{a}{b}", "x"),
    ],
)
def test_echo(typed, latex):
    assert read_formula(typed).latex == latex


@pytest.mark.parametrize(
    ("name", "text", "latex"),
    [
        ("beta1", "β₁", r"\beta_{1}"),
        ("kappa", "κ", r"\kappa"),
        ("eps", "ε", r"\varepsilon"),
        ("a_1", "a₁", "a_{1}"),
        ("m_hat", "m̂", r"\hat{m}"),
        ("lr", "lr", r"\mathrm{lr}"),
        ("weight_decay", "weight_decay", r"\mathrm{weight\_decay}"),
    ],
)
def test_slider_labels(name, text, latex):
    assert (symbol_text(name), symbol_latex(name)) == (text, latex)


def test_nothing_is_computed_while_reading():
    reading = read_formula("9^9^9^9 + x")
    assert [node.op for node in reading.graph.nodes].count("pow") == 3


@pytest.mark.parametrize(
    ("typed", "means"),
    [
        ("x" + "+x" * 1999, "2000*x"),
        ("x" + "*1" * 1999, "x"),
        ("max(x" + ",x" * 1990 + ")", "x"),
        ("u=x;" + "u=u+1;" * 600 + "u", "x+600"),
        ("(" * 100 + "x" + ")" * 100, "x"),
    ],
    ids=["sum", "product", "arguments", "definitions", "brackets"],
)
def test_the_largest_inputs_are_read(typed, means):
    assert_same(heights(read_formula(typed)), python_value(means))


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("x" + " " * limits.FORMULA_CHARACTERS, "formula_too_long"),
        ("(" * 101 + "x" + ")" * 101, "formula_nesting"),
        ("x^" * 1500 + "x", "formula_nesting"),
        ("-" * 3000 + "x", "formula_nesting"),
        ("sin " * 900 + "x", "formula_nesting"),
        ("x" + "/2" * 1500, "formula_nesting"),
        (r"\frac1" * 600 + "x", "formula_unexpected"),
        ("x" + "".join(f"+a_{i}" for i in range(17)), "formula_constants"),
    ],
    ids=lambda value: value[:20],
)
def test_limits(typed, code):
    assert refusal(typed).code == code


def test_asinh_is_smooth_through_zero():
    reading = read_formula("asinh(x)")
    assert "abs" not in {node.op for node in reading.graph.nodes}
    assert_same(evaluate(reading.graph, reading.root, {"x": X * 0}), X * 0)
