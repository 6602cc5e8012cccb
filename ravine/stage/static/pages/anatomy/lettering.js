/** Names for what a close-up draws, each on the side where it covers least. */

import { paintLabels } from "../../labels.js";

const TURNS = [0, 1, -1, 2, -2, 3, -3, 4]; // eighths of a turn from the side that was asked for
const SAMPLES = 40; // along a line

export class Lettering {
  /** @type {{text: string, colour: string, pixel: number[], angle: number}[]} */
  #names = [];
  /** Pixels that names should keep off. @type {number[][]} */
  #taken = [];

  /**
   * @param {number[]} from
   * @param {number[]} to
   */
  avoid(from, to) {
    for (let k = 0; k <= SAMPLES; k++)
      this.#taken.push(from.map((begin, axis) => begin + ((to[axis] - begin) * k) / SAMPLES));
  }

  /**
   * @param {string} text
   * @param {string} colour
   * @param {number[]} pixel
   * @param {number[]} away towards the side that suits it best
   */
  add(text, colour, pixel, away) {
    this.#names.push({ text, colour, pixel, angle: Math.atan2(away[1], away[0]) });
  }

  /**
   * @param {import("../../stage.js").Stage} stage
   * @param {CanvasRenderingContext2D} pen
   * @param {import("../../chart.js").Pane} pane
   */
  paint(stage, pen, pane) {
    const { scale } = stage;
    pen.font = `600 ${13 * scale}px ${stage.font}`;
    const lean = (/** @type {number} */ part) => Math.max(-1, Math.min(1, 2.5 * part));
    /** @type {number[][]} each name's middle and half width */
    const placed = [];
    const labels = this.#names.map(({ text, colour, pixel, angle }) => {
      const half = pen.measureText(text).width / 2 + 3 * scale;
      const options = TURNS.map((turn) => {
        const toward = angle + (turn * Math.PI) / 4;
        const x = pixel[0] + 7 * scale * Math.cos(toward) + half * lean(Math.cos(toward));
        const y = pixel[1] + 15 * scale * lean(Math.sin(toward));
        /** @type {(other: number[], rows: number) => boolean} */
        const meets = ([left, top, reach = 0], rows) =>
          Math.abs(left - x) < half + reach && Math.abs(top - y) < rows * scale;
        const cost =
          Math.abs(turn) / 10 +
          this.#taken.filter((point) => meets(point, 9)).length +
          50 * placed.filter((name) => meets(name, 15)).length +
          (pane.holds(x - half, y - 8 * scale) && pane.holds(x + half, y + 8 * scale) ? 0 : 20);
        return { x, y, cost };
      });
      const { x, y } = options.reduce((best, next) => (next.cost < best.cost ? next : best));
      placed.push([x, y, half]);
      return { x: x - half - 8 * scale, y: y + 8 * scale, text, colour }; // it goes up and right
    });
    paintLabels(stage, pen, pane, labels);
  }
}
