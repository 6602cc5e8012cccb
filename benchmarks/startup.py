"""From launch to the first picture, beside a bare Streamlit app with one Plotly line.

The browser is open already, with an empty cache, and goes to the page as soon as the port answers.
"""

import statistics
import tempfile
import time

from benchmarks._bare_browser import Tab, devtools
from benchmarks._shared import peer
from tests.browser.driving import Server

ROUNDS = 11
RAVINE = "[data-testid=stage]:not([data-drawn='0'])"
BARE = ".js-plotly-plot .js-line"


def seconds(call, start, selector):
    page = Tab(call, 1366, 768)
    time.sleep(1.5)
    begin = time.perf_counter()
    with start() as server:
        page.goto(server.url)
        page.wait_for_function(f"!!document.querySelector({selector!r})")
        taken = time.perf_counter() - begin
    page.close()
    return taken


def main():
    with tempfile.TemporaryDirectory() as folder, devtools() as call:

        def ravine():
            # Python keeps its bytecode, as it does for the libraries of both apps.
            return Server(env={"NUMBA_CACHE_DIR": f"{folder}/cache", "PYTHONDONTWRITEBYTECODE": ""})

        print(f"very first launch, compiling: {seconds(call, ravine, RAVINE):.1f} s")
        pairs = [
            (seconds(call, ravine, RAVINE), seconds(call, lambda: peer("bare_app"), BARE))
            for _ in range(ROUNDS)
        ]
    ours, bare = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"later launches: Ravine {ours:.2f} s, bare app {bare:.2f} s, ratio {ours / bare:.2f}")


if __name__ == "__main__":
    main()
