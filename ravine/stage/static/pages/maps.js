/** The maps page: its settings, and the stream of pictures from tasks/map.py. */

import { Chart, whenWanted } from "../chart.js";
import { ControlGroup } from "../controls.js";
import { el } from "../dom.js";
import { figureOf } from "./maps_figure.js";
import { Legend } from "./maps_legend.js";
import { bitmap, paintMaps } from "./maps_paint.js";
import { Probe } from "./maps_probe.js";
import { Titles } from "./maps_titles.js";

const CONNECTING = 1500; // ms that a page which has just opened may take to get its socket
const SAVE_DELAY = 400; // ms; each save is an entry in the browser's history

/** Other parts and tests reach it as `shared.maps`. */
export class Maps {
  /** @type {any} the latest answer, with a picture for each pane */
  answer = null;
  /** @type {any[]} theory's marks for each pane */
  overlays = [];
  /** @type {any} settings that the page has not taken over yet */
  #local = null;
  #asked = { work: "", shape: "", answered: true, failed: false, told: false };
  #drawn = { axes: "", subject: "", painted: "" };
  #received = 0;
  #saveTimer = 0;
  #drawing = Promise.resolve();

  /** @param {import("../stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.chart = new Chart(stage, stage.say("maps.picture"), {
      resized: () => this.#draw(),
      zoomed: () => this.#zoomed(),
    });
    this.pen = this.chart.layer(1);
    this.setStale = whenWanted(stage, this.chart, () => this.#draw(true));
    this.controls = new ControlGroup(stage, ({ path }) => this.#setting(path));
    /** @type {(key: string, patch: object) => HTMLElement} */
    const button = (key, patch) =>
      el("button", { type: "button", click: () => this.change(patch) }, stage.say(key));
    this.unzoom = button("stage.reset_zoom", { zoom: null });
    this.showAll = button("maps.show_all", { only: null });
    this.titles = new Titles(this);
    this.progress = el("progress", { max: 1, "aria-label": stage.say("maps.progress") });
    this.legend = new Legend(this);
    this.probe = new Probe(this);
    this.chart.bar.append(this.controls.element, this.showAll, this.unzoom);
    this.chart.area.append(this.titles.element, this.progress);
    this.chart.element.append(this.legend.element);
    this.chart.element.classList.add("rv-maps");
    stage.slots.side.append(this.chart.element);
    stage.shared.maps = this;
  }

  /** What sections/maps.py built. */
  get section() {
    return this.stage.frame.maps;
  }

  get settings() {
    return this.#local ?? this.section.settings;
  }

  get isCurve() {
    return this.section.extent?.length === 2;
  }

  /** The part of the axes that is in view. @returns {number[]} */
  get range() {
    const { zoom } = this.settings;
    return zoom?.length === this.section.home.length ? zoom : this.section.home;
  }

  get palette() {
    return /** @type {string[]} */ (this.section.palettes[this.stage.themeName]);
  }

  /** @param {any} pane one of `section.panes` */
  run(pane) {
    return this.stage.frame.runs[pane.runner];
  }

  /** @param {object} patch */
  change(patch) {
    this.#local = { ...this.settings, ...patch };
    this.stage.setOptions("maps", this.#local);
    clearTimeout(this.#saveTimer);
    const delay = this.stage.draft?.live.open ? SAVE_DELAY : 0;
    this.#saveTimer = setTimeout(() => this.stage.send("map_settings", this.settings), delay);
  }

  /**
   * For the scenario on screen, because later edits may have other panes.
   * @param {string} task also its channel
   * @param {object} options
   * @param {(answer: any) => void} receive
   */
  task(task, options, receive) {
    this.stage.task(task, task, options, receive, true);
  }

  async frame() {
    const { stage, section } = this;
    const inPage = stage.setup.parts.maps;
    const isSaved = (/** @type {string} */ name) => `${inPage[name]}` === `${this.#local[name]}`;
    if (this.#local && Object.keys(inPage).every(isSaved)) {
      this.#local = null;
      stage.setOptions("maps");
    }
    if (stage.clock.position < stage.clock.steps) stage.clock.seek(stage.clock.steps);
    const { subject } = this.#drawn;
    this.#drawn.subject = section.subject;
    if (subject && subject !== section.subject && this.settings.zoom) this.change({ zoom: null });
    this.controls.show(section.controls);
    this.unzoom.hidden = !section.settings.zoom;
    this.showAll.hidden = !(section.can_enlarge && section.panes.length === 1);
    this.chart.area.hidden = !section.panes.length;
    this.#ask();
    await this.#show();
  }

  paint() {
    const { section, chart } = this;
    if (!section.panes.length || !chart.panes.length) return;
    const looks = section.panes.map((/** @type {any} */ pane) => [pane, this.run(pane).style]);
    const key = JSON.stringify([chart.version, this.#received, looks]);
    if (key !== this.#drawn.painted) {
      this.#drawn.painted = key;
      paintMaps(this);
      this.titles.place();
    }
    this.probe.paint();
  }

  connection() {
    if (!this.stage.draft?.live.open || !this.#asked.failed) return;
    if (this.#asked.told) this.stage.status.error();
    this.#asked.work = "";
    this.#ask();
  }

  dispose() {
    clearTimeout(this.#saveTimer);
    for (const task of ["map", "map_cell"]) this.stage.draft?.live.cancel(task);
    this.chart.dispose();
  }

  /** @param {string} name */
  #setting(name) {
    /** @param {any} value */
    const set = (value) => this.change({ [name]: name === "resolution" ? +value : (value ?? "") });
    const get = () => {
      const value =
        this.#local?.[name] === this.section.settings[name] ? null : this.#local?.[name];
      const shown = value ?? this.section.shown[name] ?? this.settings[name];
      return name === "resolution" ? String(shown) : shown;
    };
    return { get, set, drag: set, release() {} };
  }

  /** During a drag each request gets its first picture out before the next one cancels it. */
  #ask() {
    const { stage, section } = this;
    const { work = "", subject, panes } = section;
    const shape = JSON.stringify([subject, panes.map((/** @type {any} */ pane) => pane.runner)]);
    if (shape !== this.#asked.shape) {
      [this.answer, this.overlays] = [null, []];
      this.probe.point(null);
    } else if (work === this.#asked.work || (!this.#asked.answered && stage.dragging)) return;
    const asked = { work, shape, answered: false, failed: false, told: false };
    this.#asked = asked;
    this.#showProgress(panes.length ? 0 : 1);
    this.task("map", section.settings, ({ value, error, done }) => {
      if (error) {
        const tell = () => {
          asked.told = this.#asked === asked && !stage.signal.aborted;
          if (asked.told) stage.status.error(error);
        };
        asked.failed = this.progress.hidden = true;
        setTimeout(tell, stage.draft?.live.open ? 0 : CONNECTING);
      }
      if (value) this.#take(value);
      asked.answered ||= Boolean(done || value?.overlays);
      if (asked.answered && !error) this.#ask();
    });
  }

  /** @param {any} value */
  #take(value) {
    if (value.overlays) {
      this.overlays = value.overlays;
      this.probe.renew();
    } else {
      const pictures = Object.assign([...(this.answer?.pictures ?? [])], value.pictures);
      this.answer = { ...value, pictures };
      this.#showProgress(value.share);
    }
    this.#received++;
    this.#show();
  }

  /** @param {number} share */
  #showProgress(share) {
    this.progress.value = share;
    this.progress.hidden = share === 1;
    this.chart.element.dataset.done = String(share === 1);
  }

  async #show() {
    const { stage, section } = this;
    this.legend.show();
    if (!section.panes.length) return;
    const names = section.panes.map((/** @type {any} */ pane) => pane.title);
    const ruler = this.isCurve && this.answer?.ruler;
    const { titles, ticks, home } = section;
    const axes = JSON.stringify([
      titles,
      ticks,
      home,
      this.range,
      names,
      ruler,
      stage.themeName,
      stage.scale,
    ]);
    // Ticks that belong to an earlier zoom would pull the view back to it.
    if (axes !== this.#drawn.axes && `${section.settings.zoom}` === `${this.settings.zoom}`) {
      this.#drawn.axes = axes;
      await this.#draw();
    } else this.paint();
    this.setStale(this.answer?.share === 1);
  }

  /** @param {boolean} [withCopies] for Plotly's image download */
  #draw(withCopies = false) {
    if (withCopies) this.setStale(false);
    const draw = async () => {
      if (!this.section.panes.length || this.stage.signal.aborted) return;
      const { traces, layout } = figureOf(
        this,
        withCopies ? (picture) => bitmap(this, picture) : null,
      );
      await this.chart.draw(traces, layout);
      this.chart.resetsTo(this.section.home ?? []);
      this.paint();
    };
    this.#drawing = this.#drawing.then(draw).catch(reportError);
    return this.#drawing;
  }

  #zoomed() {
    const { home } = this.section;
    const range = this.chart.panes[0].range.slice(0, home.length);
    /** @type {(edges: number[], k: number) => number} */
    const span = (edges, k) => edges[k | 1] - edges[k & 2];
    /** @param {number[]} other */
    const equals = (other) =>
      range.every((edge, k) => Math.abs(edge - other[k]) < 1e-3 * span(other, k));
    if (equals(this.range)) return;
    // No more digits than a pixel resolves, for the sake of the address.
    const zoom = range.map((edge, k) => {
      const digits = 3 - Math.floor(Math.log10(span(range, k)));
      return Number(edge.toFixed(Math.min(100, Math.max(0, digits))));
    });
    this.change({ zoom: equals(home) ? null : zoom });
  }
}

/** @param {import("../stage.js").Stage} stage */
export function attach(stage) {
  return new Maps(stage);
}
