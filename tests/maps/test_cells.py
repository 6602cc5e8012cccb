"""A map's cells against single runs, and its bookkeeping against plain NumPy."""

import json
import tracemalloc

import numpy as np
import pytest

import ravine
from optim_core.analysis.summary import ELSEWHERE
from ravine.maps.atlas import Atlas
from ravine.maps.options import MapOptions
from ravine.scene import Scene
from ravine.traps import trap_of

HIMMELBLAU = {"formula": "(x^2 + y - 11)^2 + (x + y^2 - 7)^2", "window": [-6, 6, -5, 5]}
WELLS = {"formula": "(x^2 - 1)^2 + 0.3x + y^2", "window": [-2, 2, -1, 1]}
RULE = "v = mu*v + grad(x - eta*mu*v)\nx -= eta*v"


def scene(surface, *runners, **more):
    return {"surface": surface, "start": [0.5, 0.8], "steps": 120, "runners": runners, **more}


def runner(optimizer, lr=None, **more):
    params = more.pop("params", {}) | ({} if lr is None else {"lr": lr})
    return {"optimizer": optimizer, "params": params, **more}


SCENES = {
    "plain": scene(HIMMELBLAU, runner("adam", 0.3), runner("momentum", 0.01), runner("newton")),
    "noise": scene(WELLS, runner("momentum", 0.02, clip=2), noise=0.3, seed=7, repeats=3),
    "schedule": scene(WELLS, runner("rmsprop", 0.1, schedule="cosine")),
    "batches": scene({"id": "linear_fit"}, runner("adam", 0.1, batch_size=4), seed=3),
    "typed rule": scene(WELLS, runner("custom", rule=RULE, params={"eta": 0.05, "mu": 0.6})),
    "all left open": {
        "surface": {"formula": "x^4 + x y + y^2"},
        "runners": [runner("momentum", params={"rho": 0.3})],
    },
}


@pytest.mark.parametrize("name", SCENES)
@pytest.mark.parametrize("axes", [(), ("lr",), ("memory",), ("lr", "memory")])
def test_a_cell_is_the_single_run(name, axes):
    make = ravine.parameter_map if axes else ravine.start_map
    maps = make(SCENES[name], *axes, resolution=13)  # more cells than one block of lanes
    for index, sheet in enumerate(maps.runners):
        assert sheet.shape == (1 if len(axes) == 1 else 13, 13)
        for row, column in list(np.ndindex(sheet.shape))[:: 2 if len(axes) == 1 else 12]:
            (run,) = ravine.run(maps.cell(index, row, column)).runners
            assert sheet.outcome[row, column] == run.outcome
            assert sheet.loss[row, column] == run.loss[-1]
            settled = run.settled_step if run.outcome == "converged" else -1
            assert sheet.settled_step[row, column] == settled


def test_columns_follow_the_first_axis_and_rows_the_second():
    given = scene({"formula": "x^2 + 2y^2"}, runner("gd", 0.1), steps=3)
    maps = ravine.start_map(given, resolution=4, window=(0, 4, -8, 0))
    x, y = np.array([0.5, 1.5, 2.5, 3.5]), np.array([-7, -5, -3, -1])
    assert np.array_equal(maps.values, [x, y])
    expected = (x * 0.8**3) ** 2 + 2 * (y[:, None] * 0.6**3) ** 2
    np.testing.assert_allclose(maps.runners[0].loss, expected, rtol=1e-14)


def test_basins_part_at_the_ridge_and_the_share_is_counted():
    maps = ravine.start_map(scene(WELLS, runner("gd", 0.03), steps=600), resolution=40)
    low, ridge, high = np.sort(np.roots([4, 0, -4, 0.3]))
    assert [point.x for point in maps.minima] == pytest.approx([low, high])
    (sheet,), is_right = maps.runners, maps.values[0] > ridge
    assert (sheet.minimum == is_right).all()
    assert sheet.shares == {"best": (~is_right).mean(), "reached": 1, "unsettled": 0, "diverged": 0}


def test_a_minimum_out_of_view_is_not_taken_for_one_in_view():
    surface = WELLS | {"window": [-0.5, 2, -1, 1]}
    (sheet,) = ravine.start_map(scene(surface, runner("gd", 0.03), steps=600), resolution=5).runners
    assert sheet.minimum[0].tolist() == [ELSEWHERE, 0, 0, 0, 0]


def test_every_point_of_a_level_trough_is_the_best_minimum():
    ring = {"formula": "(x^2 + y^2 - 1)^2", "window": [-1.5, 1.5, -1.5, 1.5]}
    (sheet,) = ravine.start_map(scene(ring, runner("gd", 0.02), steps=400), resolution=16).runners
    assert sheet.shares["best"] == 1


def test_steps_trapped_follow_the_saddle_s_growth():
    given = scene({"id": "pure_saddle"}, runner("gd", 0.05), steps=60)
    maps = ravine.start_map(given, resolution=8, window=(-1, 1, 0, 1.6), trapped=True)
    (_, curvature), heights = Scene(given).surface.hessians([0, 0]).diagonal(), maps.values[1]
    expected = np.maximum(0, np.ceil(-np.log(heights) / np.log(1 - 0.05 * curvature)))
    assert expected[0] > 10
    assert (maps.runners[0].trapped == expected[:, None]).all()


def test_starts_without_a_value_count_as_diverged_and_the_result_is_strict_json():
    surface = {"formula": "x - ln(x) + y^2", "window": [-2, 2, -1, 1]}
    maps = ravine.start_map(scene(surface, runner("gd", 0.1), steps=300), resolution=4)
    (listed,) = json.loads(json.dumps(maps.to_dict(), allow_nan=False))["runners"]
    assert listed["outcome"][0] == ["diverged", "diverged", "converged", "converged"]
    assert listed["loss"][0][:2] == listed["settled_step"][0][:2] == [None, None]


@pytest.mark.parametrize("side", [1, 7, 32])
def test_sharpening_runs_each_cell_once_and_ends_at_the_whole_map(side):
    atlas = Atlas(Scene(SCENES["plain"]), MapOptions(resolution=side))
    sheet, whole = atlas.blank_sheet(atlas.panes[0]), atlas.blank_sheet(atlas.panes[0])
    whole.advance(side**2)
    while sheet.done < sheet.size:
        sheet.advance(16)
        assert sheet.known.sum() == sheet.done
        if side == 32 and sheet.done == 16:
            coarse = np.kron(whole.loss[::8, ::8], np.ones((8, 8)))
            assert np.array_equal(sheet.filled(sheet.loss), coarse)
    assert np.array_equal(sheet.loss, whole.loss)


def test_memory_does_not_grow_with_cells_times_steps():
    def peak(side):
        tracemalloc.start()
        ravine.start_map(scene(WELLS, runner("gd", 0.03), steps=1000), resolution=side)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(4)
    added_cells = 160**2 - 48**2
    assert (peak(160) - peak(48)) / added_cells < 500  # bytes; one path alone is 16,000


def test_runners_without_the_parameter_are_left_out():
    given = scene(WELLS, runner("cg"), runner("adam", 0.1), runner("nesterov", 0.01))
    listed = ravine.parameter_map(given, "lr", "memory", resolution=2).to_dict()["runners"]
    assert [(each["runner"], each["varied"]) for each in listed] == [
        (1, ["lr", "beta1"]),
        (2, ["lr", "rho"]),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"resolution": 0}, "resolution: 0 is too small"),
        ({"resolution": 5000}, "The limit is 2,048"),
        ({"resolution": 2048}, r"Cells × runners is 8,388,608"),
        ({"window": (1, 0, 0, 1)}, "window: Each “to”"),
        ({"window": (0, 1)}, "needs 4 numbers"),
        ({"window": (0, 1, 0, float("nan"))}, "finite number"),
        ({"runners": [2]}, "numbered from 0 to 1"),
        ({"axes": ("lr", "lr")}, "different parameters"),
        ({"axes": ("beta",)}, "Did you mean “beta"),
        ({"axes": ("rho", "beta1")}, "No runner has"),
        ({"axes": ("beta1",), "window": (0, 2)}, r"2.0 is outside the valid range \[0, 1\)"),
        ({"cells": 3}, "cells: This field is not known"),
    ],
)
def test_bad_options_are_refused_by_name(options, message):
    with pytest.raises(ravine.ScenarioError, match=message):
        ravine.start_map(scene(WELLS, runner("adam", 0.1), runner("momentum", 0.01)), **options)


def test_too_much_work_is_refused():
    with pytest.raises(ravine.ScenarioError, match="times the limit on work"):
        ravine.start_map(scene(WELLS, runner("gd", 0.1), steps=100_000), resolution=1024)


@pytest.mark.parametrize("axes", [(), ("lr",), ("lr", "memory")])
def test_the_figure_shows_each_runner_and_keeps_labels_as_text(axes):
    runners = (runner("momentum", 0.1, label="<b>x"), runner("adam", 0.1))
    make = ravine.parameter_map if axes else ravine.start_map
    figure = make(scene({"formula": "x^2 + 9y^2"}, *runners), *axes, resolution=8).figure("steps")
    kind = "scatter" if len(axes) == 1 else "heatmap"
    assert [trace.type for trace in figure.data].count(kind) == 2
    names = [note.text for note in figure.layout.annotations] or [figure.data[0].name]
    assert names[0].startswith("&lt;b&gt;x")


def test_steps_trapped_are_those_of_the_whole_path():
    given = scene(HIMMELBLAU, runner("gd", 0.01), steps=300)
    maps, trap = ravine.start_map(given, resolution=6, trapped=True), trap_of(Scene(given).ground)
    (sheet,) = maps.runners
    paths = [ravine.run(maps.cell(0, *cell)).runners[0].path for cell in np.ndindex(6, 6)]
    assert sheet.trapped.ravel().tolist() == [trap.holds(path[:-1]).sum() for path in paths]
    assert sheet.trapped.any()
