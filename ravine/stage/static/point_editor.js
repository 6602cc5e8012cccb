/** Adding, moving and removing the points of the data panel, by pointer or by keys. */

import { el, onDrag } from "./dom.js";

const REACH = 9; // pixels
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-4, 0], ArrowRight: [4, 0], ArrowUp: [0, -4], ArrowDown: [0, 4] };

export class PointEditor {
  /** The index of the point that keys act on, or -1. */
  selected = -1;
  /** @type {number[][] | null} the points, while one is being dragged */
  #moving = null;

  /**
   * @param {import("./stage.js").Stage} stage
   * @param {import("./chart.js").Chart} chart
   */
  constructor(stage, chart) {
    this.stage = stage;
    this.chart = chart;
    const help = stage.say("fit.help");
    const pad = el("div", { class: "rv-pad", tabindex: 0, role: "application", title: help });
    pad.ariaLabel = `${help} ${stage.say("fit.keys")}`;
    this.element = chart.area.appendChild(pad);

    pad.addEventListener("pointerdown", (event) => this.#press(event));
    onDrag(
      pad,
      (event) => this.#moving && this.#moveTo(chart.panes[0].point(...chart.pixel(event))),
      () => this.#release(),
    );
    for (const name of /** @type {const} */ (["dblclick", "contextmenu"])) {
      pad.addEventListener(name, (event) => {
        event.preventDefault();
        this.selected = this.#nearest(chart.pixel(event));
        this.#remove();
      });
    }
    pad.addEventListener("keydown", (event) => this.#key(event));
    for (const end of ["keyup", "blur"]) pad.addEventListener(end, () => this.#release());
  }

  /** @returns {number[][]} */
  get #points() {
    const { x, y } = this.stage.frame.fit.points;
    const edited = this.stage.draft?.changes.get("surface.data.points");
    return edited ? [...edited] : Array.from(x, (input, index) => [input, y[index]]);
  }

  /** @param {number[]} pixel */
  #nearest([left, top]) {
    const [pane] = this.chart.panes;
    const distances = this.#points.map(([x, y]) => Math.hypot(pane.x(x) - left, pane.y(y) - top));
    const least = Math.min(...distances);
    return least <= REACH * this.stage.scale ? distances.indexOf(least) : -1;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const pixel = this.chart.pixel(event);
    if (event.button !== 0 || !this.chart.panes[0].holds(...pixel)) return;
    this.#moving = this.#points;
    this.selected = this.#nearest(pixel);
    if (this.selected < 0) {
      this.selected = this.#moving.length;
      this.#moveTo(this.chart.panes[0].point(...pixel));
    }
    this.stage.paint();
  }

  /** @param {number[]} point */
  #moveTo([x, y]) {
    const { labels } = this.stage.frame.fit.points;
    this.#moving = (this.#moving ?? this.#points).toSpliced(this.selected, 1, [
      x,
      labels ? Number(y > 0.5) : y,
    ]);
    this.stage.drag([["surface.data.points", this.#moving]]);
  }

  #release() {
    this.#moving = null;
    this.stage.release();
  }

  #remove() {
    const points = this.#points;
    if (this.selected < 0 || points.length < 2) return;
    this.stage.set([["surface.data.points", points.toSpliced(this.selected, 1)]]);
    this.selected = -1;
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [[pane], points] = [this.chart.panes, this.#points];
    const point = points[this.selected];
    if (event.key === "[" || event.key === "]") {
      const order = [...points.keys()].sort((a, b) => points[a][0] - points[b][0]);
      this.selected =
        order.at((order.indexOf(this.selected) + (event.key === "]" ? 1 : -1)) % order.length) ??
        -1;
    } else if (event.key === "Enter") {
      this.selected = points.length;
      this.#moveTo(pane.point(pane.left + pane.width / 2, pane.top + pane.height / 2));
    } else if (event.key === "Delete" || event.key === "Backspace") this.#remove();
    else if (point && event.key in ARROWS) {
      const [right, down] = ARROWS[event.key];
      const [x, y] = pane.point(pane.x(point[0]) + right, pane.y(point[1]) + down);
      const isLabel = this.stage.frame.fit.points.labels; // 0 or 1, with nothing between
      this.#moveTo(right ? [x, point[1]] : [point[0], isLabel ? Number(down < 0) : y]);
    } else return;
    event.preventDefault();
    this.stage.paint();
  }
}
