/** The landscape under the close-ups: patches from tasks/close_up.py, one request at a time. */

import { bandColours } from "../../ground.js";

const WIDE_RIM = 0.6; // view sizes on each side, while views change too fast to draw each afresh
const SIDE = 10_000; // of a patch, in the units of its outlines
const MOST_STRETCH = 6; // of a patch's width against the view's, either way

/** @param {number[]} window */
const across = (window) => window[1] - window[0];

export class Patches {
  /** One for each close-up, to lie under it. */
  elements = [0, 1].map(() =>
    svg("svg", { class: "rv-patch", preserveAspectRatio: "none", "aria-hidden": true }),
  );
  /** The window of each picture, which stays in its true place until the next. @type {number[][]} */
  #held = [];
  /** Each x from, x to, y from, y to. @type {number[][]} */
  #views = [];
  #asked = { look: "", views: "", windows: /** @type {number[][]} */ ([]) };
  #isWaiting = false;

  /** @param {import("../../stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {number[][]} views */
  show(views) {
    this.#views = views;
    this.#place();
    this.ask();
  }

  /** @param {boolean} [again] even if nothing has changed */
  ask(again = false) {
    const { stage } = this;
    if (this.#isWaiting || stage.signal.aborted) return;
    const [views, inMotion] = [this.#views, stage.clock.playing || stage.dragging];
    const look = [stage.frame.landscape.$key, stage.themeName, inMotion].join();
    const isServed = inMotion
      ? views.every((view, side) => covers(this.#asked.windows[side], view))
      : this.#asked.views === JSON.stringify(views);
    if (isServed && look === this.#asked.look && !again) return;

    const rim = inMotion ? WIDE_RIM : 0.01;
    const windows = views.map((view) => {
      const edges = view.map((edge, index) => edge + rim * (edge - view[index ^ 1]));
      return edges.every(Number.isFinite) ? edges : [0, 0, 0, 0];
    });
    [this.#asked, this.#isWaiting] = [{ look, views: JSON.stringify(views), windows }, true];
    /** @type {any[]} */
    let patches = [];
    stage.task("close_up", "close_up", { windows }, (answer) => {
      patches = answer.value ?? patches;
      if (!answer.done) return;
      this.#isWaiting = false;
      for (const side of views.keys()) this.#hold(side, patches[side]);
      this.#place();
      this.ask();
    });
  }

  /**
   * @param {number} side
   * @param {any} patch none where there are no contours to show
   */
  #hold(side, patch) {
    this.#held[side] = patch?.window;
    if (!patch) return;
    const { theme } = this.stage;
    const colours = bandColours(theme, patch.bands.length - 1);
    /** @type {Int16Array[][]} */
    const bands = patch.bands;
    const paths = bands.map((outlines, band) => {
      const d = outlines.map((points) => `M${points.join(" ")}z`).join("");
      return svg("path", { d, fill: `rgb(${colours[band]})`, stroke: theme.contour });
    });
    const beneath = patch.has_void
      ? [svg("rect", { width: SIDE, height: SIDE, fill: theme.void })]
      : [];
    this.elements[side].replaceChildren(...beneath, ...paths);
  }

  #place() {
    for (const [side, view] of this.#views.entries()) {
      const [window, element] = [this.#held[side], this.elements[side]];
      const stretch = window ? across(window) / across(view) : NaN;
      const fits = stretch < MOST_STRETCH && stretch > 1 / MOST_STRETCH;
      if (element.toggleAttribute("hidden", !fits)) continue;
      const [wide, tall] = [across(window), window[3] - window[2]];
      const corner = [(view[0] - window[0]) / wide, (window[3] - view[3]) / tall];
      const box = [...corner, 1 / stretch, (view[3] - view[2]) / tall];
      element.setAttribute("viewBox", box.map((share) => share * SIDE).join(" "));
    }
  }
}

/**
 * @param {string} tag
 * @param {Record<string, any>} attributes
 */
function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/**
 * @param {number[] | undefined} window
 * @param {number[]} view
 */
function covers(window, view) {
  if (!window || across(window) > MOST_STRETCH * across(view)) return false;
  return view.every((edge, index) => (index % 2 ? edge <= window[index] : edge >= window[index]));
}
