/** A run laid on the surface. Seen from above it is the straight lines of the 2D view. */

const MOST_POINTS = 12_000; // that are added between a run's iterates
const FAR = 1e9; // windows

/**
 * The stretch of a line that lies in the unit square, as shares of its length.
 * @param {number[]} from
 * @param {number[]} to
 */
function inSquare(from, to) {
  let [first, last] = [0, 1];
  for (let axis = 0; axis < 2; axis++) {
    const length = to[axis] - from[axis];
    if (!length && (from[axis] < 0 || from[axis] > 1)) return null;
    if (!length) continue;
    const [a, b] = [-from[axis] / length, (1 - from[axis]) / length];
    [first, last] = [Math.max(first, Math.min(a, b)), Math.min(last, Math.max(a, b))];
  }
  return first <= last ? [first, last] : null;
}

/** @param {number} share */
const bounded = (share) => Math.min(1, Math.max(0, share));

export class Route {
  /** Points in the unit cube. A height of NaN is a gap. @type {number[]} */
  u = [];
  /** @type {number[]} */
  v = [];
  /** @type {number[]} */
  height = [];
  /** The playback position at each. @type {number[]} */
  times = [];

  /**
   * @param {import("./field.js").Field} field
   * @param {{x: ArrayLike<number>, y: ArrayLike<number>}} line
   * @param {Float32Array} [heights] of the iterates themselves, which the grid only approximates
   */
  constructor(field, line, heights) {
    this.field = field;
    this.line = line;
    this.heights = heights;
    this.last = line.x.length - 1;
    const cell = 1 / field.ground.side;
    let length = 0;
    for (let step = 0; step < this.last; step++) length += Math.min(1, this.#reach(step)) || 0;
    const spacing = Math.max(cell, length / MOST_POINTS);
    for (let step = 0; step < this.last; step++) this.#lay(step, spacing);
  }

  /**
   * Where it is at a playback position. `u` and `v` may lie outside the square.
   * @param {number} position
   */
  at(position) {
    const step = Math.floor(position);
    const share = position - step;
    const [from, to] = [this.#iterate(step), this.#iterate(Math.ceil(position))];
    const [u, v] = [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])];
    const ground = this.field.at(bounded(u), bounded(v));
    if (!this.heights) return { u, v, height: ground };
    const [begin, end] = [this.heights[step], this.heights[Math.ceil(position)]];
    // The grid's error at the two ends is spread along the step.
    const errors = [begin - this.field.at(...from) || 0, end - this.field.at(...to) || 0];
    const height = ground + errors[0] + share * (errors[1] - errors[0]);
    return { u, v, height, roughly: begin + share * (end - begin) };
  }

  /**
   * The index of the last point that has been passed at a playback position, or -1.
   * @param {number} position
   */
  passed(position) {
    let [low, high] = [-1, this.times.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.times[middle] <= position) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /**
   * @param {number} step
   * @returns {[number, number]}
   */
  #iterate(step) {
    const [u, v] = this.field.shares(this.line.x[step], this.line.y[step]);
    const reach = Math.max(Math.abs(u), Math.abs(v));
    if (!(reach > FAR)) return [u, v];
    /** @param {number} share */
    const nearer = (share) => FAR * (Number.isFinite(share) ? share / reach : Math.sign(share));
    return [nearer(u), nearer(v)];
  }

  /** @param {number} step */
  #reach(step) {
    const [from, to] = [this.#iterate(step), this.#iterate(step + 1)];
    return Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]));
  }

  /**
   * @param {number} step
   * @param {number} spacing
   */
  #lay(step, spacing) {
    const [from, to] = [this.#iterate(step), this.#iterate(step + 1)];
    const stretch = Number.isNaN(from[0] + to[0]) ? null : inSquare(from, to);
    if (!stretch) return;
    const [first, last] = stretch;
    const end = this.u.length - 1;
    const isJoined = first === 0 && end >= 0 && !Number.isNaN(this.height[end]);
    const moved = Math.abs(to[0] - this.u[end]) + Math.abs(to[1] - this.v[end]);
    if (isJoined && last === 1 && moved < 0.001 && step + 1 < this.last) return; // under a pixel
    const pieces = Math.max(1, Math.ceil((this.#reach(step) * (last - first)) / spacing));
    for (let piece = Number(isJoined); piece <= pieces; piece++) {
      const time = step + first + ((last - first) * piece) / pieces;
      const { u, v, height, roughly = NaN } = this.at(time);
      this.#add(bounded(u), bounded(v), time % 1 || !Number.isNaN(height) ? height : roughly, time);
    }
    if (last < 1) this.#add(0, 0, NaN, step + last);
  }

  /**
   * @param {number} u
   * @param {number} v
   * @param {number} height
   * @param {number} time
   */
  #add(u, v, height, time) {
    this.u.push(u);
    this.v.push(v);
    this.height.push(height);
    this.times.push(time);
  }
}
