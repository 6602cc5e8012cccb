"""A logarithmic axis must cope with losses that are zero or negative."""

import re
import unicodedata

import numpy as np
import pytest

import ravine
from ravine.figures.curves import Curves
from ravine.wording import Words


def curves(formula, lr, start=(1, 1), **view):
    runners = [{"optimizer": "gd", "params": {"lr": lr}}]
    scenario = {"surface": {"formula": formula}, "start": start, "steps": 10, "runners": runners}
    return Curves(ravine.run(scenario | {"view": view}))


def test_a_negative_minimum_is_subtracted_and_named():
    shown = curves("x^2 + y^2 - 5", 0.25)
    places = shown.axis.place(shown.curves[0].loss)
    np.testing.assert_allclose(places, np.log10(2 * 0.25 ** np.arange(11)), atol=1e-8)
    assert shown.y_title(Words()) == "loss above the minimum (-5)"


def test_a_loss_of_zero_lies_on_a_floor_that_is_labelled_as_one():
    shown = curves("x^2 + y^2", 0.5)
    floor = shown.axis.place(shown.curves[0].loss)[-1]
    assert shown.span[0] < floor
    assert dict(shown.axis.ticks(*shown.span))[floor] == "≤10⁻¹¹"


def test_a_loss_without_a_minimum_keeps_its_sign_and_its_order():
    shown = curves("x^2 - y^2", 0.2, start=(1, 0.1))
    loss = shown.curves[0].loss
    places = shown.axis.place(loss)
    assert loss[0] > 0 > loss[-1]
    np.testing.assert_array_equal(np.sign(places), np.sign(loss))
    assert (np.diff(places) < 0).all()
    ticks = {label: place for place, label in shown.axis.ticks(*shown.span)}
    assert ticks["−1"] == pytest.approx(shown.axis.place(-1.0))


def test_a_run_that_blows_up_does_not_flatten_the_picture():
    assert curves("x^2 + y^2", 50, loss_axis="linear").span[1] < 30


def test_samples_seen_counts_the_short_last_batch():
    surface = {"id": "linear_fit", "data": {"samples": 10}}
    runners = [{"optimizer": "gd", "batch_size": 4}]
    scenario = {"surface": surface, "steps": 4, "runners": runners, "view": {"x_axis": "samples"}}
    assert Curves(ravine.run(scenario)).curves[0].x.tolist() == [0, 4, 8, 10, 14]


def test_an_epochs_batch_losses_average_to_the_full_loss():
    runners = [{"optimizer": "gd", "params": {"lr": 0}, "batch_size": 50}]
    scenario = {"surface": {"id": "linear_fit"}, "runners": runners, "view": {"curve": "batch"}}
    result = ravine.run(scenario)
    epoch = Curves(result).curves[0].loss[:4]
    assert np.ptp(epoch) > 0
    assert epoch.mean() == pytest.approx(result.runners[0].loss[0])


def test_the_band_spans_the_seeds_run_one_by_one():
    scenario = {
        "surface": {"id": "bowl"},
        "noise": 1,
        "steps": 9,
        "runners": [{"optimizer": "gd", "params": {"lr": 0.1}}],
    }
    singles = [ravine.run(scenario | {"seed": seed}).runners[0].loss for seed in range(11)]
    (curve,) = Curves(ravine.run(scenario | {"repeats": 11})).curves
    np.testing.assert_allclose(
        [curve.band[0], curve.loss, curve.band[1]], np.sort(singles, axis=0)[[1, 5, 9]]
    )


@pytest.mark.parametrize("formula", ["x^2 + y^2", "x^2 - 2y^2"])
@pytest.mark.parametrize("low", [-3.7, -0.3, 0.51])
@pytest.mark.parametrize("span", [1.3, 0.2, 1e-3, 1e-7])
def test_any_zoom_has_labels_that_tell_the_truth(formula, low, span):
    axis = curves(formula, 0.2).axis
    ticks = axis.ticks(low, low + span)
    assert len(dict(ticks)) >= 2
    for place, label in ticks:
        plain = unicodedata.normalize("NFKC", re.sub("10(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", "1e", label))
        assert axis.place(float(plain.replace("−", "-"))) == pytest.approx(place, abs=1e-3 * span)
        assert low - 1e-3 * span <= place <= low + 1.001 * span


@pytest.mark.parametrize("formula", ["x^2 + y^2", "x^2 - 2y^2"])
@pytest.mark.parametrize("zoom", [(1e15, 1e15 + 3), (-1e300, 1e300), (2, 1), (0, 0), (306, 400)])
def test_a_zoom_past_what_floats_hold_gets_few_ticks(formula, zoom):
    assert len(curves(formula, 0.2).axis.ticks(*zoom)) < 20
