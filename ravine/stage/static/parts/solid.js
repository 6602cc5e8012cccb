/** The 3D view, in place of the contour map. Other parts reach it as `shared.solid`. */

import { ControlGroup } from "../controls.js";
import { el } from "../dom.js";

/** @param {import("../stage.js").Stage} stage */
export function attach(stage) {
  /** @type {import("../chart.js").Chart | undefined} */
  const chart = stage.shared.landscape;
  if (!chart) return {};
  const switches = new ControlGroup(stage);
  switches.element.classList.add("rv-solid-switches");
  const notice = el("div", { class: "rv-solid-notice", role: "status", hidden: true });
  chart.bar.append(switches.element);
  chart.bar.after(notice);
  /** Made when first switched on. @type {import("../solid/view.js").View | undefined} */
  let view;
  let wasWanted = false;

  /** @param {boolean} solid */
  const show = (solid) => {
    if (!view || chart.area.hidden === solid) return;
    chart.area.hidden = solid;
    view.area.hidden = !solid;
    chart.element.classList.toggle("rv-in-3d", solid);
    if (!solid) return chart.on.resized(); // the map could not draw while it was hidden
  };

  return {
    async frame() {
      const { controls = [], ground } = stage.frame.solid ?? {};
      const wanted = Boolean(ground);
      if (wanted && !view) {
        const { View } = await import("../solid/view.js");
        view = stage.shared.solid = new View(stage);
        chart.element.append(view.area);
      }
      // Switching it on tries WebGL again.
      if (view && wanted && !(view.scene.failed && wasWanted)) {
        show(true);
        await view.frame();
      }
      wasWanted = wanted;
      const failed = wanted && Boolean(view?.scene.failed);
      switches.show(failed ? controls.slice(-1) : controls);
      if (notice.hidden === failed) notice.textContent = failed ? stage.say("solid.no_webgl") : "";
      notice.hidden = !failed;
      await show(wanted && !failed);
    },
    paint: () => view?.paint(),
    dispose: () => view?.dispose(),
  };
}
