"""The window, start and levels chosen for formulas that nobody has looked at."""

from math import e, pi

import numpy as np
import pytest

from optim_core.analysis.framing import choose_start, choose_window, contour_levels
from optim_core.analysis.terrain import Terrain, grid_points
from optim_core.errors import InputError
from optim_core.surface import Surface, formula_program

# The points that must be in view, and the range of widths in which the shape can be seen.
FRAMES = {
    "(1 - x)^2 + 100(y - x^2)^2": ([(1, 1), (-1.2, 1)], 3, 12),
    "1e-12(x^2 + 3y^2)": ([(0, 0)], 2, 20),
    "(x - 300)^2 + (y + 40)^2": ([(300, -40), (0, 0)], 300, 1500),
    "(x - 1e6)^2 + y^2": ([(1e6, 0)], 1, 1e7),
    "-exp(-1000((x - 1)^2 + (y - 2)^2))": ([(1, 2)], 0.1, 0.5),
    "-exp(-(x^2 + y^2)/1e4)": ([(0, 0)], 300, 1500),
    "sin(x) cos(y)": ([(pi / 2, 0), (-pi / 2, 0)], 2 * pi, 10 * pi),
    "sin(100x) + cos(100y)": ([(pi / 200, 0)], 0.02 * pi, 0.1 * pi),
    "x^4 - 200x^2 + y^2": ([(10, 0), (-10, 0)], 25, 70),
    "(x^2 + y^2 - 1)^2": ([(1, 0), (0, 1), (-1, 0), (0, -1)], 3, 8),
    "sin(x + y) + (x - y)^2 - 1.5x + 2.5y": ([(-0.54719, -1.54719)], 6, 40),
    "(x - 20)^2 + 0y": ([(20, 0)], 2, 100),
    "tanh(x) + y^2": ([(-2, 0), (2, 0)], 4, 15),
    "x log(x) + y log(y)": ([(1 / e, 1 / e)], 0.8, 4),
    "-sqrt(0.0001 - x^2 - y^2)": ([(0, 0.01), (0, -0.01)], 0.02, 0.06),
    "sqrt(x - 100) + y^2": ([(101, 0)], 2, 1000),
    "exp(x^2 + y^2)": ([(0, 0)], 2, 6),
    "x + y": ([(0, 0)], 2, 20),
}


def framed(formula):
    surface = Surface(formula_program(formula))
    return Terrain(surface, choose_window(surface))


def holds(window, point):
    return window[0] < point[0] < window[1] and window[2] < point[1] < window[3]


@pytest.mark.parametrize("formula", FRAMES)
def test_window_shows_the_shape_and_the_start_is_on_a_slope(formula):
    points, narrowest, widest = FRAMES[formula]
    terrain = framed(formula)
    assert all(holds(terrain.window, point) for point in points)
    assert narrowest <= terrain.size <= widest
    start = choose_start(terrain)
    assert holds(terrain.window, start)
    slope = np.hypot(*terrain.surface.gradients(start))
    assert slope * terrain.size > 0.1 * (terrain.surface.values(start) - terrain.floor) > 0


def test_rosenbrock_starts_far_from_the_minimum_but_not_high_on_a_wall():
    terrain = framed("(1 - x)^2 + 100(y - x^2)^2")
    x, y = choose_start(terrain)
    assert x < -1
    assert terrain.surface.values((x, y)) < 1500


def test_a_given_start_is_in_view():
    assert holds(choose_window(Surface(formula_program("x^2 + y^2")), (40, -7)), (40, -7))


def test_a_surface_with_no_value_is_refused():
    with pytest.raises(InputError):
        framed("sqrt(-1 - x^2 - y^2)")


def levels_of(formula, window):
    values = Surface(formula_program(formula)).values(grid_points(window, 161, 161))
    return contour_levels(values, 16)


def test_a_round_bowl_has_evenly_spaced_rings():
    gaps = np.diff(np.sqrt(levels_of("x^2 + y^2", (-3, 3, -3, 3))))
    assert gaps.max() < 1.5 * gaps.min()


def test_levels_show_both_the_floor_and_the_walls():
    levels = levels_of("(1 - x)^2 + 100(y - x^2)^2", (-2, 2, -1, 3))
    assert levels[0] < 3
    assert levels[-1] > 800


@pytest.mark.parametrize("sign", ["", "-"])
def test_levels_are_spent_on_a_narrow_bump_and_not_on_the_ground(sign):
    levels = levels_of(f"{sign}exp(-40(x^2 + y^2))", (-3, 3, -3, 3))
    assert (np.abs(levels) > 0.02).sum() >= 8


def test_a_pole_does_not_take_all_the_levels():
    levels = levels_of("y^2 - 1/((x - 1e-7)^2 + y^2)", (-3, 3, -3, 3))
    assert (np.abs(levels) < 10).sum() >= 8


def test_level_ground_and_no_ground():
    assert contour_levels(np.zeros(9), 16).tolist() == [0]
    assert contour_levels(np.full(9, np.nan), 16).size == 0
