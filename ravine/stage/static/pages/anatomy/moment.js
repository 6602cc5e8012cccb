/** One step of one run, read from the tables of sections/anatomy.py. */

export class Moment {
  /**
   * @param {any} run a column's `run`
   * @param {number} wanted the clock's step. A long run's tables may only have one near it.
   */
  constructor(run, wanted) {
    /** @type {Float64Array} */
    const steps = run.steps;
    this.run = run;
    this.last = steps.at(-1) ?? 0;
    this.hasEnded = wanted > this.last;
    /** Its place in the tables, or -1 before the first step. */
    this.slot = steps.findLastIndex((step) => step <= wanted);
    this.step = steps[this.slot] ?? 0;
    this.isExact = this.step === Math.min(wanted, this.last);
  }

  /**
   * This step's numbers in a column that has some for each step sent.
   * @param {ArrayLike<number> | undefined} column
   * @returns {number[]} none if there is no such column
   */
  of(column) {
    if (!column || this.slot < 0) return [];
    const width = column.length / this.run.steps.length;
    return Array.from({ length: width }, (_, entry) => column[this.slot * width + entry]);
  }

  /**
   * @param {string} name in `geometry`
   * @returns {number[] | undefined} only if it can be drawn
   */
  shape(name) {
    const numbers = this.of(this.run.geometry[name]);
    return numbers.length && numbers.every(Number.isFinite) ? numbers : undefined;
  }

  /** The parts tip to tail, then the step, as offsets from where the step began. */
  get arrows() {
    let tip = [0, 0];
    return Object.keys(this.run.arrows).flatMap((name) => {
      const [right, up] = this.of(this.run.numbers[`arrow ${name}`]);
      if (!Number.isFinite(right + up)) return [];
      const from = name === "step" ? [0, 0] : tip;
      tip = [from[0] + right, from[1] + up];
      return [{ name, from, to: tip }];
    });
  }

  /** The points that its line search tried, in order. */
  get trials() {
    const { trials } = this.run;
    if (!trials || this.slot < 0) return [];
    const [first, after] = trials.ends.subarray(this.slot);
    return Array.from({ length: after - first }, (_, k) => ({
      alpha: trials.alpha[first + k],
      loss: trials.loss[first + k],
      offset: [trials.offset[2 * (first + k)], trials.offset[2 * (first + k) + 1]],
    }));
  }

  /** A typed rule's look-ahead points, each with the way downhill from it. */
  get probes() {
    return Array.from({ length: this.run.look_aheads }, (_, k) => ({
      offset: this.shape(`probe ${k}`),
      descent: this.shape(`descent ${k}`),
    }));
  }
}
