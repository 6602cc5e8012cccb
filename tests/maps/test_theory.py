"""Theory's boundary and optimum, against textbook formulas and against computed maps."""

import numpy as np
import pytest

import ravine
from ravine.maps.atlas import Atlas
from ravine.maps.options import MapOptions
from ravine.maps.overlay import overlay
from ravine.scene import Scene

LEAST, GREATEST = 0.2, 4.0
ROOT, WIDER = np.sqrt(GREATEST / LEAST), np.sqrt(3 * GREATEST / LEAST + 1)
VALLEY = {"formula": "0.1((x + y)^2/2) + 2((x - y)^2/2)", "window": [-6, 6, -6, 6]}
LIMITS = {
    "momentum": lambda rho: 2 * (1 + rho) / GREATEST,
    "nesterov": lambda rho: 2 * (1 + rho) / (1 + 2 * rho) / GREATEST,
}
# The closed forms, which the code does not use.
OPTIMA = {
    "gd": [2 / (LEAST + GREATEST)],
    "momentum": [4 / (LEAST**0.5 + GREATEST**0.5) ** 2, ((ROOT - 1) / (ROOT + 1)) ** 2],
    "nesterov": [4 / (3 * GREATEST + LEAST), (WIDER - 2) / (WIDER + 2)],
}


def valley(optimizer, steps=300, surface=VALLEY, **more):
    runner = {"optimizer": optimizer, "params": {"lr": 0.1}, **more}
    return {"surface": surface, "start": [-5, -2], "steps": steps, "runners": [runner]}


def marks(scenario, *axes):
    atlas = Atlas(Scene(scenario), MapOptions(axes=axes, linear=True))
    return overlay(atlas, atlas.panes[0])


@pytest.mark.parametrize("optimizer", LIMITS)
def test_the_computed_boundary_is_the_one_that_is_drawn(optimizer):
    options = {"window": (0.2, 1.1, 0, 0.95), "linear": True, "resolution": 90}
    maps = ravine.parameter_map(valley(optimizer), "lr", "rho", **options)
    rates, rhos = maps.values
    limit = LIMITS[optimizer](rhos)[:, None]
    clear = np.abs(rates - limit) > 1e-4  # a hundredth of a cell
    assert ((maps.runners[0].outcome == "diverged") == (rates > limit))[clear].all()
    drawn_rates, drawn_rhos = overlay(maps.atlas, maps.atlas.panes[0])["limit"]
    np.testing.assert_allclose(drawn_rates, LIMITS[optimizer](drawn_rhos), rtol=1e-12)


def test_gradient_descent_diverges_past_two_over_the_greatest_curvature():
    maps = ravine.parameter_map(valley("gd"), window=(0.4, 0.6), resolution=200)
    assert ((maps.runners[0].outcome[0] == "diverged") == (maps.values[0] > 0.5)).all()
    assert marks(valley("gd"), "lr")["limit"][0] == pytest.approx([0.5])


@pytest.mark.parametrize("optimizer", OPTIMA)
def test_the_optimum_is_the_textbook_s_and_the_map_s(optimizer):
    axes = ("lr", "rho")[: len(OPTIMA[optimizer])]
    assert marks(valley(optimizer), *axes)["optimum"] == pytest.approx(OPTIMA[optimizer], rel=1e-5)
    window = (0, 1, 0, 1)[: 2 * len(axes)]
    maps = ravine.parameter_map(valley(optimizer, 400), *axes, window=window, resolution=100)
    # Without an offset in the surface, the loss can fall for all of these steps.
    place = np.unravel_index(np.nanargmin(maps.runners[0].loss), maps.runners[0].shape)[::-1]
    found = [values[index] for values, index in zip(maps.values, place, strict=False)]
    assert found == pytest.approx(OPTIMA[optimizer], abs=0.05)


def test_a_least_squares_line_is_a_quadratic_too():
    points = [[0, 1], [1, 3], [2, 2], [4, 7]]
    surface = {"model": "a x + b", "data": {"points": points}}
    design = np.array([[x, 1] for x, _ in points])
    greatest = np.linalg.eigvalsh(2 * design.T @ design / len(points))[-1]
    assert marks(valley("gd", surface=surface), "lr")["limit"][0] == pytest.approx([2 / greatest])


@pytest.mark.parametrize(
    "scenario",
    [
        valley("adam"),
        valley("gd", schedule="cosine"),
        valley("gd", clip=1),
        valley("gd", surface={"id": "linear_fit"}, batch_size=2),
        *(
            valley("gd", surface=VALLEY | {"formula": formula})
            for formula in ("x^2 - y^2", "x^2 + y^2 + abs(x)", "x^2 + y^2 + 0.001x^4", "(x + y)^2")
        ),
    ],
)
def test_nothing_is_drawn_where_the_theory_does_not_hold(scenario):
    assert marks(scenario, "lr") is None
