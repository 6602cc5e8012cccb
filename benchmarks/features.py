"""Times every feature through the API, the CLI and the page, on a small and a large input.

Inputs are drawn afresh each time, so that nothing is tuned to them and no cache holds them. The CLI
includes starting Python. A page is timed from asking for a link, in a browser that has been there
before, until the feature is on screen; an export is timed from its click until the download.
"""

import json
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import ravine
from benchmarks._shared import FIRST_ORDER
from ravine.scene import resolve
from ravine.tables import read_table, with_points
from ravine.wording import Words
from tests.browser.driving import Server, launch, wait_drawn, wait_for

random = np.random.default_rng()
scratch = Path(tempfile.mkdtemp())


def wells(count):
    terms = (
        f"{depth:.2f} exp(-(x{a:+.2f})^2 - (y{b:+.2f})^2)"
        for depth, a, b in random.uniform([0.5, -3, -3], [2, 3, 3], (count, 3))
    )
    return {"formula": "(x^2 + y^2)/9 - " + " - ".join(terms)}


def scene(surface, names, steps, **more):
    runners = [{"optimizer": name} for name in names]
    return {"surface": surface, "runners": runners, "steps": steps, **more}


def race(large):
    return scene(wells(12), FIRST_ORDER, 10_000) if large else scene(wells(2), FIRST_ORDER[:3], 200)


def classroom(large):
    return scene(wells(4), FIRST_ORDER, 1000) if large else race(False)


def searching(large):
    return race(large) | {"runners": [{"optimizer": name} for name in ("cg", "bfgs", "newton")]}


def typed_rule(large):
    rule = f"v = rho*v + grad(x - {random.uniform(0.1, 1):.3f}*lr*v)\nx -= lr*v"
    return race(large) | {"runners": [{"optimizer": "custom", "rule": rule}]}


def data(large):
    settings = {"samples": 100_000 if large else 200, "seed": int(random.integers(1e6))}
    runners = [{"optimizer": "adam", "batch_size": size} for size in (1, 32, settings["samples"])]
    return {"surface": {"id": "tanh_network", "data": settings}, "runners": runners, "steps": 300}


def seeds(large):
    return classroom(large) | {"noise": 0.3, "repeats": 100 if large else 10}


def trap(large):
    saddle = {"id": "saddle", "params": {"sharpness": round(random.uniform(0.5, 2), 3)}}
    return scene(
        saddle, FIRST_ORDER[: 10 if large else 3], 1000 if large else 300, noise=0.01 * large
    )


def one_map(large):
    return scene(
        wells(4), ("adam", "momentum", "rmsprop", "gd")[: 4 if large else 1], 500 * (1 + large)
    )


def table_file(large):
    x = random.uniform(1950, 2020, 100_000 if large else 200)
    rows = (
        f"{a:.3f};{3 * a + e:.3f}\n" for a, e in zip(x, random.normal(0, 9, len(x)), strict=True)
    )
    (scratch / "table.csv").write_text("year;price\n" + "".join(rows).replace(".", ","))
    return scene({"id": "linear_fit", "data": {"standardize": True}}, ("gd", "adam"), 200)


def fit_table(scenario):
    ravine.run(with_points(scenario, read_table((scratch / "table.csv").read_bytes()).pick()))


def upload(page):
    page.get_by_role("button", name="Data and model").click()
    box = page.locator(".st-key-table-file input")
    box.wait_for(state="attached")
    yield
    box.set_input_files(scratch / "table.csv")
    wait_for(page, "stage.frame.fit.points.names[0] === 'year'")


def fair_race(page):
    yield
    page.get_by_role("button", name="Fair race").click()
    page.locator(".rv-fair tbody tr").first.wait_for()


def download(kind):
    def act(page):
        page.get_by_role("button", name="Share").click()
        button = page.get_by_role("button", name=Words()(f"export.format.{kind}"))
        button.wait_for()
        yield
        with page.expect_download():
            button.click()

    return act


@dataclass
class Feature:
    make: Callable
    api: Callable | None = ravine.run
    cli: tuple[str, ...] | None = ("run",)
    page: str = ""
    shown: str = "true"
    act: Callable | None = None  # a generator, timed from its yield


def export(kind):
    out = scratch / f"out.{kind}"
    return Feature(
        classroom,
        lambda s: ravine.run(s).export(out),
        ("export", "-o", str(out)),
        act=download(kind),
    )


FEATURES = {
    "race on a typed surface": Feature(race),
    "line searches and Newton": Feature(searching),
    "typed rule": Feature(typed_rule),
    "mini-batches": Feature(data),
    "repeat over seeds": Feature(seeds),
    "own table": Feature(
        table_file, fit_table, ("run", "--data", str(scratch / "table.csv")), act=upload
    ),
    "3D": Feature(lambda large: classroom(large) | {"view": {"three_d": True}}, None, None),
    "anatomy": Feature(race, None, None, "anatomy"),
    "escape": Feature(
        trap, None, None, "escape", "stage.shared.sweep?.chart.area.ariaBusy === 'false'"
    ),
    "map": Feature(
        one_map, ravine.start_map, ("map",), "maps", "stage.shared.maps?.answer?.share === 1"
    ),
    "fair race": Feature(classroom, ravine.tune, ("tune",), act=fair_race),
    **{f"export {kind}": export(kind) for kind in ("png", "svg", "gif", "html", "csv", "py")},
}


def seconds(function, *arguments, **options):
    begin = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - begin


def through_cli(feature, scenario):
    command = [sys.executable, "-m", "ravine", feature.cli[0], "-", *feature.cli[1:]]
    given = json.dumps(scenario).encode()
    return seconds(subprocess.run, command, input=given, capture_output=True, check=True)


def through_page(feature, scenario, page, server):
    link = server.link(resolve(scenario), feature.page)

    def open_link():
        page.goto(link, wait_until="commit")
        wait_drawn(page)
        wait_for(page, feature.shown)

    taken = seconds(open_link)
    if feature.act:
        next(steps := feature.act(page))
        taken = seconds(next, steps, None)
    page.goto("about:blank")
    return taken


def growth():
    """Ten times the work should cost at most ten times the time and the memory."""
    sizes = {
        "steps": lambda k: scene(wells(2), FIRST_ORDER, 10_000 * k),
        "runners": lambda k: scene(wells(2), ["adam"] * 2 * k, 10_000),
        "formula length": lambda k: scene(wells(10 * k), FIRST_ORDER[:3], 1000),
        "samples": lambda k: scene(
            {"id": "linear_fit", "data": {"samples": 10_000 * k}}, ["gd"], 1000
        ),
    }
    for name, make in sizes.items():
        costs = []
        for factor in (1, 10):
            taken = min(seconds(ravine.run, make(factor)) for _ in range(3))
            tracemalloc.start()
            ravine.run(make(factor))
            costs.append((taken, tracemalloc.get_traced_memory()[1]))
            tracemalloc.stop()
        slower, larger = np.divide(*costs[::-1])
        print(f"10x the {name}: {slower:.1f}x the time, {larger:.1f}x the memory")


def main():
    chosen = {name: f for name, f in FEATURES.items() if not sys.argv[1:] or name in sys.argv[1:]}
    print("seconds, small / large | API | CLI | page")
    with sync_playwright() as playwright, Server() as server:
        page = launch(playwright).new_page(
            viewport={"width": 1366, "height": 768}, reduced_motion="reduce"
        )
        page.set_default_timeout(300_000)
        for name, feature in chosen.items():
            ways = (
                feature.api and (lambda s, f=feature: seconds(f.api, s)),
                feature.cli and (lambda s, f=feature: through_cli(f, s)),
                lambda s, f=feature: through_page(f, s, page, server),
            )
            cells = []
            for way in ways:
                # The first small one loads code, and is not shown.
                times = [way(feature.make(large)) for large in (False, False, True)] if way else []
                cells.append(" / ".join(f"{taken:.2g}" for taken in times[1:]))
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
    growth()


if __name__ == "__main__":
    main()
