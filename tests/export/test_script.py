"""What can be checked of the PyTorch script without PyTorch. against_pytorch.py does the rest."""

import ast
import math
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import special

import ravine
from optim_core.graph import BINARY, UNARY
from optim_core.optimizer import catalogue
from optim_core.schedules import SCHEDULES
from ravine.export import Job
from ravine.gallery import gallery
from ravine.wording import Words
from tests.export.against_pytorch import EVERY_FUNCTION

BOWL = {"formula": "x^2 + 2y^2"}
SAME_NAME = "abs sign floor sqrt exp log sin cos tan sinh cosh tanh minimum maximum mean pi e"
NUMPY_TORCH = SimpleNamespace(
    **{name: getattr(np, name) for name in SAME_NAME.split()},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan", "tan2")},
    tensor=np.array,
    erf=special.erf,
    sigmoid=special.expit,
    nn=SimpleNamespace(
        functional=SimpleNamespace(softplus=lambda u, threshold: np.logaddexp(u, 0))
    ),
)


def exported(surface, runners=({"optimizer": "gd", "params": {"lr": 0.01}},), **fields):
    result = ravine.run({"surface": surface, "runners": list(runners), "steps": 3, **fields})
    content, notes = Job(result, Words()).render("py")
    return result, content.decode(), notes


def loss_of(source):
    """The script's data, model and loss, with NumPy for PyTorch."""
    tree = ast.parse(source.partition("def run(")[0])
    tree.body = [node for node in tree.body if isinstance(node, ast.Assign | ast.FunctionDef)]
    names = {"torch": NUMPY_TORCH}
    exec(compile(tree, "script", "exec"), names)
    return names["loss"]


def calls(source):
    nodes = ast.walk(ast.parse(source))
    return [n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) == "run"]


@pytest.mark.parametrize(
    "surface",
    [
        *({"id": name} for name in gallery()),
        {"formula": EVERY_FUNCTION},
        {"id": "linear_fit", "data": {"standardize": True, "holdout": 0.3}},
        {"formula": " + ".join(f"sin({k}x + y)" for k in range(1, 200))},
    ],
    ids=lambda surface: str(surface)[:40],
)
def test_the_loss_is_the_apps(surface):
    result, source, _ = exported(surface, start=[0.7, 0.4])
    (run,), loss = result.runners, loss_of(source)
    assert [loss(*point) for point in run.path] == pytest.approx(run.loss, rel=1e-11, abs=1e-13)
    assert "START, STEPS = [0.7, 0.4], 3" in source
    assert max(map(len, source.splitlines())) <= 110


def test_the_formula_under_test_has_every_operation():
    graph = exported({"formula": EVERY_FUNCTION}, start=[1, 1])[0].scenario.surface.reading.graph
    assert {node.op for node in graph.nodes} >= UNARY | BINARY


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("x - (y - 1)", 2 - (3 - 1)),
        ("x / (2y)", 2 / 6),
        ("-x^2 + y", -1),
        ("(-x)^2 + y", 7),
        ("(x^y)^2", 64),
        ("x^(y^2)", 512),
        ("x^(-y)", 1 / 8),
        ("lambda x + y", 5),
        ("u_1 x + sin(x y + 1)^2 + sin(x y + 1)", 2 + math.sin(7) ** 2 + math.sin(7)),
    ],
)
def test_brackets_and_names(formula, expected):
    source = exported({"formula": formula}, start=[2, 3])[1]
    assert loss_of(source)(np.float64(2), np.float64(3)) == pytest.approx(expected)


def test_a_whole_start_is_written_as_floats():
    for name in gallery():
        start = exported({"id": name})[1].partition("START, STEPS = ")[2].partition("\n")[0]
        assert {type(value) for value in ast.literal_eval(start)[0]} == {float}


def test_options_have_pytorchs_names():
    runners = [
        {"optimizer": "nesterov", "params": {"lr": 0.1, "rho": 0.5}, "clip": 2},
        {"optimizer": "nesterov", "params": {"lr": 0.1, "rho": 0}},
        {"optimizer": "rmsprop", "params": {"lr": 0.1, "rho": 0.8, "eps": 0.5, "momentum": 0.3}},
        {"optimizer": "amsgrad", "params": {"lr": 0.1, "beta1": 0.5, "beta2": 0.6, "eps": 0.5}},
    ]
    _, source, notes = exported(BOWL, runners)
    assert [ast.unparse(call) for call in calls(source)] == [
        "run(torch.optim.SGD, lr=0.1, momentum=0.5, nesterov=True, clip=2.0)",
        "run(torch.optim.SGD, lr=0.1, momentum=0.0)",
        "run(torch.optim.RMSprop, lr=0.1, alpha=0.8, eps=0.5, momentum=0.3)",
        "run(torch.optim.Adam, lr=0.1, betas=(0.5, 0.6), eps=0.5, amsgrad=True)",
    ]
    assert not notes


@pytest.mark.parametrize("name", catalogue())
def test_an_optimizer_is_pytorchs_or_the_script_says_that_it_is_not(name):
    _, source, notes = exported(BOWL, [{"optimizer": name}])
    is_own = any(ast.unparse(call.args[0]).startswith("torch.optim.") for call in calls(source))
    assert is_own != ("# PyTorch has no " in source)
    assert is_own != bool(notes)


@pytest.mark.parametrize("kind", SCHEDULES)
@pytest.mark.parametrize("floor", [0, 0.25])
def test_schedules(kind, floor):
    params = {"floor": floor} if "cosine" in kind else {}
    runner = {"optimizer": "gd", "schedule": {"kind": kind, "params": params}}
    result, source, _ = exported(BOWL, [runner], steps=120)
    written = next(k.value for k in calls(source)[0].keywords if k.arg == "schedule")
    factor = eval(ast.unparse(written), {"math": math, "STEPS": 120})
    expected = result.scenario.runners[0].schedule.factors(120)
    assert [factor(t) for t in range(120)] == pytest.approx(expected, abs=1e-14)


def test_says_where_other_random_numbers_are_drawn():
    assert "other noise" in exported(BOWL, noise=0.1)[1]
    fit = {"id": "linear_fit", "data": {"samples": 20}}
    assert "other batches" in exported(fit, [{"optimizer": "gd", "batch_size": 5}])[1]
    assert "other batches" not in exported(fit, [{"optimizer": "gd", "batch_size": 20}])[1]


def test_labels_are_strings_and_nothing_else():
    label = '\'"""\nprint(1) # \\ {x} 动量\r\0'
    runners = [{"optimizer": "gd", "label": label}, {"optimizer": "bfgs", "label": label + "!"}]
    source = exported(BOWL, runners)[1]
    plain = exported(
        BOWL, [runner | {"label": "plain" + runner["optimizer"]} for runner in runners]
    )[1]
    assert ast.dump(ast.parse(source)) == ast.dump(ast.parse(plain)).replace(
        "'plaingd'", repr(label)
    )
