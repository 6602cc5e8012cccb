/** Keeps the landscape under the close-ups up to date. One request is in flight at a time. */

export class Patches {
  /** The latest for each close-up. It may be of an earlier view, and is drawn where it belongs. @type {any[]} */
  latest = [];
  /** @type {number[][]} */
  #windows = [];
  #wanted = "";
  #asked = "";
  #isWaiting = false;

  /**
   * @param {import("../../stage.js").Stage} stage
   * @param {() => void} arrived
   */
  constructor(stage, arrived) {
    this.stage = stage;
    this.arrived = arrived;
  }

  /** @param {number[][]} views each x from, x to, y from, y to */
  want(views) {
    // With a rim, so that the next step is mostly covered while its own patch is on the way.
    this.#windows = views.map((view) =>
      view.map((edge, index) => edge + 0.25 * (edge - view[index ^ 1])),
    );
    this.#wanted = [this.stage.frame.landscape.$key, this.#windows].join();
    this.ask();
  }

  /** @param {boolean} [again] */
  ask(again = false) {
    const { stage } = this;
    if (this.#isWaiting || stage.signal.aborted || (this.#asked === this.#wanted && !again)) return;
    [this.#asked, this.#isWaiting] = [this.#wanted, true];
    /** @type {any[]} */
    let patches = [];
    const windows = this.#windows.map((edges) =>
      edges.every(Number.isFinite) ? edges : [0, 0, 0, 0],
    );
    stage.task("close_up", "close_up", { windows }, (answer) => {
      patches = answer.value ?? patches;
      if (!answer.done) return;
      [this.latest, this.#isWaiting] = [patches, false];
      this.arrived();
      this.ask();
    });
  }
}
