"""The rate that a runner gets when it is given none."""

import numpy as np
import pytest

import ravine
from optim_core.optimizer import catalogue
from ravine.gallery import gallery

TUNED = [key for key, method in catalogue().items() if method.rate and not method.sets_own_rate]


def run(surface, optimizer, **fields):
    return ravine.run({"surface": surface, "runners": [{"optimizer": optimizer}], **fields})


def rate(surface, optimizer, **fields):
    return run(surface, optimizer, **fields).runners[0].runner.params["lr"]


@pytest.mark.parametrize("surface", gallery())
def test_every_optimizer_gets_well_down_and_stays_in_view(surface):
    for optimizer in TUNED:
        result = run({"id": surface}, optimizer)
        (runner,), terrain = result.runners, result.scene.terrain
        x0, x1, y0, y1 = terrain.window
        assert runner.outcome != "diverged", optimizer
        assert np.abs(runner.path - [(x0 + x1) / 2, (y0 + y1) / 2]).max() < 0.7 * terrain.size
        # A fifth of the way to the lowest stationary point: the nearest minimum may be shallow.
        lowest = result.scene.ground.stationary[0].loss
        assert runner.loss[-1] < runner.loss[0] - 0.2 * (runner.loss[0] - lowest), optimizer


def test_descent_on_the_ellipse_comes_close_to_its_limit_of_two():
    assert 1.5 <= rate({"id": "ellipse"}, "gd") < 2


def test_momentum_gets_round_rosenbrocks_bend():
    assert run({"id": "rosenbrock"}, "momentum", steps=1000).runners[0].outcome == "converged"


@pytest.mark.parametrize("steps", [100, 300, 2000])
def test_the_rate_for_the_plateau_can_rest_in_its_basin(steps):
    assert 0.3 <= rate({"id": "plateau"}, "gd", steps=steps) < 1  # the curvature there is 2


@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
def test_the_scale_of_the_loss_does_not_matter(scale):
    result = run({"formula": f"{scale}(x^2 + 3y^2)"}, "gd")
    assert result.runners[0].outcome == "converged"


@pytest.mark.parametrize("fields", [{"start": (0, 0)}, {"steps": 0}])
def test_a_run_that_cannot_move_still_gets_a_useful_rate(fields):
    assert 0.02 < rate({"formula": "x^2 + y^2"}, "gd", **fields) < 1
