/** A canvas that fills its element and has no axes of Plotly's. */

import { Pane } from "../../chart.js";
import { el } from "../../dom.js";

export class Sheet {
  width = 0;
  height = 0;

  /**
   * @param {string} name for screen readers
   * @param {() => void} resized
   */
  constructor(name, resized) {
    this.canvas = el("canvas");
    this.element = el("div", { class: "rv-area", role: "img", "aria-label": name }, this.canvas);
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    new ResizeObserver(([{ contentRect }]) => {
      [this.width, this.height] = [contentRect.width, contentRect.height].map(Math.floor);
      Object.assign(this.canvas.style, { width: `${this.width}px`, height: `${this.height}px` });
      if (this.width) resized();
    }).observe(this.element);
  }

  /** @returns {CanvasRenderingContext2D} the pen of the emptied sheet, in CSS pixels */
  blank() {
    const { canvas, pen } = this;
    const [width, height] = [this.width, this.height].map((n) => Math.round(n * devicePixelRatio));
    if (canvas.width === width && canvas.height === height) pen.reset();
    else Object.assign(canvas, { width, height });
    pen.scale(devicePixelRatio, devicePixelRatio);
    return pen;
  }

  /**
   * @param {number[]} range x from, x to, y from, y to
   * @param {number} [margin]
   */
  pane(range, margin = 0) {
    return new Pane(
      { range: range.slice(0, 2), _offset: margin, _length: this.width - 2 * margin },
      { range: range.slice(2), _offset: margin, _length: this.height - 2 * margin },
    );
  }
}
