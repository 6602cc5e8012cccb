"""Times maps and the fair race, in the API and in the browser: python -m benchmarks.maps

A map stands beside `ravine.endpoints`, which makes the same runs and keeps only their ends. A
second visitor's drag is timed while the server is idle and while it computes maps.
"""

import time
import tracemalloc

import numpy as np
from playwright.sync_api import sync_playwright

import ravine
from tests.browser.driving import STAGE, Server, launch, settle, wait_drawn, wait_for

SIDE, STEPS, ROUNDS = 256, 500, 5
SURFACES = ("himmelblau", "rastrigin", "multi_minima")  # polynomial, trigonometric, exponential
FIRST_ORDER = "gd momentum nesterov adagrad adadelta rmsprop adam adamax nadam lion"

# A new rate each time, so that the server has nothing in its cache.
ONE_MAP = f"""async (rate) => {{
  const {{stage}} = {STAGE}, {{maps}} = stage.shared;
  const painted = () => new Promise(requestAnimationFrame);
  const [before, begin] = [maps.answer, performance.now()];
  stage.set([["runners.0.params.lr", rate]]);
  while (maps.answer === before) await painted();
  const first = performance.now() - begin;
  while (maps.answer.share < 1) await painted();
  return [first, performance.now() - begin];
}}"""
ENDLESS_MAPS = f"""() => {{
  const {{stage}} = {STAGE};
  const again = () => {{
    const changes = [["runners.0.params.lr", 0.1 + Math.random() / 100]];
    const request = {{...stage.draft.request, changes, task: "map", options: {{}}}};
    stage.draft.live.ask("load", request, ({{done}}) => done && again());
  }};
  again();
}}"""
ROUND_TRIPS = f"""async () => {{
  const {{stage}} = {STAGE}, times = [];
  for (let k = 0; k < 200; k++) {{
    const changes = [["runners.0.params.lr", 0.1 + Math.random() / 100]];
    const request = {{...stage.draft.request, changes, parts: stage.setup.parts}};
    const begin = performance.now();
    await new Promise((go) => stage.draft.live.ask("frame", request, ({{done}}) => done && go()));
    times.push(performance.now() - begin);
    await new Promise(requestAnimationFrame);
  }}
  return times;
}}"""
ONE_TUNING = f"""async () => {{
  const {{stage}} = {STAGE}, begin = performance.now();
  await new Promise((go) => stage.task("tune", "tune", {{}}, ({{done}}) => done && go()));
  return performance.now() - begin;
}}"""


def scene(surface, optimizers="adam"):
    runners = [{"optimizer": name, "params": {"lr": 0.1}} for name in optimizers.split()]
    return {"surface": {"id": surface}, "steps": STEPS, "runners": runners}


def milliseconds(function, *arguments, **options):
    """The median time that passes, and the median CPU time of all threads."""
    times = []
    for _ in range(ROUNDS + 1):
        begin = np.array([time.perf_counter(), time.process_time()])
        function(*arguments, **options)
        times.append([time.perf_counter(), time.process_time()] - begin)
    return 1e3 * np.median(times[1:], axis=0)


def in_python():
    for surface in SURFACES:
        given = scene(surface)
        starts = np.stack(np.meshgrid(*ravine.start_map(given).values), axis=-1).reshape(-1, 2)
        (took, cpu), (bare, _) = (
            milliseconds(ravine.start_map, given),
            milliseconds(ravine.endpoints, given, starts),
        )
        print(f"{surface}: map {took:.0f} ms ({cpu:.0f} of CPU), {took / bare:.1f}x its endpoints")
        for options in ({}, {"parameters": "all"}, {"over": "spread"}):
            took, cpu = milliseconds(ravine.tune, scene(surface, FIRST_ORDER), **options)
            print(f"{surface}: fair race of 10 {options} {took:.0f} ms ({cpu:.0f} of CPU)")
    for steps in (STEPS, 4 * STEPS):
        tracemalloc.start()
        ravine.start_map(scene(SURFACES[0]) | {"steps": steps})
        peak, paths = tracemalloc.get_traced_memory()[1], 16 * SIDE**2 * steps
        tracemalloc.stop()
        print(f"{steps} steps: peak memory {peak / 1e6:.0f} MB, {peak / paths:.1%} of the paths")


def in_browser():
    with Server() as server, sync_playwright() as playwright:
        browser = launch(playwright)

        def visit(scenario, name=""):
            page = browser.new_page(
                viewport={"width": 1366, "height": 768}, reduced_motion="reduce"
            )
            page.set_default_timeout(120_000)
            page.goto(server.link(scenario, name))
            wait_drawn(page)
            wait_for(
                page, "stage.shared.maps?.answer?.share === 1" if name else "stage.draft.live.open"
            )
            return page

        for surface in SURFACES:
            page, times = visit(scene(surface), "maps"), []
            for number in range(1, ROUNDS + 1):
                times.append(page.evaluate(ONE_MAP, 0.1 + number / 1000))
                settle(page)
            first, whole = np.median(times, axis=0)
            page.close()
            page = visit(scene(surface, FIRST_ORDER))
            tuning = np.median([page.evaluate(ONE_TUNING) for _ in range(ROUNDS)])
            page.close()
            print(f"{surface}: first picture {first:.0f}, all {whole:.0f}, tuning {tuning:.0f} ms")

        dragging, mapping = visit(scene(SURFACES[0])), visit(scene(SURFACES[0]), "maps")
        idle = np.percentile(dragging.evaluate(ROUND_TRIPS), [50, 95])
        mapping.evaluate(ENDLESS_MAPS)
        busy = np.percentile(dragging.evaluate(ROUND_TRIPS), [50, 95])
        for name, before, during in zip(("median", "95th percentile"), idle, busy, strict=True):
            print(f"a drag's round trip, {name}: {before:.1f} ms idle, {during:.1f} beside maps")


if __name__ == "__main__":
    in_python()
    in_browser()
