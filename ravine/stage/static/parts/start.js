/** The start point: drag it, or click where it should be. */

import { Handle } from "../handle.js";

const DOUBLE_CLICK = 300; // ms

/** @param {import("../stage.js").Stage} stage */
export function attach(stage) {
  /** @type {import("../chart.js").Chart} */
  const chart = stage.shared.landscape;
  /** @type {(point: number[]) => import("../draft.js").Change[]} */
  const changes = ([x, y]) => [
    ["start.0", x],
    ["start.1", y],
  ];
  /** @type {Handle[]} */
  const handles = [];

  // Plotly takes the mouse from press to release, so a click is a release where the press was.
  /** @type {number[] | null} */
  let pressed = null;
  let timer = 0;
  chart.plot.addEventListener("pointerdown", (/** @type {PointerEvent} */ event) => {
    const onMap = /** @type {Element} */ (event.target).matches(".nsewdrag");
    pressed = onMap && event.button === 0 && !timer ? chart.pixel(event) : null;
    clearTimeout(timer);
    timer = 0;
  });
  /** @param {PointerEvent} event */
  const released = (event) => {
    const [x, y] = chart.pixel(event);
    const pane = chart.panes.find((each) => each.holds(x, y));
    if (pressed && pane && Math.hypot(x - pressed[0], y - pressed[1]) < 4) {
      const move = () => {
        timer = 0;
        stage.set(changes(pane.point(x, y)));
      };
      // A double click undoes a zoom, and must not move the start as well.
      if (chart.area.matches(".rv-zoomed")) timer = setTimeout(move, DOUBLE_CLICK);
      else move();
    }
    pressed = null;
  };
  addEventListener("pointerup", released, { signal: stage.signal });

  return {
    paint() {
      while (handles.length < chart.panes.length) {
        const handle = new Handle(
          stage,
          chart,
          stage.say("stage.start_handle"),
          changes,
          handles.length,
        );
        handle.element.dataset.label = stage.say("stage.start");
        handles.push(handle);
      }
      for (const handle of handles) handle.show([stage.value("start.0"), stage.value("start.1")]);
    },
  };
}
