import numpy as np
import pytest

import ravine
from optim_core.analysis import tuning
from optim_core.axis import Axis
from ravine.scenario import Runner
from ravine.scene import Scene

VALLEY = {"formula": "0.1x^2 + 2y^2", "window": [-6, 3, -3.2, 3.2]}


def scene(*runners, surface=VALLEY, **more):
    listed = [{"optimizer": each} if isinstance(each, str) else each for each in runners]
    return {"surface": surface, "start": [-5, -2], "steps": 300, "runners": listed, **more}


def steps_to_a_millionth(lr, rho, steps=300):
    """Heavy-ball descent on the valley, written out."""
    x, v = np.tile([[-5.0], [-2.0]], np.size(lr)), 0
    last_above = np.zeros(np.size(lr))
    with np.errstate(all="ignore"):
        for step in range(1, steps + 1):
            v = rho * v + [[0.2], [4]] * x
            x = x - lr * v
            last_above[~(0.1 * x[0] ** 2 + 2 * x[1] ** 2 <= 10.5e-6)] = step
    return last_above + 1


@pytest.mark.parametrize(("optimizer", "rho"), [("gd", 0), ("momentum", 0.9)])
def test_the_chosen_rate_is_as_good_as_a_dense_search_s(optimizer, rho):
    (tuned,) = ravine.tune(scene(optimizer)).runners
    best = steps_to_a_millionth(np.geomspace(1e-3, 10, 5000), rho).min()
    assert steps_to_a_millionth(tuned.values["lr"], rho) <= 1.05 * best
    assert list(tuned.values) == ["lr"]
    assert not tuned.on_edge


def test_all_parameters_come_close_to_a_dense_search_and_idle_ones_stay_usual():
    momentum, adagrad = ravine.tune(scene("momentum", "adagrad"), parameters="all").runners
    rates, rhos = np.meshgrid(np.linspace(0.3, 0.8, 100), np.linspace(0.2, 0.7, 100))
    best = steps_to_a_millionth(rates.ravel(), rhos.ravel()).min()
    assert steps_to_a_millionth(**momentum.values) <= best + 2
    assert adagrad.values["eps"] == 1e-10


def test_the_working_range_of_gradient_descent_is_the_analytic_one():
    (tuned,) = ravine.tune(scene("gd")).runners
    rates = np.geomspace(1e-3, 1, 20_000)
    with np.errstate(over="ignore"):
        left = 2.5 * (1 - 0.2 * rates) ** 540 + 8 * (1 - 4 * rates) ** 540  # at step 270
    working = rates[left <= 1e-3 * 10.5]
    assert tuned.working_range == pytest.approx((working[0], working[-1]), rel=0.02)


@pytest.mark.parametrize("parameters", ["rate", "all"])
@pytest.mark.parametrize(("over", "starts"), [("start", 1), ("spread", 8)])
def test_every_runner_gets_the_stated_runs_of_the_plotted_length(
    parameters, over, starts, monkeypatch
):
    plans, summarize = [], tuning.summarize
    monkeypatch.setattr(tuning, "summarize", lambda t, p: plans.append(p) or summarize(t, p))
    monkeypatch.setattr(tuning, "_working_range", lambda *_: (1, 2))  # no part of the choice
    given = scene("gd", "adam", "nadam", steps=77, noise=0.1, seed=5)
    race = ravine.tune(given, parameters=parameters, over=over, budget=123)
    for tuned in race.runners:
        own = [plan for plan in plans if plan.optimizer.id == tuned.runner.optimizer]
        assert sum(plan.runs for plan in own) == 123 * starts
        assert tuned.trials == 123
    assert {plan.steps for plan in plans} == {77}
    pairs = {frozenset(zip(map(tuple, plan.starts), plan.seeds, strict=True)) for plan in plans}
    assert pairs == {frozenset(zip(map(tuple, race.starts), range(5, 5 + starts), strict=True))}


def test_it_is_deterministic_and_earlier_tuning_is_no_head_start():
    given = scene("adam", "rmsprop", noise=0.2, steps=80)
    first = ravine.tune(given, parameters="all", over="spread", budget=100)
    second = ravine.tune(first.scenario, parameters="all", over="spread", budget=100)
    assert first.to_dict() == second.to_dict()
    assert first.scenario != ravine.run(given).scenario


def test_staying_beats_passing_through():
    given = scene({"optimizer": "rmsprop", "params": {"lr": 1}}, steps=40)
    curve = ravine.parameter_map(given, window=(0.01, 10), resolution=200)
    (passing,) = ravine.run(curve.cell(0, 0, curve.runners[0].loss.argmin())).runners
    race = ravine.tune(given)
    (staying,) = ravine.run(race.scenario).runners
    assert passing.loss[-1] < staying.loss[-1]

    def later(run):
        return ravine.run(scene(run.runner, steps=80)).runners[0].loss[40:].max()

    assert later(staying) < later(passing) / 3


def test_a_spread_of_starts_finds_a_rate_that_is_safe_from_all():
    quartic = {"formula": "x^4 + y^4 + x^2 + y^2", "window": [-3, 3, -3, 3]}
    given = scene("gd", surface=quartic, start=[0.1, 0.1])
    here, spread = ravine.tune(given), ravine.tune(given, over="spread")
    assert np.abs(ravine.endpoints(here.scenario, spread.starts)).max() > 1e6
    assert np.abs(ravine.endpoints(spread.scenario, spread.starts)).max() < 1e-3


def test_a_lucky_jump_gives_way_to_a_stretch_of_rates_that_end_as_low():
    search = tuning.Search(
        tuning.Bench(Scene(scene("gd")).terrain, Scene(scene("gd")).plan(Runner(optimizer="gd"))),
        {"lr": Axis(0.01, 10, "log")},
    )
    search.settings = np.array([[0.1], [0.2], [0.3], [1], [2], [3]])
    search.scores = np.array([-5.992, -5.994, -5.993, 3, -5.999, 3])
    assert search.best == [0.2]
    search.scores[:3] = -2  # luck that ends lower still counts
    assert search.best == [2]


@pytest.mark.parametrize("budget", [20, 21, 39])
def test_the_least_budgets_are_spent_exactly(budget):
    race = ravine.tune(scene("gd", "adam"), parameters="all", budget=budget)
    assert [tuned.trials for tuned in race.runners] == [budget, budget]


@pytest.mark.parametrize(("rates", "best"), [((0.001, 0.1), 0.1), ((0.49, 10), 0.49)])
def test_a_best_value_on_the_edge_is_reported(rates, best):
    (tuned,) = ravine.tune(scene("gd"), rates=rates).runners
    assert tuned.values["lr"] == best
    assert tuned.on_edge == ("lr",)


def test_runners_without_a_rate_are_left_alone_and_told_apart():
    typed = {"optimizer": "custom", "rule": "x -= g/k", "params": {"k": 50}}
    race = ravine.tune(scene("cg", typed))
    assert [tuned.status for tuned in race.runners] == ["no_parameters", "no_rate"]
    assert race.scenario.runners[1].params == {"k": 50}
    _, tuned = ravine.tune(scene("cg", typed), parameters="all").runners
    assert 1 / tuned.values["k"] == pytest.approx(0.467, abs=0.01)
    assert tuned.working_range is None


def test_from_a_stationary_point_no_rate_is_better_than_another():
    race = ravine.tune(scene({"optimizer": "gd", "params": {"lr": 0.3}}, start=[0, 0]))
    assert race.runners[0].status == "no_difference"
    assert race.scenario.runners[0].params == {"lr": 0.3}


@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_the_range_searched_follows_the_surface_s_scale(scale):
    surface = VALLEY | {"formula": f"{scale} (0.1x^2 + 2y^2)"}
    (tuned,) = ravine.tune(scene("gd", surface=surface)).runners
    assert tuned.values["lr"] * scale == pytest.approx(0.467, abs=0.01)


def test_a_runner_keeps_its_batches_and_schedule():
    runner = {"optimizer": "gd", "params": {"lr": 1e-6}, "batch_size": 4, "schedule": "cosine"}
    given = {"surface": {"id": "linear_fit"}, "steps": 100, "runners": [runner]}
    result = ravine.run(ravine.tune(given).scenario)
    (run,), lowest = result.runners, result.scene.ground.stationary[0].loss
    assert (run.runner.batch_size, run.runner.schedule.kind) == (4, "cosine")
    assert run.loss[-1] - lowest < 0.01 * (run.loss[0] - lowest)


@pytest.mark.parametrize(
    ("options", "steps", "message"),
    [
        ({"budget": 5}, 10, "budget: 5 is too small"),
        ({"budget": 10**6}, 10, "The limit is 100,000"),
        ({"budget": 10**5}, 10**5, "times the limit on work"),
        ({"rates": (1, 0.1)}, 10, "rates: Each “to”"),
        ({"over": "all"}, 10, "'start' or 'spread'"),
    ],
)
def test_bad_options_are_refused_by_name(options, steps, message):
    with pytest.raises(ravine.ScenarioError, match=message):
        ravine.tune(scene("gd", steps=steps), **options)
