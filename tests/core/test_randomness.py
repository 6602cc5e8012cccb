"""Simulated noise and shuffled batches."""

import numpy as np
import pytest
from scipy import stats

from optim_core.engine.objective import batch_members
from tests.core.running import explain, run

FLAT = {"formula": "0x + 0y", "window": [-1, 1, -1, 1]}
INPUTS = np.linspace(-1, 2, 12)
TARGETS = np.cos(5 * INPUTS) + INPUTS
LINE = {"model": "a x + b", "data": {"points": np.stack([INPUTS, TARGETS], 1).tolist()}}


def noise(seed, steps=20_000, optimizer="gd"):
    return explain(FLAT, (0, 0), steps, optimizer, {"lr": 0.1}, noise=0.3, seed=seed).rows["g"][1:]


def members(samples, size, seed, step):
    out = np.empty(samples)
    return out[: batch_members(samples, size, seed, step, out)].astype(int)


def test_noise_is_normal_and_independent():
    draws, others = noise(0), noise(1)
    assert stats.kstest(draws.ravel() / 0.3, "norm").pvalue > 0.01
    series = [*draws[1:].T, *draws[:-1].T, *others[1:].T]
    assert np.abs(np.corrcoef(series) - np.eye(6)).max() < 4 / np.sqrt(len(draws))


def test_all_optimizers_get_the_same_noise():
    np.testing.assert_array_equal(noise(5, 50, "adam"), noise(5, 50, "momentum"))


@pytest.mark.parametrize("samples", [1, 2, 3, 16, 17, 200, 4097])
@pytest.mark.parametrize("size", [1, 7, 64])
def test_an_epoch_holds_every_sample_once(samples, size):
    per_epoch = -(-samples // size)
    for epoch in range(2):
        steps = range(epoch * per_epoch + 1, (epoch + 1) * per_epoch + 1)
        seen = np.concatenate([members(samples, size, 9, step) for step in steps])
        assert sorted(seen) == list(range(samples))


@pytest.mark.parametrize("samples", [3, 5, 16, 17, 40])
def test_shuffles_are_uniform(samples):
    orders = np.array([members(samples, samples, 4, epoch) for epoch in range(1, 12_001)])
    pairs = np.zeros((samples, samples))
    np.add.at(pairs, (orders[:, 0], orders[:, 1]), 1)
    assert stats.chisquare(pairs[~np.eye(samples, dtype=bool)]).pvalue > 0.001
    assert stats.chisquare(np.bincount(orders[:, -1])).pvalue > 0.001


@pytest.mark.parametrize("size", [1, 5, 12, 50])
def test_a_step_follows_the_mean_gradient_of_its_batch(size):
    path = [np.array([2.0, -1.0])]
    for step in range(1, 31):
        batch = members(12, min(size, 12), 6, step)
        features = np.stack([INPUTS[batch], np.ones(len(batch))])
        errors = path[-1] @ features - TARGETS[batch]
        path.append(path[-1] - 0.05 * 2 * (features * errors).mean(axis=1))
    ours = run(LINE, path[0], 30, "gd", {"lr": 0.05}, {"batch_size": size}, seed=6)
    np.testing.assert_allclose(ours.path, path, atol=1e-12)
