"""Starting the app and driving it, for browser tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import psutil

from ravine import links
from ravine.scenario import parse

ROOT = Path(__file__).parents[2]
STAGE = "document.querySelector('[data-testid=stage]')"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """The app in a process of its own, on loopback."""

    def __init__(self, *flags, port=None, command=None, path="/", cwd=ROOT, env=None):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}{path}"
        command = command or [sys.executable, "-m", "ravine", "--no-browser", "--port"]
        self.process = subprocess.Popen(
            [*command, str(self.port), *flags], cwd=cwd, env=os.environ | (env or {})
        )
        for _ in range(3000):
            try:
                urllib.request.urlopen(self.url + "_stcore/health").close()
                return
            except OSError:
                assert self.process.poll() is None, "the server stopped"
                time.sleep(0.02)
        self.stop()
        raise TimeoutError("the server did not start")

    def link(self, scenario, page="", **query):
        return links.link(parse(scenario), self.url + page, **query)

    def addresses(self):
        """Where it listens."""
        sockets = psutil.Process(self.process.pid).net_connections()
        return {each.laddr.ip for each in sockets if each.status == "LISTEN"}

    def stop(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


def chromium_path():
    """The browser in $CHROMIUM, the system's, or else None for Playwright's own."""
    return os.environ.get("CHROMIUM") or shutil.which("chromium")


def launch(playwright, *args):
    return playwright.chromium.launch(executable_path=chromium_path(), args=list(args))


def drawn(page):
    return page.evaluate(f"Number({STAGE}?.dataset.drawn ?? 0)")


def wait_drawn(page, after=0):
    page.wait_for_function(f"Number({STAGE}?.dataset.drawn) > {after}")


def on_stage(page, expression):
    """Evaluates JavaScript in which `stage` is the Stage object."""
    return page.evaluate(f"() => {{ const {{stage}} = {STAGE}; return {expression}; }}")


def wait_for(page, condition):
    page.wait_for_function(
        f"() => {{ const stage = {STAGE}?.stage; return stage?.frame && ({condition}); }}"
    )


def settle(page):
    """Waits until Streamlit has confirmed every edit."""
    wait_for(page, "!stage.dragging && stage.draft.changes.size === 0")


def scenario_in_url(page):
    return links.decode(page.evaluate("new URL(location).searchParams.get('s')"))


def pixel(page, x, y, chart="stage.shared.landscape", pane=0):
    """Where a point of the landscape is in the window."""
    box = f"{chart}.area.getBoundingClientRect()"
    pane = f"{chart}.panes[{pane}]"
    return on_stage(page, f"[{box}.left + {pane}.x({x}), {box}.top + {pane}.y({y})]")


def drag_slider(page, name, *shares, release=True):
    """Presses a slider at the first share of its length, and moves through the others."""
    slider = page.get_by_role("slider", name=name, exact=True)
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    for index, share in enumerate(shares):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=3)
        if index == 0:
            page.mouse.down()
    if release:
        page.mouse.up()
