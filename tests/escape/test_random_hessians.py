import math

import numpy as np
import pytest

from optim_core.analysis.random_hessians import EXACT, count_minima, upper_bound
from ravine.stage.frame import Request, build
from ravine.traps import escape_scenario
from ravine.wording import Words


def test_the_counts_agree_with_the_closed_forms():
    samples = 400_000
    for n, count in enumerate(count_minima(3, samples, seed=1), 1):
        assert abs(count - samples * EXACT[n]) < 4 * math.sqrt(samples * EXACT[n])


@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_the_counts_agree_with_eigenvalues(n):
    samples = 60_000
    halves = np.random.default_rng(n).normal(size=(samples, n, n))
    expected = (np.linalg.eigvalsh(halves + halves.mT)[:, 0] > 0).sum()
    assert abs(count_minima(n, samples, seed=2)[-1] - expected) < 4 * math.sqrt(2 * expected)


def test_the_seed_decides_the_sample():
    assert count_minima(4, 5000, 3) == count_minima(4, 5000, 3) != count_minima(4, 5000, 4)


def test_no_hit_is_shown_as_a_bound_and_not_as_zero():
    assert (1 - upper_bound(1000)) ** 1000 == pytest.approx(0.05)
    request = Request(escape_scenario("saddle"), Words())
    last = build(request, {"escape": {}})["escape"]["hessians"].build()["rows"][-1]
    assert (last["count"], last["share"]) == ("0", "< 0.0003%")
