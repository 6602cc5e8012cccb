/** A point on a chart that can be dragged by mouse or touch, or moved with the arrow keys. */

import { el, onDrag } from "./dom.js";

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Handle {
  #place = "";
  #pixel = [0, 0];

  /**
   * @param {import("./stage.js").Stage} stage
   * @param {import("./chart.js").Chart} chart
   * @param {string} name
   * @param {(point: [number, number]) => import("./draft.js").Change[]} changes
   * @param {number} [pane]
   */
  constructor(stage, chart, name, changes, pane = 0) {
    this.chart = chart;
    this.pane = pane;
    this.element = el("button", {
      type: "button",
      class: "rv-handle",
      "aria-label": name,
      title: name,
      inert: !stage.draft,
    });
    chart.area.append(this.element);

    /** @param {number[]} pixel */
    const moveTo = ([x, y]) => {
      const area = chart.panes[pane];
      const left = Math.min(Math.max(x, area.left), area.left + area.width);
      const point = area.point(left, Math.min(Math.max(y, area.top), area.top + area.height));
      this.show(point);
      stage.drag(changes(point));
    };
    onDrag(
      this.element,
      (event) => moveTo(chart.pixel(event)),
      () => stage.release(),
    );
    this.element.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      moveTo(
        this.#pixel.map((now, axis) => now + ARROWS[event.key][axis] * (event.shiftKey ? 25 : 5)),
      );
    });
    for (const end of ["keyup", "blur"]) this.element.addEventListener(end, () => stage.release());
  }

  /** @param {number[] | undefined} point none hides it */
  show(point) {
    const pane = this.chart.panes[this.pane];
    if (point && pane) this.#pixel = [pane.x(point[0]), pane.y(point[1])];
    const [x, y] = this.#pixel;
    const place = point && pane?.holds(x, y) ? `${x}px ${y}px` : "";
    if (place === this.#place && this.element.hidden === !place) return;
    this.#place = this.element.style.translate = place;
    this.element.hidden = !place;
  }
}
