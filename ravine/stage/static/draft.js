/**
 * The scenario while it is being edited: what Streamlit last confirmed, and the changes since.
 * Changes are previewed over the socket at once, and committed to Streamlit on release.
 */

import { Live } from "./live.js";

/** @typedef {[path: string, value: any]} Change */
/** @typedef {(name: string, value: any) => void} Host sends an event to the Streamlit page */

const COMMIT_DELAY = 120; // ms; joins the presses of a held key into one commit

export class Draft {
  /** @type {Map<string, any>} */
  changes = new Map();
  /** @type {Record<string, object>} options of parts that differ from the page's */
  options = {};
  /** @type {any} */
  #confirmed;
  /** @type {{id: string, sentAt: number} | null} */
  #commit = null;
  #uncommitted = false;
  #timer = 0;
  #wakeTimer = 0;
  #session = "";
  /** @type {"idle" | "waiting" | "slow"} */
  #preview = "idle";
  #outdated = false;
  #stage;

  /**
   * @param {import("./stage.js").Stage} stage
   * @param {Host} host
   */
  constructor(stage, host) {
    this.#stage = stage;
    this.host = host;
    let wasOpen = false;
    this.live = new Live(() => {
      if (this.live.open && wasOpen) this.#wake(500);
      wasOpen ||= this.live.open;
      if (this.live.open && this.#isLocal) this.preview();
      stage.notify("connection");
    });
  }

  /**
   * After a restart, Streamlit reconnects in its own time and then waits to be asked.
   * @param {number} pause ms until the next try, if no answer has come
   */
  #wake(pause) {
    clearTimeout(this.#wakeTimer);
    if (this.#commit && !this.#uncommitted) this.flush();
    else this.host("event", { name: "wake" });
    if (pause < 10_000) this.#wakeTimer = setTimeout(() => this.#wake(2 * pause), pause);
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
      this.#timer = setTimeout(() => this.flush(), this.#commit ? COMMIT_DELAY : 0);
  }

  /** Commits now. Changes set values, so sending them twice does no harm. */
  flush() {
    clearTimeout(this.#timer);
    if (!this.changes.size) return;
    this.#uncommitted = false;
    this.#commit = { id: Math.random().toString(36).slice(2), sentAt: performance.now() };
    this.host("commit", { id: this.#commit.id, changes: [...this.changes] });
  }

  /**
   * Takes what Streamlit sent.
   * @param {any} data
   * @returns {boolean} whether its frame is the one to show
   */
  confirm(data) {
    clearTimeout(this.#wakeTimer);
    const restarted = this.#session !== data.session;
    this.#session = data.session;
    if (this.#commit && data.acknowledged !== this.#commit.id) {
      const lost = restarted || performance.now() - this.#commit.sentAt > 1500;
      if (lost && !this.#uncommitted) this.flush();
      return false;
    }
    this.#commit = null;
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
    this.live.ask("frame", { ...this.request, parts }, (answer) => {
      this.#preview = answer.done ? "idle" : "slow";
      if (this.#outdated && !answer.lost) this.preview(); // the server works while we paint
      stage.status.progress(answer.progress);
      if (answer.lost) stage.status.hint(stage.dragging ? stage.say("stage.offline") : "");
      else if (answer.done) stage.status.error(answer.error);
      if (answer.frame) stage.present(answer.frame);
    });
  }

  close() {
    clearTimeout(this.#timer);
    clearTimeout(this.#wakeTimer);
    this.live.close();
  }
}
