/** Pointing at a cell, by mouse, touch or keys: its run is previewed, and a click opens it. */

import { el, format } from "../dom.js";
import { pixelOf, strokeLine } from "../lines.js";
import { clear, paintMarker, swatch } from "../paint.js";
import { paintCross, paintRing } from "./maps_paint.js";

/** @typedef {{pane: number, column: number, row: number}} Cell */

const MOST_PREVIEWS = 4;
const DOUBLE_CLICK = 300; // ms
/** @type {Record<string, number[]>} */
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": 0.5, "=": 0.5, "-": 2 };
const FINEST = 1e-11; // of a coordinate: in a narrower zoom, cells could not be told apart

export class Probe {
  /** @type {Cell | null} */
  cell = null;
  /** @type {{values: number[], runs: any[]} | null} from tasks/map_cell.py */
  preview = null;
  #asking = false;
  #outdated = false;

  /** @param {import("./maps.js").Maps} maps */
  constructor(maps) {
    const { stage, chart } = maps;
    this.maps = maps;
    this.cursor = chart.layer(30);
    /** @type {import("../chart.js").Chart} */
    this.landscape = stage.shared.landscape;
    this.paths = this.landscape.layer(45);
    this.readout = el("div", { class: "rv-map-readout", role: "status" });
    this.landscape.element.append(this.readout);
    this.landscape.bar.prepend(
      el("span", { class: "rv-caption rv-map-hint" }, stage.say("maps.hint")),
    );

    const { area } = chart;
    Object.assign(area, { tabIndex: 0, role: "application" });
    area.addEventListener("keydown", (event) => event.target === area && this.#press(event));
    area.addEventListener("blur", () => area.matches(":hover") || this.point(null));
    area.addEventListener("pointermove", (event) => event.buttons || this.point(this.#at(event)));
    area.addEventListener(
      "pointerleave",
      (event) => event.pointerType === "touch" || this.point(null),
    );
    this.#followClicks();
  }

  /** @param {Cell | null} cell */
  point(cell) {
    if (JSON.stringify(cell) === JSON.stringify(this.cell)) return;
    this.cell = cell;
    if (cell) this.#ask();
    else this.#show(null);
    this.maps.legend.show();
    this.paint();
  }

  /** The map has new cells, so the one pointed at is another run. */
  renew() {
    if (this.cell) this.#ask();
  }

  paint() {
    const { maps, cursor, paths, preview, cell } = this;
    const { stage, answer, chart } = maps;
    clear(cursor);
    clear(paths);
    if (!cell || !answer) return;
    const [x, y] = this.#place(cell);
    for (const [index, pane] of chart.panes.entries()) {
      pane.clip(cursor, () => {
        cursor.fillStyle = stage.theme.muted;
        if (!maps.isCurve) paintCross(cursor, pane.x(x), pane.y(y), 6 * stage.scale);
        else if (index) paintCross(cursor, pane.x(x), pane.y(cell.pane + 0.5), 5 * stage.scale);
        else cursor.fillRect(pane.x(x) - 0.5, pane.top, 1, pane.height);
      });
    }
    for (const pane of preview ? this.landscape.panes : []) {
      pane.clip(paths, () => {
        for (const line of this.#previewed().toReversed()) {
          const run = stage.frame.runs[line.runner];
          const isPointed = line.runner === maps.section.panes[cell.pane]?.runner;
          Object.assign(paths, { strokeStyle: stage.colour(run), lineJoin: "bevel" });
          Object.assign(paths, {
            lineWidth: (isPointed ? 2.2 : 1.2) * stage.scale,
            globalAlpha: isPointed ? 1 : 0.6,
          });
          strokeLine(paths, pane, line);
          const end = pixelOf(pane, line, line.x.length - 1);
          paintMarker(
            paths,
            run.marker,
            ...end,
            5 * stage.scale,
            stage.colour(run),
            stage.theme.paper,
          );
          if (isPointed) paintRing(paths, ...pixelOf(pane, line, 0), 5 * stage.scale);
        }
      });
    }
  }

  /** The previewed runs, with the one pointed at first. */
  #previewed() {
    const { runner } = this.maps.section.panes[this.cell?.pane ?? 0] ?? {};
    const runs = this.preview?.runs.filter((run) => this.maps.stage.frame.runs[run.runner]) ?? [];
    const ordered = runs.toSorted(
      (a, b) => Number(b.runner === runner) - Number(a.runner === runner),
    );
    return ordered.slice(0, MOST_PREVIEWS);
  }

  /** Plotly takes the mouse from press to release, so a click is a release where the press was. */
  #followClicks() {
    const { chart, stage } = this.maps;
    /** @type {PointerEvent | null} */
    let down = null;
    let [timer, lastTap] = [0, [NaN, NaN]];
    chart.plot.addEventListener("pointerdown", (/** @type {PointerEvent} */ event) => {
      const isFirst = event.button === 0 && !timer;
      down = isFirst && /** @type {Element} */ (event.target).matches(".nsewdrag") ? event : null;
      clearTimeout(timer);
      timer = 0;
    });
    /** @param {PointerEvent} event */
    const up = (event) => {
      const moved = down ? Math.hypot(event.x - down.x, event.y - down.y) : Infinity;
      down = null;
      if (moved >= 4) return;
      // A finger cannot hover, so its first tap previews.
      const isRepeat = Math.hypot(event.x - lastTap[0], event.y - lastTap[1]) < 20;
      if (event.pointerType !== "touch" || !isRepeat) this.point(this.#at(event));
      lastTap = [event.x, event.y];
      if (event.pointerType === "touch" && !isRepeat) return;
      const request = this.#request();
      const open = () => {
        timer = 0;
        if (request) stage.send("open_cell", request);
      };
      // A double click undoes a zoom, and must not leave the page as well.
      if (this.maps.settings.zoom) timer = setTimeout(open, DOUBLE_CLICK);
      else open();
    };
    addEventListener("pointerup", up, { signal: stage.signal });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { maps } = this;
    const { key } = event;
    if (!maps.answer || event.ctrlKey || event.metaKey || event.altKey) return;
    const [columns, rows] = this.#counts;
    const cell = this.cell ?? { pane: 0, column: columns >> 1, row: rows >> 1 };
    const count = maps.section.panes.length;
    if (key in MOVES) {
      const [across, up] = MOVES[key].map(
        (way) => way * (event.shiftKey ? 1 : Math.ceil(columns / 32)),
      );
      const column = Math.min(columns - 1, Math.max(0, cell.column + across));
      this.point({ ...cell, column, row: Math.min(rows - 1, Math.max(0, cell.row + up)) });
    } else if (key === "PageDown" || key === "PageUp") {
      this.point({ ...cell, pane: (cell.pane + (key === "PageUp" ? count - 1 : 1)) % count });
    } else if (key in ZOOMS) {
      const middle = this.#place(cell);
      const zoom = maps.range.map(
        (edge, k) => middle[k >> 1] + ZOOMS[key] * (edge - middle[k >> 1]),
      );
      /** @type {(edge: number, k: number) => boolean} */
      const isResolved = (edge, k) => Math.abs(edge - zoom[k ^ 1]) > FINEST * Math.abs(edge);
      if (ZOOMS[key] > 1 || zoom.every(isResolved)) maps.change({ zoom });
    } else if (key === "Enter" && this.cell) maps.stage.send("open_cell", this.#request());
    else if (key === "Escape") this.point(null);
    else return;
    event.preventDefault();
  }

  get #counts() {
    const [across, up] = this.maps.answer.values;
    return [across.length, up?.length ?? 1];
  }

  /** @param {Cell} cell */
  #place({ column, row }) {
    const [left, right, bottom = 0, top = 0] = this.maps.answer.extent;
    const [columns, rows] = this.#counts;
    return [
      left + ((right - left) * (column + 0.5)) / columns,
      bottom + ((top - bottom) * (row + 0.5)) / rows,
    ];
  }

  /**
   * @param {PointerEvent} event
   * @returns {Cell | null}
   */
  #at(event) {
    const { chart, answer, isCurve } = this.maps;
    const [x, y] = chart.pixel(event);
    let pane = chart.panes.findIndex((each) => each.holds(x, y));
    if (pane < 0 || !answer) return null;
    const [box, [columns, rows]] = [chart.panes[pane], this.#counts];
    const [left, right, bottom, top] = answer.extent;
    const column = Math.floor((columns * (x - box.x(left))) / (box.x(right) - box.x(left)));
    const row = isCurve
      ? 0
      : Math.floor((rows * (y - box.y(bottom))) / (box.y(top) - box.y(bottom)));
    if (isCurve) {
      /** @type {number[]} */
      const gaps = answer.pictures.map((/** @type {any} */ { heights }, /** @type {number} */ k) =>
        Math.abs(y - box.y(pane ? k + 0.5 : heights[column])),
      );
      pane = Math.max(0, gaps.indexOf(Math.min(...gaps.filter(Number.isFinite))));
    }
    const isInside = column >= 0 && column < columns && row >= 0 && row < rows;
    return isInside && pane < answer.pictures.length ? { pane, column, row } : null;
  }

  #request() {
    const { cell, maps } = this;
    if (!cell || !maps.answer || !maps.section.panes[cell.pane]) return null;
    const indices = [cell.column, cell.row];
    const values = maps.answer.values.map(
      (/** @type {number[]} */ along, /** @type {number} */ k) => along[indices[k]],
    );
    if (values.includes(undefined)) return null;
    return {
      settings: maps.section.settings,
      runner: maps.section.panes[cell.pane].runner,
      values,
    };
  }

  /** One request is in flight at a time, and the latest cell wins. */
  #ask() {
    const request = this.#request();
    this.#outdated = this.#asking;
    if (this.#asking || !request) return;
    this.#asking = true;
    this.maps.task("map_cell", request, ({ value, done, error }) => {
      if (value && this.cell) this.#show({ values: request.values, runs: value });
      if (error && this.cell) this.#show({ values: request.values, runs: [] }, error);
      if (!done) return;
      this.#asking = false;
      if (this.#outdated) this.#ask();
    });
  }

  /**
   * @param {Probe["preview"]} preview
   * @param {string} [remark]
   */
  #show(preview, remark) {
    const { stage, section } = this.maps;
    this.preview = preview;
    this.landscape.area.classList.toggle("rv-previewing", Boolean(preview));
    const symbols = section.panes[this.cell?.pane ?? 0]?.symbols ?? [];
    const where = preview?.values.map((value, k) => `${symbols[k]} = ${format(value)}`).join(", ");
    const rows = this.#previewed().map(({ runner, verdict, outcome, loss }) => {
      const run = stage.frame.runs[runner];
      const name = el(
        "b",
        { style: `color:${stage.colour(run)}` },
        swatch(run.marker, stage.colour(run)),
        run.label,
      );
      const said = el("span", { class: "rv-outcome", "data-outcome": outcome }, verdict);
      return el("div", {}, name, said, el("span", {}, format(loss, 3)));
    });
    this.readout.replaceChildren(
      ...(where ? [el("p", {}, where, remark && ` ${remark}`), ...rows] : []),
    );
    this.paint();
  }
}
