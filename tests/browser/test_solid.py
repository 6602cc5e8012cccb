import math

import pytest
from playwright.sync_api import expect

import ravine
from tests.browser.driving import drag_slider, on_stage, scenario_in_url, settle, wait_for

# The run slides along the foot of a wall, on the side that faces away from the camera.
WALL = {
    "surface": {"formula": "9exp(-9y^2) + x^2/9 + (y - 0.8)^2/9", "window": [-3, 3, -3, 3]},
    "start": [-2.5, 0.8],
    "steps": 60,
    "runners": [{"optimizer": "gd", "params": {"lr": 0.05}}],
}
SOLID = "stage.shared.solid"
BALL = f"{SOLID}.overlay.balls[0]"
COUNT_CONTEXTS = """{
  const get = HTMLCanvasElement.prototype.getContext;
  window.contexts = new Set();
  HTMLCanvasElement.prototype.getContext = function (kind, ...more) {
    if (kind.includes("webgl") && window.noWebgl) return null;
    const context = get.call(this, kind, ...more);
    if (kind.includes("webgl")) contexts.add(context);
    return context;
  };
}"""


def switch(page):
    return page.get_by_role("button", name="3D", exact=True)


def wait_solid(page):
    wait_for(page, f"{SOLID}?.overlay.balls.length && !{SOLID}.area.hidden")


def wait_flat(page):
    wait_for(page, "!stage.shared.landscape.area.hidden && stage.shared.landscape.panes.length")


def view_of(page):
    return on_stage(page, f"{SOLID}.scene.camera.view")


def painted(page):
    """How many pixels of the trails have any colour."""
    pen = f"{SOLID}.overlay.lines"
    pixels = f"{pen}.getImageData(0, 0, {pen}.canvas.width, {pen}.canvas.height).data"
    return on_stage(page, f"{pixels}.filter((value, k) => k % 4 === 3 && value).length")


def test_balls_lie_where_plotly_draws_that_point_and_hide_behind_a_ridge(visit):
    page = visit(WALL)
    switch(page).click()
    wait_solid(page)
    settle(page)
    assert scenario_in_url(page).view.three_d
    on_stage(page, "stage.clock.seek(30)")
    assert on_stage(page, f"{BALL}.hidden")
    assert on_stage(page, f"{SOLID}.overlay.trails[0].sight.state.slice(1).every((s) => s === 1)")

    on_stage(page, f"{SOLID}.scene.turn({math.pi}, 0)")
    wait_for(page, f"!{BALL}.hidden")
    assert on_stage(page, f"{SOLID}.overlay.trails[0].sight.state.slice(1).every((s) => s === 0)")

    # Plotly places an annotation by its own projection, and the ticks give the height.
    run = ravine.run(WALL).runners[0]
    (low, zero), (high, text) = on_stage(page, "stage.frame.solid.ground.ticks.slice(0, 2)")
    z = low + (high - low) * (run.loss[30] - float(zero)) / (float(text) - float(zero))
    note = f"{{x: {run.path[30, 0]}, y: {run.path[30, 1]}, z: {z}, text: 'o', showarrow: false}}"
    on_stage(page, f"void Plotly.relayout({SOLID}.scene.plot, {{'scene.annotations': [{note}]}})")
    box = "document.querySelector('.annotation-text-g')?.getBoundingClientRect().toJSON()"
    mark = page.wait_for_function(box).json_value()  # in one go: each render replaces it
    area, ball = page.locator(".rv-solid").bounding_box(), on_stage(page, BALL)
    centre = [mark["x"] + mark["width"] / 2, mark["y"] + mark["height"] / 2]
    assert [area["x"] + ball["x"], area["y"] + ball["y"]] == pytest.approx(centre, abs=1.5)

    on_stage(page, "(stage.shared.hidesFuture = true, stage.clock.seek(0))")
    assert painted(page) == 0
    on_stage(page, "stage.clock.seek(60)")
    assert painted(page) > 50


def test_it_turns_while_playing_and_keeps_its_camera_while_tuning(visit):
    page = visit(WALL | {"surface": {"id": "saddle"}, "view": {"three_d": True}})
    wait_solid(page)
    home, area = view_of(page), page.locator(".rv-solid").bounding_box()
    on_stage(page, "(stage.clock.speed = 0.001, stage.clock.seek(0), stage.clock.play())")
    page.mouse.move(area["x"] + 300, area["y"] + 200)
    page.mouse.down()
    for distance in range(10, 300, 10):  # Plotly can miss a flick of only a few moves
        page.mouse.move(area["x"] + 300 + distance, area["y"] + 200, steps=3)
        if view_of(page) != home:
            break
    page.mouse.up()
    wait_for(page, f"{SOLID}.scene.camera.view !== '{home}'")
    assert on_stage(page, "stage.clock.playing")

    on_stage(page, f"(stage.clock.seek(9), {SOLID}.scene.goHome())")
    wait_for(page, f"{SOLID}.scene.camera.view === '{home}'")
    on_stage(page, f"{SOLID}.scene.turn(1, 0.2)")
    wait_for(page, f"{SOLID}.scene.camera.view !== '{home}'")
    turned = view_of(page)
    surface = (
        f"JSON.stringify({SOLID}.scene.plot.data[0].z[0][0] - {SOLID}.scene.plot.data[0].z[0][9])"
    )
    before = on_stage(page, surface)
    drag_slider(page, "sharpness", 0.5, 0.9, release=False)
    wait_for(page, f"stage.scenario.surface.params.sharpness > 3 && {surface} !== '{before}'")
    page.mouse.up()
    page.get_by_role("button", name="Log height").click()
    wait_for(page, f"{SOLID}.scene.plot.layout.scene.zaxis.title.text.includes('log')")
    settle(page)
    eye = on_stage(page, f"{SOLID}.scene.plot._fullLayout.scene._scene.glplot.camera.matrix.join()")
    assert [*map(float, eye.split(","))] == pytest.approx(
        [*map(float, turned.split(","))], abs=1e-4
    )


def test_one_context_serves_every_switch_and_page(visit):
    scenario = WALL | {"surface": {"id": "saddle"}}
    page = visit(scenario, before=lambda page: page.add_init_script(COUNT_CONTEXTS))
    assert page.evaluate("contexts.size") == 0
    for wait in (wait_solid, wait_flat, wait_solid):
        switch(page).click()
        wait(page)
        settle(page)
    for name, layout in (("Escape", "escape"), ("Race", "race")):
        page.get_by_role("link", name=name, exact=True).click()
        wait_for(page, f"stage.root.dataset.layout === '{layout}'")
        wait_solid(page)
    assert page.evaluate("contexts.size") == 1

    page.evaluate("[...contexts][0].getExtension('WEBGL_lose_context').loseContext()")
    expect(page.get_by_text("3D needs WebGL")).to_be_visible()
    wait_flat(page)


def test_without_webgl_there_is_a_message_and_the_map(visit):
    script = COUNT_CONTEXTS + "window.noWebgl = true;"
    page = visit(
        WALL | {"view": {"three_d": True}}, before=lambda page: page.add_init_script(script)
    )
    expect(page.get_by_text("3D needs WebGL")).to_be_visible()
    wait_flat(page)
    switch(page).click()
    expect(page.get_by_text("3D needs WebGL")).to_be_hidden()
