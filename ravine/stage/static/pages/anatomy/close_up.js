/** Paints one step: its parts tip to tail, and what else the rule looked at. */

import { format } from "../../dom.js";
import { pixelOf, strokeLine } from "../../lines.js";
import { paintArrow, paintMarker } from "../../paint.js";
import { Lettering } from "./lettering.js";

/** @typedef {import("./moment.js").Moment} Moment */

export const MARGIN = 38; // pixels around a step, for its labels and directions
const TRAIL = 8; // earlier steps

export class CloseUp {
  #names = new Lettering();

  /**
   * @param {import("../../stage.js").Stage} stage
   * @param {CanvasRenderingContext2D} pen
   * @param {import("../../chart.js").Pane} pane in offsets, which keep a tiny step's digits
   * @param {Record<string, string>} colours of the parts
   */
  constructor(stage, pen, pane, colours) {
    this.stage = stage;
    this.pen = pen;
    this.pane = pane;
    this.colours = colours;
  }

  /**
   * @param {Moment} moment
   * @param {any} runner its entry in `frame.runs`
   */
  paint(moment, runner) {
    const { stage, pen } = this;
    const origin = moment.shape("origin") ?? [runner.x[0], runner.y[0]];
    this.#trail(runner, moment.step, origin);
    this.#scaling(moment.shape("scaling"));
    this.#searchLine(moment.trials);
    this.#arrows(moment.arrows);
    this.#lookAheads(moment);
    this.#direction([0, 0], moment.shape("descent"), "descent");
    this.#direction([0, 0], moment.shape("true_descent"), "true_descent");
    this.#trials(moment.trials);
    const [x, y] = this.#pixel([0, 0]);
    paintMarker(
      pen,
      runner.marker,
      x,
      y,
      5.5 * stage.scale,
      stage.colour(runner),
      stage.theme.paper,
    );
    this.#ruler();
    this.#names.paint(stage, pen, this.pane);
  }

  /** @param {number[]} offset */
  #pixel([x, y]) {
    return pixelOf(this.pane, { x: [x], y: [y] }, 0);
  }

  /**
   * @param {string} colour
   * @param {number} width
   * @param {number[]} [dash]
   */
  #dip(colour, width, dash = []) {
    const { scale } = this.stage;
    Object.assign(this.pen, { strokeStyle: colour, fillStyle: colour, lineWidth: width * scale });
    this.pen.setLineDash(dash.map((length) => length * scale));
  }

  /**
   * @param {any} runner
   * @param {number} step
   * @param {number[]} origin
   */
  #trail(runner, step, origin) {
    const [x, y] = [runner.x, runner.y].map((/** @type {Float64Array} */ path, axis) =>
      path.slice(Math.max(0, step - TRAIL), Math.max(1, step)).map((at) => at - origin[axis]),
    );
    this.#dip(`${this.stage.colour(runner)}70`, 1.4);
    strokeLine(this.pen, this.pane, { x, y });
  }

  /** @param {number[] | undefined} matrix a circle of directions becomes this ellipse of steps */
  #scaling(matrix) {
    if (!matrix) return;
    const { pen, stage } = this;
    const [x, y] = this.#pixel([0, 0]);
    const [a, b, c, d] = matrix.map((entry) => entry * 0.9 * MARGIN * stage.scale);
    pen.beginPath();
    for (let turn = 0; turn < 2 * Math.PI; turn += Math.PI / 32) {
      const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
      pen.lineTo(x + a * cos + b * sin, y - c * cos - d * sin);
    }
    pen.closePath();
    this.#dip(this.colours.rate, 1.6);
    pen.stroke();
    pen.globalAlpha = 0.14;
    pen.fill();
    pen.globalAlpha = 1;
  }

  /** @param {Moment["arrows"]} arrows */
  #arrows(arrows) {
    const { pen, stage } = this;
    const drawn = arrows.map(({ name, from, to }) => ({
      name,
      from: this.#pixel(from),
      to: this.#pixel(to),
    }));
    const centre = [0, 1].map(
      (axis) =>
        drawn.reduce((sum, { from, to }) => sum + from[axis] + to[axis], 0) / drawn.length / 2,
    );
    // The step is broad and lies beneath, so that a part that equals it can still be seen.
    for (const { name, from, to } of [...drawn.slice(-1), ...drawn.slice(0, -1)]) {
      const isStep = name === "step";
      this.#dip(isStep ? stage.theme.contour : this.colours[name], isStep ? 8 : 2.8);
      paintArrow(pen, from, to, (isStep ? 24 : 12) * stage.scale);
      this.#names.avoid(from, to);
      if (Math.hypot(to[0] - from[0], to[1] - from[1]) < 3) continue;
      const middle = from.map((begin, axis) => (begin + to[axis]) / 2);
      const normal = [to[1] - from[1], from[0] - to[0]];
      const outward = normal[0] * (middle[0] - centre[0]) + normal[1] * (middle[1] - centre[1]);
      const side = Math.abs(outward) > 1 ? Math.sign(outward) : isStep ? -1 : 1;
      const away = normal.map((part) => side * part);
      this.#names.add(stage.say(`anatomy.arrow.${name}`), this.colours[name], middle, away);
    }
  }

  /**
   * @param {number[]} offset
   * @param {number[] | undefined} unit
   * @param {string} name
   */
  #direction(offset, unit, name) {
    if (!unit) return;
    const { stage } = this;
    const [from, away] = [this.#pixel(offset), [unit[0], -unit[1]]];
    const to = from.map((begin, axis) => begin + MARGIN * stage.scale * away[axis]);
    const colour = name === "descent" ? stage.theme.ink : stage.theme.muted;
    this.#dip(colour, 1.3, name === "descent" ? [4, 2] : [1.5, 2]);
    paintArrow(this.pen, from, to, 7 * stage.scale);
    this.#names.avoid(from, to);
    this.#names.add(stage.say(`anatomy.mark.${name}`), colour, to, away);
  }

  /** @param {Moment} moment */
  #lookAheads(moment) {
    const textbook = moment.shape("textbook");
    if (textbook) this.#lookAhead(textbook, [0, 0], true);
    for (const { offset, descent } of moment.probes) {
      if (!offset) continue;
      this.#lookAhead([0, 0], offset, false);
      this.#direction(offset, descent, "descent");
    }
  }

  /**
   * @param {number[]} position
   * @param {number[]} ahead
   * @param {boolean} namesPosition
   */
  #lookAhead(position, ahead, namesPosition) {
    const { pen, stage } = this;
    const [from, to, colour] = [this.#pixel(position), this.#pixel(ahead), stage.theme.muted];
    this.#dip(colour, 1.5, [2, 3]);
    paintArrow(pen, from, to, 0.1);
    pen.setLineDash([]);
    paintMarker(pen, "circle-open", to[0], to[1], 9 * stage.scale, colour, "");
    this.#names.avoid(from, to);
    this.#names.add(stage.say("anatomy.mark.look_ahead"), colour, to, [0, -1]);
    if (!namesPosition || Math.hypot(to[0] - from[0], to[1] - from[1]) < 3) return;
    paintMarker(pen, "circle", from[0], from[1], 3.5 * stage.scale, colour, "transparent");
    this.#names.add(stage.say("anatomy.mark.textbook"), colour, from, [
      from[0] - to[0],
      from[1] - to[1],
    ]);
  }

  /** @param {Moment["trials"]} trials */
  #searchLine(trials) {
    const furthest = trials.toSorted((a, b) => a.alpha - b.alpha).at(-1);
    if (!furthest) return;
    this.#dip(this.colours.rate, 1, [2, 3]);
    paintArrow(this.pen, this.#pixel([0, 0]), this.#pixel(furthest.offset), 0.1);
  }

  /** @param {Moment["trials"]} trials */
  #trials(trials) {
    const { pen, stage } = this;
    const colour = this.colours.rate;
    /** Trials on one spot share a label. @type {{pixel: number[], numbers: number[]}[]} */
    const spots = [];
    for (const [index, { offset }] of trials.entries()) {
      const pixel = this.#pixel(offset);

      const spot = spots.find(({ pixel: [x, y] }) => Math.hypot(x - pixel[0], y - pixel[1]) < 9);
      if (spot) spot.numbers.push(index + 1);
      else if (this.pane.holds(...pixel)) spots.push({ pixel, numbers: [index + 1] });
    }
    pen.setLineDash([]);
    for (const { pixel, numbers } of spots) {
      paintMarker(pen, "circle", pixel[0], pixel[1], 4 * stage.scale, colour, stage.theme.paper);
      const text = numbers.length > 2 ? `${numbers[0]}…${numbers.at(-1)}` : numbers.join(", ");
      this.#names.add(text, colour, pixel, [1, -1]);
    }
  }

  /** A bar of a round length. */
  #ruler() {
    const { pen, pane, stage } = this;
    const most = (70 * stage.scale) / pane.perX;
    const power = Math.floor(Math.log10(most));
    const length =
      [5, 2, 1].map((digit) => Number(`${digit}e${power}`)).find((n) => n <= most) ?? most;
    const [left, bottom, tick] = [8 * stage.scale, pane.height - 9 * stage.scale, 3 * stage.scale];
    const right = left + length * pane.perX;
    this.#dip(stage.theme.muted, 1.2);
    pen.stroke(new Path2D(`M${left} ${bottom - tick}v${tick}H${right}v${-tick}`));
    pen.font = `${12 * stage.scale}px ${stage.font}`;
    pen.fillText(format(length, 1), right + 2 * tick, bottom + tick / 2);
  }
}
