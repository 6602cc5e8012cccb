"""Each verdict, in a case where theory says what must happen."""

import numpy as np
import pytest

import ravine
from optim_core.analysis.verdict import Reason
from ravine.wording import LANGUAGES, Words, entries

VALLEY = "0.1x^2 + 2y^2"  # curvatures 0.2 and 4


def run(formula, start, steps, optimizer="gd", noise=0, seed=0, runner=(), **params):
    runners = [{"optimizer": optimizer, "params": params, **dict(runner)}]
    surface = {"formula": formula} if isinstance(formula, str) else formula
    scenario = {"start": start, "steps": steps, "noise": noise, "seed": seed, "runners": runners}
    return ravine.run({"surface": surface, **scenario}).runners[0]


def on_valley(steps, optimizer="gd", **settings):
    return run(VALLEY, (-5, -2), steps, optimizer, **settings)


@pytest.mark.parametrize(("optimizer", "steps"), [("gd", 67), ("momentum", 124)])
def test_settling_steps_at_the_best_of_81_rates(optimizer, steps):
    settled = [on_valley(300, optimizer, lr=lr).settled_step for lr in np.logspace(-3, 1, 81)]
    assert min(step for step in settled if step is not None) == steps


def test_settling_step_follows_the_closed_form():
    t = np.arange(200)
    loss = 2.5 * (1 - 0.4 * 0.2) ** (2 * t) + 8 * (1 - 0.4 * 4) ** (2 * t)
    assert on_valley(200, lr=0.4).settled_step == np.argmax(loss < 1e-6 * loss[0])


@pytest.mark.parametrize(
    ("optimizer", "limit"), [("gd", 0.5), ("momentum", 0.95), ("nesterov", 0.95 / 2.8)]
)
@pytest.mark.parametrize("steps", [60, 200, 1000])
def test_the_stability_limit_parts_diverging_from_not(optimizer, limit, steps):
    assert on_valley(steps, optimizer, lr=1.002 * limit).outcome == "diverged"
    assert on_valley(steps, optimizer, lr=0.99 * limit).outcome in ("running", "converged")


def test_exactly_at_the_limit_it_swings_for_ever():
    assert on_valley(200, lr=0.5).reason is Reason.SWINGING


@pytest.mark.parametrize(
    ("rho", "reason"), [(0.99, Reason.OUT_OF_STEPS), (1, Reason.SWINGING), (1.005, Reason.RUNAWAY)]
)
def test_ringing_dies_stays_or_grows_with_rho(rho, reason):
    assert run("x^2 + y^2", (-2, 1), 300, "momentum", lr=0.1, rho=rho).reason is reason


def test_passing_through_a_minimum_is_not_converging():
    passing = run("x^2 + y^2", (-2, 1), 1, "momentum", lr=0.5)
    assert passing.loss[-1] == 0
    assert passing.outcome == "running"


def test_an_unstable_minimum_is_about_to_be_left():
    assert run(VALLEY, (-5, 1e-7), 100, lr=0.51).reason is Reason.LEAVES


def test_rmsprop_looks_done_then_leaves_then_swings_by_half_its_rate():
    assert on_valley(40, "rmsprop", lr=0.4).reason is Reason.LEAVES
    late = on_valley(500, "rmsprop", lr=0.4)
    assert late.reason is Reason.SWINGING
    assert np.abs(late.path[-1]) == pytest.approx(0.2, abs=0.01)


CASES = {
    "on the stable line": (Reason.SADDLE, "x^2 - y^2", (1, 0), 200, "gd", 0.1),
    "leaving a saddle": (Reason.OUT_OF_STEPS, "x^2 - y^2", (1, 1e-6), 500, "gd", 0.01),
    "fallen off a saddle": (Reason.RUNAWAY, "x^2 - y^2", (1, 0.1), 200, "gd", 0.1),
    "newton climbs": (Reason.MAXIMUM, "cos(x) + cos(y)", (0.4, 0.3), 20, "newton", 1),
    "a gaussian's tail": (Reason.PLATEAU, "-exp(-x^2 - y^2)", (3, 2), 200, "gd", 0.1),
    "an underflowed tail": (Reason.PLATEAU, "-exp(-x^2 - y^2)", (40, 2), 200, "gd", 0.1),
    "a saturated unit": (Reason.PLATEAU, "tanh(x)^2 + y^2", (5, 1), 200, "gd", 0.1),
    "a tiny rate": (Reason.OUT_OF_STEPS, VALLEY, (-5, -2), 200, "gd", 1e-6),
    "a zero rate": (Reason.STOPPED, VALLEY, (-5, -2), 200, "gd", 0),
    "a curved valley": (Reason.OUT_OF_STEPS, "(1-x)^2 + 100(y-x^2)^2", (-1.2, 1), 200, "gd", 1e-4),
    "overflow": (Reason.OVERFLOW, VALLEY, (-5, -2), 500, "gd", 10),
    "overflow at once": (Reason.OVERFLOW, "exp(x^2 + y^2)", (2, 1), 50, "gd", 1),
    "out of the domain": (Reason.UNDEFINED, "log(x) + y^2", (1, 1), 200, "gd", 0.1),
    "hopping over a kink": (Reason.SWINGING, "|x| + |y|", (1.03, 2.07), 200, "gd", 0.1),
    "landing on a kink": (Reason.MINIMUM, "|x| + |y|", (1, 2), 200, "gd", 0.25),
    "a trough": (Reason.MINIMUM, "(x - y)^2", (1, 2), 200, "gd", 0.1),
    "crossing troughs": (Reason.MINIMUM, "x^2 y^2", (1, 2), 200, "gd", 0.05),
    "a level floor": (Reason.MINIMUM, "max(0, x^2 + y^2 - 1)", (1, 2), 200, "gd", 0.1),
    "a tiny loss": (Reason.MINIMUM, "1e-20(x^2 + y^2)", (1, 2), 200, "gd", 1e19),
}


@pytest.mark.parametrize("case", CASES)
def test_verdict(case):
    reason, formula, start, steps, optimizer, lr = CASES[case]
    assert run(formula, start, steps, optimizer, lr=lr).reason is reason


def test_the_whole_shelf_is_a_plateau():
    # From some places Newton's method jumps straight into the basin, which says nothing.
    shelf = [run({"id": "plateau"}, (-r, 0.1), 200, lr=0.15) for r in np.linspace(3.5, 7, 150)]
    assert {result.reason for result in shelf} == {Reason.PLATEAU}


def test_a_falling_rate_settles_on_a_crease():
    schedule = {"schedule": {"kind": "exponential", "params": {"gamma": 0.97}}}
    result = run("(x - 1)^2/8 + |y|", (-2, 1.3), 600, runner=schedule, lr=0.9)
    assert result.reason is Reason.MINIMUM
    assert result.target == pytest.approx((1, 0), abs=1e-6)


def test_a_schedule_that_ends_early_stops_short():
    assert on_valley(200, runner={"schedule": "cosine"}, lr=0.02).reason is Reason.SPENT


@pytest.mark.parametrize("seed", range(8))
def test_noise_jitters_at_a_minimum_but_not_on_the_way_there(seed):
    assert on_valley(600, noise=0.3, seed=seed, lr=0.3).reason is Reason.JITTER
    assert on_valley(200, noise=0.3, seed=seed, lr=0.02).reason is Reason.OUT_OF_STEPS


@pytest.mark.parametrize(("batch_size", "reason"), [(4, Reason.JITTER), (None, Reason.MINIMUM)])
def test_mini_batches_set_a_noise_floor(batch_size, reason):
    runner = {"batch_size": batch_size}
    assert run({"id": "linear_fit"}, None, 1500, runner=runner, lr=0.05).reason is reason


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_reason_has_words(language):
    assert {f"verdict.{reason.name.lower()}" for reason in Reason} <= entries(language).keys()


@pytest.mark.parametrize("steps", [200, 201, 202, 203])
@pytest.mark.parametrize("lr", [25, 60, 100])
def test_a_wide_swing_that_does_not_grow_is_no_divergence(lr, steps):
    # RMSprop's step is at most lr / sqrt(1 - rho), and it ends up swinging by about lr.
    surface = {"formula": "(x^2/100 + y^2)/2", "window": [-6, 4, -3.5, 3.5]}
    runners = [{"optimizer": "rmsprop", "params": {"lr": lr, "rho": 0.95}}]
    scenario = {"surface": surface, "start": [-5.2, 2.4], "steps": steps, "runners": runners}
    assert ravine.run(scenario).runners[0].outcome == "oscillating"


@pytest.mark.parametrize(("start", "says"), [(1.5, "In a local minimum"), (-1.5, "Settled at a")])
def test_the_words_tell_a_local_minimum_from_the_lowest(start, says):
    surface = {"formula": "(x^2 - 1)^2 + 0.3x + y^2"}  # the tilt lowers the left well
    runners = [{"optimizer": "gd", "params": {"lr": 0.05}}]
    (run,) = ravine.run({"surface": surface, "start": [start, 1], "runners": runners}).runners
    assert run.outcome == "converged"
    assert run.verdict(Words()).startswith(says)


@pytest.mark.parametrize("steps", range(30_000, 30_900, 97))
def test_adam_between_bursts_has_not_settled(steps):
    def run(steps):
        runners = [{"optimizer": "adam", "params": {"lr": 0.2}}]
        scenario = {"surface": {"formula": "(x^2/100 + y^2)/2"}, "start": [-5.2, 2.4]}
        return ravine.run(scenario | {"steps": steps, "runners": runners}).runners[0]

    longer = run(steps + 2000)
    assert longer.loss[steps:].max() > 1e-5 * longer.loss[0]
    assert run(steps).outcome != "converged"


@pytest.mark.parametrize(
    "formula", ["x^3 - 3x y^2", "x y", "x - y^2", "-exp(x) + y^2", "x^2 y", "1/(1 + x^2 + y^2)"]
)
@pytest.mark.parametrize("optimizer", ["steepest", "cg"])
def test_a_line_search_that_shoots_off_where_there_is_no_minimum_has_diverged(formula, optimizer):
    shot = run({"formula": formula, "window": (-2, 2, -2, 2)}, (0.7, -0.9), 300, optimizer)
    assert shot.outcome == "diverged"


def test_a_slope_that_a_huge_loss_rounds_away_is_no_minimum():
    surface = {"formula": "1e30 + x + y", "window": (-2, 2, -2, 2)}
    assert run(surface, (1, 1), 50, lr=0).outcome != "converged"


@pytest.mark.parametrize(
    ("lr", "rho", "steps"), [(6.15, 0.98605, 200), (10.55, 0.9551, 200), (24.9, 0.9946, 5000)]
)
def test_a_wide_swing_of_bounded_steps_is_not_divergence(lr, rho, steps):
    swing = run({"id": "ellipse"}, (-5.2, 2.4), steps, "rmsprop", lr=lr, rho=rho)
    assert swing.outcome != "diverged"


def test_a_run_on_its_noise_floor_has_not_settled_when_it_happens_to_dip():
    # The floor's mean loss, lr * noise^2 / 2, is 0.4 of the tolerance, so it keeps crossing that.
    runs = [run("x^2 + y^2", (100, 0), 600, noise=0.3, seed=seed, lr=0.09) for seed in range(40)]
    assert not [each for each in runs if each.settled_step and each.settled_step > 450]


@pytest.mark.parametrize("tail", ["exp(x)", "tanh(x)", "exp(-x^2)", "log(1 + exp(x))"])
@pytest.mark.parametrize("optimizer", ["steepest", "cg", "bfgs"])
def test_a_tail_that_falls_for_ever_has_no_minimum_to_settle_at(tail, optimizer):
    surface = {"formula": f"{tail} + y^2", "window": (-4, 4, -3, 3)}
    assert run(surface, (1, 1), 500, optimizer).outcome != "converged"


@pytest.mark.parametrize("along", ["max(0, x)", "max(0, x)^2", "(x + 30)^4", "(x + 30)^2"])
def test_a_true_minimum_outside_the_window_is_one(along):
    surface = {"formula": f"{along} + y^2", "window": (-4, 4, -3, 3)}
    assert run(surface, (-30, 1), 500, lr=0.1).outcome == "converged"
