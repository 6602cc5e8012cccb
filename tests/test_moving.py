"""What a visitor made survives a change of surface."""

import pytest

import ravine
from ravine.moving import refitted, with_built_in, with_formula
from ravine.scene import default_scenario, resolve

OWN = [{"optimizer": "custom", "rule": "x -= lr*sign(g)"}, {"optimizer": "lion"}]
TABLE = {"points": [(0, 0), (1, 1), (2, 0), (3, 1)], "columns": ("hours", "passed")}


@pytest.mark.parametrize("target", ["beale", "linear_fit"])
def test_own_runners_come_along(target):
    moved = resolve(with_built_in(target, resolve({"surface": {"id": "saddle"}, "runners": OWN})))
    assert moved.surface.id == target
    assert [(r.optimizer, r.rule) for r in moved.runners] == [
        ("custom", "x -= lr*sign(g)"),
        ("lion", None),
    ]


def test_a_scenes_usual_runners_give_way_to_the_next_scenes():
    typed = resolve(with_formula("x^2 + y^4", default_scenario("ellipse")))
    assert with_built_in("plateau", typed) == default_scenario("plateau")


def test_an_own_table_goes_to_another_model_but_not_to_a_formula():
    usual = default_scenario("linear_fit")
    fitted = resolve({"surface": {"id": "linear_fit", "data": TABLE}, "runners": usual.runners})
    data = resolve(with_built_in("logistic_fit", fitted)).surface.data
    assert (data.points, data.columns) == (TABLE["points"], TABLE["columns"])
    assert resolve(with_built_in("beale", fitted)).surface.data is None


def test_an_edited_formula_keeps_the_sliders_that_it_still_has():
    surface = {"formula": "(a-x)^2 + b(y-x^2)^2", "params": {"a": 2, "b": 100}}
    before = resolve({"surface": surface, "start": (-0.2, 1), "runners": OWN})
    edited = resolve(with_formula("(1-x)^2 + b(y-x^2)^2 + c", before))
    assert (edited.surface.params, edited.start) == ({"b": 100, "c": 1}, (-0.2, 1))
    assert resolve(with_formula("sin(b x) + cos y", before)).surface.params == {"b": 1}


@pytest.mark.parametrize("standardize", [True, False])
def test_batch_sizes_that_shared_a_rate_share_one_that_works_after_a_refit(standardize):
    usual = default_scenario("linear_fit")
    data = usual.surface.data.but(standardize=standardize)
    result = ravine.run(refitted(usual.surface.but(data=data), usual))
    assert len({run.runner.params["lr"] for run in result.runners}) == 1
    assert all(run.loss[-1] < run.loss[0] for run in result.runners)
