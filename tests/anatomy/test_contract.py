"""For every optimizer and starter rule, what the page draws and writes is the step taken."""

import numpy as np
import pytest

import ravine
from optim_core.optimizer import catalogue
from optim_core.optimizers.custom import STARTERS
from tests.anatomy.reading import first_run, value_of

UNUSUAL = {"weight_decay": 0.1, "momentum": 0.5, "damping": 0.3, "lr": 0.05}
RULES = {
    **STARTERS,
    "decayed": "v = rho*v - lr*g\nx = 0.99*x + v",
    "two_probes": "a = grad(x - lr*g)\nx -= lr*(g + a + grad(x - lr*a))/3",
    "reassigned": "k = 0.5\ng = g/(1 + |g|)\nv = k*v\nv += 2g\nlast = x\nx = last - lr*v/sqrt(t)",
    "timed": r"m_t = \beta m_{t-1} + g_t; \theta_t = \theta_{t-1} - \eta \sqrt[3]{m_t}",
}
RUNNERS = {
    **{
        name: {
            "optimizer": name,
            "params": {p.name: UNUSUAL[p.name] for p in method.params if p.name in UNUSUAL},
        }
        for name, method in catalogue().items()
        if name != "custom"
    },
    **{f"typed {name}": {"optimizer": "custom", "rule": rule} for name, rule in RULES.items()},
}
SURFACE = {"formula": "x^2 + 3y^2 + x*y + sin(2x) + 0.1y^4", "window": [-3, 3, -3, 3]}


def scenario(name, rough):
    runner = RUNNERS[name]
    if rough:
        runner = runner | {"batch_size": 8, "clip": 0.7, "schedule": "cosine"}
        return {"surface": {"id": "linear_fit"}, "noise": 0.2, "steps": 12, "runners": [runner]}
    return {"surface": SURFACE, "start": [2.1, -1.7], "steps": 12, "runners": [runner]}


everyone = pytest.mark.parametrize("name", RUNNERS)
anywhere = pytest.mark.parametrize("rough", [False, True], ids=["plain", "rough"])


@everyone
@anywhere
def test_the_arrows_add_up_to_the_step_of_the_race(name, rough):
    given = scenario(name, rough)
    run, path = first_run(given), ravine.run(given).runners[0].path
    *parts, step = (run["numbers"][piece["blanks"][0].column] for piece in run["arrows"].values())
    assert len(path) == 13
    assert np.array_equal(run["geometry"]["origin"], path[:-1])
    assert np.array_equal(step, np.diff(path, axis=0))
    np.testing.assert_allclose(sum(parts), step, rtol=1e-9, atol=1e-13)
    assert run["geometry"]["adds_up"][np.abs(step).max(axis=1) > 1e-12].all()


@everyone
@anywhere
def test_each_worked_line_evaluates_to_its_result(name, rough):
    given = scenario(name, rough)
    run, path = first_run(given), ravine.run(given).runners[0].path
    worked = [line[1:] for line in run["lines"] if len(line) == 3]
    (moved,) = (result for _, result in worked if result["blanks"][0].column == "x")
    for slot in range(12):
        assert np.array_equal(value_of(moved, run, slot), path[slot + 1])
        for numbers, result in worked:
            np.testing.assert_allclose(
                value_of(numbers, run, slot), value_of(result, run, slot), rtol=1e-9, atol=1e-14
            )


@everyone
def test_each_blank_has_its_place_and_nothing_is_left_untypeset(name):
    run = first_run(scenario(name, rough=False))
    for piece in (piece for line in run["lines"] for piece in line):
        assert piece["mathml"].count('"rv-number"') == len(piece["blanks"])
        assert "\\" not in piece["mathml"]
        assert "@" not in piece["mathml"]
