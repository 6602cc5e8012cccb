import math

from playwright.sync_api import expect

from ravine.scene import resolve
from tests.browser.driving import drag_slider, on_stage, scenario_in_url, settle, wait_for
from tests.escape.test_traps import LESSON_8

SWEEP = "stage.shared.sweep"


def column(page, number):
    return page.locator(f".rv-ranking tbody tr > :nth-child({number})")


def wait_swept(page):
    wait_for(page, f"{SWEEP}?.data && {SWEEP}.chart.area.ariaBusy === 'false'")


def go_to(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    wait_for(page, f"stage.root.dataset.layout === '{name.lower()}'")


def is_shaded(page, x, y):
    """Whether the trap's canvas has any colour at a point of the landscape."""
    canvas = "stage.shared.landscape.area.querySelector('.rv-trap')"
    pane = "stage.shared.landscape.panes[0]"
    pixel = f"getImageData({pane}.x({x}), {pane}.y({y}), 1, 1).data[3]"
    return on_stage(page, f"{canvas}.getContext('2d').{pixel} > 0")


def test_the_ranking_follows_playback(visit, server):
    page = visit(server.link(LESSON_8, "escape"))
    assert [is_shaded(page, 0.5, y) for y in (0.97, -0.97, 1.03)] == [True, True, False]
    on_stage(page, "stage.clock.seek(100)")
    expect(column(page, 1)).to_have_text(["1", "2", "", ""])
    expect(column(page, 3)).to_have_text(["72", "77", "100", "100"])
    on_stage(page, "stage.clock.seek(800)")
    expect(column(page, 2)).to_have_text(["RMSprop", "Adam", "Momentum", "Gradient descent"])
    expect(column(page, 3)).to_have_text(["72", "77", "140", "698"])

    drag_slider(page, "distance from the stable line", 0.5, 0.001)
    settle(page)
    assert scenario_in_url(page).start == (1, 0)
    expect(column(page, 4)).to_have_text(["did not escape in 800 steps"] * 4)


def test_a_click_on_a_point_plays_its_run(visit, server):
    page = visit(server.link(LESSON_8 | {"steps": 150}, "escape"))
    wait_swept(page)
    on_stage(page, "stage.clock.seek(150)")
    chosen = f"spot.runner === 0 && {SWEEP}.data.values[spot.column] === 1e-9"
    spot = f"{SWEEP}.plot.spots.find((spot) => {chosen})"
    steps = math.ceil(math.log(1e9) / math.log(1.02))
    wait_for(page, f"Math.abs({spot}?.y - {SWEEP}.chart.panes[0].y({steps})) < 0.01")
    position = on_stage(page, f"{{x: {spot}.x, y: {spot}.y}}")
    on_stage(page, "stage.clock.speed = 0.001")
    page.locator(".rv-sweep .rv-area").click(position=position)
    expect(page.locator(".rv-sweep-readout")).to_contain_text(f"left after {steps} steps")
    wait_for(page, "stage.clock.playing && stage.scenario.start[1] === 1e-9")
    on_stage(page, "stage.clock.seek(Infinity)")
    expect(column(page, 3).last).to_have_text(str(steps))


def test_a_scene_without_a_trap_is_kept(visit):
    own = resolve({"surface": {"formula": "x^2 + 3y^2"}, "runners": [{"optimizer": "lion"}]})
    page = visit(own)
    go_to(page, "Escape")
    expect(page.get_by_text("nothing to escape from")).to_be_visible()
    assert on_stage(page, "stage.scenario") == own.to_dict()
    for name, surface in (("Plateau", "plateau"), ("Pure saddle", "pure_saddle")):
        page.get_by_test_id("stage").get_by_role("button", name=name).click()
        wait_for(page, f"stage.scenario.surface.id === '{surface}'")
        wait_swept(page)
    page.get_by_role("button", name="Back to my scene").click()
    wait_for(page, "stage.scenario.surface.formula")
    go_to(page, "Race")
    assert on_stage(page, "stage.scenario") == own.to_dict()


def test_my_scene_is_the_latest_after_going_back_to_it(visit, server):
    def open_plateau():
        page.get_by_test_id("stage").get_by_role("button", name="Plateau", exact=True).click()
        wait_for(page, "stage.scenario.surface.id === 'plateau'")

    own = resolve({"surface": {"id": "saddle"}, "steps": 30, "runners": [{"optimizer": "adam"}]})
    page = visit(server.link(own, "escape"), reduced_motion="reduce")
    open_plateau()
    page.go_back()
    wait_for(page, "stage.scenario.surface.id === 'saddle'")
    expect(page.get_by_role("button", name="Back to my scene")).to_be_hidden()
    on_stage(page, "stage.set([['runners.#0.params.lr', 0.777]])")
    settle(page)
    open_plateau()
    page.get_by_role("button", name="Back to my scene").click()
    wait_for(page, "stage.scenario.runners[0].params.lr === 0.777")
