/** Paints a sweep: medians, bands, the theory, and above the axes the runs that never finished. */

import { format } from "../dom.js";
import { paintLabels } from "../labels.js";
import { clear, paintMarker } from "../paint.js";
import { asText } from "../plotly.js";

const [MEDIAN, LOW, HIGH, THEORY] = [0, 1, 2, 3]; // in a point's `times`
const ZERO_GAP = 0.09; // between "exactly 0" and the logarithmic part, as a share of that part
const STRIP = 36; // pixels above the axes

/**
 * A control's value as a share of its range.
 * @param {{range: number[], log: boolean, has_zero: boolean}} control
 * @param {number} value
 */
function across({ range, log, has_zero: hasZero }, value) {
  if (hasZero && value === 0) return -ZERO_GAP;
  const [low, high, at] = [...range, value].map((each) => (log ? Math.log(each) : each));
  return (at - low) / (high - low);
}

/** @param {{range: number[], log: boolean, has_zero: boolean}} control */
function ticks({ range: [low, high], log, has_zero: hasZero }) {
  if (!log) {
    const rough = (high - low) / 6;
    const unit = 10 ** Math.floor(Math.log10(rough));
    const step = unit * ([1, 2, 5].find((times) => times * unit >= rough) ?? 10);
    const values = Array.from({ length: 8 }, (_, k) => (Math.ceil(low / step) + k) * step);
    return values.filter((value) => value <= high);
  }
  const [first, decades] = [Math.floor(Math.log10(low)), Math.log10(high / low)];
  const values = Array.from({ length: decades + 2 }, (_, k) => first + k)
    .filter((power) => decades < 8 || power % 2 === 0)
    .flatMap((power) => (decades < 3.5 ? [1, 3] : [1]).map((digit) => Number(`${digit}e${power}`)));
  return [...(hasZero ? [0] : []), ...values.filter((value) => value >= low && value <= high)];
}

/**
 * The least and greatest finite time of the runs.
 * @param {any} data
 */
function extent(data) {
  /** @type {number[]} */
  const times = (data?.columns.flat() ?? [])
    .flatMap((/** @type {any} */ point) => [...point.times.slice(0, THEORY)])
    .filter(Number.isFinite);
  return times.length ? [Math.max(1, Math.min(...times)), Math.max(2, ...times)] : [1, 100];
}

export class Plot {
  /** Where the points were painted. @type {{x: number, y: number, column: number, runner: number}[]} */
  spots = [];
  #axes = { subject: "", log: false, span: [0, 0], key: "" };

  /**
   * @param {import("../stage.js").Stage} stage
   * @param {import("../chart.js").Chart} chart
   */
  constructor(stage, chart) {
    this.stage = stage;
    this.chart = chart;
    this.pen = chart.layer(10);
  }

  /**
   * Whether the axes can show all the points that have arrived.
   * @param {any} data
   * @param {boolean} log
   */
  fits(data, log) {
    const [[least, most], axes] = [extent(data), this.#axes];
    const isSame = data?.subject === axes.subject && log === axes.log;
    return isSame && least >= axes.span[0] && most <= axes.span[1];
  }

  /**
   * @param {any} data
   * @param {boolean} log
   * @param {boolean} growing more points will come, so leave them room
   */
  async drawAxes(data, log, growing) {
    const { stage, chart } = this;
    const [least, most] = extent(data);
    const room = growing ? 2 : 1;
    let span = log ? [least / 1.3 / room, most * 1.3 * room] : [0, most * 1.06 * room];
    if (growing && this.fits(data, log)) span = this.#axes.span;
    const key = [data?.subject, log, span, chart.size, stage.themeName, stage.scale].join();
    if (key === this.#axes.key) return;
    this.#axes = { subject: data?.subject, log, span, key };
    const marks = data ? ticks(data.control) : [];
    const { scale } = stage;
    await chart.draw([], {
      margin: { l: 56 * scale, r: 14 * scale, t: STRIP * scale, b: 38 * scale },
      dragmode: false,
      xaxis: chart.axis(data?.control.title ?? "", {
        range: [data?.control.has_zero ? -ZERO_GAP - 0.035 : -0.03, 1.03],
        tickvals: marks.map((value) => across(data.control, value)),
        ticktext: marks.map((value) => asText(format(value, 3))),
        fixedrange: true,
      }),
      yaxis: chart.axis(stage.say("escape.sweep.steps"), {
        type: log ? "log" : "linear",
        range: log ? span.map(Math.log10) : span,
        dtick: log ? (span[1] / span[0] > 300 ? 1 : "D2") : undefined,
        tickformat: "~f",
        minorloglabels: "complete",
        fixedrange: true,
      }),
    });
  }

  /**
   * @param {any} data
   * @param {number} now the control's value in the scene
   * @param {{column: number, runner: number} | null} picked
   */
  paint(data, now, picked) {
    const { stage, pen } = this;
    const [pane] = this.chart.panes;
    const { scale, theme } = stage;
    clear(pen);
    this.spots = [];
    if (!pane || !data || data.subject !== this.#axes.subject) return;
    const strip = { ...pane, top: 0, height: pane.top - 3 * scale };
    pen.fillStyle = theme.grid;
    pen.fillRect(strip.left, strip.top, strip.width, strip.height);
    Object.assign(pen, { fillStyle: theme.muted, font: `${12.5 * scale}px ${stage.font}` });
    pen.fillText(data.censored, strip.left + 5 * scale, 13 * scale);
    const hint = stage.say("escape.sweep.hint");
    const [taken, needed] = [data.censored, hint].map(
      (text) => pen.measureText(text).width + 5 * scale,
    );
    if (taken + needed + 12 < strip.width)
      pen.fillText(hint, strip.left + strip.width - needed, 13 * scale);

    const nowX = pane.x(across(data.control, now));
    pane.clip(pen, () => {
      Object.assign(pen, { fillStyle: theme.contour }).fillRect(nowX - 0.5, 0, 1, 1e4);
      pen.fillStyle = theme.muted;
      pen.fillText(stage.say("escape.sweep.now"), nowX + 3, pane.top + 13 * scale);
      for (const runner of stage.frame.runs.keys()) this.#paintLines(data, runner);
    });
    const labels = [...stage.frame.runs.keys()].flatMap((runner) =>
      this.#paintPoints(data, runner),
    );
    paintLabels(stage, pen, pane, labels);
    const spot = this.spots.find((s) => s.column === picked?.column && s.runner === picked.runner);
    if (spot) paintMarker(pen, "circle-open", spot.x, spot.y, 8 * scale, theme.ink, "");
  }

  /**
   * A time that is beyond the axes gets a pixel just beyond them.
   * @param {number} time
   */
  #y(time) {
    const [pane] = this.chart.panes;
    const y = pane.y(this.#axes.log ? Math.log10(Math.max(time, this.#axes.span[0])) : time);
    return time === Infinity ? pane.top - 2 : y;
  }

  /**
   * A runner's points from left to right, in stretches without a gap.
   * @param {any} data
   * @param {number} runner
   * @param {(times: Float64Array) => boolean} exists
   */
  #stretches(data, runner, exists) {
    /** @type {{x: number, times: Float64Array}[][]} */
    const stretches = [[]];
    for (const [column, points] of data.columns.entries()) {
      const [value, times] = [data.values[column], points?.[runner]?.times];
      const isThere = times && exists(times);
      if (isThere)
        stretches.at(-1)?.push({ x: this.chart.panes[0].x(across(data.control, value)), times });
      if (!isThere || (data.control.has_zero && !value)) stretches.push([]);
    }
    return stretches.filter((stretch) => stretch.length);
  }

  /**
   * @param {any} data
   * @param {number} runner
   */
  #paintLines(data, runner) {
    const { stage, pen } = this;
    const colour = stage.colour(stage.frame.runs[runner]);
    /** @type {(which: number) => {x: number, times: Float64Array}[][]} */
    const finite = (which) =>
      this.#stretches(data, runner, (times) => Number.isFinite(times[which]));
    Object.assign(pen, { fillStyle: colour, globalAlpha: 0.16, lineJoin: "round" });
    for (const stretch of finite(LOW)) {
      const half = 3 * stage.scale; // a point alone gets a bar
      const wide = stretch[1]
        ? stretch
        : [-half, half].map((by) => ({ ...stretch[0], x: stretch[0].x + by }));
      pen.beginPath();
      for (const { x, times } of wide) pen.lineTo(x, this.#y(times[LOW]));
      for (const { x, times } of wide.toReversed()) pen.lineTo(x, this.#y(times[HIGH]));
      pen.fill();
    }
    pen.globalAlpha = 1;
    for (const which of [MEDIAN, THEORY]) {
      pen.strokeStyle = which === THEORY ? stage.theme.ink : colour;
      pen.lineWidth = (which === THEORY ? 1.3 : 2.4) * stage.scale;
      pen.setLineDash(which === THEORY ? [5 * stage.scale, 4 * stage.scale] : []);
      for (const stretch of finite(which)) {
        pen.beginPath();
        for (const { x, times } of stretch) pen.lineTo(x, this.#y(times[which]));
        pen.stroke();
      }
    }
    pen.setLineDash([]);
  }

  /**
   * @param {any} data
   * @param {number} runner
   * @returns {import("../labels.js").Label[]}
   */
  #paintPoints(data, runner) {
    const { stage, pen } = this;
    const { scale, frame } = stage;
    const [[pane], run] = [this.chart.panes, frame.runs[runner]];
    const colour = stage.colour(run);
    // In the strip, the runners of one column stand side by side.
    const room = (0.85 * pane.width) / data.values.length / frame.runs.length;
    const shown = [];
    for (const [column, points] of data.columns.entries()) {
      if (!points?.[runner]) continue;
      const { times, unfinished } = points[runner];
      const x = pane.x(across(data.control, data.values[column]));
      const spread = Math.min(8 * scale, data.control.has_zero && !column ? 1.8 * room : room);
      const above = {
        x: x + spread * (runner - (frame.runs.length - 1) / 2),
        y: pane.top - 11 * scale,
      };
      const finishes = Number.isFinite(times[MEDIAN]);
      if (unfinished) {
        const symbol = finishes ? `${run.marker}-open` : run.marker;
        paintMarker(pen, symbol, above.x, above.y, 3 * scale, colour, "transparent");
        this.spots.push({ ...above, column, runner });
      }
      const y = this.#y(times[MEDIAN]);
      if (!finishes || !pane.holds(x, y)) continue;
      paintMarker(pen, run.marker, x, y, 3 * scale, colour, "transparent");
      this.spots.push({ x, y, column, runner });
      shown.push({ x, y: y - 2 * scale, text: run.label, colour });
    }
    const share = 0.12 + (0.6 * runner) / frame.runs.length; // each name gets a place of its own
    return shown.slice(Math.floor(share * shown.length)).slice(0, 1);
  }
}
