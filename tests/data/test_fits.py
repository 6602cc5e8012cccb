"""The built-in data surfaces, their data sets, and the framing of other data."""

import numpy as np
import pytest
from scipy import optimize, special

import ravine
from ravine import datasets
from ravine.fit_window import fit_window
from ravine.gallery import gallery
from ravine.scene import Scene, default_scenario

MODELS = {
    "linear_fit": lambda x, w, b: w * x + b,
    "tanh_network": lambda x, w1, w2: w2 * np.tanh(w1 * x),
    "sine_fit": lambda x, a, omega: a * np.sin(omega * x),
    "decay_fit": lambda x, a, k: a * np.exp(-k * x),
    "peak_fit": lambda x, mu, s: np.exp(-((x - mu) ** 2) / (2 * s**2)),
}
U = np.random.default_rng(0).uniform(size=40)
WOBBLE = np.random.default_rng(1).normal(scale=0.05, size=40)


def scene(surface_id, **data):
    return Scene({"surface": {"id": surface_id, "data": data}, "runners": [{"optimizer": "gd"}]})


def lowest(ground):
    return sorted((point.x, point.y) for point in ground.stationary if point.lowest)


def pairs(x, y):
    return np.stack([x, y], axis=1).tolist()


@pytest.mark.parametrize("surface_id", MODELS)
def test_the_minimum_is_scipys_fit(surface_id):
    ground, truth = scene(surface_id).ground, gallery()[surface_id].data.truth
    x, y = ground.dataset.points.T
    fit, covariance = optimize.curve_fit(MODELS[surface_id], x, y, truth, xtol=1e-14, ftol=1e-14)
    np.testing.assert_allclose(lowest(ground)[-1], fit, atol=1e-6)
    assert (np.abs(fit - truth) < 3 * np.sqrt(np.diag(covariance))).all()


def test_logistic_regression_agrees_with_scipy_and_never_overflows():
    ground = scene("logistic_fit").ground
    x, y = ground.dataset.points.T
    assert set(y) == {0, 1}

    def loss(p):
        return -special.log_expit((2 * y - 1) * (p[0] * x + p[1])).mean()

    np.testing.assert_allclose(lowest(ground), [optimize.minimize(loss, [0, 0]).x], atol=1e-3)
    for point in ([1, 2], [-4000, 900], [1e6, 0]):
        assert ground.surface.values(point) == pytest.approx(loss(point), rel=1e-12)


@pytest.mark.parametrize("label", [-1, 2])
def test_logistic_regression_refuses_other_labels(label):
    with pytest.raises(ravine.ScenarioError, match=f"point 2 has {label}"):
        scene("logistic_fit", points=[[0, 1], [1, label]])


@pytest.mark.parametrize(
    ("surface", "link"),
    [
        ({"id": "logistic_fit"}, special.expit),
        ({"id": "logistic_fit", "loss": "(p - y)^2"}, np.array),
        ({"id": "linear_fit"}, np.array),
    ],
)
def test_the_drawn_curve_lies_among_the_points_as_given(surface, link):
    data = {"points": [[10, 0], [30, 1]], "standardize": True}
    ground = Scene({"surface": surface | {"data": data}, "runners": [{"optimizer": "gd"}]}).ground
    inputs = np.array([10.0, 20, 1e5])
    (curve,) = datasets.fitted_curves(ground.spec, ground.dataset, np.array([[2.0, 1]]), inputs)
    np.testing.assert_allclose(curve, link([-1, 1, 19997]))


def test_standardizing_makes_the_line_fit_round():
    raw, scaled = (scene("linear_fit", standardize=on).surface for on in (False, True))
    assert np.linalg.cond(raw.hessians([0, 0])) > 30
    np.testing.assert_allclose(scaled.hessians([0, 0]), 2 * np.eye(2), atol=1e-13)


def test_a_constant_input_cannot_be_standardized():
    with pytest.raises(ravine.ScenarioError) as caught:
        scene("linear_fit", points=[[3, 1], [3, 2]], standardize=True)
    assert caught.value.code == "constant_feature"


def test_the_network_has_a_saddle_between_twin_minima():
    ground = scene("tanh_network").ground
    x, y = ground.dataset.points.T
    one, other = lowest(ground)
    np.testing.assert_allclose(one, np.negative(other))
    (saddle,) = (point for point in ground.stationary if not point.lowest)
    assert (saddle.kind, saddle.x, saddle.y) == ("saddle", pytest.approx(0), pytest.approx(0))
    cross = -2 * (x * y).mean()  # near zero the model is w1 w2 x
    np.testing.assert_allclose(ground.surface.hessians([0, 0]), [[0, cross], [cross, 0]])


def test_held_out_points_shape_neither_the_loss_nor_the_scaling():
    ground = scene("linear_fit", points=pairs(U, WOBBLE), holdout=0.25, standardize=True).ground
    kept = ~ground.dataset.held_out
    assert kept.sum() == 30
    scaled = (U - U[kept].mean()) / U[kept].std()
    assert ground.surface.values([2, 1]) == pytest.approx(
        ((2 * scaled + 1 - WOBBLE)[kept] ** 2).mean()
    )
    np.testing.assert_allclose(ground.dataset.samples(held_out=True).inputs, scaled[~kept])
    assert len(scene("linear_fit", points=[[1, 2]], holdout=0.9).surface.samples) == 1


def test_more_samples_extend_the_data_and_noise_scales_the_same_errors():
    def points(**data):
        return scene("linear_fit", **data).ground.dataset.points

    np.testing.assert_array_equal(points(samples=500)[:20], points(samples=20))
    assert not np.array_equal(points(seed=1), points(seed=0))
    x, y = points(samples=5000, noise=2).T
    assert np.std(y - (1.2 * x + 0.8)) == pytest.approx(2, rel=0.03)
    x, y = points(noise=0).T
    np.testing.assert_allclose(y, 1.2 * x + 0.8, atol=2e-4)


@pytest.mark.parametrize("surface_id", [*MODELS, "logistic_fit"])
def test_in_each_scene_the_full_batch_settles_and_small_batches_do_not(surface_id):
    full, *sampled = ravine.run(default_scenario(surface_id)).runners
    assert full.outcome == "converged"
    steady = [run for run in sampled if not run.runner.schedule]
    assert {run.outcome for run in steady} <= {"oscillating", "running"}


def test_in_the_decay_scene_the_schedule_ends_the_jitter():
    full, *sampled = ravine.run(default_scenario("decay_fit")).runners
    steady, decayed = (run.loss[-50:].mean() - full.loss[-1] for run in sampled)
    assert decayed < steady / 10


def test_in_the_sine_scene_only_single_samples_escape():
    full, some, single = ravine.run(default_scenario("sine_fit")).runners
    assert single.path[-100:].mean(axis=0) == pytest.approx((1.5, 1.5), abs=0.15)
    assert min(full.loss[-1], some.loss[-1]) > 1


def test_in_the_network_scene_sampling_decides_between_the_twins():
    runs = ravine.run(default_scenario("tanh_network")).runners
    assert {np.sign(run.path[-1, 0]) for run in runs} == {-1, 1}


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(
    ("x", "y"),
    [
        (1990 + 35 * U, 1e5 + 4e5 * (U + WOBBLE)),
        (1e-6 * U, 1e-6 * (1 + U + WOBBLE)),
        (U, -1e12 * U),
    ],
)
def test_a_line_in_any_units_is_framed_at_its_own_scale(x, y, standardize):
    surface = scene("linear_fit", points=pairs(x, y), standardize=standardize).surface
    w, b = np.polyfit(surface.samples.inputs, y, 1)
    x0, x1, y0, y1 = fit_window(surface)
    assert ((x0 + x1) / 2, (y0 + y1) / 2) == pytest.approx((w, b), abs=0.05 * (y1 - y0))
    assert 1 < (x1 - x0) / np.hypot(w, b) < 10


@pytest.mark.parametrize(
    ("surface_id", "x", "truth"),
    [
        ("decay_fit", 600 * U, (1500, 0.005)),
        ("peak_fit", 500 + 100 * U, (550, 11)),
        ("sine_fit", np.arange(40) / 4, (2, 2)),
        ("tanh_network", 100 * U - 50, (0.05, 0.08)),
    ],
)
def test_a_curve_in_any_units_is_framed(surface_id, x, truth):
    surface = scene(surface_id, points=pairs(x, MODELS[surface_id](x, *truth))).surface
    x0, x1, y0, y1 = fit_window(surface)
    assert x0 < truth[0] < x1
    assert y0 < truth[1] < y1 < y0 + 10 * truth[1]


def test_the_frame_holds_a_given_start():
    x0, x1, y0, y1 = fit_window(scene("linear_fit").surface, start=(300, -40))
    assert x0 < 1.2 < 300 < x1
    assert y0 < -40 < 0.8 < y1
