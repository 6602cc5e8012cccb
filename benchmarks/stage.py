"""Dragging and playback at 1920x1080, beside a plain st.slider + st.plotly_chart version.

A drag is timed from the pointer event's own timestamp to the end of the browser's rendering of
the frame that holds the new paths. No value comes twice, because the server remembers its runs.
"""

import json
import time

import numpy as np

from benchmarks._bare_browser import Tab, devtools
from benchmarks._shared import peer, race, spread
from ravine.scene import resolve
from tests.browser.driving import STAGE, Server, on_stage, pixel, settle, wait_drawn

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
    page = Tab(browser, 1920, 1080)
    page.goto(url)
    return page


def open_stage(browser, server, scenario, path=""):
    page = open_page(browser, server.link(scenario, path))
    wait_drawn(page)
    time.sleep(2.5)
    return page


def drag(page, x, y, stride):
    """Moves sideways from a pixel with the button down, and times each move."""
    page.mouse("Pressed", x, y)
    page.mouse("Moved", x + 4 * stride, y)
    time.sleep(0.4)
    page.evaluate(WATCH, ["[data-testid=stage]", "pointerrawupdate"])
    times = []
    for move in range(5, 5 + MOVES):
        page.mouse("Moved", x + move * stride, y)
        times.append(page.evaluate("take()"))
    page.mouse("Released", x + move * stride, y)
    settle(page)
    return times


def drag_slider(page, name):
    """Through the quarter of its 500 notches that lies below its value."""
    slider = f'input[type=range][aria-label="{name}"]'
    box, notch = (
        page.box(slider),
        page.evaluate(f"document.querySelector({slider!r}).valueAsNumber"),
    )
    thumb = 14 * on_stage(page, "stage.scale")
    stride = (box["width"] - thumb) / 500
    return drag(page, box["x"] + thumb / 2 + notch * stride, box["y"] + box["height"] / 2, -stride)


def drag_point(page):
    box = page.box(".rv-pad")
    return drag(page, box["x"] + box["width"] / 3, box["y"] + box["height"] / 3, 1)


def plain_version(browser, scenario):
    with peer("frames_app", SCENARIO=json.dumps(scenario.to_dict())) as server:
        page = open_page(browser, server.url)
        page.wait_for_function("!!document.querySelector('.gtitle')")
        page.evaluate(WATCH, [".gtitle", "pointerup"])  # it reacts only on release
        box, times = page.box("[data-testid=stSlider]"), []
        for share in np.linspace(0.1, 0.4, 8):
            time.sleep(0.5)
            for kind in ("Pressed", "Released"):
                page.mouse(kind, box["x"] + share * box["width"], box["y"] + 0.68 * box["height"])
            times.append(page.evaluate("take()"))
        page.close()
        return times[1:]


def typed_formulas(page):
    page.evaluate(WATCH, ["[data-testid=stage]", "keydown"])
    times = []
    for k in range(1, 5):
        for formula in (f"(1-x)^2 + {k}0(y-x^2)^2", f"sin({k}x)cos y + x^2/9", f"ln(1+x^2+{k}|y|)"):
            page.enter("input[aria-label=Formula]", formula)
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
        "10 x 1,000: the start": (large, lambda page: drag(page, *pixel(page, *large.start), 1)),
        "10 x 1,000: the shape": (large, lambda page: drag_slider(page, "condition number")),
        "200 samples x 6: all rates": (fit, lambda page: drag_slider(page, "all learning rates ×")),
        "200 samples x 6: a point": (fit, drag_point),
        "4 x 200: a new formula": (race(runners=4, steps=200), typed_formulas),
    }
    with devtools() as browser, Server() as server:
        results = []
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
