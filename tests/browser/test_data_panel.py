"""The data panel and the visitor's own table."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import on_stage, scenario_in_url, settle, wait_for

POINTS = [[0, 1], [1, 3], [2, 4], [3, 8]]
FIT = {
    "surface": {"id": "linear_fit", "data": {"points": POINTS}, "window": [-2, 5, -2, 4]},
    "start": [-1, -1],
    "steps": 30,
    "runners": [{"optimizer": "gd", "params": {"lr": 0.05}, "batch_size": 1}],
}


def at(page, x, y):
    return page.evaluate(
        """([x, y]) => {
          const plot = document.querySelector(".rv-fit .rv-plot");
          const [{xaxis, yaxis}, box] = [plot._fullLayout, plot.getBoundingClientRect()];
          return [box.left + xaxis._offset + xaxis.d2p(x), box.top + yaxis._offset + yaxis.d2p(y)];
        }""",
        [x, y],
    )


def minimum(page):
    return on_stage(page, "stage.frame.landscape.marks.flatMap((m) => [m.x[0], m.y[0]])")


def test_the_panel_shows_the_fit_and_the_batch_that_each_step_used(visit):
    page = visit(FIT)
    fit, run = "stage.frame.fit", "stage.frame.runs[0]"
    w, b, inputs, curves, x, y = map(
        np.array,
        on_stage(
            page,
            f"[{run}.x, {run}.y, {fit}.inputs, {fit}.curves[0].y, {fit}.batches[0].x,"
            f" {fit}.batches[0].y].map((array) => [...array])",
        ),
    )
    np.testing.assert_allclose(curves, (w[:, None] * inputs + b[:, None]).ravel(), atol=1e-5)
    np.testing.assert_allclose(np.diff(b), (-0.05 * 2 * (w * x + b - y))[:-1], atol=1e-12)


def test_a_drag_shows_the_fit_of_the_held_step_and_playback_goes_on_after_it(visit):
    page = visit(FIT, reduced_motion="reduce")
    wait_for(page, "stage.draft.live.open")
    on_stage(page, "(stage.clock.seek(7), stage.drag([['runners.0.params.lr', 0.02]]))")
    wait_for(page, "stage.scenario.runners[0].params.lr === 0.02")
    w, b = on_stage(page, "[stage.frame.runs[0].x[7], stage.frame.runs[0].y[7]]")
    steps, inputs, curves = (
        on_stage(page, f"[...stage.frame.fit.{name}]")
        for name in ("steps", "inputs", "curves[0].y")
    )
    shown = np.reshape(curves, (len(steps), -1))[steps.index(7)]
    np.testing.assert_allclose(shown, w * np.array(inputs) + b, atol=1e-5)
    on_stage(page, "stage.release()")
    wait_for(page, "stage.frame.fit.steps.length === 31")


def test_points_are_added_moved_and_removed(visit):
    page = visit(FIT)
    page.mouse.click(*at(page, 0.5, 7))
    wait_for(page, "stage.frame.fit.points.x.length === 5")
    settle(page)
    page.mouse.move(*at(page, 2, 4))
    page.mouse.down()
    page.mouse.move(*at(page, 2.5, 2), steps=4)
    page.mouse.up()
    settle(page)
    page.mouse.dblclick(*at(page, 1, 3))
    wait_for(page, "stage.frame.fit.points.x.length === 4")
    settle(page)
    points = np.array(scenario_in_url(page).surface.data.points)
    np.testing.assert_allclose(points, [[0, 1], [2.5, 2], [3, 8], [0.5, 7]], atol=0.1)
    assert minimum(page) == pytest.approx(np.polyfit(*points.T, 1))


def upload(page, text):
    page.get_by_role("button", name="Data and model").click()
    file = {"name": "table.csv", "mimeType": "text/csv", "buffer": text.encode("utf-8-sig")}
    page.locator(".st-key-table-file input").set_input_files(file)


def test_an_uploaded_table_is_fitted_and_its_gaps_are_counted(visit):
    page = visit(FIT)
    upload(page, "Results\n\n身高;体重\n1,5;4\n2,5;6\n3;\n3,5;8\n")
    wait_for(page, "stage.frame.fit.points.names[0] === '身高'")
    assert minimum(page) == pytest.approx([2, 1])
    expect(page.locator(".st-key-feedback")).to_contain_text("line 6")


def test_a_table_too_large_for_a_link_says_so_and_stays_live(visit):
    page = visit(FIT)
    x = np.random.default_rng(0).uniform(0, 4, 5000)
    upload(page, "".join(f"{value},{3 * value - 2}\n" for value in x))
    expect(page.get_by_role("status").filter(has_text="too large for a link")).to_be_visible()
    on_stage(page, "stage.set([['steps', 31]])")
    settle(page)
    page.get_by_role("textbox", name="Formula").fill("x^2 + y^2")
    page.keyboard.press("Enter")
    wait_for(page, "stage.scenario.surface.formula")
    page.go_back()
    wait_for(page, "stage.frame.fit?.points.caption.includes('5,000')")
    page.reload()
    wait_for(page, "stage.scenario.steps === 31 && stage.draft.live.open")
    on_stage(page, "stage.drag([['runners.0.params.lr', 0.0123]])")
    wait_for(page, "stage.scenario.runners[0].params.lr === 0.0123")
    assert minimum(page) == pytest.approx([3, -2])


def test_keys_change_a_points_class_and_leave_its_input_alone(visit):
    points = [[-2.123456, 0], [-1, 1], [1, 0], [2, 1]]
    surface = {"id": "logistic_fit", "data": {"points": points}}
    page = visit({"surface": surface, "steps": 5, "runners": [{"optimizer": "gd"}]})
    page.locator(".rv-pad").focus()
    page.keyboard.press("]")
    page.keyboard.press("ArrowUp")
    wait_for(page, "stage.scenario.surface.data.points[0][1] === 1")
    assert on_stage(page, "stage.scenario.surface.data.points") == [[-2.123456, 1], *points[1:]]
