"""The anatomy page and the lens at 1920x1080, each beside the same act on the race page."""

import numpy as np

from benchmarks._bare_browser import devtools
from benchmarks._shared import spread
from benchmarks.stage import FRAME_RATE, drag, drag_slider, open_stage
from ravine.scene import resolve
from tests.browser.driving import Server, on_stage, pixel

SCENE = {
    "surface": {"id": "multi_minima"},
    "steps": 300,
    "runners": [{"optimizer": "momentum"}, {"optimizer": "adam"}],
}
LAYERS = {"gradient_field": True, "lens": [1, 1], "chord": [[-2, -2], [3, -2]]}


def main():
    plain, layered = resolve(SCENE), resolve(SCENE | {"view": LAYERS})
    with devtools() as browser, Server() as server:

        def measure(scenario, path, act):
            page = open_stage(browser, server, scenario, path)
            on_stage(page, "stage.clock.seek(20)")
            result = act(page)
            page.close()
            return result

        def compare(name, times, usual):
            print(f"{name:26}{spread(times)}, {np.median(times) / np.median(usual):.2f}x")

        def tune(page):
            return drag_slider(page, "Adam learning rate")

        def pull(point):
            return lambda page: drag(page, *pixel(page, *point), -1 if point[0] > 0 else 1)

        usual = measure(plain, "", tune)
        compare("race: a learning rate", usual, usual)
        compare("anatomy: a learning rate", measure(plain, "anatomy", tune), usual)
        usual = measure(plain, "", pull(plain.start))
        compare("race: the start", usual, usual)
        compare("race: the lens", measure(layered, "", pull(LAYERS["lens"])), usual)
        compare("race: a chord's end", measure(layered, "", pull(LAYERS["chord"][1])), usual)
        for path in ("", "anatomy"):
            rate = measure(plain, path, lambda page: page.evaluate(FRAME_RATE))
            print(f"{(path or 'race') + ': playback':26}{rate:.1f} frames/s")


if __name__ == "__main__":
    main()
