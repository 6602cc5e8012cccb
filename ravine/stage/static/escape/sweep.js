/** Escape time against one control. The points are streamed from tasks/escape.py. */

import { Chart } from "../chart.js";
import { el, setText } from "../dom.js";
import { Plot } from "./plot.js";

const NEAR = 22; // pixels from a point that still pick it

export class Sweep {
  /** @type {{values: number[], censored: string, note: string, control: any, columns: any[][]} | null} */
  data = null;
  /** @type {{column: number, runner: number} | null} */
  picked = null;
  #control = "";
  #asked = "";
  #busy = false;
  #error = "";
  #names = "";
  /** @type {Map<string, boolean>} whether the time axis is logarithmic, by control */
  #log = new Map();
  /** @type {[string, number][] | null} the changes of a run that is to play when it arrives */
  #toPlay = null;
  #stale = true;

  /** @param {import("../stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    const chart = new Chart(stage, stage.say("escape.sweep.chart"), {
      resized: () => this.#draw(),
    });
    this.chart = chart;
    this.plot = new Plot(stage, chart);
    this.measure = el(
      "select",
      { "aria-label": stage.say("escape.sweep.measure"), change: () => this.#ask() },
      ...["escape", "minimum"].map((value) =>
        el("option", { value }, stage.say(`escape.sweep.${value}`)),
      ),
    );
    this.choices = el("span", { class: "rv-controls" });
    const flip = () => {
      this.#log.set(this.#control, !this.#isLog);
      this.#draw();
    };
    this.logButton = el("button", { type: "button", click: flip }, stage.say("stage.log_axis"));
    const against = el("span", { class: "rv-label" }, stage.say("escape.sweep.against"));
    chart.bar.append(this.measure, against, this.choices, this.logButton);
    this.readout = el("p", { class: "rv-sweep-readout", "aria-live": "polite" });
    this.note = el("p", { class: "rv-sweep-note" });
    chart.element.classList.add("rv-sweep");
    chart.element.append(el("div", { class: "rv-sweep-words" }, this.note, this.readout));
    stage.shared.sweep = this;

    const { area } = chart;
    area.tabIndex = 0;
    area.addEventListener("pointermove", (event) => this.#pick(this.#nearest(event)));
    area.addEventListener("pointerleave", () => this.#pick(null));
    area.addEventListener("blur", () => this.#pick(null));
    area.addEventListener("click", (event) => {
      this.#pick(this.#nearest(event));
      this.#play();
    });
    area.addEventListener("keydown", (event) => this.#pressed(event));
  }

  /** @returns {any} the chosen one of the section's `sweeps` */
  get control() {
    return this.stage.frame.escape.sweeps?.find(
      (/** @type {any} */ { id }) => id === this.#control,
    );
  }

  /** Time grows with the logarithm of the distance, which a linear time axis shows as a line. */
  get #isLog() {
    return this.#log.get(this.#control) ?? this.#control !== "distance";
  }

  async frame() {
    const { stage } = this;
    /** @type {any[]} */
    const sweeps = stage.frame.escape.sweeps ?? [];
    if (!this.control) this.#control = sweeps[0]?.id ?? "";
    const names = JSON.stringify(sweeps.map(({ id, name }) => [id, name]));
    if (names !== this.#names) {
      this.#names = names;
      this.data = null;
      this.choices.replaceChildren(...sweeps.map(({ id, name }) => this.#choice(id, name)));
    }
    if (this.data?.columns.some((points) => points.length !== stage.frame.runs.length))
      this.data = null;
    /** @type {(path: string) => any} */
    const shown = (path) => path.split(".").reduce((place, name) => place?.[name], stage.scenario);
    if (this.#toPlay?.every(([path, value]) => shown(path) === value)) {
      this.#toPlay = null;
      stage.clock.begin();
    }
    this.#ask();
    this.#stale = true;
    if (!stage.dragging) await this.#draw();
  }

  paint() {
    if (!this.#stale) return;
    this.#stale = false;
    const point = this.picked && this.data?.columns[this.picked.column]?.[this.picked.runner];
    setText(this.readout, this.#error || point?.text || "");
    this.readout.classList.toggle("rv-failed", Boolean(this.#error));
    const hasGaps = this.data?.columns.flat().some(({ times }) => Number.isNaN(times[0]));
    const gaps = hasGaps ? ` ${this.stage.say("escape.gaps")}` : "";
    setText(this.note, (this.data?.note ?? "") + gaps);
    const now = this.data?.control.id === this.#control ? this.control?.value : NaN;
    this.plot.paint(this.data, now, point ? this.picked : null);
  }

  reconnected() {
    if (!this.#error || !this.stage.draft?.live.open) return;
    this.#asked = "";
    this.#ask();
  }

  /**
   * @param {string} id
   * @param {string} name
   */
  #choice(id, name) {
    const click = () => {
      this.#control = id;
      this.#ask();
    };
    return el("button", { type: "button", "data-control": id, click }, name);
  }

  /** A newer sweep cancels the one under way. */
  #ask() {
    const { stage, control } = this;
    for (const button of this.choices.querySelectorAll("button"))
      button.ariaPressed = String(button.dataset.control === this.#control);
    const wanted = control ? `${control.key} ${this.measure.value}` : "";
    // During a drag each sweep may finish, or only its first points would ever move.
    if (wanted === this.#asked || (this.#busy && stage.dragging)) return;
    this.#asked = wanted;
    this.#setBusy(Boolean(control));
    if (!control) return stage.draft?.live.cancel("sweep");
    const options = { control: control.id, measure: this.measure.value };
    const subject = JSON.stringify([
      options,
      stage.scenario.surface.id,
      stage.scenario.surface.formula,
    ]);
    stage.task("sweep", "escape", options, ({ value, done, error }) => {
      if (stage.signal.aborted || !(value || done)) return;
      this.#error = error ?? "";
      if (error) this.data = null;
      else if (value?.values) {
        // Old points stay until new ones replace them, if they are points of the same thing.
        const before = /** @type {any} */ (this.data);
        const columns =
          before?.subject === subject ? before.columns.slice(0, value.values.length) : [];
        this.data = { ...value, subject, control, columns };
      } else if (value && this.data) this.data.columns[value.index] = value.points;
      this.#stale = true;
      if (done) this.#setBusy(false);
      if (!stage.dragging && (done || !this.plot.fits(this.data, this.#isLog))) this.#draw();
      else requestAnimationFrame(() => this.paint());
      if (done) this.#ask();
    });
  }

  /** @param {boolean} busy */
  #setBusy(busy) {
    this.#busy = busy;
    this.chart.area.ariaBusy = String(busy);
  }

  async #draw() {
    if (this.stage.signal.aborted) return;
    this.logButton.ariaPressed = String(this.#isLog);
    await this.plot.drawAxes(this.data, this.#isLog, this.#busy);
    this.#stale = true;
    this.paint();
  }

  /** @param {MouseEvent} event */
  #nearest(event) {
    const [x, y] = this.chart.pixel(event);
    let [best, least] = [/** @type {Sweep["picked"]} */ (null), NEAR * this.stage.scale];
    for (const spot of this.plot.spots) {
      const gap = Math.hypot(spot.x - x, spot.y - y);
      if (gap < least) [best, least] = [spot, gap];
    }
    return best;
  }

  /** @param {Sweep["picked"]} picked */
  #pick(picked) {
    if (picked?.column === this.picked?.column && picked?.runner === this.picked?.runner) return;
    this.picked = picked;
    this.chart.area.classList.toggle("rv-picked", Boolean(picked));
    this.#stale = true;
    this.paint();
  }

  #play() {
    const point = this.picked && this.data?.columns[this.picked.column]?.[this.picked.runner];
    if (!point) return;
    this.#toPlay = point.changes;
    this.stage.set(point.changes);
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[
      event.key
    ];
    const columns = this.data?.columns ?? [];
    if (!columns.length || !(move || event.key === "Enter")) return;
    event.preventDefault();
    if (!move) return this.#play();
    /** @type {(index: number, count: number) => number} */
    const wrapped = (index, count) => (index + count) % count;
    const { column, runner } = this.picked ?? { column: -move[0], runner: -move[1] };
    this.#pick({
      column: wrapped(column + move[0], columns.length),
      runner: wrapped(runner + move[1], columns[0].length),
    });
  }
}
