"""The page's memory over ten minutes of playback, tuning and switching between 2D and 3D."""

import sys
import time

import psutil
from playwright.sync_api import sync_playwright

from benchmarks._shared import megabytes, race
from tests.browser.driving import Server, launch, on_stage, settle, wait_drawn

MINUTES = float(sys.argv[1]) if sys.argv[1:] else 10
REPORTS = 5


def main():
    with sync_playwright() as playwright, Server() as server:
        browser = launch(playwright)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(server.link(race()))
        wait_drawn(page)
        tools, switches = page.context.new_cdp_session(page), 0
        for report in range(1, REPORTS + 1):
            until = time.monotonic() + 60 * MINUTES / REPORTS
            while time.monotonic() < until:
                for _ in ("to 3D", "back"):
                    page.get_by_role("button", name="3D", exact=True).click()
                    switches += 1
                    on_stage(page, f"stage.set([['start.0', {-5 + switches / 1000}]])")
                    settle(page)
                    on_stage(page, "stage.clock.play()")
                    page.wait_for_timeout(3000)
            tools.send("HeapProfiler.collectGarbage")
            heap = tools.send("Runtime.getHeapUsage")["usedSize"] / 1e6
            nodes = tools.send("Memory.getDOMCounters")["nodes"]
            children = psutil.Process().children(recursive=True)
            whole = sum(
                child.memory_full_info().uss for child in children if "chrom" in child.name()
            )
            print(
                f"minute {report * MINUTES / REPORTS:4.1f}, {switches:3} switches:"
                f" heap {heap:.0f} MB, {nodes} nodes, browser {whole / 1e6:.0f} MB,"
                f" server {megabytes(server.process.pid):.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
