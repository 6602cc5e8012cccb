"""Removing a runner, with other things going on."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import on_stage, settle, wait_for

SCENE = {
    "surface": {"id": "bowl"},
    "steps": 3000,
    "runners": [{"optimizer": "gd", "params": {"lr": 0.01}, "label": name} for name in "ABCD"],
}
STILL = {"reduced_motion": "reduce"}


def rates(page):
    return dict(on_stage(page, "stage.scenario.runners.map((r) => [r.label, r.params.lr])"))


@pytest.mark.parametrize("path", ["", "anatomy"])
def test_space_plays_after_a_removal(visit, server, path):
    page = visit(server.link(SCENE, path), **STILL)
    page.get_by_role("button", name="Remove A").click()
    wait_for(page, "stage.frame.runs.length === 3")
    page.keyboard.press("Space")
    wait_for(page, "stage.clock.playing")
    settle(page)
    assert list(rates(page)) == ["B", "C", "D"]


def test_edits_and_removals_before_any_answer_reach_the_runners_that_were_meant(visit):
    page = visit(SCENE, **STILL)
    page.get_by_role("button", name="More settings for D").click()
    page.evaluate("""() => {
      const named = (name) => document.querySelector(`[aria-label="${name}"]`);
      const type = (name, value) =>
        Object.assign(named(`${name} learning rate, typed`), {value})
          .dispatchEvent(new Event("change"));
      type("D", "0.4");
      type("C", "0.3");
      named("Remove A").click();
      type("B", "0.2");
      named("Remove C").click();
    }""")
    settle(page)
    wait_for(page, "stage.frame.runs.length === 2")
    assert rates(page) == {"B": 0.2, "D": 0.4}
    expect(page.get_by_role("button", name="More settings for D")).to_have_attribute(
        "aria-expanded", "true"
    )
    expect(page.get_by_role("alert")).to_be_hidden()


def test_an_enlarged_map_stays_with_its_runner(visit, server):
    page = visit(server.link(SCENE | {"steps": 20}, "maps", resolution="8", only="1"))
    title = page.locator(".rv-map-titles b")
    expect(title).to_have_text("B")
    page.get_by_role("button", name="Remove A").click()
    wait_for(page, "stage.frame.runs.length === 3 && stage.frame.maps.panes[0].runner === 0")
    expect(title).to_have_text("B")
