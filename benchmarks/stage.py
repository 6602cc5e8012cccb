"""Dragging and playback at 1920x1080, beside a plain st.slider + st.plotly_chart version.

A drag is timed from the pointer event's own timestamp to the end of the browser's rendering of
the frame that holds the new paths.
"""

import json

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks._shared import peer, race, spread
from ravine.scene import resolve
from tests.browser.driving import STAGE, Server, launch, on_stage, pixel, settle, wait_drawn

MOVES = 120

# `next` resolves to the milliseconds from the last input event to the rendering after a change.
WATCH = """([selector, event]) => {
  let last, finish;
  addEventListener(event, (input) => { last = input.timeStamp; }, true);
  const arm = () => { window.next = new Promise((resolve) => { finish = resolve; }); };
  window.take = async () => { const value = await window.next; arm(); return value; };
  arm();
  const read = () => {
    const node = document.querySelector(selector);
    return node?.dataset.drawn ?? node?.textContent;
  };
  let seen = read();
  new MutationObserver(() => {
    if (!read() || read() === seen) return;
    seen = read();
    const [since, resolve] = [last, finish];
    requestAnimationFrame(() => {
      const {port1, port2} = new MessageChannel();
      port1.onmessage = () => resolve(performance.now() - since);
      port2.postMessage(0);
    });
  }).observe(document.body, {subtree: true, childList: true, attributeFilter: ["data-drawn"]});
}"""

FRAME_RATE = f"""() => new Promise((resolve) => {{
  const {{clock}} = {STAGE}.stage;
  clock.seek(0);
  clock.play();
  const times = [];
  const tick = (now) => {{
    times.push(now);
    if (clock.playing) requestAnimationFrame(tick);
    else resolve((1000 * (times.length - 1)) / (now - times[0]));
  }};
  requestAnimationFrame(tick);
}})"""


def open_page(browser, url):
    page = browser.new_page(viewport={"width": 1920, "height": 1080})
    page.set_default_timeout(120_000)
    page.goto(url)
    return page


def open_stage(browser, server, scenario):
    page = open_page(browser, server.link(scenario))
    wait_drawn(page)
    page.wait_for_timeout(2500)
    return page


def drag(page, x, y, reach):
    """Moves to and fro from a pixel with the button down, and times each move."""
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 3, y)
    page.wait_for_timeout(400)
    page.evaluate(WATCH, ["[data-testid=stage]", "pointerrawupdate"])
    times = []
    for offset in np.resize(np.r_[6:reach:3, reach:6:-3], MOVES):
        page.mouse.move(x - offset, y)
        times.append(page.evaluate("take()"))
    page.mouse.up()
    settle(page)
    return times


def drag_slider(page, name):
    slider = page.get_by_role("slider", name=name, exact=True)
    box, share = slider.bounding_box(), float(slider.input_value()) / 500
    x = box["x"] + 8 + share * (box["width"] - 16)
    return drag(page, x, box["y"] + box["height"] / 2, 30)


def plain_version(browser, scenario):
    with peer("frames_app", SCENARIO=json.dumps(scenario.to_dict())) as server:
        page = open_page(browser, server.url)
        page.wait_for_selector(".gtitle")
        page.evaluate(WATCH, [".gtitle", "pointerup"])  # it reacts only on release
        box, times = page.get_by_test_id("stSlider").bounding_box(), []
        for share in np.linspace(0.1, 0.4, 8):
            page.wait_for_timeout(500)
            page.mouse.click(box["x"] + share * box["width"], box["y"] + 0.68 * box["height"])
            times.append(page.evaluate("take()"))
        page.close()
        return times[1:]


def typed_formulas(page):
    page.evaluate(WATCH, ["[data-testid=stage]", "keydown"])
    box, times = page.get_by_role("textbox", name="Formula"), []
    for k in range(1, 5):
        for formula in (f"(1-x)^2 + {k}0(y-x^2)^2", f"sin({k}x)cos y + x^2/9", f"ln(1+x^2+{k}|y|)"):
            box.fill(formula)
            page.wait_for_timeout(500)
            box.press("Enter")
            times.append(page.evaluate("take()"))
    return times


def main():
    large = race()
    runners = [
        {"optimizer": name, "batch_size": size} for name in ("gd", "adam") for size in (200, 16, 1)
    ]
    fit = resolve({"surface": {"id": "linear_fit"}, "steps": 300, "runners": runners})
    rate = "Gradient descent learning rate"
    drags = {
        "10 x 1,000: a learning rate": (large, lambda page: drag_slider(page, rate)),
        "10 x 1,000: all rates": (large, lambda page: drag_slider(page, "all learning rates ×")),
        "10 x 1,000: the start": (large, lambda page: drag(page, *pixel(page, *large.start), 60)),
        "10 x 1,000: the shape": (large, lambda page: drag_slider(page, "condition number")),
        "200 samples x 6: all rates": (fit, lambda page: drag_slider(page, "all learning rates ×")),
        "4 x 200: a new formula": (race(runners=4, steps=200), typed_formulas),
    }
    with sync_playwright() as playwright, Server() as server:
        browser, results = launch(playwright), []
        for name, (scenario, act) in drags.items():
            page = open_stage(browser, server, scenario)
            on_stage(page, "stage.clock.seek(stage.clock.steps >> 1)")
            results.append(act(page))
            print(f"{name:32}{spread(results[-1])}", flush=True)
            page.close()
        page = open_stage(browser, server, large)
        print(f"{'10 x 1,000: playback':32}{page.evaluate(FRAME_RATE):.1f} frames/s")
        page.close()
        plain = plain_version(browser, large)
        print(f"{'st.slider + st.plotly_chart':32}{spread(plain)}")
        ratio = np.median(plain) / np.percentile(results[0], 95)
        print(f"Ravine's p95 is {ratio:.0f}x quicker than its median")


if __name__ == "__main__":
    main()
