"""The reference page, as a visitor uses it."""

import re

import pytest
from playwright.sync_api import expect

from optim_core.optimizer import catalogue
from ravine.gallery import gallery
from ravine.scene import resolve
from ravine.wording import Words
from tests.browser.driving import scenario_in_url, wait_drawn

ENTRY = '[class*="st-key-reference-entry"]'
KATEX_COMPLAINT = '.katex-error, .katex [style*="#cc0000"], .katex [style*="204, 0, 0"]'


def title(page):
    return page.locator(".st-key-entry-title h2")


def open_entry(visit, query, **options):
    page = visit(f"reference?{query}", stage=False, **options)
    expect(page.locator(".contourlayer path").first).to_be_attached()
    return page


@pytest.mark.parametrize(
    ("section", "language"), [("optimizer", "en"), ("optimizer", "zh"), ("surface", "zh")]
)
def test_every_entry_opens_and_its_mathematics_is_typeset(visit, section, language):
    entries = catalogue() if section == "optimizer" else gallery()
    page = open_entry(visit, f"{section}={next(iter(entries))}&lang={language}")
    entry = page.locator(ENTRY)
    for key, described in entries.items():
        page.locator(f".st-key-entry-{section}-{key} button").click()
        name = Words(language).of(f"{section}.{key}", described.text, "name")
        expect(title(page)).to_have_text(name)
        expect(page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )
        expect(entry.locator(".katex").first).to_be_visible()
        assert entry.locator(KATEX_COMPLAINT).all_inner_texts() == [], key
        assert "$" not in entry.inner_text(), key


def test_a_deep_link_shows_the_rule_that_runs(visit):
    page = open_entry(visit, "optimizer=nesterov")
    expect(title(page)).to_have_text("Nesterov")
    expect(page.locator("pre").last).to_contain_text(
        "s.x[i] -= s.lr[i] * (s.g[i] + s.rho[i] * s.v[i])"
    )
    expect(page.get_by_role("heading", name="Common errors, set right")).to_be_visible()


def test_the_next_entry_opens_at_its_top(visit):
    page = open_entry(visit, "optimizer=adam")
    page.locator("pre").last.scroll_into_view_if_needed()
    expect(title(page)).not_to_be_in_viewport()
    page.get_by_role("button", name="Nadam").click()
    expect(title(page)).to_have_text("Nadam")
    expect(title(page)).to_be_in_viewport()


def test_a_surface_lists_its_published_minimum(visit):
    page = open_entry(visit, "surface=beale", color_scheme="dark")
    expect(page.get_by_role("row", name="lowest minimum")).to_contain_text("(3, 0.5)")


def test_choosing_an_entry_changes_the_url_and_back_returns(visit):
    page = open_entry(visit, "optimizer=adam")
    page.get_by_role("button", name="Surfaces").click()
    expect(page).to_have_url(re.compile(r"\?surface=ellipse$"))
    page.go_back()
    expect(title(page)).to_have_text("Adam")


def test_the_scene_opens_in_the_race_in_the_same_language(visit):
    page = open_entry(visit, "optimizer=cg&lang=zh")
    page.get_by_role("link", name=Words("zh")("reference.open_scene")).click()
    wait_drawn(page)
    assert scenario_in_url(page) == resolve(dict(catalogue()["cg"].scene))
    assert "lang=zh" in page.url


def test_an_unknown_entry_is_named_as_text_and_the_page_still_works(visit):
    page = open_entry(visit, "optimizer=**sgd**")
    expect(page.get_by_test_id("stAlert")).to_contain_text("**sgd**")
    expect(title(page)).to_have_text("Gradient descent")
