"""From launch to the first picture, beside a bare Streamlit app with one Plotly line.

The browser is open already, with an empty cache, and goes to the page as soon as the port answers.
It is driven without Playwright, whose inspector adds 0.4 s to Plotly's start on both sides and so
flatters the ratio.
"""

import itertools
import json
import os
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

from benchmarks._shared import peer
from tests.browser.driving import Server, chromium_path

ROUNDS = 11
RAVINE = "[data-testid=stage]:not([data-drawn='0'])"
BARE = ".js-plotly-plot .js-line"
FLAGS = (
    "--headless --remote-debugging-port=0 --window-size=1366,860 --no-first-run --disable-gpu"
    " --disable-background-networking --disable-component-update --disable-sync --disable-quic"
)


@contextmanager
def devtools(profile):
    """A new browser, as a function that sends it a DevTools command and returns the result."""
    with sync_playwright() as playwright:
        program = chromium_path() or playwright.chromium.executable_path
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [program, *FLAGS.split(), *as_root, f"--user-data-dir={profile}", "about:blank"]
    browser, numbers = subprocess.Popen(command, stderr=subprocess.DEVNULL), itertools.count()

    def call(method, session=None, **params):
        message = {"id": next(numbers), "method": method, "params": params}
        socket.send(json.dumps(message | ({"sessionId": session} if session else {})))
        answer = next(a for a in map(json.loads, socket) if a.get("id") == message["id"])
        return answer.get("result", {})

    try:
        time.sleep(5)  # its own start is not part of the figure
        port, path = Path(profile, "DevToolsActivePort").read_text().split()
        with connect(f"ws://127.0.0.1:{port}{path}") as socket:
            yield call
    finally:
        browser.terminate()
        browser.wait()


def seconds(call, start, selector):
    context = call("Target.createBrowserContext")
    target = call("Target.createTarget", url="about:blank", **context)
    page = call("Target.attachToTarget", flatten=True, **target)["sessionId"]
    time.sleep(1.5)
    begin, shown = time.perf_counter(), f"!!document.querySelector({selector!r})"
    with start() as server:
        call("Page.navigate", page, url=server.url)
        while not call("Runtime.evaluate", page, expression=shown).get("result", {}).get("value"):
            assert time.perf_counter() - begin < 120, "no picture"
            time.sleep(0.02)
        taken = time.perf_counter() - begin
    call("Target.disposeBrowserContext", **context)
    return taken


def main():
    scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    with scratch as folder, devtools(f"{folder}/browser") as call:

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
