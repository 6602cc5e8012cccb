"""The race page, used as a teacher uses it."""

import numpy as np
import pytest
from playwright.sync_api import expect

import ravine
from ravine.figures.style import colour
from tests.browser.driving import (
    drag_slider,
    drawn,
    on_stage,
    pixel,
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
        {"optimizer": "gd", "params": {"lr": 0.4}},
        {"optimizer": "momentum", "params": {"lr": 0.05, "rho": 0.5}},
    ],
}
STILL = {"reduced_motion": "reduce"}  # opens paused on the last step


def descent(lr, start=(-5, -2), steps=20):
    """Gradient descent on the valley, in closed form."""
    t = np.arange(steps + 1)[:, None]
    return np.array(start) * (1 - lr * np.array([0.2, 4])) ** t


def shown_path(page, runner=0):
    run = f"stage.frame.runs[{runner}]"
    return np.array(on_stage(page, f"[[...{run}.x], [...{run}.y]]")).T


def assert_painted(page, points, chart="landscape", style=0):
    """The runner's colour is on the canvases at each point, where Plotly's axes put it."""
    found = page.evaluate(
        """([chart, points]) => {
          const area = document.querySelectorAll(".rv-area")[chart];
          const {xaxis, yaxis} = area.querySelector(".rv-plot")._fullLayout;
          const layers = [...area.querySelectorAll(":scope > canvas")];
          const pen = new OffscreenCanvas(layers[0].width, layers[0].height).getContext("2d");
          for (const layer of layers) pen.drawImage(layer, 0, 0);
          return points.map(([x, y]) => [...pen.getImageData(
            xaxis._offset + xaxis.d2p(x) - 1, yaxis._offset + yaxis.d2p(y) - 1, 3, 3).data]);
        }""",
        [["landscape", "curves"].index(chart), np.asarray(points).tolist()],
    )
    wanted = [*bytes.fromhex(colour(style)[1:]), 255]
    gaps = np.abs(np.reshape(found, (len(points), 9, 4)) - wanted).max(axis=2).min(axis=1)
    assert gaps.max() < 40


def type_value(page, name, text):
    box = page.get_by_role("textbox", name=name, exact=True)
    box.fill(text)
    box.press("Enter")


def test_the_first_screen_plays_and_fits(visit):
    page = visit()
    wait_for(page, "stage.clock.step > 3")
    stage = page.get_by_test_id("stage").bounding_box()
    assert stage["y"] + stage["height"] <= 768
    for name in ("Gradient descent", "Momentum", "RMSprop", "Adam"):
        rate = page.get_by_role("slider", name=f"{name} learning rate")
        expect(rate).to_be_in_viewport(ratio=1)


def test_a_dragged_rate_bends_the_path_before_release(visit):
    page = visit(VALLEY | {"runners": VALLEY["runners"][:1]}, **STILL)
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    drag_slider(page, "Gradient descent learning rate", 0.76, 0.74, 0.72, release=False)
    lr = float(page.get_by_role("textbox", name="Gradient descent learning rate").input_value())
    assert 0.1 < lr < 0.35
    wait_for(page, f"stage.scenario.runners[0].params.lr === {lr}")
    assert scenario_in_url(page).runners[0].params["lr"] == 0.4

    path = descent(lr)
    np.testing.assert_allclose(shown_path(page), path, rtol=1e-12, atol=1e-300)
    assert_painted(page, path[4:])  # though playback is at step 1, where the label is
    losses = 0.1 * path[:, 0] ** 2 + 2 * path[:, 1] ** 2
    assert_painted(page, np.stack([np.arange(21), np.log10(losses)], axis=1)[8:], "curves")

    page.mouse.up()
    settle(page)
    assert scenario_in_url(page).runners[0].params["lr"] == lr
    expect(page.get_by_test_id("stage")).to_have_attribute("data-step", "1")


def test_the_start_is_dragged_clicked_and_typed(visit):
    page = visit(VALLEY, **STILL)
    page.mouse.move(*pixel(page, -5, -2))
    page.mouse.down()
    page.mouse.move(*pixel(page, -4, 2.5), steps=5)
    page.mouse.up()
    settle(page)
    start = scenario_in_url(page).start
    assert start == pytest.approx((-4, 2.5), abs=0.03)
    np.testing.assert_allclose(shown_path(page), descent(0.4, start), rtol=1e-12)
    assert_painted(page, descent(0.4, start)[1:4])

    page.mouse.click(*pixel(page, 1, -1))
    wait_for(page, "stage.scenario.start[0] > 0")
    settle(page)
    assert scenario_in_url(page).start == pytest.approx((1, -1), abs=0.03)

    type_value(page, "start x", "−2,5")
    wait_for(page, "stage.scenario.start[0] === -2.5")


def test_a_reload_gives_the_same_runs(visit):
    page = visit()
    drag_slider(page, "simulated noise σ", 0.2, 0.5)
    settle(page)
    before = shown_path(page, 3)
    page.reload()
    wait_drawn(page)
    np.testing.assert_array_equal(shown_path(page, 3), before)
    np.testing.assert_array_equal(before, ravine.run(scenario_in_url(page)).runners[3].path)
    assert scenario_in_url(page).noise > 0


def test_the_back_button_undoes_an_edit(visit):
    page = visit(VALLEY)
    type_value(page, "steps, typed", "33")
    wait_for(page, "stage.scenario.steps === 33")
    settle(page)
    page.go_back()
    wait_for(page, "stage.scenario.steps === 20")


def test_a_damaged_link_gets_a_message_and_a_working_page(visit, server):
    page = visit(server.link(VALLEY)[:-9])
    expect(page.get_by_role("alert")).to_contain_text("damaged or cut short")
    type_value(page, "Adam learning rate, typed", "0.123")
    wait_for(page, "stage.scenario.runners[3].params.lr === 0.123")
    expect(page.get_by_role("alert")).to_be_hidden()


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("-1", "outside the valid range"), ("abc", "not a number"), ("1,000", "1.000 or 1000")],
)
def test_a_bad_value_is_refused_and_nothing_is_lost(visit, typed, cause):
    page = visit(VALLEY)
    type_value(page, "Gradient descent learning rate, typed", typed)
    expect(page.get_by_role("alert")).to_contain_text(cause)
    settle(page)
    np.testing.assert_allclose(shown_path(page), descent(0.4), rtol=1e-12)
    assert scenario_in_url(page).runners[0].params["lr"] == 0.4


def test_tuning_keeps_the_zoom_and_hover_reads_the_path(visit):
    page = visit(VALLEY, **STILL)
    page.mouse.move(*pixel(page, -5.5, 1.5))
    page.mouse.down()
    page.mouse.move(*pixel(page, -2, -1.5), steps=5)
    page.mouse.up()
    wait_for(page, "stage.frame.landscape.window[1] < 0")  # a finer grid for the zoom
    zoom = on_stage(page, "stage.shared.landscape.panes[0].range")
    type_value(page, "Gradient descent learning rate, typed", "0.3")
    wait_for(page, "stage.scenario.runners[0].params.lr === 0.3")
    settle(page)
    assert on_stage(page, "stage.shared.landscape.panes[0].range") == pytest.approx(zoom)
    assert scenario_in_url(page).start == (-5, -2)

    x, y = pixel(page, *descent(0.3)[1])
    for nudge in (3, 2, 1, 0):
        page.mouse.move(x + nudge, y)
        page.wait_for_timeout(100)  # Plotly throttles hovering
    expect(page.locator(".hovertext")).to_contain_text("step 1(-4.7, 0.4)")
    page.get_by_role("button", name="Reset zoom").click()
    wait_for(page, "stage.shared.landscape.panes[0].range[1] === 2")


def test_runners_come_and_go_and_keep_their_colours(visit):
    page = visit(VALLEY)
    page.get_by_role("button", name="Add optimizer").click()
    page.get_by_role("menuitem", name="Momentum", exact=True).click()
    expect(page.get_by_role("slider", name="Momentum 2 learning rate")).to_be_visible()
    assert on_stage(page, "stage.frame.runs[2].loss.at(-1) < stage.frame.runs[2].loss[0] / 2")
    page.get_by_role("button", name="Remove Gradient descent").click()
    wait_for(page, "stage.frame.runs.length === 2")
    assert on_stage(page, "stage.frame.runs.map((run) => run.style)") == [1, 2]

    page.get_by_role("button", name="Panels").click()
    wait_for(page, "stage.shared.landscape.panes.length === 2")
    for across, up in on_stage(page, "stage.shared.landscape.panes.map((p) => [p.perX, p.perY])"):
        assert across == pytest.approx(-up, rel=0.01)


def test_one_control_moves_all_rates(visit):
    page = visit(VALLEY)
    type_value(page, "all learning rates ×, typed", "0.5")
    wait_for(page, "String(stage.scenario.runners.map((r) => r.params.lr)) === '0.2,0.025'")
    page.get_by_role("button", name="Reset all learning rates").click()
    wait_for(page, "String(stage.scenario.runners.map((r) => r.params.lr)) === '0.4,0.05'")


def test_playback_by_buttons_and_keys(visit):
    page = visit(VALLEY | {"steps": 5000}, **STILL)
    stage = page.get_by_test_id("stage")
    for key, step in [("Home", 0), ("ArrowRight", 1), ("End", 5000), ("ArrowLeft", 4999)]:
        page.keyboard.press(key)
        expect(stage).to_have_attribute("data-step", str(step))
    page.get_by_role("slider", name="Step shown").fill("7")
    expect(stage).to_have_attribute("data-step", "7")
    page.get_by_role("button", name="Play", exact=True).click()
    wait_for(page, "stage.clock.step > 7")
    page.get_by_role("button", name="Pause", exact=True).click()
    assert not on_stage(page, "stage.clock.playing")


def test_divergence_is_shown_unclamped(visit):
    page = visit(VALLEY | {"runners": [{"optimizer": "gd", "params": {"lr": 0.6}}]}, **STILL)
    expect(page.get_by_role("cell", name="Diverging")).to_be_visible()
    assert shown_path(page)[-1, 1] == pytest.approx(-1673.365109)


def test_a_formula_is_read_back_and_a_bad_one_keeps_the_picture(visit):
    page = visit(VALLEY)
    type_value(page, "Formula", "(a-x)² + b(y-x^2)^2")
    expect(page.get_by_role("slider", name="b", exact=True)).to_be_visible()
    expect(page.locator(".st-key-reading annotation")).to_contain_text("{2}")
    type_value(page, "Formula", "x^2 + sinn(y)")
    expect(page.get_by_test_id("stAlert")).to_contain_text("Did you mean sin")
    expect(page.get_by_role("textbox", name="Formula")).to_have_value("x^2 + sinn(y)")
    assert on_stage(page, "stage.scenario.surface.formula") == "(a-x)² + b(y-x^2)^2"


def test_the_gallery_opens_a_surface_on_its_scene(visit):
    page = visit()
    page.get_by_role("button", name="Ill-conditioned ellipse").click()
    page.get_by_role("button", name="Himmelblau").click()
    wait_for(page, "stage.scenario.surface.id === 'himmelblau'")
    assert on_stage(page, "stage.frame.landscape.marks.flatMap((mark) => mark.x).length") == 9


def test_a_typed_rule_races(visit):
    page = visit(VALLEY)
    page.get_by_role("button", name="Add optimizer").click()
    page.get_by_role("menuitem", name="Your own rule").click()
    page.get_by_role("textbox", name="Update rule").fill("x -= 0.25*g")
    page.get_by_role("button", name="Race it").click()
    wait_for(page, "stage.scenario.runners[2].rule === 'x -= 0.25*g'")
    np.testing.assert_allclose(shown_path(page, 2), descent(0.25), rtol=1e-12)


def test_a_label_stays_text(visit):
    label = '<img src=x onerror="throw 1"><b>%{x}</b>'
    page = visit(VALLEY | {"runners": [{"optimizer": "gd", "label": label}]}, **STILL)
    expect(page.get_by_role("rowheader")).to_have_text(label)
    page.mouse.move(*pixel(page, *shown_path(page)[1]), steps=3)
    expect(page.locator(".hovertext")).to_contain_text(label)


def test_language_and_theme_follow_the_browser(visit):
    page = visit(VALLEY, locale="zh-CN", color_scheme="dark")
    expect(page.get_by_role("slider", name="梯度下降 学习率")).to_be_visible()
    expect(page.get_by_test_id("stage")).to_have_attribute("data-theme", "dark")
    count = drawn(page)
    page.get_by_role("button", name="English").click()
    wait_drawn(page, count)
    expect(page.get_by_role("slider", name="Gradient descent learning rate")).to_be_visible()
    assert "lang=en" in page.url
    page.emulate_media(color_scheme="light")
    expect(page.get_by_test_id("stage")).to_have_attribute("data-theme", "light")


def test_a_phone_drags_the_start_by_touch(visit):
    page = visit(VALLEY, size=(390, 844), has_touch=True, is_mobile=True)
    assert page.evaluate("document.querySelector('[data-testid=stMain]').scrollWidth") <= 390
    touch = page.context.new_cdp_session(page)
    for kind, point in [("Start", (-5, -2)), ("Move", (-4, 0)), ("Move", (-3, 1)), ("End", None)]:
        points = [dict(zip("xy", pixel(page, *point), strict=True))] if point else []
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    wait_for(page, "stage.scenario.start[1] > 0.5")
    settle(page)
    assert scenario_in_url(page).start == pytest.approx((-3, 1), abs=0.1)


def test_a_swing_between_two_distant_points_crosses_the_window_where_it_should(visit):
    runners = [{"optimizer": "gd", "params": {"lr": 2}}]  # y grows sevenfold at each step
    page = visit(VALLEY | {"start": [-5, 1e6], "runners": runners}, **STILL)
    (x0, y0), (x1, y1) = descent(2, (-5, 1e6))[:2]
    assert_painted(page, [(x0 + (x1 - x0) * (y - y0) / (y1 - y0), y) for y in (-2, 0, 2)])


def test_the_gallery_works_by_keyboard(visit):
    page = visit()
    page.get_by_role("button", name="Ill-conditioned ellipse").press("Enter")
    page.locator(".st-key-pick-bowl").wait_for()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    wait_for(page, "stage.scenario.surface.id === 'bowl'")


def test_values_at_the_far_ends_of_a_sliders_scale(visit):
    runners = [{"optimizer": "momentum", "params": {"lr": 0, "rho": 1}}]
    page = visit(VALLEY | {"steps": 0, "runners": runners})
    expect(page.get_by_role("slider", name="Momentum learning rate")).to_have_value("0")
    expect(page.get_by_role("slider", name="Momentum rho")).to_have_value("500")
    page.get_by_role("button", name="Fair race").click()
    expect(page.get_by_text("Set at least one step")).to_be_visible()


def test_the_rule_editor_stays_with_its_runner(visit):
    runners = [
        {"optimizer": "custom", "rule": f"x -= 0.{k}*g", "label": f"r{k}"} for k in (1, 2, 3)
    ]
    page = visit(VALLEY | {"runners": runners})
    page.get_by_role("button", name="Edit rule").nth(1).click()
    editor = page.get_by_role("textbox", name="Update rule")
    expect(editor).to_have_value("x -= 0.2*g")
    page.get_by_role("button", name="Remove r1").dispatch_event("click")
    settle(page)
    editor.fill("x -= 0.25*g")
    page.get_by_role("button", name="Race it").click()
    wait_for(page, "String(stage.scenario.runners.map((r) => r.rule)) === 'x -= 0.25*g,x -= 0.3*g'")
    page.get_by_role("button", name="Remove r2").dispatch_event("click")
    expect(editor).to_be_hidden()


def test_one_action_is_one_step_back_and_a_reload_elsewhere_keeps_the_scene(visit):
    page = visit(VALLEY)
    entries = page.evaluate("history.length")
    page.get_by_role("link", name="Lessons").click()
    wait_for(page, "stage.setup.layout === 'lesson'")
    page.get_by_role("link", name="Reference").click()
    page.wait_for_url(lambda url: "/reference" in url and "s=" in url)
    assert page.evaluate("history.length") == entries + 2
    page.reload()
    page.locator(".st-key-entries").wait_for()
    page.get_by_role("link", name="Race", exact=True).click()
    wait_for(page, "stage.scenario.surface.formula === '0.1*x^2 + 2*y^2'")


def test_a_dragged_shape_is_painted_at_once_and_in_full_detail_on_release(visit):
    surface = {"formula": "a x^2 + y^2", "params": {"a": 1}, "window": [-2, 2, -2, 2]}
    page = visit(VALLEY | {"surface": surface, "start": [-1, -1]}, **STILL)
    at_rest = on_stage(page, "stage.frame.landscape.rows")
    on_stage(page, "stage.drag([['surface.params.a', 25]])")
    wait_for(page, f"stage.frame.landscape.rows < {at_rest}")
    brightness = """([x, y]) => {
      const {area, panes: [pane]} = document.querySelector(".rv-stage").stage.shared.landscape;
      const pen = area.querySelector("canvas").getContext("2d");
      const {data} = pen.getImageData(pane.x(x) - 4, pane.y(y) - 4, 9, 9);
      return Math.max(...data.filter((_, k) => k % 4 === 0)); // not of a contour line
    }"""
    floor, along, across = (page.evaluate(brightness, at) for at in ([0, 0.3], [0, 1.8], [1.8, 0]))
    assert floor > along > across > 0
    on_stage(page, "stage.release()")
    settle(page)
    wait_for(page, f"stage.frame.landscape.rows === {at_rest}")
