import json
import re

from playwright.sync_api import expect

import ravine
from ravine import links
from ravine.lessons.deck import read_deck
from ravine.lessons.lesson import lessons
from ravine.wording import Words
from tests.browser.driving import (
    on_stage,
    pixel,
    scenario_in_url,
    settle,
    wait_drawn,
    wait_for,
)
from tests.browser.test_access import serious_faults
from tests.browser.test_zooming import zoom

OWN = {
    "surface": {"formula": "x^2 + 7y^2"},
    "start": [1, 2],
    "steps": 30,
    "runners": [{"optimizer": "adam", "params": {"lr": 0.123}}],
}
MARKUP = "<img src=x onerror=alert(1)> **bold** $x$ {0}"
STILL = {"reduced_motion": "reduce"}


def reach(page, place, phase):
    wait_for(
        page, f"stage.root.dataset.place == '{place}' && stage.root.dataset.phase == '{phase}'"
    )


def click_to(page, place, phase, key="PageDown"):
    page.keyboard.press(key)
    reach(page, place, phase)


def explain(page, place):
    reach(page, place, "predict")
    click_to(page, place, "play")
    click_to(page, place, "explain")


def painted_paths(page):
    canvas = """stage.shared.landscape.area.querySelector('canvas[style*="z-index: 10"]')"""
    pixels = "c.getContext('2d').getImageData(0, 0, c.width, c.height).data"
    return on_stage(page, f"((c) => {pixels}.some(Boolean))({canvas})")


def type_value(page, name, value):
    box = page.get_by_role("textbox", name=f"{name}, typed")
    box.fill(value)
    box.press("Enter")


def test_a_scene_keeps_its_answer_until_it_is_explained(visit):
    page = visit("lessons?lesson=threshold&scene=2", **STILL)
    reach(page, "threshold/2", "predict")
    told = [".rv-answer", ".rv-limit", "td.rv-outcome", ".rv-curves", ".rv-readout", ".rv-math"]
    for selector in told:
        expect(page.locator(selector)).to_be_hidden()
    assert not painted_paths(page)
    assert "threshold" not in page.locator(".rv-lesson-menu option:checked").inner_text()
    page.keyboard.press("1")
    explain(page, "threshold/2")
    for selector in told:
        expect(page.locator(selector)).to_be_visible()
    expect(page.locator(".rv-score")).to_have_text("predicted: A")
    assert painted_paths(page)
    (run,) = ravine.run(lessons()["threshold"].scene(2).staged(Words())).runners
    assert on_stage(page, "[...stage.frame.runs[0].y]") == run.path[:, 1].tolist()
    page.keyboard.press("?")
    assert serious_faults(page) == []
    page.keyboard.press("?")
    assert serious_faults(page) == []
    assert page.get_by_role("slider").count() == 2  # the step and the learning rate

    goal = page.locator(".rv-goal")
    expect(goal).to_contain_text("Not yet")
    on_stage(page, "stage.drag([['runners.0.params.lr', 0.44]])")
    expect(goal).to_contain_text("Reached")  # before the slider is let go
    on_stage(page, "stage.release()")
    settle(page)
    type_value(page, "Gradient descent learning rate", "0.45")
    expect(goal).to_have_text("✓ Reached · steps to settle: 66")
    link = page.get_by_role("link", name="Open in the race").get_attribute("href")
    assert links.decode(re.search("s=([^&]+)", link)[1]).runners[0].params["lr"] == 0.45

    click_to(page, "threshold/2", "play", "PageUp")  # from the box; it also undoes the edit
    wait_for(page, "stage.scenario.runners[0].params.lr === 0.5")
    click_to(page, "threshold/2", "predict", "PageUp")
    click_to(page, "threshold/1", "explain", "PageUp")
    expect(page).to_have_url(re.compile("lesson=threshold&scene=1"))
    page.go_back()
    reach(page, "threshold/2", "predict")


def test_the_clicker_walks_into_the_next_lesson_in_full_screen(visit):
    page = visit("lessons?lesson=3&scene=2&lang=zh&projector=1", size=(1024, 768), **STILL)
    for place in ("conditioning/2", "batches/1", "batches/2"):
        explain(page, place)
        assert on_stage(page, "'projector' in stage.root.dataset && !!document.fullscreenElement")
        cut = "all => all.filter(e => e.scrollHeight > e.clientHeight + 3).length"
        assert page.locator(".rv-stage, .rv-lesson-text > *, .rv-list").evaluate_all(cut) == 0
        page.keyboard.press("PageDown")
    reach(page, "batches/3", "predict")
    expect(page.locator(".rv-question")).to_contain_text("学习率")


def test_a_change_of_language_keeps_the_phase_the_prediction_and_the_edits(visit):
    page = visit("lessons?lesson=cliffs&scene=2", **STILL)
    reach(page, "cliffs/2", "predict")
    page.keyboard.press("2")
    explain(page, "cliffs/2")
    on_stage(page, "stage.set([['runners.0.params.lr', 0.0123]])")
    settle(page)
    on_stage(page, "stage.clock.seek(7)")
    page.get_by_role("button", name="中文").click()
    staged = lessons()["cliffs"].scene(2).staged(Words("zh"))
    labels = [runner.label for runner in staged.runners]
    assert labels != [each.label for each in lessons()["cliffs"].scene(2).staged(Words()).runners]
    wait_for(page, "document.documentElement.lang === 'zh'")
    expect(page.locator(".rv-score")).to_have_text(re.compile("[一-鿿].*B"))
    assert on_stage(page, "stage.scenario.runners.map((each) => each.label ?? null)") == labels
    kept = "[stage.root.dataset.phase, stage.clock.step, stage.scenario.runners[0].params.lr]"
    assert on_stage(page, kept) == ["explain", 7, 0.0123]
    click_to(page, "cliffs/2", "play", "PageUp")
    wait_for(page, f"stage.scenario.runners[0].params.lr === {staged.runners[0].params['lr']}")


def test_the_next_scene_is_not_zoomed(visit):
    page = visit("lessons?lesson=momentum&scene=1", **STILL)
    explain(page, "momentum/1")
    zoom(page, ".rv-landscape", [-2, 0], [0.5, 2])
    expect(page.get_by_role("button", name="Reset zoom")).to_be_visible()
    click_to(page, "momentum/2", "predict")
    wait_for(page, "stage.shared.landscape.shows(stage.scenario.surface.window)")


def test_lessons_leave_the_visitors_race_alone(visit):
    page = visit(OWN, **STILL)
    built = scenario_in_url(page)
    page.get_by_role("link", name="Lessons").click()
    explain(page, "convexity/1")
    page.get_by_role("combobox", name="Lesson").select_option("cliffs")
    explain(page, "cliffs/1")
    type_value(page, "Gradient descent learning rate", "0.3")
    settle(page)
    page.get_by_role("link", name="Race", exact=True).click()
    wait_for(page, "stage.setup.layout === 'race'")
    assert on_stage(page, "stage.scenario") == built.to_dict()


def test_a_bad_link_says_so_and_opens_the_lesson(visit):
    page = visit("lessons?lesson=momentum&scene=9", **STILL)
    expect(page.get_by_role("alert")).to_contain_text("There is no scene “9”")
    reach(page, "momentum/1", "predict")


def test_a_student_plays_and_drags_the_start_on_a_phone(visit):
    phone = {"size": (390, 844), "has_touch": True, "is_mobile": True}
    page = visit("lessons?lesson=newton&scene=2", **phone, **STILL)
    page.get_by_role("button", name="Run it").tap()
    reach(page, "newton/2", "play")
    touch = page.context.new_cdp_session(page)
    moves = [("touchStart", on_stage(page, "stage.scenario.start")), ("touchMove", (-0.4, -0.7))]
    for kind, point in moves:
        x, y = pixel(page, *point)
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator(".rv-goal")).to_contain_text("Reached")
    expect(page.locator(".rv-goal")).to_be_visible()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


def upload(page, content):
    file = {"name": "deck.json", "mimeType": "application/json", "buffer": content}
    page.locator(".st-key-deck-editor input[type=file]").set_input_files(file)


def captions(page, *texts):
    boxes = page.get_by_role("textbox", name="Caption")
    expect(boxes).to_have_count(len(texts))
    for index, text in enumerate(texts):
        expect(boxes.nth(index)).to_have_value(text)


def test_a_deck_is_collected_ordered_kept_saved_loaded_and_presented(visit):
    page = visit(OWN, **STILL)
    page.get_by_role("button", name="Share").click()
    page.get_by_role("textbox", name="Caption for your deck").fill(MARKUP)
    page.get_by_role("button", name="Add to deck").click()
    page.get_by_role("link", name="Open your deck (1)").click()
    expect(page.get_by_text("changes that are in no file yet")).to_be_visible()
    captions(page, MARKUP)

    upload(page, b'{"scenes": [{"caption": "no scenario"}]}')
    expect(page.get_by_role("alert")).to_contain_text("scenes[0].scenario: This value is missing")
    captions(page, MARKUP)
    second = {"caption": "second", "explanation": "because", "scenario": OWN | {"steps": 7}}
    upload(page, json.dumps({"scenes": [second, second | {"caption": "third"}]}).encode())
    page.get_by_role("button", name="Add them to the end").click()
    captions(page, MARKUP, "second", "third")
    page.get_by_role("button", name="Down", exact=False).first.click()
    captions(page, "second", MARKUP, "third")
    page.get_by_role("button", name="Remove").first.click()
    captions(page, MARKUP, "third")
    page.get_by_role("button", name="Bring back").click()
    captions(page, "second", MARKUP, "third")

    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    captions(other_tab, "second", MARKUP, "third")
    other_tab.get_by_role("textbox", name="Title").fill("Week 3")
    other_tab.keyboard.press("Enter")
    expect(page.get_by_role("textbox", name="Title")).to_have_value("Week 3")
    other_tab.close()

    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    page.reload()
    captions(page, "second", MARKUP, "third")
    assert warnings == ["beforeunload"]

    page.get_by_role("textbox", name="Caption 3").fill("edited")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save deck").click()
    saved = read_deck(download.value.path().read_bytes())
    assert [scene.caption for scene in saved.scenes] == ["second", MARKUP, "edited"]
    page.wait_for_function("localStorage['ravine.deck'].includes('edited')")
    page.wait_for_function("window.onbeforeunload === null")

    page.get_by_role("button", name="Present").click()
    wait_drawn(page)
    explain(page, "deck/1")
    expect(page.locator(".rv-explanation")).to_have_text(re.compile("^because"))
    assert on_stage(page, "stage.clock.step") == 7
    click_to(page, "deck/2", "predict")
    expect(page.locator(".rv-question")).to_have_text(MARKUP)
    assert on_stage(page, "stage.scenario.runners[0].params.lr") == 0.123

    page.get_by_role("button", name="Edit deck").click()
    page.get_by_role("button", name="Edit in the race").first.click()
    wait_for(page, "stage.setup.layout === 'race' && stage.scenario.steps === 7")


def test_a_deck_too_large_for_the_browser_does_not_pass_an_older_copy_off_as_itself(visit):
    page = visit("lessons?lesson=deck", stage=False)
    upload(page, json.dumps({"scenes": [{"caption": "small", "scenario": OWN}]}).encode())
    page.wait_for_function("localStorage['ravine.deck']?.includes('small')")
    points = [[k / 7, k / 3] for k in range(60_000)]
    large = OWN | {"surface": {"id": "linear_fit", "data": {"points": points}}}
    page.get_by_role("textbox", name="Title").fill("not saved")
    page.keyboard.press("Enter")
    page.wait_for_function("localStorage['ravine.deck'].includes('not saved')")
    upload(page, json.dumps({"scenes": [{"caption": "large", "scenario": large}]}).encode())
    page.get_by_role("button", name="Add them to the end").click()
    expect(page.get_by_text("too large for the browser to keep. Save it")).to_be_visible()
    page.wait_for_function("localStorage['ravine.deck'].includes('outgrown')")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.get_by_text("This is an earlier copy")).to_be_visible()
