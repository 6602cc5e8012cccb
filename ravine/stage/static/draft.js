/**
 * The scenario while it is being edited: what Streamlit last confirmed, and the changes since.
 * Changes are previewed over the socket at once, and committed to Streamlit on release.
 */

import { Live } from "./live.js";
import { COMMIT, Outbox } from "./outbox.js";

/** @typedef {[path: string, value: any]} Change */

/** See `runner_path` in edits.py. @param {{style: number}} runner */
export const runnerPath = ({ style }) => `runners.#${style}`;

const COMMIT_DELAY = 120; // ms; joins the presses of a held key into one commit

export class Draft {
  /** @type {Map<string, any>} */
  changes = new Map();
  /** @type {Record<string, object>} options of parts that differ from the page's */
  options = {};
  /** @type {any} */
  #confirmed;
  #uncommitted = false;
  #timer = 0;
  /** @type {"idle" | "waiting" | "slow"} */
  #preview = "idle";
  #outdated = false;
  #stage;

  /**
   * @param {import("./stage.js").Stage} stage
   * @param {import("./outbox.js").Host} host
   */
  constructor(stage, host) {
    this.#stage = stage;
    this.outbox = new Outbox(host);
    let wasOpen = false;
    this.live = new Live(() => {
      // After a restart, Streamlit reconnects and then waits to be asked.
      if (this.live.open && wasOpen) this.outbox.post("wake");
      wasOpen ||= this.live.open;
      if (this.live.open && this.#isLocal) this.preview();
      stage.notify("connection");
    });
  }

  get #isLocal() {
    return this.changes.size > 0 || Object.keys(this.options).length > 0;
  }

  /** What identifies the scenario in a request. */
  get request() {
    const { lang } = this.#stage.setup;
    return { scenario: this.#confirmed, changes: [...this.changes], lang };
  }

  /** @param {Change[]} changes */
  edit(changes) {
    clearTimeout(this.#timer);
    for (const [path, value] of changes) {
      this.changes.delete(path); // order matters, so a repeated path moves to the end
      this.changes.set(path, value);
    }
    this.#uncommitted = true;
    this.preview();
  }

  commit() {
    clearTimeout(this.#timer);
    if (this.#uncommitted)
      this.#timer = setTimeout(() => this.#flush(), this.outbox.isCommitting ? COMMIT_DELAY : 0);
  }

  /** Changes set values, so sending them twice does no harm. */
  #flush() {
    clearTimeout(this.#timer);
    if (!this.changes.size) return;
    this.#uncommitted = false;
    this.outbox.post(COMMIT, [...this.changes]);
  }

  /**
   * Takes what Streamlit sent.
   * @param {any} data
   * @returns {boolean} whether its frame is the one to show
   */
  confirm(data) {
    this.outbox.acknowledge(data.handled);
    if (this.outbox.isCommitting) return false;
    this.#confirmed = data.frame.scenario;
    if (this.#uncommitted) return false;
    this.changes.clear();
    this.live.cancel("frame");
    this.#preview = "idle";
    if (!this.#isLocal || !this.live.open) return true;
    this.preview();
    return false;
  }

  /** Asks for a frame. One request is in flight at a time, and the latest change wins. */
  preview() {
    this.#outdated = true;
    if (this.#preview === "waiting" || !this.#confirmed) return;
    this.#outdated = false;
    this.#preview = "waiting";
    const stage = this.#stage;
    const parts = Object.fromEntries(
      Object.entries(stage.setup.parts).map(([name, own]) => [
        name,
        { ...own, ...this.options[name] },
      ]),
    );
    const held = stage.dragging ? { held_step: stage.clock.step } : {};
    // Only an edit can put an error right. A zoom, or the frame after a refusal, must leave it be.
    const isEdit = this.changes.size > 0;
    this.live.ask("frame", { ...this.request, parts, ...held }, (answer) => {
      this.#preview = answer.done ? "idle" : "slow";
      if (this.#outdated && !answer.lost) this.preview(); // the server works while we paint
      stage.status.progress(answer.progress);
      if (answer.lost) stage.status.hint(stage.dragging ? stage.say("stage.offline") : "");
      else if (answer.error || (answer.done && isEdit)) stage.status.error(answer.error);
      if (answer.frame) stage.present(answer.frame);
    });
  }

  close() {
    clearTimeout(this.#timer);
    this.outbox.close();
    this.live.close();
  }
}
