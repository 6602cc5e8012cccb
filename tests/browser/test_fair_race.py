from playwright.sync_api import expect

import ravine
from ravine.wording import Words
from tests.browser.driving import on_stage, scenario_in_url, settle, wait_for

SCENE = {
    "surface": {"formula": "0.1x^2 + 2y^2", "window": [-6, 3, -3, 3]},
    "start": [-5, -2],
    "steps": 150,
    "runners": [
        {"optimizer": "gd", "params": {"lr": 0.01}},
        {"optimizer": "momentum", "params": {"lr": 0.01, "rho": 0.8}},
        {"optimizer": "cg"},
    ],
}


def params(scenario):
    return [runner.params for runner in scenario.runners]


def expect_tuned(page, **options):
    race = ravine.tune(SCENE, **options)
    expect(page.locator(".rv-fair tbody")).to_contain_text(race.runners[1].chosen())
    settle(page)
    assert on_stage(page, "stage.scenario.runners.map((r) => r.params)") == params(race.scenario)


def test_the_button_tunes_as_the_api_does_and_undo_restores_the_first_values(visit):
    page = visit(SCENE)
    page.get_by_role("button", name="Fair race").click()
    expect_tuned(page)
    panel = page.get_by_role("region", name="Fair race")
    for text in ("200 trials of 150 steps", "Nothing to tune", "generalization"):
        expect(panel).to_contain_text(text)
    assert panel.bounding_box()["x"] > page.locator(".rv-landscape").bounding_box()["width"]

    panel.get_by_label("Parameters to tune").select_option("all")
    expect_tuned(page, parameters="all")
    panel.get_by_label("Parameters to tune").select_option("rate")
    expect_tuned(page)  # with the visitor's own momentum again

    panel.get_by_role("button", name="Undo").click()
    expect(panel).to_be_hidden()
    wait_for(page, "stage.scenario.runners[0].params.lr === 0.01")
    settle(page)
    assert params(scenario_in_url(page)) == [r.get("params", {}) for r in SCENE["runners"]]


def test_a_tuning_does_not_outlive_its_scene(visit):
    page = visit(SCENE)
    page.get_by_role("button", name="Fair race").click()
    expect_tuned(page)
    panel, steps = page.locator(".rv-fair"), page.get_by_role("textbox", name="steps, typed")
    steps.fill("30")
    steps.press("Enter")
    expect(panel).to_contain_text("The scene has changed")
    panel.get_by_role("button", name="Tune again").click()
    expect(panel).to_contain_text("200 trials of 30 steps")
    expect(panel).to_have_attribute("data-state", "tuned")
    page.get_by_role("button", name="Remove Gradient descent").click()
    expect(panel).to_contain_text("The scene has changed")
    panel.get_by_role("button", name="Undo").click()
    wait_for(page, "stage.scenario.runners[0].params.lr === 0.01")
    settle(page)
    assert params(scenario_in_url(page)) == [{"lr": 0.01, "rho": 0.8}, {}]


def test_another_surface_leaves_no_rates_of_the_old_one_to_undo_to(visit):
    page = visit(SCENE)
    page.get_by_role("button", name="Fair race").click()
    expect_tuned(page)
    page.get_by_role("textbox", name="Formula").fill("100x^2 + y^4")
    page.keyboard.press("Enter")
    expect(page.locator(".rv-fair")).to_be_hidden()


def test_the_result_and_its_undo_outlast_a_change_of_language(visit):
    page = visit(SCENE)
    page.get_by_role("button", name="Fair race").click()
    expect_tuned(page)
    on_stage(page, "stage.set([['runners.#0.params.lr', 0.123]])")
    settle(page)
    page.get_by_role("button", name="中文").click()
    expect(page.locator(".rv-fair[data-state=tuned] tbody")).to_contain_text("动量")
    settle(page)
    assert on_stage(page, "stage.scenario.runners[0].params.lr") == 0.123
    page.get_by_role("button", name=Words("zh")("fair.undo")).click()
    wait_for(page, "stage.scenario.runners.slice(0, 2).every((r) => r.params.lr === 0.01)")
