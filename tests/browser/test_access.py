"""An automated accessibility check (axe-core) of our own elements on every page."""

import pytest

from tests.browser.driving import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
EVERYTHING_ON = {
    "surface": {"id": "linear_fit"},
    "runners": [
        {"optimizer": name, "schedule": "cosine"}
        for name in (
            "gd",
            "momentum",
            "nesterov",
            "adagrad",
            "rmsprop",
            "adam",
            "lion",
            "cg",
            "bfgs",
            "custom",
        )
    ],
    "view": {"lens": [0, 0], "chord": [[0, 1], [2, 2]]},
}


def serious_faults(page):
    page.add_script_tag(path=AXE)
    found = page.evaluate("axe.run('[data-testid=stage]').then((result) => result.violations)")
    return [
        (fault["id"], node["html"][:120], node["failureSummary"][:200])
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize(
    "where",
    [EVERYTHING_ON, "anatomy", "escape", "maps", "lessons"],
    ids=lambda w: w if isinstance(w, str) else "race",
)
def test_nothing_serious(visit, where, theme):
    page = visit(where, size=(1920, 1200), color_scheme=theme, reduced_motion="reduce")
    if where is EVERYTHING_ON:
        page.get_by_role("button", name="More", exact=True).click()
        page.get_by_role("button", name="More settings for Adam").click()
    assert serious_faults(page) == []
