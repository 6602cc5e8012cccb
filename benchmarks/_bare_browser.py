"""Chromium without Playwright, whose inspector would be part of the figures.

It copies out every socket message, and adds 0.4 s to Plotly's start. A `Tab` has as much of
Playwright's `Page` as the helpers in tests/browser/driving.py need.
"""

import itertools
import json
import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

from tests.browser.driving import chromium_path

FLAGS = (
    "--headless --remote-debugging-port=0 --no-first-run --disable-gpu"
    " --disable-background-networking --disable-component-update --disable-sync --disable-quic"
)
PATIENCE = 120  # seconds


@contextmanager
def devtools():
    """A new browser, as a function that sends it a DevTools command and returns the result."""
    with sync_playwright() as playwright:
        program = chromium_path() or playwright.chromium.executable_path
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    numbers = itertools.count()

    def call(method, session=None, **params):
        message = {"id": next(numbers), "method": method, "params": params}
        socket.send(json.dumps(message | ({"sessionId": session} if session else {})))
        while (answer := json.loads(socket.recv(PATIENCE))).get("id") != message["id"]:
            pass
        return answer.get("result", {})

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [program, *FLAGS.split(), *as_root, f"--user-data-dir={profile}", "about:blank"]
        browser = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        try:
            time.sleep(5)  # its own start is not part of any figure
            port, path = Path(profile, "DevToolsActivePort").read_text().split()
            with connect(f"ws://127.0.0.1:{port}{path}", max_size=None) as socket:
                yield call
        finally:
            browser.terminate()
            browser.wait()


class Tab:
    """A new visitor, with an empty cache."""

    def __init__(self, call, width, height):
        self._call, self._context = call, call("Target.createBrowserContext")
        target = call("Target.createTarget", url="about:blank", **self._context)
        self._session = call("Target.attachToTarget", flatten=True, **target)["sessionId"]
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **size)

    def send(self, method, **params):
        return self._call(method, self._session, **params)

    def goto(self, url):
        self.send("Page.navigate", url=url)

    def evaluate(self, source, argument=None):
        """The value of an expression, or of calling a function."""
        called = f"((it) => it instanceof Function ? it({json.dumps(argument)}) : it)({source})"
        answer = self.send(
            "Runtime.evaluate", expression=called, awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer.get("result", {}).get("value")

    def wait_for_function(self, source):
        deadline = time.monotonic() + PATIENCE
        while not self.evaluate(source):
            assert time.monotonic() < deadline, source
            time.sleep(0.02)

    def box(self, selector):
        return self.evaluate(
            f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()"
        )

    def mouse(self, kind, x, y):
        """The left button is "Pressed", "Moved" while it is down, or "Released"."""
        button = {"button": "left", "buttons": int(kind != "Released"), "clickCount": 1}
        self.send("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **button)

    def enter(self, selector, text):
        self.evaluate(f"document.querySelector({selector!r}).select()")
        self.send("Input.insertText", text=text)
        time.sleep(0.5)
        key = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13}
        self.send("Input.dispatchKeyEvent", type="keyDown", text="\r", **key)
        self.send("Input.dispatchKeyEvent", type="keyUp", **key)

    def close(self):
        self._call("Target.disposeBrowserContext", **self._context)
