import numpy as np
from playwright.sync_api import expect

import ravine
from ravine.maps.colouring import Colouring, palette
from ravine.wording import Words
from tests.browser.driving import on_stage, pixel, scenario_in_url, settle, wait_for

MAPS = "stage.shared.maps"
WELLS = {
    "surface": {"formula": "(x^2 - 1)^2 + 0.3x + y^2", "window": [-2, 2, -1, 1]},
    "start": [1.9, 0.9],
    "steps": 300,
    "runners": [
        {"optimizer": "gd", "params": {"lr": 0.3}},
        {"optimizer": "momentum", "params": {"lr": 0.02}, "label": "<i>ball</i>"},
    ],
}
VALLEY = WELLS | {"surface": {"formula": "0.1x^2 + 2y^2", "window": [-2, 2, -1, 1]}}


def finished(page, condition="true"):
    wait_for(page, f"{MAPS}.answer?.share === 1 && {MAPS}.chart.panes.length && {condition}")


def place(page, x, y, pane=0):
    return pixel(page, x, y, f"{MAPS}.chart", pane)


def painted(page, x, y, pane):
    at = f"{MAPS}.chart.panes[{pane}]"
    colour = on_stage(page, f"[...{MAPS}.pen.getImageData({at}.x({x}), {at}.y({y}), 1, 1).data]")
    return "#" + bytes(colour[:3]).hex()


def test_a_start_map_shows_previews_and_opens_the_core_s_runs(visit, server):
    page = visit(server.link(WELLS, "maps", resolution="10"))
    finished(page)
    maps = ravine.start_map(WELLS, resolution=10)
    colouring, (xs, ys) = Colouring(maps.atlas, maps.runners, "minimum", Words()), maps.values
    seen = set()
    for pane, sheet in enumerate(maps.runners):
        for column, code in enumerate(colouring.codes(sheet)[1]):
            seen.add(colour := painted(page, xs[column], ys[1], pane))
            assert colour == palette("light")[code]
    assert len(seen) >= 3  # two minima, and divergence
    share = f"{maps.runners[1].shares['best']:.0%} reach the best minimum"
    expect(page.locator(".rv-map-titles > div").nth(1)).to_have_text(f"<i>ball</i>{share}")

    page.mouse.move(*place(page, xs[2], ys[7], pane=1))
    wait_for(page, f"{MAPS}.probe.preview?.values[0] === {xs[2]}")
    (run,) = ravine.run(maps.cell(1, 7, 2)).runners
    assert on_stage(page, f"[...{MAPS}.probe.preview.runs[1].x]") == run.path[:, 0].tolist()

    page.mouse.down()
    page.mouse.up()
    wait_for(page, "stage.setup.layout === 'race'")
    assert on_stage(page, "[...stage.frame.runs[1].x]") == run.path[:, 0].tolist()
    page.wait_for_url(lambda url: "s=" in url and "/maps" not in url)
    assert scenario_in_url(page).start == (xs[2], ys[7])
    page.go_back()
    wait_for(page, "stage.setup.layout === 'maps' && stage.scenario.start[0] === 1.9")


def test_a_zoom_is_computed_anew_and_survives_a_reload(visit, server):
    page = visit(server.link(WELLS, "maps", resolution="32"))
    finished(page)
    page.get_by_label("Show", exact=True).select_option("steps")
    finished(page, f"{MAPS}.answer.ruler")
    page.mouse.move(*place(page, 0, 0.5))
    page.mouse.down()
    page.mouse.move(*place(page, 1, 0), steps=4)
    page.mouse.up()
    zoomed = f"{MAPS}.answer.extent[0] > -1"
    finished(page, zoomed)
    values = on_stage(page, f"[...{MAPS}.answer.values[0]]")
    np.testing.assert_allclose(values, (np.arange(32) + 0.5) / 32, atol=0.03)

    page.wait_for_url(lambda url: "zoom=" in url and "colour=steps" in url)
    page.reload()
    finished(page, f"{zoomed} && {MAPS}.answer.ruler")
    assert on_stage(page, f"[...{MAPS}.answer.values[0]]") == values
    page.get_by_role("button", name="Reset zoom").click()
    finished(page, f"{MAPS}.answer.extent[0] === -2 && {MAPS}.chart.panes[1].range[0] < -1.99")

    page.wait_for_url(lambda url: "zoom=" not in url)
    page.get_by_role("link", name="Race").click()
    wait_for(page, "stage.setup.layout === 'race'")
    page.get_by_role("link", name="Maps").click()
    wait_for(page, "stage.frame.maps?.settings.colour === 'steps'")


def test_the_curve_follows_a_slider_and_works_by_keyboard(visit, server):
    page = visit(server.link(VALLEY, "maps", of="parameters", resolution="64"))
    expect(page.get_by_text("No map for Gradient descent")).to_be_visible()
    page.get_by_label("Vertical parameter").select_option("")
    finished(page, f"{MAPS}.isCurve && {MAPS}.overlays.length === 2")
    box = page.get_by_role("textbox", name="<i>ball</i> rho, typed")
    box.fill("0.5")
    box.press("Enter")
    settle(page)
    finished(page, f"Math.abs(10 ** {MAPS}.overlays[1].limit[0][0] - 0.75) < 1e-12")
    rates = np.array(on_stage(page, f"[...{MAPS}.answer.values[0]]"))
    gaps = on_stage(page, f"Array.from({MAPS}.answer.pictures[1].heights, Number.isNaN)")
    assert gaps == (rates > 0.75).tolist()

    page.get_by_role("application").focus()
    for key in ("PageDown", "Shift+ArrowRight", "Enter"):
        page.keyboard.press(key)
    wait_for(page, "stage.setup.layout === 'race'")
    raced = on_stage(page, "stage.scenario.runners.map((runner) => runner.params.lr)")
    assert raced == [0.3, rates[33]]


def test_zooming_by_keys_stops_before_the_cells_run_together(visit, server):
    page = visit(server.link(WELLS, "maps", resolution="4", zoom="1,1.0000001,0.5,0.5000001"))
    finished(page)
    page.locator(".rv-maps .rv-area").focus()
    for _ in range(40):
        page.keyboard.press("+")
    left, right = on_stage(page, f"{MAPS}.range.slice(0, 2)")
    assert 1e-12 < right - left < 1e-10
