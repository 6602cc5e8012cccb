/** The trap and the saddle's stable line, on the landscape. */

import { paintLabels } from "../labels.js";
import { clear } from "../paint.js";

const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

/**
 * The ground where the margin is at most 0, and its edge, by marching squares.
 * @param {import("../chart.js").Pane} pane
 * @param {{window: number[], side: number, margin: Float32Array}} trap
 */
function outline(pane, { window: [x0, x1, y0, y1], side, margin }) {
  const [area, edge] = [new Path2D(), new Path2D()];
  /** @type {(column: number, row: number) => [number, number]} */
  const pixel = (column, row) => [
    pane.x(x0 + ((x1 - x0) * column) / (side - 1)),
    pane.y(y0 + ((y1 - y0) * row) / (side - 1)),
  ];
  /** @param {[number, number][]} corners */
  const fill = (corners) => {
    area.moveTo(...corners[0]);
    for (const corner of corners.slice(1)) area.lineTo(...corner);
  };
  for (let row = 0; row < side - 1; row++) {
    let whole = 0; // cells in a row that are all inside make one rectangle
    for (let column = 0; column < side; column++) {
      const at = row * side + column;
      const values = [margin[at], margin[at + 1], margin[at + side + 1], margin[at + side]];
      const [least, most] = column < side - 1 ? [Math.min(...values), Math.max(...values)] : [1, 1];
      if (most <= 0) {
        whole++;
        continue;
      }
      if (whole) fill(CORNERS.map(([i, j]) => pixel(column - whole * (1 - i), row + j)));
      whole = 0;
      if (least > 0) continue;
      /** @type {[number, number][][]} */
      const [corners, crossings] = [[], []];
      for (const [k, [i, j]] of CORNERS.entries()) {
        const [[toI, toJ], from, to] = [CORNERS[(k + 1) % 4], values[k], values[(k + 1) % 4]];
        if (from <= 0) corners.push(pixel(column + i, row + j));
        if (from <= 0 === to <= 0) continue;
        const share = from / (from - to);
        const crossing = pixel(column + i + share * (toI - i), row + j + share * (toJ - j));
        corners.push(crossing);
        crossings.push(crossing);
      }
      fill(corners);
      for (const [k, crossing] of crossings.entries())
        edge[k % 2 ? "lineTo" : "moveTo"](...crossing);
    }
  }
  return { area, edge };
}

export class Region {
  #painted = "";
  #zoom = "";
  #colour = "";
  #wash = "";

  /** @param {import("../stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    /** @type {import("../chart.js").Chart} */
    this.chart = stage.shared.landscape;
    this.pen = this.chart.layer(3);
    this.pen.canvas.classList.add("rv-trap");
  }

  frame() {
    const { stage } = this;
    const { trap } = stage.frame.escape;
    const style = getComputedStyle(stage.root);
    [this.#colour, this.#wash] = ["--trap", "--trap-wash"].map((name) =>
      style.getPropertyValue(name),
    );
    stage.shared.region = trap && { ...trap, colour: this.#colour }; // for the 3D view
    const { window } = stage.frame.landscape;
    const zoom = String(window) === String(stage.scenario.surface.window) ? "" : String(window);
    if (zoom !== this.#zoom) stage.setOptions("escape", zoom ? { zoom: window } : undefined);
    this.#zoom = zoom;
  }

  paint() {
    const { stage, chart, pen } = this;
    const { trap, line } = stage.frame.escape;
    const key = [trap?.$key, line?.saddle, line?.along, line?.name, chart.version].join();
    if (key === this.#painted || chart.area.hidden) return;
    this.#painted = key;
    clear(pen);
    for (const pane of trap ? chart.panes : []) {
      pane.clip(pen, () => {
        const { area, edge } = outline(pane, trap);
        Object.assign(pen, { fillStyle: this.#wash, strokeStyle: this.#colour, lineCap: "round" });
        pen.fill(area);
        Object.assign(pen, { lineWidth: 1.5 * stage.scale }).stroke(edge);
        if (line) this.#paintLine(pane, line);
      });
    }
  }

  /**
   * @param {import("../chart.js").Pane} pane
   * @param {{saddle: number[], along: number[], name: string}} line
   */
  #paintLine(pane, { saddle, along, name }) {
    const { stage, pen } = this;
    /** @type {(pixels: number) => [number, number]} */
    const at = (pixels) => [
      pane.x(saddle[0]) + pixels * along[0],
      pane.y(saddle[1]) - pixels * along[1],
    ];
    const far = Math.min(2e4, Math.hypot(...at(0)) + 2 * (pane.width + pane.height));
    Object.assign(pen, { strokeStyle: stage.theme.muted, lineWidth: stage.scale });
    pen.setLineDash([5 * stage.scale, 5 * stage.scale]);
    pen.beginPath();
    pen.moveTo(...at(-far));
    pen.lineTo(...at(far));
    pen.stroke();
    const [x, y] = at(-0.3 * Math.min(pane.width, pane.height)); // where the runners are not
    if (pane.holds(x, y) && this.chart.panes.length === 1)
      paintLabels(stage, pen, pane, [{ x, y, text: name, colour: stage.theme.muted }]);
  }
}
