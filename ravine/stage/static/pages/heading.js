/** In an exported page, says what the missing controls would: the surface and the settings. */

import { el } from "../dom.js";
import { swatch } from "../paint.js";

/** @param {import("../stage.js").Stage} stage */
export function attach(stage) {
  const { title, conditions, settings } = stage.frame.heading;
  const entries = stage.frame.runs.map((/** @type {any} */ run, /** @type {number} */ index) =>
    el("li", {}, swatch(run.marker, stage.colour(run)), el("b", {}, run.label), settings[index]),
  );
  stage.slots.top.append(
    el("div", { class: "rv-heading" }, el("h1", { title }, title), el("span", {}, conditions)),
  );
  stage.slots.under.append(el("ul", { class: "rv-settings", tabindex: 0 }, ...entries));
  return {};
}
