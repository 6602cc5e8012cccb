/** Small plots over time, with a cursor at the step shown. Pressing one goes to that step. */

import { el, format, onDrag, setText } from "../../dom.js";
import { strokeLine } from "../../lines.js";
import { paintMarker } from "../../paint.js";
import { Sheet } from "./sheet.js";
import { typeset } from "./worked.js";

/** @typedef {import("../../stage.js").Stage} Stage */

const INSET = 3; // pixels

/**
 * Writes an axis's ends in the right-hand corners.
 * @param {Stage} stage
 * @param {Sheet} sheet
 * @param {string[]} ends the top one first
 */
function paintEnds(stage, { pen, width, height }, ends) {
  const size = 11 * stage.scale;
  Object.assign(pen, { font: `${size}px ${stage.font}`, textAlign: "right" });
  for (const [index, y] of [size, height - INSET].entries()) {
    pen.fillStyle = `${stage.theme.paper}d0`;
    pen.fillRect(width, y + 2, -pen.measureText(ends[index]).width - 2 * INSET, -size - 1);
    pen.fillStyle = stage.theme.muted;
    pen.fillText(ends[index], width - INSET, y);
  }
}

export class HistoryPlot {
  #title = el("div");
  #readout = el("div", { class: "rv-values" });
  #cursor = el("i", { class: "rv-cursor" });
  #heading = "";
  #key = "";
  /** @type {{plot: any, colours: string[]} | undefined} */
  #shown;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.sheet = new Sheet("", () => this.#draw());
    const area = this.sheet.element;
    area.append(this.#cursor);
    this.element = el("div", { class: "rv-history" }, this.#title, this.#readout, area);
    /** @param {PointerEvent} event */
    const seek = (event) => {
      const share =
        (event.clientX - area.getBoundingClientRect().left - INSET) /
        (this.sheet.width - 2 * INSET);
      stage.clock.seek(Math.max(1, Math.round(share * stage.clock.steps)));
    };
    area.addEventListener("pointerdown", seek);
    onDrag(area, seek, () => {});
  }

  /**
   * @param {any} plot from anatomy/histories.py
   * @param {string[]} colours one for each line
   * @param {string[]} texts each line's value at the cursor
   * @param {number} step
   */
  show(plot, colours, texts, step) {
    const { stage } = this;
    const heading = [colours, plot.title, plot.symbol, plot.is_log].join();
    if (heading !== this.#heading) {
      this.#heading = heading;
      this.#title.replaceChildren(
        `${plot.title} `,
        plot.symbol ? typeset(plot.symbol) : "",
        plot.is_log ? el("small", {}, ` ${stage.say("anatomy.log")}`) : "",
      );
      this.sheet.element.ariaLabel = this.#title.title = this.#title.textContent ?? "";
      this.#readout.replaceChildren(...colours.map((c) => el("span", { style: `color:${c}` })));
    }
    const key = [colours, stage.scale, stage.clock.steps, stage.themeName].join();
    if (plot !== this.#shown?.plot || key !== this.#key) {
      [this.#shown, this.#key] = [{ plot, colours }, key];
      this.#draw();
    }
    for (const [index, text] of texts.entries()) setText(this.#readout.children[index], text);
    const share = step / (stage.clock.steps || 1);
    this.#cursor.style.left = `calc(${INSET}px + ${share} * (100% - ${2 * INSET}px))`;
  }

  #draw() {
    const { stage, sheet } = this;
    if (!this.#shown || !sheet.width) return;
    const { plot, colours } = this.#shown;
    const [pen, pane] = [sheet.blank(), sheet.pane([0, stage.clock.steps || 1, 0, 1], INSET)];
    if (plot.zero !== null) {
      pen.fillStyle = stage.theme.contour;
      pen.fillRect(0, Math.round(pane.y(plot.zero)), sheet.width, 0.5);
    }
    pen.lineJoin = "bevel";
    for (const [index, line] of [...plot.lines.entries()].reverse()) {
      Object.assign(pen, {
        strokeStyle: colours[index],
        lineWidth: (index ? 1.2 : 1.7) * stage.scale,
      });
      if (line.x.length) strokeLine(pen, pane, line);
    }

    paintEnds(stage, sheet, [format(plot.high, 2), format(plot.low, 2)]);
  }
}

/** The loss at each trial of one line search, against α. */
export class TrialPlot {
  #title = el("div");
  #readout = el("div", { class: "rv-values" });
  /** @type {{alpha: number, loss: number}[]} */
  #trials = [];
  #colour = "";

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.sheet = new Sheet("", () => this.#draw());
    this.element = el(
      "div",
      { class: "rv-history rv-trials" },
      this.#title,
      this.#readout,
      this.sheet.element,
    );
  }

  /**
   * @param {import("./moment.js").Moment} moment
   * @param {string} colour
   */
  show(moment, colour) {
    const { trials } = moment;
    const start = { alpha: 0, loss: moment.shape("loss")?.[0] ?? NaN };
    [this.#trials, this.#colour] = [[start, ...trials], colour];
    const title = this.stage.say("anatomy.plot.trials", { count: trials.length });
    setText(this.#title, (this.sheet.element.ariaLabel = title));
    const alphas = trials.map(({ alpha }) => format(alpha, 3)).join(", ");
    setText(this.#readout, (this.#readout.title = alphas && `α = ${alphas}`));
    this.#draw();
  }

  #draw() {
    const { stage, sheet } = this;
    const pen = sheet.blank();
    const known = this.#trials.filter(({ loss }) => Number.isFinite(loss));
    if (!known.length) return;
    const losses = known.map(({ loss }) => loss);
    const [low, high] = [Math.min(...losses), Math.max(...losses)];
    const furthest = Math.max(...known.map(({ alpha }) => alpha));
    const pane = sheet.pane([0, 1.4 * furthest || 1, 0, 1], 7 * stage.scale);
    for (const trial of known) {
      const [x, y] = [pane.x(trial.alpha), pane.y((trial.loss - low) / (high - low) || 0)];
      paintMarker(
        pen,
        trial.alpha ? "circle" : "circle-open",
        x,
        y,
        3.5 * stage.scale,
        this.#colour,
        stage.theme.paper,
      );
    }
    paintEnds(stage, sheet, [format(high, 3), format(low, 3)]);
  }
}
