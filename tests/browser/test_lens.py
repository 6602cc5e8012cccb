"""The lens on the race page."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import on_stage, pixel, scenario_in_url, settle, wait_for

WELLS = {
    "surface": {"formula": "(x^2 - 1)^2 + y^2", "window": [-2, 2, -1.5, 1.5]},
    "start": [1.7, 1.2],
    "steps": 10,
    "runners": [{"optimizer": "gd", "params": {"lr": 0.05}}],
}


def switch(page, layer):
    page.get_by_role("button", name="Lens", exact=True).click()
    page.get_by_role("button", name=layer).click()
    settle(page)


def drag(page, start, end):
    page.mouse.move(*pixel(page, *start))
    page.mouse.down()
    page.mouse.move(*pixel(page, *end), steps=4)


def test_the_lens_reads_the_curvature_while_it_is_dragged_and_snaps_to_a_minimum(visit):
    page = visit(WELLS)
    switch(page, "Curvature at a point")
    card = page.get_by_test_id("lens-curvature")
    expect(card).to_contain_text("At a saddle point")
    expect(card).to_contain_text("λ₁ = 2, λ₂ = -4")
    drag(page, (0, 0), (-0.98, 0.02))
    expect(card).to_contain_text("At a minimum")
    expect(card).to_contain_text("λ₁ = 8, λ₂ = 2")
    expect(card).to_contain_text("κ = 4")
    page.mouse.up()
    settle(page)
    assert scenario_in_url(page).view.lens == pytest.approx((-1, 0))
    assert scenario_in_url(page).start == (1.7, 1.2)

    page.get_by_role("button", name="Curvature lens").press("ArrowUp")
    expect(card).to_contain_text("Not stationary")
    switch(page, "Curvature at a point")
    expect(card).to_be_hidden()
    expect(page.get_by_role("button", name="Curvature lens")).to_be_hidden()


def test_a_chord_fails_across_the_hump_and_proves_nothing_beside_it(visit):
    page = visit(WELLS)
    switch(page, "Chord test")
    card = page.get_by_test_id("lens-chord")
    expect(card).to_contain_text("by up to 1.")
    drag(page, (-1, 0), (1.2, -1))
    expect(card).to_contain_text("proves nothing")
    page.mouse.up()


def test_layers_follow_panels_and_zoom(visit):
    runners = [*WELLS["runners"], {"optimizer": "adam", "params": {"lr": 0.1}}]
    view = {"panels": True, "gradient_field": True, "lens": [0.5, 0.5]}
    page = visit(WELLS | {"runners": runners, "view": view})
    expect(page.get_by_role("button", name="Curvature lens")).to_have_count(2)
    drag(page, (-1.5, 1), (-0.5, 0))
    page.mouse.up()
    wait_for(page, "stage.frame.lens.field.x.at(-1) < 0")
    assert on_stage(page, "stage.frame.lens.field.x.length") > 15
    expect(page.get_by_role("button", name="Curvature lens")).to_have_count(0)
