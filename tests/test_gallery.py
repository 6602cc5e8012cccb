"""Each built-in formula: its stationary points are right, and its scene shows its phenomenon."""

import itertools
from functools import cache

import numpy as np
import pytest
from scipy.optimize import root

import ravine
from optim_core.analysis.verdict import Reason
from ravine.gallery import gallery
from ravine.scene import Scene
from ravine.wording import LANGUAGES, entries

ANALYTIC = [key for key, surface in gallery().items() if surface.formula]
WELL = (-2.903534, 2.746803)
# The published minima, as (x, y, loss), and how many minima, saddles and maxima there are.
PUBLISHED = {
    "rosenbrock": ([(1, 1, 0)], (1, 0, 0)),
    "beale": ([(3, 0.5, 0)], None),
    "booth": ([(1, 3, 0)], (1, 0, 0)),
    "himmelblau": (
        [(3, 2, 0), (-2.805118, 3.131312, 0), (-3.77931, -3.283186, 0), (3.584428, -1.848126, 0)],
        (4, 4, 1),
    ),
    "six_hump_camel": ([(0.0898, -0.7126, -1.0316), (-0.0898, 0.7126, -1.0316)], (6, 7, 2)),
    "styblinski_tang": ([(WELL[0], WELL[0], -78.3323), (WELL[1], WELL[1], -50.0589)], (4, 4, 1)),
    "goldstein_price": ([(0, -1, 3), (-0.6, -0.4, 30), (1.8, 0.2, 84), (1.2, 0.8, 840)], (4, 4, 1)),
    "rastrigin": ([(0, 0, 0), (0.995, 0, 0.995)], (35, 58, 24)),
    "ackley": ([(0, 0, 0)], None),
    "mueller_brown": (
        [(-0.558, 1.442, -146.7), (0.623, 0.028, -108.167), (-0.05, 0.467, -80.768)],
        (3, 2, 0),
    ),
    "lasso": ([(1, 0, 1.68)], (1, 0, 0)),  # soft thresholding of (2, 0.6) by 1
    "kinked_valley": ([(0, 0, 0)], (1, 0, 0)),
}


@cache
def scene_of(key, **params):
    return Scene({"surface": {"id": key, "params": params}, **gallery()[key].scene})


@cache
def race(key, **params):
    return ravine.run(scene_of(key, **params).given).runners


def extremes(key):
    """The defaults, and every combination of the sliders' ends."""
    params = gallery()[key].params
    corners = itertools.product(*(param.slider for param in params)) if params else []
    return [{}, *({p.name: v for p, v in zip(params, c, strict=True)} for c in corners)]


def first_step(condition):
    return int(np.argmax(condition)) if condition.any() else len(condition)


def test_groups_are_worded_and_kept_together():
    assert len(ANALYTIC) >= 20
    assert ANALYTIC[0] == "ellipse"
    groups = [group for group, _ in itertools.groupby(s.group for s in gallery().values())]
    assert len(groups) == len(set(groups))
    for language in LANGUAGES:
        assert {f"group.{group}" for group in groups} <= entries(language).keys()


@pytest.mark.parametrize("key", ANALYTIC)
def test_text_window_and_paths_are_fit_to_show(key):
    surface = gallery()[key]
    for language in ("en", "zh"):
        assert surface.text[language].keys() >= {"name", "about", *(p.name for p in surface.params)}
    x0, x1, y0, y1 = surface.window
    assert 1.25 <= (x1 - x0) / (y1 - y0) <= 1.45
    if any(point.kind == "minimum" for point in scene_of(key).ground.stationary):
        for run in race(key):
            assert ((run.path > [x0, y0]) & (run.path < [x1, y1])).all(), run.optimizer


@pytest.mark.parametrize("key", PUBLISHED)
def test_published_minima(key):
    minima, counts = PUBLISHED[key]
    points = scene_of(key).ground.stationary
    for x, y, loss in minima:
        (match,) = (p for p in points if np.hypot(p.x - x, p.y - y) < 1e-3)
        assert (match.kind, match.loss) == ("minimum", pytest.approx(loss, abs=1e-3))
        assert match.lowest == (loss == minima[0][2])
    kinds = [point.kind for point in points]
    assert counts in (None, tuple(map(kinds.count, ("minimum", "saddle", "maximum"))))


@pytest.mark.parametrize(
    ("key", "kind", "x", "y", "loss"),
    [
        ("mueller_brown", "saddle", -0.822, 0.624, -40.665),
        ("mueller_brown", "saddle", 0.212, 0.293, -72.249),
        ("himmelblau", "maximum", -0.270845, -0.923039, 181.617),
        ("monkey_saddle", "saddle", 0, 0, 0),
    ],
)
def test_published_saddles_and_maxima(key, kind, x, y, loss):
    (match,) = (p for p in scene_of(key).ground.stationary if np.hypot(p.x - x, p.y - y) < 1e-3)
    assert (match.kind, match.loss) == (kind, pytest.approx(loss, abs=1e-3))


@pytest.mark.parametrize("key", [key for key in ANALYTIC if key not in ("kinked_valley", "lasso")])
def test_agrees_with_scipy_at_the_sliders_ends(key):
    x0, x1, y0, y1 = gallery()[key].window
    seeds = np.random.default_rng(0).uniform([x0, y0], [x1, y1], (40, 2))
    for params in extremes(key):
        scene = scene_of(key, **params)
        surface, points = scene.surface, scene.ground.stationary
        tolerance = 1e-8 * scene.terrain.relief
        for point in points:
            if (key, point.lowest) != ("ackley", True):  # its tip has no gradient
                assert np.abs(surface.gradients((point.x, point.y))).max() < tolerance, params
        for seed in seeds:
            x, y = root(surface.gradients, seed, jac=surface.hessians, tol=1e-13).x
            if not (x0 < x < x1 and y0 < y < y1):
                continue
            curvatures = np.linalg.eigvalsh(np.nan_to_num(surface.hessians((x, y))))
            if np.abs(surface.gradients((x, y))).max() < tolerance and min(abs(curvatures)) > 1e-5:
                kinds = [p.kind for p in points if np.hypot(p.x - x, p.y - y) < 1e-5]
                assert kinds == [("maximum", "saddle", "minimum")[sum(curvatures > 0)]], params


def test_ellipse_descent_zigzags_across_and_crawls_along():
    gd, momentum, *_ = race("ellipse")
    x, y = gd.path[:21].T
    assert (y[1:] * y[:-1] < 0).all()
    assert np.abs(np.diff(y)).sum() > 20 * (x[-1] - x[0])
    assert (gd.outcome, momentum.outcome) == ("running", "converged")


@pytest.mark.parametrize("kappa", [1, 100, 10000])
def test_ellipse_has_the_condition_number_on_its_slider(kappa):
    hessian = scene_of("ellipse", kappa=kappa, angle=30).surface.hessians((1, 2))
    assert np.linalg.cond(hessian) == pytest.approx(kappa)


def test_saddle_delays_descent_and_then_lets_it_go():
    gd, *others = race("saddle")
    assert (np.hypot(*gd.path.T) < 0.15).sum() > 60
    escapes = [first_step(run.path[:, 1] > 1) for run in others]
    assert max(escapes) < first_step(gd.path[:, 1] > 1) / 2
    assert all(run.target == pytest.approx((0, 2)) for run in race("saddle"))


@pytest.mark.parametrize("params", extremes("plateau"))
def test_plateau_stalls_descent_on_its_shelf(params):
    gd = race("plateau", **params)[0]
    edge = 2.5 + scene_of("plateau", **params).ground.constants["width"]
    assert gd.reason is Reason.PLATEAU
    assert 2.5 < np.hypot(*gd.path[-1]) < edge < np.hypot(*gd.path[0])


def test_the_others_cross_the_plateau():
    assert all(np.hypot(*run.path[-1]) < 0.1 for run in race("plateau")[1:])


def test_multi_minima_has_one_global_minimum_at_all_slider_values():
    deep, shallow = (np.linspace(*param.slider, 5) for param in gallery()["multi_minima"].params)
    for a, b in itertools.product(deep, shallow):
        points = scene_of("multi_minima", global_depth=a, local_depth=b).ground.stationary
        (lowest,) = (point for point in points if point.lowest)
        assert np.hypot(lowest.x - 1.8, lowest.y + 0.9) < 0.2


@pytest.mark.parametrize(
    "key",
    [
        *("multi_minima", "double_well", "six_hump_camel", "styblinski_tang"),
        *("rastrigin", "ackley", "mueller_brown"),
    ],
)
def test_descent_is_trapped_and_momentum_rolls_on(key):
    gd, momentum, *_ = race(key)
    assert gd.outcome == "converged"
    assert momentum.loss[-1] < gd.loss[-1] - 0.5


def test_pure_saddle_is_left_in_the_known_order():
    steps = [first_step(np.abs(run.path[:, 1]) > 1) for run in race("pure_saddle")]
    assert steps == [151, 140, 72, 77]  # descent needs 698, and has only 150


def test_cliff_throws_descent_unless_it_is_clipped():
    plain, clipped, _ = race("cliff")
    assert plain.path[:, 0].min() < -3
    assert clipped.path[:, 0].min() > 0


@pytest.mark.parametrize("key", ["kinked_valley", "lasso"])
def test_only_a_falling_rate_closes_in_on_a_crease(key):
    constant, falling, _ = race(key)
    assert constant.outcome == "oscillating"
    assert np.abs(falling.path[-10:, 1]).max() < np.abs(constant.path[-10:, 1]).max() / 5


@pytest.mark.parametrize(
    ("key", "outcomes"),
    [
        ("quartic", {"gd": "running", "newton": "converged"}),
        ("monkey_saddle", {"gd": "stalled", "newton": "saddle"}),
        ("ring", {"momentum": "converged", "newton": "maximum"}),
        ("rosenbrock", {"gd": "running", "momentum": "converged", "bfgs": "converged"}),
        ("beale", {"gd": "running", "momentum": "converged"}),
        ("winding_valley", {"momentum": "converged"}),
        ("goldstein_price", {"gd": "running"}),
    ],
)
def test_outcomes(key, outcomes):
    assert outcomes.items() <= {run.optimizer: run.outcome for run in race(key)}.items()


@pytest.mark.parametrize("key", ["himmelblau", "product", "sharp_and_wide"])
def test_runners_from_one_start_reach_different_minima(key):
    first, second, *_ = race(key)
    assert first.outcome == second.outcome == "converged"
    assert np.hypot(*(first.path[-1] - second.path[-1])) > 0.5


def test_on_the_round_bowl_descent_wins_and_momentum_overshoots():
    gd, momentum, adam = race("bowl")
    assert gd.settled_step < min(momentum.settled_step, adam.settled_step) / 2
    assert momentum.path[:, 0].max() > 1


def test_booth_takes_conjugate_gradient_two_steps():
    assert race("booth")[2].settled_step == 2
    assert np.linalg.cond(scene_of("booth").surface.hessians((0, 0))) == pytest.approx(9)
