"""Zooming the landscape and the loss curves."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import on_stage, settle, wait_for
from tests.browser.test_race import STILL, VALLEY, type_value

CURVES = "document.querySelector('.rv-curves .rv-plot')"


def zoom(page, chart, x, y):
    """As a box drawn with the mouse does."""
    ranges = {"xaxis.range": x, "yaxis.range": y}
    page.locator(f"{chart} .rv-plot").evaluate("(e, to) => void Plotly.relayout(e, to)", ranges)


def test_zoomed_curves_have_labels_outlast_tuning_and_reset_to_the_present_axes(visit):
    page = visit(VALLEY, **STILL)
    on_stage(page, "stage.set([['steps', 300]])")
    settle(page)
    zoom(page, ".rv-curves", [10, 50], [-3.7, -2.4])
    labels = ["0.0002", "0.0005", "0.001", "0.002"]
    expect(page.locator(".rv-curves .ytick")).to_have_text(labels)
    type_value(page, "Gradient descent learning rate, typed", "0.6")
    wait_for(page, "stage.scenario.runners[0].params.lr === 0.6")
    settle(page)
    expect(page.locator(".rv-curves .ytick")).to_have_text(labels)
    page.locator(".rv-curves .rv-plot").hover()
    page.locator(".rv-curves .modebar-btn[data-title^=Reset]").click()
    wait_for(page, f"{CURVES}.layout.xaxis.range[1] > 300")
    span = on_stage(page, "stage.frame.curves.span")
    assert page.evaluate(f"{CURVES}.layout.yaxis.range") == pytest.approx(span)


@pytest.mark.parametrize(("low", "span"), [(-1.2345678, 1e-6), (-1.23e-7, 1e-9), (0.999, 0.002)])
def test_the_numbers_of_a_close_zoom_fit_beside_the_map(visit, low, span):
    page = visit(VALLEY, **STILL)
    zoom(page, ".rv-landscape", [-span, span], [low, low + span])
    wait_for(page, "stage.frame.landscape.window[1] < 1")
    wait_for(page, "stage.shared.landscape.plot.layout.margin.l > 50 * stage.scale")
    lefts = "(all) => all.map((label) => label.getBoundingClientRect().left)"
    edge = page.locator(".rv-landscape .rv-plot").bounding_box()["x"]
    assert min(page.locator(".rv-landscape .ytick text").evaluate_all(lefts)) >= edge


def test_a_refusal_stays_on_screen_while_zoomed_and_the_box_shows_the_true_value(visit):
    page = visit(VALLEY, **STILL)
    zoom(page, ".rv-landscape", [-2, 0], [-1, 1])
    wait_for(page, "stage.frame.landscape.window[1] < 1")
    name, drawn = (
        "Gradient descent learning rate, typed",
        on_stage(page, "stage.root.dataset.drawn"),
    )
    type_value(page, name, "-1")
    settle(page)
    wait_for(page, f"stage.root.dataset.drawn > {drawn}")  # the zoomed frame, asked for afresh
    expect(page.get_by_role("alert")).to_contain_text("-1")
    type_value(page, name, "1,000")
    expect(page.get_by_role("alert")).to_contain_text("1,000")
    page.get_by_role("textbox", name=name).blur()
    expect(page.get_by_role("textbox", name=name)).to_have_value("0.4")


def test_space_plays_after_a_click_on_a_button(visit):
    page = visit(VALLEY | {"steps": 5000}, **STILL)
    page.locator(".rv-landscape .rv-plot").hover()
    for button in ('.rv-landscape .modebar-btn[data-title="Zoom in"]', ".rv-curves .rv-bar button"):
        page.locator(button).first.click()
        page.keyboard.press("Space")
        wait_for(page, "stage.clock.playing")
        on_stage(page, "stage.clock.pause()")
