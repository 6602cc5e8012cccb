"""The lens's numbers, against derivatives taken by hand."""

import math

import numpy as np
import pytest

from optim_core.analysis.terrain import Terrain
from optim_core.surface import Surface, formula_program
from ravine import lens
from ravine.scenario import parse
from ravine.stage import frame
from ravine.wording import Words


def section(formula, options=None, **view):
    scenario = {
        "surface": {"formula": formula, "window": [-2, 2, -2, 2]},
        "start": [1, 1],
        "runners": [{"optimizer": "gd", "params": {"lr": 0.1}}],
        "view": view,
    }
    built = frame.build(frame.Request(parse(scenario), Words()), {"lens": options or {}})
    return {name: keyed.build() for name, keyed in built["lens"].items()}


def test_layers_that_are_off_are_not_sent():
    assert set(section("x^2 + y^2")) == {"menu"}


def test_axes_and_eigenvalues_of_a_turned_valley():
    lens = section("5(x + y)^2 + (x - y)^2 / 2", lens=[1, 0.5])["curvature"]
    assert lens["eigenvalues"] == pytest.approx([20, 2])
    assert lens["condition"] == pytest.approx([10])
    assert np.abs(np.array(lens["axes"]) @ [[1, 1], [1, -1]]) == pytest.approx(2**0.5 * np.eye(2))
    ((x, y),) = [(curve["x"], curve["y"]) for curve in lens["curves"]]
    assert 5 * (x + y) ** 2 + (x - y) ** 2 / 2 == pytest.approx(np.ones(len(x)))


@pytest.mark.parametrize(
    ("formula", "point", "title", "note"),
    [
        ("x^2 + 3y^2", [0, 0], "At a minimum", "Curves up both ways"),
        ("x*y", [0, 0], "At a saddle point", "Curves up and down"),
        ("-x^2 - y^2", [0, 0], "At a maximum", "Curves down both ways"),
        ("x^2 + y^2", [0.3, 0.4], "Curves up both ways", "Not stationary: ‖∇f‖ = 1"),
        ("(x + 3y)^2", [1, 1], "Curves up one way only", "Not stationary: ‖∇f‖ = 25.3"),
        ("3x + 4y", [1, 1], "Flat: almost no curvature", "Not stationary: ‖∇f‖ = 5"),
        ("x^4 + y^4", [0, 0], "At a minimum", "The Hessian alone cannot tell."),
        ("x^3 - 3x y^2", [0, 0], "At a saddle point", "The Hessian alone cannot tell."),
        ("log(x) + y^2", [-1, 0], "No Hessian here", ""),
    ],
)
def test_a_point_is_named_only_for_what_it_is(formula, point, title, note):
    lens = section(formula, lens=point)["curvature"]
    assert (lens["title"], lens["note"]) == (title, note)


@pytest.mark.parametrize(
    ("formula", "ends", "verdict"),
    [
        ("(x^2 - 1)^2 + y^2", [[-1, 0], [1, 0]], "fails"),
        ("(x^2 - 1)^2 + y^2", [[-2, 0], [2, 0]], "passes"),  # though it is not convex
        ("0.1x - 0.7y + 1e6", [[-1.3, 0.7], [1.9, -0.3]], "passes"),  # rounding is no failure
        ("x/3 - y/7", [[-0.3, -0.7], [0.6, 1.4]], "passes"),
        ("abs(x) + abs(y)", [[-1, 1], [2, -1]], "passes"),
        ("sqrt(x^2 + y^2 - 1)", [[-2, 0], [2, 0]], "undefined"),
        ("x^2 + y^2", [[1, 1], [1, 1]], "no_length"),
    ],
)
def test_chord_verdicts(formula, ends, verdict):
    assert section(formula, chord=ends)["chord"]["verdict"] == verdict


def test_a_failed_chord_says_by_how_much():
    chord = section("3(x^2 - 1)^2 + y^2", chord=[[-1, 1], [1, 1]])["chord"]
    assert chord["note"].endswith("by up to 3.")
    assert chord["chord"] == pytest.approx(np.ones(len(chord["loss"])))


def test_the_field_points_downhill_across_the_zoomed_window():
    field = section("x^2 + 3y^2", {"zoom": [1, 2, 0.5, 1]}, gradient_field=True)["field"]
    x, y = np.meshgrid(field["x"], field["y"])
    assert 1 < x.min() < 1.05
    assert 0.95 < y.max() < 1
    right, up = field["arrows"].transpose(2, 0, 1)
    assert np.arctan2(up, right) == pytest.approx(np.arctan2(-6 * y, -2 * x), abs=1e-6)
    assert math.hypot(right[-1, -1], up[-1, -1]) > math.hypot(right[0, 0], up[0, 0])


def test_the_field_has_no_arrows_where_the_loss_has_no_value():
    field = section("log(x) + y^2", gradient_field=True)["field"]
    assert not field["arrows"][:, field["x"] < 0].any()
    assert field["arrows"][:, field["x"] > 0.1, 0].all()


@pytest.mark.parametrize(
    ("point", "has_hessian"), [((0, 1), False), ((1, 0), False), ((1e-3, 1), True)]
)
def test_a_crease_has_no_hessian(point, has_hessian):
    terrain = Terrain(Surface(formula_program("abs(x) + abs(y)")), (-3, 3, -3, 3))
    assert (lens.curvature(terrain, point) is not None) == has_hessian
