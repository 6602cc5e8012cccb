/** The share of random Hessians that are minima, by dimension. */

import { el } from "../dom.js";

/** @param {import("../stage.js").Stage} stage */
export function hessianPanel(stage) {
  const { rows, note } = stage.frame.escape.hessians;
  const headings = ["dimension", "count", "share", "exact"].map((name) =>
    el("th", { scope: "col" }, stage.say(`escape.hessians.${name}`)),
  );
  const body = rows.map((/** @type {any} */ { dimension, count, share, exact, bar }) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, String(dimension)),
      el("td", {}, count),
      el("td", {}, el("i", { style: `width:${60 * bar}%` }), share),
      el("td", {}, exact),
    ),
  );
  return el(
    "div",
    { class: "rv-hessians" },
    el("table", {}, el("thead", {}, el("tr", {}, ...headings)), el("tbody", {}, ...body)),
    el("div", {}, el("p", {}, stage.say("escape.hessians.why")), el("p", {}, note)),
  );
}
