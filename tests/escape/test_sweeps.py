import math

import numpy as np
import pytest

import ravine
from optim_core.work import Cancelled, Work
from ravine.escape_times import Sweep, Times, controls_of, line_of
from ravine.scene import Scene
from ravine.stage.edits import edited
from ravine.stage.frame import Request, build, run_task
from ravine.wording import Words

GD = {"optimizer": "gd", "params": {"lr": 0.05}}
PURE = {"surface": {"id": "pure_saddle"}, "start": [1, 1e-6], "runners": [GD]}
SADDLE = {"surface": {"id": "saddle"}, "start": [-3.6, 1e-4], "runners": [GD]}
PLATEAU = {
    "surface": {"id": "plateau", "params": {"width": 4, "flatness": 200}},
    "start": [-7.2, 3.8],
    "runners": [{"optimizer": "gd", "params": {"lr": 0.3}}],
}
TURNED = {  # x^2 - y^2, turned by 45 degrees and moved
    "surface": {"formula": "2(x - 1)(y + 2)", "window": [-4, 6, -7, 3]},
    "start": [4, -1],
    "runners": [GD],
}


def swept(scenario, control, measure="escape"):
    scene = Scene(scenario)
    sweep = Sweep(scene, controls_of(scene)[control], measure)
    return {value: sweep.at(value)[0] for value in sweep.control.values}


def task(scenario, **options):
    return run_task(Request(scenario, Words()), "escape", options)


def test_each_scene_offers_its_controls():
    assert list(controls_of(Scene(SADDLE))) == ["distance", "params.sharpness", "noise"]
    assert list(controls_of(Scene(PLATEAU))) == ["params.width", "params.flatness", "noise"]
    assert not controls_of(Scene({"surface": {"id": "bowl"}, "runners": [GD]}))


def test_the_formula_is_exact_on_a_quadratic_saddle():
    found = swept(PURE, "distance")
    assert found[1e-6].theory == math.ceil(math.log(1e6) / math.log(1.1))
    assert found[0].theory == math.inf
    assert all(times.quantile(0.5) == times.theory for times in found.values())


@pytest.mark.parametrize(
    ("scenario", "control", "share", "steps"),
    [
        (SADDLE, "distance", 0, 4),  # the slope is a little less than linear near the edge
        (SADDLE, "params.sharpness", 0.02, 1),
        (TURNED, "distance", 0, 1),
        (PLATEAU, "params.width", 0.005, 1),
        (PLATEAU, "params.flatness", 0.005, 1),
    ],
)
def test_the_theory_follows_gradient_descent(scenario, control, share, steps):
    pairs = [(t.quantile(0.5), t.theory) for value, t in swept(scenario, control).items() if value]
    compared = [(time, theory) for time, theory in pairs if math.isfinite(time + theory)]
    assert len(compared) >= 10
    assert all(abs(time - theory) <= share * time + steps for time, theory in compared)
    assert all(theory > 20_000 for time, theory in pairs if time == math.inf)


@pytest.mark.parametrize("noise", [1e-5, 0.01, 0.3])
def test_the_theory_gives_the_median_under_noise(noise):
    scene = Scene(PURE)
    sweep = Sweep(scene, controls_of(scene)["noise"], "escape")
    sweep.seeds = 2001
    (times,) = sweep.at(noise)
    assert times.theory == pytest.approx(times.quantile(0.5), abs=1)
    assert times.quantile(0.1) < times.theory < times.quantile(0.9)


def test_there_is_no_theory_for_a_curved_way_in_or_another_rule():
    curved = TURNED | {"surface": {"formula": "x^2 - (y - x^2/3)^2", "window": [-3, 3, -3, 3]}}
    clipped = PURE | {"runners": [GD | {"clip": 0.1}]}
    for scenario in (curved | {"start": [1, 0.3]}, clipped):
        assert all(math.isnan(times.theory) for times in swept(scenario, "distance").values())


def test_the_distance_reads_back_as_it_was_set():
    assert line_of(Scene(SADDLE)).start_at(0).tolist() == [-3.6, 0]
    assert line_of(Scene(SADDLE | {"start": [2, -0.5]})).start_at(1e-3).tolist() == [2, -1e-3]
    line = line_of(Scene(TURNED))
    assert line.distance == pytest.approx(math.sqrt(2))
    for distance in (0, 1e-12, 3.16e-7, 0.25):
        moved = line_of(Scene(TURNED | {"start": line.start_at(distance).tolist()}))
        assert moved.distance == distance


def test_unfinished_runs_count_as_the_slowest():
    times = Times(np.array([np.inf, 5, np.nan, np.inf, 9, np.inf]), np.zeros(6), math.nan)
    assert [times.quantile(share) for share in (0.1, 0.3, 0.5)] == [5, 9, np.inf]


def test_a_few_runs_that_entered_do_not_speak_for_all():
    assert math.isnan(Times(np.array([np.nan, 5, np.nan]), np.zeros(3), math.nan).quantile(0.5))


@pytest.mark.parametrize("control", ["distance", "params.sharpness", "noise"])
@pytest.mark.parametrize("measure", ["escape", "minimum"])
def test_a_point_leads_to_the_run_that_it_stands_for(control, measure):
    runners = [GD, {"optimizer": "adam", "params": {"lr": 0.06}}]
    scenario = Scene(SADDLE | {"noise": 0.01, "seed": 77, "runners": runners}).scenario
    reach = build(Request(scenario, Words()), {"escape": {}})["escape"]["reach"]
    _, *columns = task(scenario, control=control, measure=measure)
    for column in columns[::6]:
        for index, point in enumerate(column["points"]):
            x, y = ravine.run(edited(scenario.to_dict(), point["changes"])).runners[index].path.T
            done = np.abs(y) > 1 if measure == "escape" else np.hypot(x, np.abs(y) - 2) <= reach
            assert point["times"][0] == done.argmax()


def test_a_run_that_never_escapes_is_said_not_to():
    head, on_line, *_ = task(PURE, control="distance")
    assert head["values"][0] == 0
    assert on_line["points"][0]["unfinished"] == 1
    assert on_line["points"][0]["text"].endswith("d = 0: did not escape in 20000 steps")


def test_a_sweep_is_asked_for_again_only_if_something_else_changed():
    def keys(**changes):
        sweeps = build(Request(SADDLE | changes, Words()), {"escape": {}})["escape"]["sweeps"]
        return np.array([sweep["key"] for sweep in sweeps])

    sharper = {"id": "saddle", "params": {"sharpness": 2}}
    assert (keys(start=[-3.6, 0]) == keys()).tolist() == [True, False, False]
    assert (keys(surface=sharper) == keys()).tolist() == [False, True, False]
    assert (keys(noise=0.1) == keys()).tolist() == [False, False, True]
    assert (keys(seed=3, steps=999) == keys()).all()


def test_a_sweep_is_bounded_and_can_be_cancelled():
    with pytest.raises(ravine.ScenarioError, match=r"at most [\d,]+ steps"):
        next(task(PURE | {"steps": 100_000, "runners": [GD] * 24}, control="noise"))
    with pytest.raises(ravine.ScenarioError, match="sharpness"):
        next(task(PURE, control="params.sharpness"))
    columns = task(PURE, control="noise")
    next(columns)
    job = Work()
    job.cancel()
    with job, pytest.raises(Cancelled):
        next(columns)
