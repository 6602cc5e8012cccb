"""What the reference says of each entry."""

import numpy as np
import pytest

from optim_core.optimizer import catalogue
from ravine.reference import facts
from ravine.reference.picture import optimizer_scene, surface_scene
from ravine.wording import Words


@pytest.mark.parametrize("key", catalogue())
def test_an_optimizer_is_described_alike_in_both_languages_and_stars_in_its_scene(key):
    english, chinese = (catalogue()[key].text[language].keys() for language in ("en", "zh"))
    assert english - {"paper"} == chinese >= {"name", "summary", "helps", "fails", "frameworks"}
    assert key in [run.optimizer for run in optimizer_scene(key).runners]


@pytest.mark.parametrize(
    ("key", "outcomes"),
    [
        ("gd", ["running", "running", "diverged"]),
        ("rmsprop", ["oscillating", "converged"]),
        ("amsgrad", ["converged", "oscillating"]),
        ("lion", ["oscillating", "converged"]),
        ("sophia", ["converged", "running"]),
        ("prodigy", ["converged", "running"]),
        ("newton", ["saddle", "converged", "converged"]),
        ("bfgs", ["converged", "converged", "running"]),
    ],
)
def test_scene_outcomes(key, outcomes):
    assert [run.outcome for run in optimizer_scene(key).runners] == outcomes


@pytest.mark.parametrize(
    ("key", "rival"),
    [("momentum", "gd"), ("nesterov", "momentum"), ("cg", "steepest"), ("full_adagrad", "adagrad")],
)
def test_it_settles_before_its_rival(key, rival):
    settled = {run.optimizer: run.settled_step for run in optimizer_scene(key).runners}
    assert settled[key] < 0.8 * settled[rival]


def test_adamw_is_held_within_one_over_its_decay():
    adamw, adam = optimizer_scene("adamw").runners
    assert np.abs(adamw.path[-1]).max() < 1 / 0.5 < adam.path[-1].min()


@pytest.mark.parametrize(
    ("key", "row"),
    [
        ("booth", "| lowest minimum | (1, 3) | 0 | 2, 18 |"),
        ("monkey_saddle", "| saddle point | (0, 0) | 0 | 0, 0 |"),
        ("lasso", "| lowest minimum | (1, 0) | 1.68 | none: a kink |"),
        ("ackley", "| lowest minimum | (0, 0) | 0 | none: a kink |"),
    ],
)
def test_stationary_table(key, row):
    assert row in facts.stationary_table(surface_scene(key).scene.ground, Words())
