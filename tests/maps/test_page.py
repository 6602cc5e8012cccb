"""What the server sends the maps page."""

import numpy as np
import pytest

import ravine
from optim_core.axis import Axis, placed
from optim_core.work import Cancelled, Work
from ravine.figures.ticks import ticks
from ravine.gallery import gallery
from ravine.maps.sheet import Sheet
from ravine.maps.view import Settings
from ravine.scene import default_scenario, resolve
from ravine.stage import frame
from ravine.stage.pack import Packer
from ravine.stage.tasks import map as map_task
from ravine.wording import Words

WELLS = {
    "surface": {"formula": "(x^2 - 1)^2 + 0.3x + y^2", "window": [-2, 2, -1, 1]},
    "start": [0.5, 0.8],
    "steps": 400,
    "runners": [
        {"optimizer": "gd", "params": {"lr": 0.2}},
        {"optimizer": "adam", "params": {"lr": 0.1}},
    ],
}


@pytest.fixture(autouse=True)
def _nothing_cached():
    map_task._sheets.clear()


def request(scenario, language="en"):
    return frame.Request(resolve(scenario), Words(language))


def section(scenario, **settings):
    return frame.build(request(scenario), {"maps": settings})["maps"]


def pictures(scenario, **settings):
    answers = frame.run_task(request(scenario), "map", settings)
    return [answer for answer in answers if "pictures" in answer]


def test_the_stream_sharpens_to_the_map_of_the_api():
    answers, latest = pictures(WELLS), {}
    shares = [answer["share"] for answer in answers]
    assert shares[0] < 0.05
    assert shares == sorted(set(shares))
    assert shares[-1] == 1
    assert set(answers[0]["pictures"]) == {0, 1}
    for answer in answers:
        latest |= answer["pictures"]
    legend = {entry["name"]: entry["codes"] for entry in answers[-1]["legend"]}
    for index, sheet in enumerate(ravine.start_map(WELLS).runners):
        codes = latest[index]["codes"]
        assert (np.isin(codes, legend["★ (-1.04, 0)"]) == (sheet.minimum == 0)).all()
        assert (
            np.isin(codes, legend["diverged, or no real value"]) == (sheet.outcome == "diverged")
        ).all()
    assert np.isin(latest[0]["codes"], legend["diverged, or no real value"]).any()


def test_runs_that_jitter_have_reached_a_minimum_but_have_no_steps_to_settle():
    noisy = WELLS | {"noise": 0.3, "runners": [{"optimizer": "gd", "params": {"lr": 0.05}}]}
    answer = pictures(noisy, resolution=8, colour="steps")[-1]
    names = [entry["name"] for entry in answer["legend"]]
    shares = dict(zip(names, answer["pictures"][0]["shares"], strict=True))
    assert shares["jitters around a minimum"] == "100%"
    assert answer["pictures"][0]["headline"] == "50% reach the best minimum"


def test_only_the_runner_that_changed_is_run_again(monkeypatch):
    pictures(WELLS, resolution=32)
    run, advance = [], Sheet.advance
    monkeypatch.setattr(Sheet, "advance", lambda sheet, n: run.append(sheet) or advance(sheet, n))
    pictures(WELLS | {"start": [1, 1]}, resolution=32, colour="steps")
    assert not run
    changed = [WELLS["runners"][0], {"optimizer": "adam", "params": {"lr": 0.2}}]
    pictures(WELLS | {"runners": changed}, resolution=32)
    assert len(set(run)) == 1
    pictures(WELLS | {"noise": 0.1}, resolution=32)
    assert len(set(run)) == 3


def test_a_cancelled_map_stops_and_leaves_nothing_half_done():
    answers = frame.run_task(request(WELLS), "map", {})
    with Work() as job:
        next(answers)
        job.cancel()
        with pytest.raises(Cancelled):
            list(answers)
    assert not map_task._sheets


def test_a_heavy_map_or_tuning_is_made_lighter_and_says_so():
    heavy = WELLS | {"steps": 100_000}
    side = len(next(frame.run_task(request(heavy), "map", {}))["values"][0])
    assert side < 64
    assert f"has {side} cells" in section(heavy)["notes"]
    assert not section(WELLS)["notes"]
    terms = next(frame.run_task(request(heavy), "tune", {"over": "spread"}))["terms"]
    assert "fewer than the usual 200" in terms


def test_a_zoom_is_cut_to_valid_values_and_one_without_any_is_ignored():
    plane = {"of": "parameters", "linear": True}
    assert section(WELLS, **plane, zoom=(-1, 2, -1, 3))["extent"] == pytest.approx([0, 2, 0, 1])
    lost = section(WELLS, **plane, zoom=(-2, -1, 0, 1))
    assert lost["extent"] == lost["home"]


def test_a_scene_without_learning_rates_is_explained():
    searches = WELLS | {"runners": [{"optimizer": "bfgs"}]}
    built = section(searches, of="parameters")
    assert (built["panes"], built["notes"]) == ([], "No map for BFGS: no learning rate to vary.")
    assert pictures(searches, of="parameters") == []


@pytest.mark.parametrize("surface", gallery())
def test_every_built_in_has_every_kind_of_map(surface):
    asked = request(default_scenario(surface).but(steps=30), "zh")
    for kind in ({}, {"of": "parameters"}, {"of": "parameters", "up": ""}):
        for colour in ("minimum", "steps", "loss", "trapped"):
            settings = kind | {"colour": colour, "resolution": 6}
            Packer().pack(frame.build(asked, {"maps": settings}))
            for answer in frame.run_task(asked, "map", settings):
                Packer().pack(answer)
                explained = {code for entry in answer.get("legend", ()) for code in entry["codes"]}
                explained |= set(range(200) if answer.get("ruler") else ())
                for picture in answer.get("pictures", {}).values():
                    assert set(picture["codes"].ravel()) <= explained


@pytest.mark.parametrize(
    "settings",
    [
        Settings(),
        Settings(of="parameters", up="", linear=True, zoom=(1e-9, 0.25)),
        Settings(colour="trapped", only=0, resolution=64, zoom=(-1, 1 / 3, 0, 2)),
    ],
)
def test_settings_survive_the_address(settings):
    query = {name: text for name, text in settings.to_query().items() if text}
    assert Settings.from_query(query) == settings


@pytest.mark.parametrize(
    "axis",
    [
        Axis(1e-5, 1e3, "log"),
        Axis(0.02, 8, "log"),
        Axis(0.4999, 0.5001, "log"),
        Axis(0, 0.99, "near_one"),
        Axis(0, 0.9999, "near_one"),
        Axis(0.3, 0.7, "near_one"),
        Axis(-3, 11),
    ],
)
def test_ticks_say_where_they_are_and_cells_are_short_numbers_in_their_places(axis):
    places, labels = zip(*ticks(axis), strict=True)
    assert 3 <= len(places) <= 8
    assert places == pytest.approx(placed(axis.scale, list(map(float, labels))))
    cells = axis.cells(256)
    assert np.abs(256 * axis.share(cells) - 0.5 - np.arange(256)).max() <= 0.11
    assert max(len(f"{value!r}") for value in cells.tolist()) <= 11
