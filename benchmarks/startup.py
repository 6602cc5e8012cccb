"""From launch to the first picture, beside a bare Streamlit app with one Plotly line.

The browser is open already, with an empty cache, and goes to the page as soon as the port answers.
"""

import statistics
import tempfile
import time

from playwright.sync_api import sync_playwright

from benchmarks._shared import peer
from tests.browser.driving import Server, launch

ROUNDS = 7
RAVINE = "[data-testid=stage]:not([data-drawn='0'])"
BARE = ".js-plotly-plot .js-line"


def seconds(browser, start, selector):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    begin = time.perf_counter()
    with start() as server:
        page.goto(server.url, wait_until="commit")
        page.wait_for_function(f"document.querySelector({selector!r})", timeout=120_000, polling=20)
        taken = time.perf_counter() - begin
    page.close()
    return taken


def main():
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as cache:
        browser = launch(playwright)

        def ravine():
            return Server(env={"NUMBA_CACHE_DIR": cache})

        print(f"very first launch, compiling: {seconds(browser, ravine, RAVINE):.1f} s")
        pairs = [
            (seconds(browser, ravine, RAVINE), seconds(browser, lambda: peer("bare_app"), BARE))
            for _ in range(ROUNDS)
        ]
        ours, bare = (statistics.median(times) for times in zip(*pairs, strict=True))
        print(
            f"later launches: Ravine {ours:.2f} s, bare app {bare:.2f} s, ratio {ours / bare:.2f}"
        )


if __name__ == "__main__":
    main()
