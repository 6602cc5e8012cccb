"""What the anatomy page is sent, against steps worked out by hand."""

import re

import numpy as np
import pytest

import ravine
from optim_core.optimizers.custom import STARTERS
from ravine.anatomy import histories, pairs
from ravine.mathml import mathml
from ravine.scenario import parse
from ravine.scene import default_scenario, resolve
from ravine.stage import frame
from ravine.stage.pack import Packer
from ravine.wording import Words
from tests.anatomy.reading import first_run, section, value_of

SURFACE = {"formula": "0.1x^2 + 2y^2", "window": [-6, 3, -3, 3]}
CURVATURE = np.array([0.2, 4])


def valley(optimizer, steps=10, rule=None, **params):
    runner = {"optimizer": optimizer, "params": params, "rule": rule}
    return {"surface": SURFACE, "start": [-5, -2], "steps": steps, "runners": [runner]}


def test_momentum_splits_into_what_it_carried_and_what_the_gradient_adds():
    numbers = first_run(valley("momentum", lr=0.1, rho=0.5))["numbers"]
    # Step 1 is (0.1, 0.8), which leads to (-4.9, -1.2).
    assert numbers["arrow carried"][1] == pytest.approx([0.05, 0.4])
    assert numbers["arrow fresh"][1] == pytest.approx([0.098, 0.48])


def test_both_forms_of_nesterov_show_the_same_two_points():
    kept = first_run(valley("nesterov", lr=0.1, rho=0.9))["geometry"]
    typed = first_run(valley("custom", rule=STARTERS["textbook_nesterov"], lr=0.1, rho=0.9))
    book = typed["geometry"]
    assert kept["origin"] + kept["textbook"] == pytest.approx(book["origin"])
    assert book["origin"] + book["probe 0"] == pytest.approx(kept["origin"])
    assert book["descent 0"] == pytest.approx(kept["descent"])


def test_adagrad_scales_each_axis_by_its_own_history():
    run = first_run(valley("adagrad", lr=0.4))
    rate, accumulator = run["plots"]
    assert rate["values"][0] == pytest.approx([0.4 / 1, 0.4 / 8])
    assert accumulator["values"][0] == pytest.approx([1, 64])
    assert run["geometry"]["scaling"][0] == pytest.approx(np.diag([1, 1 / 8]))
    assert "scaling" not in first_run(valley("gd", lr=0.1))["geometry"]


def test_newtons_scaling_is_the_inverse_hessian():
    turned = valley("newton", lr=1) | {"surface": SURFACE | {"formula": "x^2 + x*y + 2y^2"}}
    inverse = np.array([[4, -1], [-1, 2]])
    assert first_run(turned)["geometry"]["scaling"][0] == pytest.approx(inverse / np.hypot(4, 1))


@pytest.mark.parametrize("optimizer", ["steepest", "cg", "bfgs"])
def test_trial_points_lie_where_their_losses_were_measured(optimizer):
    run = first_run(valley(optimizer, steps=2))
    trials = run["trials"]
    origins = np.repeat(run["geometry"]["origin"], np.diff(trials["ends"]), axis=0)
    assert len(origins) >= 2
    assert (origins + trials["offset"]) ** 2 @ CURVATURE / 2 == pytest.approx(trials["loss"])


def test_a_typed_rule_shows_the_value_that_each_line_leaves():
    run = first_run(valley("custom", rule=STARTERS["adam"], lr=0.3))
    results = [value_of(line[-1], run, 0) for line in run["lines"]]
    expected = [[-0.1, -0.8], [0.001, 0.064], [-1, -8], [1, 64], [-4.7, -1.7]]
    assert np.array(results) == pytest.approx(np.array(expected))


def test_a_typed_rule_colours_what_adds_to_the_step_and_not_what_scales_it():
    run = first_run(valley("custom", rule=STARTERS["adam"], lr=0.3))
    for place in (0, 1):  # in symbols, and in numbers
        marks = [
            re.findall("rv-(fresh|carried|rate)", line[place]["mathml"]) for line in run["lines"]
        ]
        assert marks == [["carried", "fresh"], [], [], [], ["rate"]]


def test_noise_is_named_and_the_true_direction_is_drawn_too():
    run = first_run(valley("gd", lr=0.1) | {"noise": 2})
    assert "σ = 2" in run["caption"]
    assert run["geometry"]["true_descent"][0] == pytest.approx(np.array([1, 8]) / 65**0.5)
    assert run["geometry"]["descent"][0] != pytest.approx(run["geometry"]["true_descent"][0])


def test_a_long_run_is_sent_in_part_with_every_step_near_the_one_shown():
    long = valley("adam", steps=100_000, lr=1e-4)
    assert len(Packer().pack(section(long, around=54_321))) < 400_000  # its whole record is 30 MB
    run, path = first_run(long, around=54_321), ravine.run(long).runners[0].path
    assert {1, *range(54_300, 54_340), 100_000} <= set(run["steps"])
    assert np.array_equal(run["numbers"]["x"], path[run["steps"]])
    assert np.array_equal(run["numbers"]["x-"], path[run["steps"] - 1])


def test_a_diverging_run_is_shown_up_to_its_last_finite_step():
    run = first_run(valley("gd", steps=2000, lr=0.6))
    assert run["steps"][-1] == 1051  # 2 (2 * 1.4^t)^2 passes 1.8e308 at t = 1052
    assert run["geometry"]["adds_up"].all()
    assert run["numbers"]["arrow step"][-1, 1] == pytest.approx(4.8 * 1.4**1050)


def test_a_step_lost_to_rounding_is_flagged():
    run = first_run(valley("gd", lr=1e-18))
    assert not run["numbers"]["arrow step"].any()
    assert not run["geometry"]["adds_up"].any()


@pytest.mark.parametrize("optimizer", ["adam", "cg", "custom"])
@pytest.mark.parametrize("change", [{"steps": 0}, {"start": [0, 0]}])
def test_a_run_that_goes_nowhere_can_be_sent(optimizer, change):
    given = valley(optimizer) | change
    assert Packer().pack(section(given, "zh"))
    assert len(first_run(given)["steps"]) == given["steps"]


def test_a_thinned_plot_keeps_a_single_spike():
    values = np.ones(100_001)
    values[77_777] = 9
    plot = histories.plot([values])
    (line,) = plot["lines"]
    assert len(line["x"]) < 1000
    assert (plot["high"], line["x"][line["y"].argmax()]) == (9, 77_777)


def test_the_close_up_has_contours_only_where_the_loss_resolves_them():
    request = frame.Request(parse(valley("gd", lr=0.1)), Words())
    windows = [[-1e-12, 1e-12, -1e-12, 1e-12], [1, 1 + 1e-14, 1, 1 + 1e-14]]
    ((at_minimum, on_slope),) = frame.run_task(request, "close_up", {"windows": windows})
    rim = at_minimum["bands"][1][0]
    levels = (rim - 5000.0) ** 2 @ CURVATURE  # an ellipse around the middle of the patch
    assert levels == pytest.approx(np.full(len(rim), levels.mean()), rel=0.1)
    assert on_slope is None


@pytest.mark.parametrize("pair", pairs.PRESETS)
def test_a_preset_only_adds_to_the_scenario(pair):
    before = default_scenario("ellipse")
    after = pairs.comparing(before, pair)
    assert after.but(runners=after.runners[: len(before.runners)], view=before.view) == before
    assert tuple(after.runners[index].optimizer for index in pairs.shown(after)) == pair
    assert pairs.comparing(after, pair) == after


def test_an_added_rival_shares_its_partners_settings():
    after = pairs.comparing(resolve(valley("momentum", lr=0.1, rho=0.5)), ("momentum", "nesterov"))
    assert after.runners[1].params == {"lr": 0.1, "rho": 0.5}


@pytest.mark.parametrize(
    ("styles", "compared", "indices"),
    [
        ([0], None, [0]),
        ([4, 2, 7], None, [0, 1]),
        ([4, 2, 7], [7, 4], [2, 0]),
        ([4, 2, 7], [2], [1]),
        ([4, 2, 7], [2, 2], [1]),
        ([4, 2, 7], [9, 4], [1, 0]),
    ],
)
def test_which_runners_are_shown(styles, compared, indices):
    runners = [{"optimizer": "gd", "style": style} for style in styles]
    scenario = parse({"surface": SURFACE, "runners": runners, "view": {"compared": compared}})
    assert pairs.shown(scenario) == indices


def test_text_in_an_equation_stays_text():
    assert "&lt;img" in mathml(r"\text{<img src=a>}")


@pytest.mark.parametrize(("optimizer", "step"), [("newton", 1), ("cg", 2)])
def test_the_page_opens_before_a_run_is_over(optimizer, step):
    assert section(valley(optimizer, steps=50))["both"].build()["opening"] == step


def test_zero_has_its_own_place_on_a_logarithmic_plot():
    with np.errstate(divide="ignore"):
        plot = histories.plot([np.array([0, 1e4, 1e2, 1, 0])])
    assert (plot["is_log"], plot["low"]) == (True, 0)
    assert plot["lines"][0]["y"] == pytest.approx([1, 6 / 11, 1 / 11, 0])


def test_a_typed_rate_called_alpha_is_not_taken_for_a_line_search():
    run = first_run(valley("custom", rule="x -= alpha*g", alpha=0.3))
    ((_, numbers, _),) = run["lines"]
    shown = [run["numbers"][blank.column][0, blank.entry] for blank in numbers["blanks"]]
    assert shown == [-5, -2, 0.3, -1, -8]
