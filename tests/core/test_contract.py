"""What holds for every optimizer in the catalogue and every starter rule."""

import re

import numpy as np
import pytest

import ravine
from optim_core import simulation, work
from optim_core.engine.objective import WIDTH
from optim_core.optimizer import catalogue
from optim_core.optimizers.custom import STARTERS
from ravine.scenario import Runner
from ravine.scene import Scene
from tests.core.running import explain, run, scenario

RUNNERS = {name: {"optimizer": name} for name in catalogue() if name != "custom"}
RUNNERS |= {f"typed {name}": {"optimizer": "custom", "rule": STARTERS[name]} for name in STARTERS}
RUNNERS["typed decay"] = {"optimizer": "custom", "rule": "v = rho*v - lr*g\nx = 0.99x + v"}

WINDOW = [-3, 3, -3, 3]
WAVY = {"formula": "x^2 + 2y^2 + xy + sin(2x) + exp(-y^2)", "window": WINDOW}
POINTS = [[x, 0.7 * x + np.sin(9 * x)] for x in np.linspace(-1, 2, 23)]
FIT = {"model": "a tanh(b x)", "data": {"points": POINTS}, "window": WINDOW}
# The surface, the learning rate, the runner's fields and the scenario's.
SETTINGS = {
    "plain": (WAVY, 0.02, {}, {}),
    "disturbed": (WAVY, 0.02, {"clip": 1.5, "schedule": "cosine"}, {"noise": 0.4, "seed": 7}),
    "batches": (FIT, 0.02, {"batch_size": 5}, {"seed": 3}),
    "diverging": ({"formula": "x^2 - y^4 + exp(x y)", "window": WINDOW}, 3.0, {}, {}),
    "undefined": ({"formula": "sqrt(x + 3) + y^2", "window": WINDOW}, 0.7, {}, {}),
}
START = (1.3, -0.8)

every_runner = pytest.mark.parametrize("name", RUNNERS)


def method(name):
    return Runner(**RUNNERS[name]).method


def case(name, setting, start=START, steps=30):
    surface, lr, runner, fields = SETTINGS[setting]
    params = {"lr": lr} if method(name).rate else {}
    if any(param.name == "weight_decay" for param in method(name).params):
        params["weight_decay"] = 0.2
    if name == "rmsprop":
        params["momentum"] = 0.5
    return scenario(surface, start, steps, None, params, RUNNERS[name] | runner, **fields)


@every_runner
@pytest.mark.parametrize("setting", ["plain", "disturbed", "batches"])
def test_the_explained_parts_add_up_to_the_step_of_the_race(name, setting):
    scene = Scene(case(name, setting))
    told = simulation.explain(scene.surface, scene.plan(scene.given.runners[0]))
    np.testing.assert_array_equal(told.rows["x"], ravine.run(scene.given).runners[0].path)
    rate, fresh, carried, cross, decay = (
        told.parts[part] for part in ("rate", "fresh", "carried", "cross", "decay")
    )
    step = told.alpha[:, None] * (-rate * (fresh + carried) - cross * fresh[:, ::-1]) + decay
    np.testing.assert_allclose(step[1:], np.diff(told.rows["x"], axis=0), rtol=1e-9, atol=1e-14)


@every_runner
def test_the_equation_names_only_what_is_explained(name):
    scene = Scene(case(name, "plain"))
    told = simulation.explain(scene.surface, scene.plan(scene.given.runners[0]))
    lines = method(name).equation
    used = set(re.findall(r"<(\w+)(?:-|\|[^>]*)?>", " ".join(lines)))
    assert lines
    assert used <= {*told.rows, "alpha", "matrix"}
    assert {*method(name).state, *method(name).notes} <= set(told.rows)


@every_runner
@pytest.mark.parametrize("setting", SETTINGS)
def test_an_end_point_is_the_last_point_of_the_single_run(name, setting):
    starts = np.random.default_rng(1).uniform(-2, 2, (2 * WIDTH + 37, 2))
    ends = ravine.endpoints(case(name, setting), starts)
    for lane in (0, 5, WIDTH - 1, WIDTH + 2, -1):
        alone = ravine.run(case(name, setting, starts[lane])).runners[0]
        np.testing.assert_array_equal(ends[lane], alone.path[-1])
    np.testing.assert_array_equal(ravine.endpoints(case(name, setting), starts[::-1]), ends[::-1])


@every_runner
@pytest.mark.parametrize("setting", ["plain", "disturbed", "batches"])
def test_lanes_with_their_own_parameters_and_seeds_equal_single_runs(name, setting):
    scene = Scene(case(name, setting))
    plan, count = scene.plan(scene.given.runners[0]), WIDTH + 21
    shares = np.random.default_rng(2).uniform(0.5, 1, count)
    varied = [
        {},
        *({param.name: plan.params[param.name] * shares} for param in method(name).params),
    ]
    for params in varied:
        many = plan.but(params={**plan.params, **params}, seeds=np.arange(count) // 3)
        ends = simulation.endpoints(scene.surface, many)
        for lane in (0, 70, count - 1):
            alone = simulation.endpoints(scene.surface, many.only(np.array([lane])))
            np.testing.assert_array_equal(ends[lane], alone[0])


@every_runner
def test_the_number_of_threads_changes_nothing(name, monkeypatch):
    starts = np.random.default_rng(3).uniform(-2, 2, (5 * WIDTH + 3, 2))
    ends = []
    for threads in (1, 2, 5):
        monkeypatch.setattr(work, "THREADS", threads)
        ends.append(ravine.endpoints(case(name, "disturbed"), starts))
    np.testing.assert_array_equal(ends[1:], ends[:-1])


@every_runner
@pytest.mark.parametrize("setting", ["plain", "disturbed"])
def test_no_starts_and_no_steps(name, setting):
    assert ravine.endpoints(case(name, setting), np.empty((0, 2))).shape == (0, 2)
    still = case(name, setting, steps=0)
    assert ravine.endpoints(still, [[1, 2], [3, 4]]).tolist() == [[1, 2], [3, 4]]
    assert ravine.run(still).runners[0].path.tolist() == [list(START)]


@every_runner
def test_a_zero_gradient_moves_nothing(name):
    params = {"lr": 0.1} if method(name).rate else {}
    path = run("x^2 - y^2", (0, 0), 12, None, params, RUNNERS[name]).path
    assert path.tolist() == [[0, 0]] * 13


@every_runner
def test_a_gradient_with_no_value_is_not_hidden(name):
    """The loss is finite at the start, and its slope along x is infinite."""
    params = {"lr": 0.1} if method(name).rate else {}
    told = explain({"formula": "sqrt(x) - sqrt(2x) + y^2"}, (0, 1), 1, None, params, RUNNERS[name])
    assert np.isnan(told.rows["x"][1, 0])


@pytest.mark.parametrize("name", [name for name in RUNNERS if method(name).stability])
@pytest.mark.parametrize("rho", [0, 0.3, 0.9])
def test_runs_diverge_where_theory_says(name, rho):
    params = {"rho": rho} if len(method(name).params) > 1 else {}
    limit = method(name).stability(params) / 5  # the largest curvature below
    for share, grows in ((0.995, False), (1.005, True)):
        loss = run("x^2 + 2.5y^2", (1, 1), 3000, name, params | {"lr": share * limit}).loss
        assert loss[-1] > 1e6 if grows else loss[-1] < 1e-6


@pytest.mark.parametrize(
    ("surface", "start", "lr", "runner"),
    [
        # The loss overflows while the rate is too large, and the position comes back as it falls.
        ("x^2 + y^2", (1, 1), 35, {"schedule": {"kind": "exponential", "params": {"gamma": 0.98}}}),
        # One sample has no value for a while, and the batches that hold it come at other steps.
        (
            {"model": "sqrt(a + x) + b", "data": {"points": [[0, 0.1]] + [[3, 1]] * 40}},
            (0.05, 0),
            0.9,
            {"batch_size": 1},
        ),
    ],
)
def test_a_run_ends_where_it_first_has_no_loss_even_if_it_comes_back(surface, start, lr, runner):
    steps = 6 if "batch_size" in runner else 400
    given = scenario(surface, start, steps, "gd", {"lr": lr}, runner)
    path = ravine.run(given).runners[0].path
    assert len(path) <= steps
    np.testing.assert_array_equal(ravine.endpoints(given, [start])[0], path[-1])
