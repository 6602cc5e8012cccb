"""The anatomy page: what it draws and writes, against steps worked out by hand."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    drag_slider,
    on_stage,
    scenario_in_url,
    settle,
    wait_drawn,
    wait_for,
)

VALLEY = {
    "surface": {"formula": "0.1*x^2 + 2*y^2", "window": [-6, 2, -3, 3]},
    "start": [-5, -2],
    "steps": 20,
    "runners": [
        {"optimizer": "momentum", "params": {"lr": 0.1, "rho": 0.5}},
        {"optimizer": "gd", "params": {"lr": 0.4}},
    ],
}
CARRIED, FRESH = [0xA6, 0x30, 0x9B], [0x00, 0x7A, 0x5E]


def column(page, side=0):
    return page.get_by_test_id("anatomy-column").nth(side)


def numbers(page, where, side=0):
    texts = column(page, side).locator(f"{where} .rv-number").all_text_contents()
    return [float(text.replace("−", "-")) for text in texts]


def go_to(page, step, side=0):
    page.get_by_role("slider", name="Step shown").fill(str(step))
    expect(column(page, side)).to_have_attribute("data-step", str(step))


def colour_at(page, offset, side=0):
    """Of the close-up, at an offset from where the step began."""
    view = f"stage.shared.anatomy[{side}]"
    place = f"{view}.pane.x({offset[0]}), {view}.pane.y({offset[1]})"
    return on_stage(page, f"[...{view}.sheet.pen.getImageData({place}, 1, 1).data]")[:3]


def test_a_step_is_drawn_and_written_out_and_follows_keys_and_sliders(visit, server):
    page = visit(server.link(VALLEY, "anatomy"))
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert on_stage(page, "stage.clock.step") > 1
    assert on_stage(page, "stage.root.getBoundingClientRect().bottom") <= 768

    go_to(page, 2)
    assert numbers(page, ".rv-sum") == [0.05, 0.4, 0.098, 0.48, 0.148, 0.88]
    velocity = ".rv-equation > div:first-child"
    assert numbers(page, velocity) == [0.5, -1, -8, -0.98, -4.8, -1.48, -8.8]
    assert colour_at(page, (0.03, 0.24)) == pytest.approx(CARRIED, abs=30)
    assert colour_at(page, (0.099, 0.64)) == pytest.approx(FRESH, abs=30)

    expect(column(page).locator(".rv-patch path").first).to_be_attached()

    page.keyboard.press("ArrowLeft")
    expect(column(page)).to_have_attribute("data-step", "1")
    assert numbers(page, ".rv-sum") == [0, 0, 0.1, 0.8, 0.1, 0.8]

    drag_slider(page, "Momentum learning rate", 0.6, 0.4, release=False)
    wait_for(page, "stage.scenario.runners[0].params.lr === stage.value('runners.0.params.lr')")
    page.mouse.up()
    settle(page)
    rate = scenario_in_url(page).runners[0].params["lr"]
    assert rate < 0.1
    assert numbers(page, ".rv-sum")[-2:] == pytest.approx([rate, 8 * rate], rel=1e-3)


def test_tiny_and_huge_steps_of_a_long_run_are_both_legible(visit, server):
    runners = [{"optimizer": "gd", "params": {"lr": lr}} for lr in (0.4, 0.6)]
    page = visit(server.link(VALLEY | {"steps": 20_000, "runners": runners}, "anatomy"))
    go_to(page, 345)
    expect(column(page, 1)).to_have_attribute("data-step", "345")
    for side, rate in enumerate((0.4, 0.6)):
        shrink = rate * np.array([0.2, 4])
        step = shrink * [5, 2] * (1 - shrink) ** 344  # about 1e-13, and 1e+51
        assert numbers(page, ".rv-sum", side)[-2:] == pytest.approx(step, rel=1e-3, abs=0)
        assert colour_at(page, 0.75 * step, side) == pytest.approx(FRESH, abs=30)
    go_to(page, 5432)
    expect(column(page, 1)).to_contain_text("no finite step after step 1051")


def test_a_preset_adds_a_runner_and_the_scenario_survives_the_way_back(visit):
    page = visit(VALLEY)
    before = scenario_in_url(page)
    page.get_by_role("link", name="Step anatomy").click()
    page.get_by_role("button", name="Compare").click()
    page.get_by_text("Momentum vs Nesterov").click()
    expect(column(page, 1)).to_contain_text("look-ahead point")
    page.get_by_label("First optimizer").select_option(label="Nesterov")
    expect(column(page, 0)).to_contain_text("look-ahead point")
    settle(page)

    page.get_by_role("link", name="Race").click()
    wait_for(page, "stage.root.dataset.layout === 'race'")
    wait_drawn(page)
    page.wait_for_function("new URL(location).searchParams.has('s')")
    after = scenario_in_url(page)
    assert after.runners[:2] == before.runners
    assert (after.start, after.view.compared) == (before.start, [2, 0])


def test_the_step_and_the_speed_outlast_a_change_of_language(visit, server):
    page = visit(server.link(VALLEY, "anatomy"))
    page.get_by_role("combobox", name="Speed").select_option("2")
    on_stage(page, "stage.clock.seek(17)")
    page.get_by_role("button", name="中文").click()
    expect(column(page).locator(".rv-scale b")).to_contain_text("步")
    assert on_stage(page, "[stage.clock.step, stage.clock.speed]") == [17, 2]
