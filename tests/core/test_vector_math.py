"""The tape's own exp, sin, cos, log and tanh, against mpmath."""

import mpmath
import numpy as np
import pytest

from tests.core.running import surface

RANDOM = np.random.default_rng(0)
SIZES = np.concatenate([10 ** RANDOM.uniform(-323, 308, 1500), 10 ** RANDOM.uniform(-3, 10, 3000)])
ANYWHERE = np.concatenate([SIZES, -SIZES[::3], RANDOM.uniform(-8, 8, 6000)])
# Where reducing the argument cancels most: beside multiples of pi/2, and at the edges between them.
TURNS = np.concatenate([np.arange(1, 500), np.rint(10 ** RANDOM.uniform(3, 9, 1000))]) * np.pi / 4
HARD_ANGLES = [45.553093477052, 14461176.67027838, 321307.9594422229]
ANGLES = np.concatenate([ANYWHERE, TURNS, np.nextafter(TURNS, 0), HARD_ANGLES])
CASES = {
    "exp": (2, np.concatenate([ANYWHERE[abs(ANYWHERE) < 709], RANDOM.uniform(-746, 709.78, 4000)])),
    "sin": (2, ANGLES),
    "cos": (2, ANGLES),
    "log": (2, np.concatenate([abs(ANYWHERE), 1 + RANDOM.normal(0, 1e-5, 500)])),
    "tanh": (3, np.concatenate([ANYWHERE, RANDOM.uniform(-1, 1, 3000)])),
}
SPECIAL = [0.0, -0.0, 5e-324, -5e-324, 1e-310, np.inf, -np.inf, np.nan, -np.nan, 1e308, -1e308]
SPECIAL += [709.782712893384, 709.7827128933841, 710, 1e4, -745.13, -745.14, -746, -1e4, 1.0, -1.0]


def tape(formula, values):
    return surface(formula).values(np.stack([values, values], axis=-1))


@pytest.mark.parametrize("name", CASES)
def test_the_error_is_within_the_stated_ulps(name):
    bound, arguments = CASES[name]
    with mpmath.workdps(40):
        exact = [getattr(mpmath, name)(float(x)) for x in arguments]
        errors = [
            abs(float(got) - want) / float(np.spacing(abs(float(want))))
            for got, want in zip(tape(f"{name}(x)", arguments), exact, strict=True)
        ]
    assert max(errors) <= bound


@pytest.mark.parametrize("name", CASES)
def test_special_arguments(name):
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(SPECIAL)
    ours = tape(f"{name}(x)", SPECIAL)
    np.testing.assert_allclose(ours, expected, rtol=5e-16)
    assert (np.signbit(ours) == np.signbit(expected))[~np.isnan(expected)].all()


@pytest.mark.parametrize("name", CASES)
def test_a_value_does_not_depend_on_its_neighbours(name):
    arguments = RANDOM.permutation([*SPECIAL, *CASES[name][1][::20]])
    alone = [tape(f"{name}(x)", [x])[0] for x in arguments]
    np.testing.assert_array_equal(tape(f"{name}(x)", arguments), alone)
