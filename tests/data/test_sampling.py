"""Batches, epochs and seeds, against NumPy and against theory."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

import ravine
from optim_core.simulation import explain
from ravine.scene import Scene

_random = np.random.default_rng(4)
X = _random.uniform(-1, 3, 30)
Y = 1.5 * X - 1 + _random.normal(size=30)
DESIGN = np.stack([X, np.ones(30)], axis=1)
BEST = np.linalg.lstsq(DESIGN, Y)[0]
START = np.array([-1.0, 2.0])


def scenario(*runners, points=None, **fields):
    points = np.stack([X, Y], axis=1) if points is None else points
    surface = {"model": "w x + b", "data": {"points": points.tolist()}, "window": [-4, 4, -3, 3]}
    return {"surface": surface, "runners": list(runners), "start": START.tolist(), **fields}


def gd(lr, batch_size=None, **fields):
    return {"optimizer": "gd", "params": {"lr": lr}, "batch_size": batch_size, **fields}


def path(runner, **fields):
    return ravine.run(scenario(runner, **fields)).runners[0].path


def gradient(point, members=slice(None)):
    rows = DESIGN[members]
    return 2 * rows.T @ (rows @ point - Y[members]) / len(rows)


def gradients_at_rest(size, steps, **fields):
    """What the driver hands to a rule that never moves."""
    rule = {"optimizer": "custom", "rule": "x = x - 0 * lr * g", "params": {"lr": 1}}
    scene = Scene(scenario(rule | {"batch_size": size}, steps=steps, **fields))
    return explain(scene.surface, scene.plan(scene.given.runners[0])).rows["g"][1:]


def batches(size, steps, seed=0):
    """The members of each batch, read off the gradient where sample k has the residual 2^k."""
    points = np.stack([np.zeros(30), START[1] - 2.0 ** np.arange(30)], axis=1)
    means = gradients_at_rest(size, steps, points=points, seed=seed)[:, 1] / 2
    sizes = np.resize([min(size, 30 - first) for first in range(0, 30, size)], steps)
    return [[k for k in range(30) if round(total) >> k & 1] for total in means * sizes]


@pytest.mark.parametrize("size", [None, 30, 1000])
def test_a_full_batch_is_gradient_descent_on_the_mean_loss(size):
    expected = [START]
    for _ in range(50):
        expected.append(expected[-1] - 0.1 * gradient(expected[-1]))
    np.testing.assert_allclose(path(gd(0.1, size), steps=50), expected, atol=1e-13)


@pytest.mark.parametrize("sizes", [[1] * 30, [10] * 3, [7, 7, 7, 7, 2], [29, 1]])
def test_an_epochs_batch_gradients_average_to_the_full_gradient(sizes):
    epochs = gradients_at_rest(sizes[0], 3 * len(sizes)).reshape(3, -1, 2)
    assert np.abs(epochs - gradient(START)).min() > 1e-4
    means = np.average(epochs, axis=1, weights=sizes)
    np.testing.assert_allclose(means, [gradient(START)] * 3, rtol=1e-13)


def test_each_epoch_takes_every_sample_once_in_a_new_order():
    seen = batches(7, 10)
    assert [len(batch) for batch in seen] == [7, 7, 7, 7, 2] * 2
    for epoch in (seen[:5], seen[5:]):
        assert sorted(np.concatenate(epoch)) == list(range(30))
    assert seen[:5] != seen[5:]
    assert seen != batches(7, 10, seed=1)


def test_runners_with_one_size_see_the_same_batches_and_report_the_full_loss():
    momentum = {"optimizer": "momentum", "params": {"lr": 0.02, "rho": 0.5}, "batch_size": 7}
    runs = ravine.run(scenario(gd(0.05, 7), gd(0.05, 3), momentum, steps=12, seed=5)).runners
    for run, lr, rho in ((runs[0], 0.05, 0), (runs[2], 0.02, 0.5)):
        expected, velocity = [START], 0
        for members in batches(7, 12, seed=5):
            velocity = rho * velocity + gradient(expected[-1], members)
            expected.append(expected[-1] - lr * velocity)
        np.testing.assert_allclose(run.path, expected, atol=1e-13)
        np.testing.assert_allclose(run.loss, ((run.path @ DESIGN.T - Y) ** 2).mean(axis=1))


@pytest.mark.parametrize("size", [1, 5, 15])
def test_gradient_variance_is_that_of_sampling_without_replacement(size):
    singles = np.array([gradient(START, [k]) for k in range(30)])
    expected = singles.var(axis=0) / size * (30 - size) / (30 - 1)
    np.testing.assert_allclose(gradients_at_rest(size, 6000).var(axis=0), expected, rtol=0.07)


def excess_loss(runner, steps, last):
    """On 400 targets of mean 0 and variance 1 at x = 0, where the loss is 1 + b^2."""
    targets = np.random.default_rng(0).normal(size=400)
    points = np.stack([np.zeros(400), (targets - targets.mean()) / targets.std()], axis=1)
    run = ravine.run(scenario(runner, points=points, steps=steps, repeats=40)).runners[0]
    return (run.repeated_losses[:, -last:] - 1).mean()


@pytest.mark.parametrize("size", [1, 4, 20, 100])
def test_the_noise_floor_falls_with_batch_size_as_theory_says(size):
    # b is a sum of past batch means with weights 2 lr (1 - 2 lr)^age. Each mean has variance
    # (n - size) / (size (n - 1)); two of one epoch have covariance -1 / (n - 1), others none.
    lr, per_epoch = 0.1, 400 // size
    ages, floors = np.arange(150), []
    weights = 2 * lr * (1 - 2 * lr) ** ages
    for phase in range(per_epoch):
        epoch = (phase - ages) // per_epoch
        covariance = np.where(epoch[:, None] == epoch, -1 / 399, 0)
        np.fill_diagonal(covariance, (400 - size) / (size * 399))
        floors.append(weights @ covariance @ weights)
    assert excess_loss(gd(lr, size), 1000, 800) == pytest.approx(np.mean(floors), rel=0.06)


@pytest.mark.parametrize("schedule", ["step", "exponential", "inverse", "cosine"])
def test_decay_lowers_the_floor(schedule):
    steady, decayed = (excess_loss(gd(0.1, 4, schedule=s), 600, 20) for s in (None, schedule))
    assert decayed < steady / 5


@pytest.mark.parametrize(("runner", "noise"), [(gd(0.05, 4), 0), (gd(0.05), 0.5)])
def test_repeats_equal_single_runs_with_the_next_seeds(runner, noise):
    run = ravine.run(scenario(runner, steps=30, seed=7, noise=noise, repeats=5)).runners[0]
    singles = [path(runner, steps=30, seed=seed, noise=noise) for seed in range(7, 12)]
    np.testing.assert_array_equal(run.repeated_paths, singles)
    assert len({tuple(single[-1]) for single in singles}) == 5


def test_a_seed_gives_one_path_on_any_number_of_threads():
    given = {
        "surface": {"id": "tanh_network", "data": {"samples": 3000}},
        "runners": [gd(0.05, 8), {"optimizer": "bfgs", "batch_size": 500}],
        "steps": 100,
        "repeats": 40,
    }
    script = (
        "import sys, json, ravine; runs = ravine.run(json.load(sys.stdin)).runners;"
        "print(json.dumps([run.repeated_paths.tolist() for run in runs]))"
    )
    here = [run.repeated_paths for run in ravine.run(given).runners]
    for threads in ("1", "3"):
        output = subprocess.check_output(
            [sys.executable, "-c", script],
            input=json.dumps(given).encode(),
            env=os.environ | {"RAVINE_THREADS": threads},
        )
        np.testing.assert_array_equal(json.loads(output), here)


def test_newton_jumps_to_each_batchs_own_fit():
    expected = [np.linalg.lstsq(DESIGN[batch], Y[batch])[0] for batch in batches(5, 12)]
    found = path({"optimizer": "newton", "batch_size": 5}, steps=12)
    np.testing.assert_allclose(found[1:], expected, atol=1e-10)


def test_newton_on_one_sample_takes_the_shortest_step_that_fits_it():
    found = path({"optimizer": "newton", "batch_size": 1}, steps=30)
    for before, after, (k,) in zip(found[:-1], found[1:], batches(1, 30), strict=True):
        row = DESIGN[k]
        np.testing.assert_allclose(after, before - row * (row @ before - Y[k]) / (row @ row))


@pytest.mark.parametrize("optimizer", ["steepest", "cg"])
def test_a_line_search_minimizes_the_batchs_loss_and_never_settles(optimizer):
    found = path({"optimizer": optimizer, "batch_size": 5}, steps=60)
    for step, after, batch in zip(np.diff(found, axis=0), found[1:], batches(5, 60), strict=True):
        assert gradient(after, batch) @ step == pytest.approx(0, abs=1e-7)
    assert np.hypot(*(found[-12:] - BEST).T).mean() > 0.1


def test_bfgs_never_raises_the_batchs_loss_but_does_raise_the_full_loss():
    run = ravine.run(scenario({"optimizer": "bfgs", "batch_size": 5}, steps=60)).runners[0]
    errors = (run.path @ DESIGN.T - Y) ** 2
    for step, batch in enumerate(batches(5, 60)):
        assert errors[step + 1, batch].mean() <= errors[step, batch].mean() + 1e-12
    assert np.diff(run.loss).max() > 0.1


@pytest.mark.parametrize("optimizer", ["gd", "newton", "cg", "bfgs"])
def test_the_line_fit_reaches_the_least_squares_solution(optimizer):
    run = ravine.run(scenario({"optimizer": optimizer}, steps=400)).runners[0]
    assert run.outcome == "converged"
    np.testing.assert_allclose(run.path[-1], BEST, atol=1e-8)
