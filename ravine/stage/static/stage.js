/** The stage: it holds the frame and the clock, and passes them to its parts. See docs/stage.md. */

import { Clock } from "./clock.js";
import { el, keepKeysFree } from "./dom.js";
import { Draft } from "./draft.js";
import { Status } from "./status.js";

/**
 * What a part's `attach(stage)` returns, alone or in a list. All hooks are optional.
 * @typedef {object} Part
 * @property {() => void | Promise<unknown>} [frame] the frame, the theme or the dragging changed
 * @property {boolean} [unhurried] during a drag, call `frame` only a few times a second
 * @property {() => void} [paint] called after `frame`, and whenever the clock moves
 * @property {() => void} [connection] the socket opened or closed
 * @property {() => void} [dispose]
 */

const SLOTS = { top: "", landscape: "left", under: "left", side: "right", list: "right" };

const [PAUSE, LONGEST_LAG] = [60, 200]; // ms: unhurried parts catch up after either

export class Stage {
  /** @type {any} */
  setup;
  /** @type {any} */
  frame;
  /** @type {Record<string, any>} what parts offer each other, such as `landscape` */
  shared = {};
  /** @type {Record<string, any>} what parts remember when a change of language rebuilds them */
  kept = {};
  /** @type {Record<string, HTMLElement>} */
  slots = {};
  dragging = false;
  /** Sizes on a canvas are multiplied by this, so that a larger font enlarges everything. */
  scale = 1;
  themeName = "light";
  /** Aborted when the parts are taken down. Pass it to listeners outside the stage. */
  signal = AbortSignal.abort();
  /** @type {Part[]} */
  #parts = [];
  #abort = new AbortController();
  #partsKey = "";
  #subject = "";
  #drawn = 0;
  /** The unhurried parts that have not seen the frame, and when they last caught up. */
  #behind = { parts: /** @type {Part[]} */ ([]), timer: 0, since: 0 };
  #queue = Promise.resolve();

  /**
   * @param {HTMLElement} parent
   * @param {(script: string) => Promise<{attach: (stage: Stage) => Part | Part[]}>} load
   * @param {import("./outbox.js").Host} [host] without one, the stage only plays
   */
  constructor(parent, load, host) {
    this.load = load;
    this.root = el("div", { class: "rv-stage", "data-testid": "stage", "data-drawn": 0 });
    /** @type {Record<string, HTMLElement>} */
    const columns = {
      "": this.root,
      left: el("div", { class: "rv-left" }),
      right: el("div", { class: "rv-right" }),
    };
    for (const [name, column] of Object.entries(SLOTS)) {
      this.slots[name] = columns[column].appendChild(el("div", { class: `rv-${name}` }));
    }
    this.root.append(columns.left, columns.right);
    parent.append(this.root);
    keepKeysFree(this.root);
    this.status = new Status(this.root);
    this.clock = new Clock(() => this.paint());
    this.draft = host && new Draft(this, host);
    // The style sheet gives `color` a transition, which is how we hear of a change of theme.
    this.root.addEventListener("transitionend", (event) => {
      if (event.target === this.root) this.restyle();
    });
  }

  get scenario() {
    return this.frame.scenario;
  }

  /** Which surface is shown. Its sliders and its data do not change this. */
  get subject() {
    const { id, formula, model } = this.scenario.surface;
    return JSON.stringify([id, formula, model]);
  }

  /** The colours of figures/style.py. */
  get theme() {
    const theme = this.setup.themes[this.themeName];
    return "projector" in this.root.dataset ? { ...theme, ...theme.projector } : theme;
  }

  /** @param {{style: number}} run */
  colour(run) {
    return this.theme.runners[run.style % this.theme.runners.length];
  }

  /**
   * @param {string} key
   * @param {Record<string, string | number>} [details]
   * @returns {string}
   */
  say(key, details = {}) {
    return this.setup.words[key].replace(
      /\{(\w+)\}/g,
      (/** @type {string} */ _, /** @type {string} */ name) => details[name],
    );
  }

  /**
   * The value at a dotted path of the scenario, unanswered edits included.
   * @param {string} path
   */
  value(path) {
    /** @type {(place: any, name: string) => any} */
    const enter = (place, name) =>
      name.startsWith("#")
        ? place.find((/** @type {any} */ runner) => `#${runner.style}` === name)
        : place?.[name];
    return this.draft?.changes.get(path) ?? path.split(".").reduce(enter, this.scenario);
  }

  /**
   * Previews changes while a control is held. `release` must follow.
   * @param {import("./draft.js").Change[]} changes
   */
  drag(changes) {
    this.dragging = this.clock.held = true;
    this.draft?.edit(changes);
    // The server is now at work on the next picture, so this delays it least.
    if (performance.now() - this.#behind.since > LONGEST_LAG) this.#catchUp();
  }

  release() {
    if (!this.dragging) return;
    this.dragging = this.clock.held = false;
    this.draft?.commit();
    this.present(this.frame, false);
  }

  /**
   * Changes the scenario at one go.
   * @param {import("./draft.js").Change[]} changes
   */
  set(changes) {
    this.status.error();
    this.draft?.edit(changes);
    this.draft?.commit();
  }

  /**
   * Changes the options of a part's section for this visitor, or with none restores the page's.
   * @param {string} part
   * @param {object} [options]
   */
  setOptions(part, options) {
    if (!this.draft) return;
    if (options) this.draft.options[part] = options;
    else delete this.draft.options[part];
    this.draft.preview();
  }

  /**
   * Runs a module of stage/tasks/ on the scenario. It cancels the channel's earlier task.
   * @param {string} channel
   * @param {string} task
   * @param {object} options
   * @param {(answer: {value?: any, progress?: number, done?: boolean, error?: string}) => void} receive
   * @param {boolean} [asShown] for the scenario on screen, without the edits that are under way
   */
  task(channel, task, options, receive, asShown = false) {
    const shown = asShown ? { scenario: this.scenario, changes: [] } : {};
    this.draft?.live.ask(channel, { ...this.draft.request, ...shown, task, options }, (answer) =>
      receive(answer.lost ? { done: true, error: this.say("stage.needs_connection") } : answer),
    );
  }

  /**
   * Calls the page's handler for an event, given in `stage(on=...)`.
   * @param {string} name
   * @param {any} [value]
   */
  send(name, value) {
    this.draft?.outbox.post(name, value);
  }

  /**
   * Takes what ui/stage.py sent.
   * @param {any} data
   */
  receive(data) {
    this.#enqueue(async () => {
      this.setup = data.setup;
      const rebuilt = await this.#attachParts(data.frame);
      const current = this.draft?.confirm(data) ?? true;
      if (current || rebuilt) await this.#show(data.frame, true);
      if (data.notice) this.status.error(data.notice);
      else if (current && !this.#isSame(data.frame)) this.status.error();
      this.status.hint(data.warning ?? "");
      this.status.progress();
      this.confirmed = JSON.stringify(data.frame.scenario);
    });
  }

  /**
   * @param {any} frame
   * @param {boolean} [isNew]
   */
  present(frame, isNew = true) {
    this.#enqueue(() => this.#show(isNew ? frame : this.frame, isNew));
  }

  /** Reads the theme and the font size again, and redraws. */
  restyle() {
    if (!this.frame) return;
    this.#readStyle();
    this.present(this.frame, false);
  }

  paint() {
    if (!this.frame) return;
    this.notify("paint");
    const step = String(this.clock.step);
    if (this.root.dataset.step !== step) this.root.dataset.step = step;
  }

  /** @param {"paint" | "connection" | "dispose"} hook */
  notify(hook) {
    for (const part of this.#parts) part[hook]?.();
  }

  dispose() {
    this.clock.stop();
    this.draft?.close();
    this.#enqueue(async () => this.#detachParts());
    this.root.remove();
  }

  /** @param {any} frame */
  #isSame(frame) {
    return this.confirmed === JSON.stringify(frame.scenario);
  }

  /**
   * Plotly draws asynchronously, so frames wait their turn.
   * @param {() => Promise<void>} job
   */
  #enqueue(job) {
    this.#queue = this.#queue.then(job).catch(reportError);
  }

  /**
   * @param {any} frame
   * @param {boolean} isNew
   */
  async #show(frame, isNew) {
    this.frame = frame;
    this.clock.resize(frame.scenario.steps);
    // Tables cost the browser more than pictures do, and nobody reads them 60 times a second.
    const waiting = this.#parts.filter((part) => part.unhurried && this.dragging);
    await Promise.all(this.#parts.map((part) => waiting.includes(part) || part.frame?.()));
    this.#catchUpLater(waiting);
    const begins = this.subject !== this.#subject && this.setup.autoplay;
    this.#subject = this.subject;
    if (begins) this.clock.begin();
    else this.paint();
    if (isNew) this.root.dataset.drawn = String(++this.#drawn);
  }

  /** @param {Part[]} parts */
  #catchUpLater(parts) {
    clearTimeout(this.#behind.timer);
    this.#behind.parts = parts;
    if (parts.length) this.#behind.timer = setTimeout(() => this.#catchUp(), PAUSE);
  }

  #catchUp() {
    this.#behind.since = performance.now();
    for (const part of this.#behind.parts.splice(0)) if (this.#parts.includes(part)) part.frame?.();
    void this.root.offsetHeight; // lays them out now, and not in the next picture's frame
  }

  #readStyle() {
    const style = getComputedStyle(this.root);
    this.scale = parseFloat(style.fontSize) / 14;
    this.font = style.fontFamily;
    this.themeName = Number(style.color.match(/\d+/)?.[0]) > 128 ? "dark" : "light";
    this.root.dataset.theme = this.themeName;
  }

  /** @param {any} frame */
  async #attachParts(frame) {
    const { scripts, lang, layout } = this.setup;
    const key = JSON.stringify([scripts, lang, layout]);
    if (key === this.#partsKey) return false;
    /** @type {{attach: (stage: Stage) => Part | Part[]}[]} */
    const modules = await Promise.all(scripts.map(this.load));
    this.#detachParts();
    this.#partsKey = key;
    this.#abort = new AbortController();
    this.signal = this.#abort.signal;
    this.frame = frame;
    this.root.dataset.layout = layout;
    document.documentElement.lang = lang;
    this.status.translate((word) => this.say(word));
    this.#readStyle();
    this.#parts = modules.flatMap((module) => module.attach(this));
    return true;
  }

  #detachParts() {
    this.notify("dispose");
    this.#abort.abort();
    this.#parts = [];
    this.shared = {};
    if (this.draft) this.draft.options = {};
    for (const slot of Object.values(this.slots)) slot.replaceChildren();
  }
}
