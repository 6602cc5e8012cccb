/** Runners on a chart: the whole line faintly, the part played so far in full, and a head. */

import { paintLabels } from "./labels.js";
import { pixelOf, strokeLine } from "./lines.js";
import { clear, paintArrow, paintMarker } from "./paint.js";

/** @typedef {import("./lines.js").Line} Line */
/**
 * @typedef {object} Trail
 * @property {Line & {$key?: string}} line one point a step
 * @property {any} run its entry in `frame.runs`
 * @property {number} pane
 * @property {(pen: CanvasRenderingContext2D, pane: import("./chart.js").Pane) => void} [behind]
 * @property {(step: number) => string} [away] says where it is while it is out of view
 */

const FADE = 0.76; // of the part not played yet
const DOT_SPACING = 9; // pixels; closer iterates would only thicken the line

export class Trails {
  /** @type {Trail[]} */
  trails = [];
  #key = "";
  /** @type {string[]} each line's key, or "" once the current drag has changed it */
  #atRest = [];
  #painted = { key: "", step: 0 };

  /**
   * @param {import("./stage.js").Stage} stage
   * @param {import("./chart.js").Chart} chart
   * @param {{dots?: boolean}} [looks] `dots` marks the iterates
   */
  constructor(stage, chart, looks = {}) {
    this.stage = stage;
    this.chart = chart;
    this.looks = looks;
    this.lines = chart.layer(10);
    this.heads = chart.layer(30);
  }

  /**
   * @param {Trail[]} trails
   * @param {string} key equal for equal lines
   */
  set(trails, key) {
    this.trails = trails;
    this.#key = key;
  }

  paint() {
    const { stage, chart, lines, heads } = this;
    if (this.trails.some((trail) => !chart.panes[trail.pane])) return;
    const future = !stage.shared.hidesFuture;
    const step = stage.dragging && future ? stage.clock.steps : stage.clock.step;
    // What a drag is changing goes on the heads' canvas, so that the rest is not painted again.
    const keyOf = (/** @type {Trail} */ trail) => trail.line.$key ?? this.#key;
    if (!stage.dragging) this.#atRest = this.trails.map(keyOf);
    for (const [index, trail] of this.trails.entries()) {
      if (this.#atRest[index] !== keyOf(trail)) this.#atRest[index] = "";
    }
    const still = this.trails.filter((_, index) => this.#atRest[index]);
    const changing = this.trails.filter((_, index) => !this.#atRest[index]);

    const key = `${this.#atRest} ${chart.version} ${future} ${changing.length || this.#key}`;
    let from = this.#painted.step;
    if (key !== this.#painted.key || step < from) {
      from = 0;
      clear(lines);
      if (future && step < stage.clock.steps) {
        this.#stroke(lines, still, step, Infinity);
        lines.globalCompositeOperation = "destination-out";
        lines.fillStyle = `rgb(0 0 0 / ${FADE})`;
        lines.fillRect(0, 0, lines.canvas.width, lines.canvas.height);
        lines.globalCompositeOperation = "source-over";
      }
      if (future) this.#paintBehind(lines, still);
    }
    // Playback adds only the new steps, so its cost does not grow with the length of the run.
    if (step > from) this.#stroke(lines, still, from, step);
    this.#painted = { key, step };
    clear(heads);
    if (future) this.#paintBehind(heads, changing);
    this.#stroke(heads, changing, 0, step);
    for (const index of chart.panes.keys()) this.#paintHeads(index);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Trail[]} trails
   */
  #paintBehind(pen, trails) {
    for (const { behind, pane } of trails) {
      if (behind) this.chart.panes[pane].clip(pen, () => behind(pen, this.chart.panes[pane]));
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Trail} trail
   */
  #dip(pen, trail) {
    pen.strokeStyle = pen.fillStyle = this.stage.colour(trail.run);
    pen.lineWidth = 2 * this.stage.scale * this.stage.theme.weight;
    pen.lineJoin = "bevel";
  }

  /**
   * @param {CanvasRenderingContext2D} lines
   * @param {Trail[]} trails
   * @param {number} first
   * @param {number} until
   */
  #stroke(lines, trails, first, until) {
    const { stage } = this;
    for (const trail of trails) {
      const [pane, last] = [this.chart.panes[trail.pane], Math.min(until, trail.line.x.length - 1)];
      if (last <= first) continue;
      pane.clip(lines, () => {
        this.#dip(lines, trail);
        strokeLine(lines, pane, trail.line, first, last);
        if (!this.looks.dots) return;
        // Only while the steps are long and few: that is when single iterates can be told apart.
        for (let step = first + 1; step <= Math.min(last, 60); step++) {
          const [[x, y], [x0, y0]] = [
            pixelOf(pane, trail.line, step),
            pixelOf(pane, trail.line, step - 1),
          ];
          if (Math.hypot(x - x0, y - y0) < DOT_SPACING * stage.scale) continue;
          lines.beginPath();
          lines.arc(x, y, 2.4 * stage.scale * stage.theme.weight, 0, 2 * Math.PI);
          lines.fill();
        }
      });
    }
  }

  /** @param {number} index */
  #paintHeads(index) {
    const { stage, heads: pen } = this;
    const pane = this.chart.panes[index];
    /** @type {import("./labels.js").Label[]} */
    const labels = [];
    for (const trail of this.trails.filter((each) => each.pane === index)) {
      const { line, run } = trail;
      const colour = stage.colour(run);
      const position = Math.min(stage.clock.position, line.x.length - 1);
      const step = Math.floor(position);
      /** @type {(values: ArrayLike<number>) => number[]} from the last step to the head */
      const onward = (values) => {
        const share = position - step;
        return [
          values[step],
          share ? values[step] * (1 - share) + values[step + 1] * share : values[step],
        ];
      };
      const last = { x: onward(line.x), y: onward(line.y) };
      let [x, y] = pixelOf(pane, last, 1);
      if (Number.isNaN(x + y)) continue;
      this.#dip(pen, trail);
      if (position > step) pane.clip(pen, () => strokeLine(pen, pane, last));
      let text = run.label;
      if (pane.holds(x, y)) {
        paintMarker(
          pen,
          run.marker,
          x,
          y,
          5.5 * stage.scale * Math.sqrt(stage.theme.weight),
          colour,
          stage.theme.paper,
        );
      } else {
        // An arrow on the edge points at it. The run itself is never clamped.
        const [middleX, middleY] = [pane.left + pane.width / 2, pane.top + pane.height / 2];
        const inside = [
          Math.min(Math.max(x, pane.left + 2), pane.left + pane.width - 2),
          Math.min(Math.max(y, pane.top + 2), pane.top + pane.height - 2),
        ];
        const angle = trail.away
          ? Math.atan2(y - middleY, x - middleX)
          : Math.atan2(y - inside[1], x - inside[0]);
        const size = 15 * stage.scale;
        [x, y] = [inside[0] - size * Math.cos(angle), inside[1] - size * Math.sin(angle)];
        paintArrow(pen, [x, y], inside, size);
        if (trail.away) text += ` ${trail.away(step)}`;
      }
      labels.push({ x, y, text, colour });
    }
    paintLabels(stage, pen, pane, labels);
  }
}

/**
 * A line as a Plotly trace, for hovering and downloads. Of a very long one it takes every nth point.
 * @param {Trail} trail
 * @param {string} colour
 * @param {ArrayLike<number>} loss
 * @param {string} hovertemplate its customdata is [step, loss]
 */
export function hoverTrace({ line }, colour, loss, hovertemplate) {
  const every = Math.ceil(line.x.length / 2000);
  const steps = Array.from(
    { length: Math.ceil(line.x.length / every) },
    (_, index) => index * every,
  );
  const drawable = (/** @type {number} */ value) => (Math.abs(value) < 1e30 ? value : null);
  return {
    type: "scatter",
    mode: "lines",
    x: steps.map((step) => drawable(line.x[step])),
    y: steps.map((step) => drawable(line.y[step])),
    customdata: steps.map((step) => [step, loss[step]]),
    line: { color: colour, width: 2 },
    hoverlabel: { bordercolor: colour },
    hovertemplate,
  };
}
