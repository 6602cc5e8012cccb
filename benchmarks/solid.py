"""Frames a second of the 3D view with 10 runners, beside restyling Plotly's own 3D traces.

Run it with `python -m benchmarks.solid`. The browser is headless and uses no GPU.
"""

from playwright.sync_api import Page, sync_playwright

from tests.browser.driving import Server, drawn, launch, on_stage, settle, wait_drawn, wait_for

OPTIMIZERS = "gd momentum nesterov adagrad rmsprop adam adamax nadam amsgrad lion"
SCENARIO = {
    "surface": {"id": "multi_minima"},
    "steps": 500,
    "runners": [{"optimizer": name} for name in OPTIMIZERS.split()],
    "view": {"three_d": True},
}
SECONDS = 3

# `each` runs before every frame. Only frames for which it has finished are counted.
_COUNT = """async (each) => {
  const {stage} = document.querySelector('[data-testid=stage]');
  const act = new Function('stage', 'frame', each), begin = performance.now();
  let frames = 0;
  while (performance.now() - begin < %d) {
    await act(stage, frames++);
    await new Promise(requestAnimationFrame);
  }
  return (1000 * frames) / (performance.now() - begin);
}"""
_ADD_TRACES = """Plotly.addTraces(stage.shared.solid.scene.plot, stage.frame.runs.map(() =>
  ({type: 'scatter3d', mode: 'lines', x: [], y: [], z: []})))"""
_RESTYLE = """const upTo = (values) => [...values.slice(0, frame + 2)], {runs, solid} = stage.frame;
  return Plotly.restyle(stage.shared.solid.scene.plot, {
    x: runs.map((run) => upTo(run.x)), y: runs.map((run) => upTo(run.y)),
    z: solid.runs.map((run) => upTo(run.height))}, runs.map((_, index) => index + 1));"""


def rate(page: Page, each: str = "") -> float:
    return float(page.evaluate(_COUNT % (1000 * SECONDS), each))


def dragged(page: Page, path: str) -> float:
    """New results shown a second while a value is varied."""
    before, value = drawn(page), on_stage(page, f"stage.value('{path}')")
    rate(page, f"stage.drag([['{path}', {value} * (1 + frame / 500)]])")
    shown = drawn(page) - before
    on_stage(page, "stage.release()")
    settle(page)
    return shown / SECONDS


def main() -> None:
    with Server() as server, sync_playwright() as playwright:
        page = launch(playwright, "--disable-gpu").new_page(viewport={"width": 1366, "height": 768})
        page.goto(server.link(SCENARIO))
        wait_drawn(page)
        wait_for(page, "stage.shared.solid?.scene.camera")
        rates = {}
        for name, each in (
            ("playing", ""),
            ("playing while turning", "stage.shared.solid.scene.turn(0.02, 0)"),
        ):
            on_stage(page, "(stage.clock.seek(0), stage.clock.play())")
            rates[name] = rate(page, each)
        on_stage(page, "stage.clock.seek(500)")
        rates["dragging a learning rate"] = dragged(page, "runners.0.params.lr")
        rates["dragging the surface's shape"] = dragged(page, "surface.params.global_depth")
        on_stage(page, f"void {_ADD_TRACES}")
        peer = rate(page, _RESTYLE)
    print(f"{'Plotly.restyle of 3D traces':32}{peer:6.1f} a second")
    for name, value in rates.items():
        print(f"{name:32}{value:6.1f} a second, {value / peer:5.1f} times as many")


if __name__ == "__main__":
    main()
