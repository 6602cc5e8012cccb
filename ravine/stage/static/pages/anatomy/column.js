/** All that is shown of one runner. */

import { el, format, setText } from "../../dom.js";
import { framing } from "./camera.js";
import { CloseUp, MARGIN } from "./close_up.js";
import { heading } from "./heading.js";
import { HistoryPlot, TrialPlot } from "./plots.js";
import { Sheet } from "./sheet.js";
import { Worked } from "./worked.js";

/** @typedef {import("./moment.js").Moment} Moment */

export class Column {
  /** What the close-up shows, in offsets from where the step began. */
  range = [0, 1, 0, 1];
  #scale = el("span");
  #step = el("b");
  #key = el("div", { class: "rv-key" });
  #notice = el("p", { class: "rv-notice" });
  #strip = el("div", { class: "rv-histories" });
  /** @type {HistoryPlot[]} */
  #plots = [];

  /**
   * @param {import("../../stage.js").Stage} stage
   * @param {number} side
   * @param {SVGElement} ground it lies under the close-up
   * @param {() => void} resized
   */
  constructor(stage, side, ground, resized) {
    this.stage = stage;
    this.heading = heading(stage, side);
    let width = 0;
    this.sheet = new Sheet("", () => {
      if (width !== this.sheet.width) requestAnimationFrame(() => this.worked.fit());
      width = this.sheet.width;
      resized();
    });
    this.worked = new Worked(stage);
    this.trials = new TrialPlot(stage);
    this.#strip.append(this.trials.element);
    const legend = el("div", { class: "rv-scale" }, this.#step, this.#scale);
    this.element = el(
      "section",
      { class: "rv-column", "data-testid": "anatomy-column" },
      this.heading.element,
      el(
        "div",
        { class: "rv-close-up" },
        ground,
        this.#key,
        this.sheet.element,
        legend,
        this.#notice,
      ),
      this.worked.sum,
      this.worked.equation,
      this.#strip,
    );
  }

  /** @param {Moment} moment */
  framing(moment) {
    const margins = 2 * MARGIN * this.stage.scale;
    const { width, height } = this.sheet;
    return framing(
      moment,
      [width - 1.6 * margins, height - margins].map((room) => Math.max(room, 40)),
    );
  }

  /**
   * @param {Moment} moment
   * @param {any} runner its entry in `frame.runs`
   * @param {Record<string, string>} colours of the parts
   */
  describe(moment, runner, colours) {
    const { stage } = this;
    this.element.dataset.step = String(moment.step);
    this.sheet.element.ariaLabel = stage.say("anatomy.close_up", { name: runner.label });
    this.worked.equation.ariaLabel = stage.say("anatomy.equation", { name: runner.label });
    this.worked.show(moment);
    setText(this.#step, stage.say("anatomy.step", { step: moment.step }));
    const keys = [
      "descent",
      ...(moment.shape("scaling") ? ["scaling"] : []),
      ...(moment.run.trials ? ["trials"] : []),
    ];
    if (this.#key.dataset.keys !== String(keys)) {
      this.#key.dataset.keys = String(keys);
      this.#key.replaceChildren(
        ...keys.map((key) => el("span", { "data-mark": key }, stage.say(`anatomy.key.${key}`))),
      );
    }
    const notice = noticeOf(moment);
    setText(this.#notice, notice && stage.say(`anatomy.${notice}`, { step: moment.step }));

    /** @type {any[]} */
    const plots = moment.run.plots;
    for (const plot of this.#plots.splice(plots.length)) plot.element.remove();
    for (const [index, plot] of plots.entries()) {
      if (!this.#plots[index])
        this.#strip.append((this.#plots[index] = new HistoryPlot(stage)).element);
      const axes = plot.lines.length > 1 ? stage.frame.landscape.variables : [""];
      const values = moment.of(plot.values);
      const texts = axes.map((/** @type {string} */ axis, /** @type {number} */ k) =>
        `${axis} ${format(values[k], 3)}`.trim(),
      );
      const inks = [stage.colour(runner), stage.theme.muted].slice(0, axes.length);
      this.#plots[index].show(plot, inks, texts, moment.step);
    }
    this.trials.element.hidden = !moment.run.trials;
    if (moment.run.trials) this.trials.show(moment, colours.rate);
  }

  /**
   * @param {number[]} middle
   * @param {number} scale pixels a unit
   * @param {string} magnification
   */
  aim([x, y], scale, magnification) {
    const [across, up] = [this.sheet.width, this.sheet.height].map((side) => side / 2 / scale);
    this.range = [x - across, x + across, y - up, y + up];
    setText(this.#scale, magnification);
  }

  /**
   * @param {Moment} moment
   * @param {any} runner
   * @param {Record<string, string>} colours
   */
  paint(moment, runner, colours) {
    const { sheet } = this;
    if (!sheet.width || !sheet.height) return;
    this.pane = sheet.pane(this.range);
    new CloseUp(this.stage, sheet.blank(), this.pane, colours).paint(moment, runner);
  }
}

/**
 * What the picture alone would not say.
 * @param {Moment} moment
 */
function noticeOf(moment) {
  if (moment.hasEnded) return "ended";
  if (!moment.step) return "at_start";
  if (!moment.isExact) return "sampled";
  if (moment.arrows.length < Object.keys(moment.run.arrows).length) return "overflow";
  if (!moment.shape("adds_up")?.[0]) return "rounding";
  return moment.shape("step_length")?.[0] === 0 ? "still" : "";
}
