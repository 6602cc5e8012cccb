/** Long lines of data on a canvas, true to the pixel and quick. */

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {import("./chart.js").Pane} Pane */
/** @typedef {{x: ArrayLike<number>, y: ArrayLike<number>}} Line */

const SEGMENTS_A_STROKE = 24; // the cost of one stroke grows with its self-crossings
const FAR = 1e5; // pixels; a canvas loses the direction of a line to a point much further out
const IN_LINE = 0.5; // pixels; a bend that is dropped lies within about a quarter of this
const HUGE = 1e300; // keeps differences of pixels finite

/** @type {(pixel: number, most: number) => number} */
const within = (pixel, most) => Math.min(Math.max(pixel, -most), most);

/**
 * The pixel of point `index`, held within what a canvas can draw. For lines use `strokeLine`.
 * @param {Pane} pane
 * @param {Line} line
 * @param {number} index
 * @returns {[number, number]}
 */
export function pixelOf(pane, line, index) {
  return [within(pane.x(line.x[index]), FAR), within(pane.y(line.y[index]), FAR)];
}

/**
 * Adds the part of a segment that a canvas can draw to the pen's path.
 * @param {Pen} pen
 * @param {number[][]} ends
 */
function traceFarSegment(pen, ends) {
  for (const axis of [0, 1]) {
    for (const [end, other] of [ends, ends.toReversed()]) {
      const edge = within(end[axis], FAR);
      if (edge === end[axis]) continue;
      if (edge === within(other[axis], FAR)) return;
      // Measured from the other end, whose digits a huge coordinate would swamp.
      const share = (edge - other[axis]) / (end[axis] - other[axis]);
      [end[axis], end[1 - axis]] = [
        edge,
        other[1 - axis] + share * (end[1 - axis] - other[1 - axis]),
      ];
    }
  }
  pen.moveTo(ends[0][0], ends[0][1]);
  pen.lineTo(ends[1][0], ends[1][1]);
}

/** Draws segments end to end. Those in line, to a fraction of a pixel, become one. */
class Nib {
  #down = false;
  #segments = 0;
  #from = [0, 0];
  #to = [0, 0];

  /** @param {Pen} pen */
  constructor(pen) {
    this.pen = pen;
  }

  /**
   * @param {number} x0 with y0, where the last segment ended, unless the nib has been lifted
   * @param {number} y0
   * @param {number} x1
   * @param {number} y1
   */
  draw(x0, y0, x1, y1) {
    const [from, to] = [this.#from, this.#to];
    if (this.#down) {
      const [ax, ay, bx, by] = [x0 - from[0], y0 - from[1], x1 - x0, y1 - y0];
      // The triangle's area over its short side is the new segment's lean times the length so far.
      const lean = Math.abs(ax * by - ay * bx) / (Math.abs(bx) + Math.abs(by));
      if (!(lean < IN_LINE && ax * bx + ay * by > 0)) this.#bend();
    } else {
      this.pen.moveTo(x0, y0);
      [from[0], from[1], this.#down] = [x0, y0, true];
    }
    [to[0], to[1]] = [x1, y1];
  }

  lift() {
    if (this.#down) this.#bend();
    this.#down = false;
  }

  #bend() {
    const [x, y] = this.#to;
    this.pen.lineTo(x, y);
    [this.#from[0], this.#from[1]] = [x, y];
    if (++this.#segments % SEGMENTS_A_STROKE) return;
    this.pen.stroke();
    this.pen.beginPath();
    this.pen.moveTo(x, y);
  }
}

/**
 * Joins points `first` to `last` by straight lines, in the pen's current style.
 * It leaves out only what would fall on pixels that it has just painted.
 * @param {Pen} pen
 * @param {Pane} pane
 * @param {Line} line
 * @param {number} [first]
 * @param {number} [last]
 */
export function strokeLine(pen, pane, line, first = 0, last = line.x.length - 1) {
  let [x, y] = [within(pane.x(line.x[first]), HUGE), within(pane.y(line.y[first]), HUGE)];
  let [backX, backY] = [NaN, NaN];
  let [low, high] = [y, y]; // how far the line has reached up and down in this pixel column
  let column = x;
  const nib = new Nib(pen);
  const [left, top] = [pane.left - 8, pane.top - 8];
  const [right, bottom] = [left + pane.width + 16, top + pane.height + 16];
  pen.beginPath();
  for (let index = first + 1; index <= last; index++) {
    const toX = within(pane.x(line.x[index]), HUGE);
    const toY = within(pane.y(line.y[index]), HUGE);
    if (Number.isNaN(toX + toY)) break;
    if (index < last && Math.abs(toX - x) + Math.abs(toY - y) < 1) continue;
    const inColumn = Math.abs(toX - column) < 0.75;
    const retraced = Math.abs(toX - backX) + Math.abs(toY - backY) < 0.75;
    const hidden =
      (inColumn && toY >= low && toY <= high && index < last) ||
      retraced ||
      Math.max(x, toX) < left ||
      Math.min(x, toX) > right ||
      Math.max(y, toY) < top ||
      Math.min(y, toY) > bottom;
    const far = Math.max(Math.abs(x), Math.abs(y), Math.abs(toX), Math.abs(toY)) > FAR;
    if (hidden || far) nib.lift();
    if (!hidden && far)
      traceFarSegment(pen, [
        [x, y],
        [toX, toY],
      ]);
    else if (!hidden) nib.draw(x, y, toX, toY);
    if (inColumn) [low, high] = [Math.min(low, toY), Math.max(high, toY)];
    else [column, low, high] = [toX, toY, toY];
    if (retraced)
      [backX, backY, x, y] = [x, y, backX, backY]; // no drift while swinging in place
    else [backX, backY, x, y] = [x, y, toX, toY];
  }
  nib.lift();
  pen.stroke();
}
