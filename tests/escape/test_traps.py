import numpy as np
import pytest

import ravine
from optim_core.analysis.traps import nearest
from optim_core.simulation import Trace, each_trace
from ravine.gallery import gallery
from ravine.scene import Scene
from ravine.stage.frame import Request, build
from ravine.traps import SCENES, definition, escape_scenario, trap_of
from ravine.wording import LANGUAGES, Words

LESSON_8 = {
    "surface": {"id": "pure_saddle"},
    "start": [1, 1e-6],
    "steps": 800,
    "runners": [
        {"optimizer": "gd", "params": {"lr": 0.01}},
        {"optimizer": "momentum", "params": {"lr": 0.01, "rho": 0.9}},
        {"optimizer": "adam", "params": {"lr": 0.01}},
        {"optimizer": "rmsprop", "params": {"lr": 0.01, "rho": 0.9}},
    ],
}


def section(scenario):
    return build(Request(scenario, Words()), {"escape": {}})["escape"]


def standings(scenario):
    return [standing.build() for standing in section(scenario)["standings"]]


def scene_of(formula, window, **fields):
    surface = {"formula": formula, "window": window}
    return Scene({"surface": surface, "runners": [{"optimizer": "gd"}], **fields})


def test_the_page_counts_the_steps_of_the_saddle_lesson():
    found = standings(LESSON_8)
    assert [each["counts"][-1] for each in found] == [698, 140, 77, 72]
    assert [each["escaped"] for each in found] == [698, 140, 77, 72]
    assert found[0]["counts"][300] == 300
    assert all(each["arrived"] == -1 for each in found)


def test_nobody_leaves_the_stable_line_without_noise():
    on_line = LESSON_8 | {"start": [1, 0], "steps": 3000}
    assert [(s["escaped"], s["counts"][-1]) for s in standings(on_line)] == [(-1, 3000)] * 4
    assert all(each["escaped"] > 0 for each in standings(on_line | {"noise": 0.01}))


def test_leaving_and_reaching_a_minimum_are_separate_events():
    scenario = LESSON_8 | {"surface": {"id": "saddle"}, "start": [-3, 0.001], "steps": 2000}
    reach = section(scenario)["reach"]
    for run, standing in zip(ravine.run(scenario).runners, standings(scenario), strict=True):
        x, y = run.path.T
        assert standing["escaped"] == np.argmax(np.abs(y) > 1)
        assert standing["arrived"] == np.argmax(np.hypot(x, np.abs(y) - 2) <= reach)
        assert 0 < standing["escaped"] < standing["arrived"]


@pytest.mark.parametrize(
    ("radii", "inside", "escaped", "time"),
    [
        ([8, 6, 5, 4, 1, 0], 3, 4, 3),
        ([8, 6, 7.5, 6, 1, 0], 2, 4, 2),  # thrown back up the rim once
        ([8, 6, 7.5, 8, 8, 8], 1, -1, np.inf),
        ([6, 1, 4, 4, 1, 0], 3, 1, 1),  # falls back in
        ([6, 6, 6, 6, 6, 6], 5, -1, np.inf),
        ([1, 1, 0, 0, 0, 0], 0, -1, np.nan),
        ([6, 5, np.inf, 4, 1, 0], 2, -1, np.inf),  # nothing counts after an overflow
    ],
)
def test_an_escape_leads_downhill(radii, inside, escaped, time):
    surface = {"id": "plateau", "params": {"width": 4}}
    scene = Scene({"surface": surface, "runners": [{"optimizer": "gd"}]})
    points = np.array([radii, np.zeros(6)])[..., None]
    passages = trap_of(scene.ground).passages(Trace(scene.surface, slice(0, 1), points, None))
    found = passages.steps_inside[0], passages.escaped[0], passages.escape_time[0]
    np.testing.assert_equal(found, (inside, escaped, time))


def test_a_block_of_runs_is_counted_lane_by_lane():
    scene = Scene(LESSON_8)
    distances, counts = np.geomspace(1e-5, 0.5, 150), np.empty(150)
    plan = scene.plan(scene.given.runners[0], np.column_stack([np.ones(150), distances]))

    def count(trace):
        counts[trace.runs] = trap_of(scene.ground).passages(trace, 400).steps_inside

    each_trace(scene.surface, plan, count)
    expected = np.minimum(400, np.ceil(-np.log(distances) / np.log(1.02)))
    np.testing.assert_array_equal(counts, expected)


def test_a_typed_surface_has_a_trap_around_its_saddle():
    ground = scene_of("(x^2 - 1)^2 + y^2", [-2, 2, -2, 2]).ground
    held = trap_of(ground).holds([(0, 0), (0.39, 0), (0, -0.39), (0.41, 0), (1, 0), (-1.01, 0)])
    assert held.tolist() == [True, True, True, False, False, False]
    assert "within 0.4 of a saddle" in definition(ground, Words())


def test_high_flat_ground_is_a_trap_and_a_flat_floor_is_not():
    trap = trap_of(scene_of("-exp(-x^2 - y^2)", [-4, 4, -4, 4]).ground)
    assert trap.holds([(3, 0), (-3, 3), (1, 0), (0, 0)]).tolist() == [True, True, False, False]
    for formula in ("x^4 + y^4", "x^2/100 + y^2", "x + y", "exp(-x) + y^2"):
        assert trap_of(scene_of(formula, [-4, 4, -4, 4]).ground) is None, formula


def test_ground_without_a_value_is_no_trap():
    trap = trap_of(scene_of("sqrt(x + 3) - 3exp(-x^2 - y^2) + x y/9", [-4, 4, -4, 4]).ground)
    assert not trap.holds([(-3.9, -3.9), (np.nan, 0), (np.inf, 0)]).any()


def test_nearest_agrees_with_numpy():
    random = np.random.default_rng(0)
    points, marks = random.normal(size=(2, 1300)), random.normal(size=(7, 2))
    gaps = np.linalg.norm(points.T[:, None] - marks, axis=2)
    distances, which = nearest(points, marks)
    np.testing.assert_allclose(distances, gaps.min(axis=1))
    np.testing.assert_array_equal(which, gaps.argmin(axis=1))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_stated_trap_is_defined_in_words(language):
    stated = [name for name, built_in in gallery().items() if built_in.trap]
    assert set(SCENES) <= set(stated)
    for name in stated:
        assert "≤" in definition(Scene(escape_scenario(name)).ground, Words(language))
