/** Trails, balls and marks, painted over Plotly's surface with its camera. */

import { el, format } from "../dom.js";
import { paintLabels } from "../labels.js";
import { strokeLine } from "../lines.js";
import { clear, paintArrow, paintMarker } from "../paint.js";
import { paintMarks } from "./marks.js";
import { Route } from "./route.js";

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {import("./camera.js").Camera} Camera */

const FUTURE = 0.24; // the opacity of the part not played yet
const MOST_SEEDS = 12; // of a run that is repeated
const [SEEN, HIDDEN, GAP] = [0, 1, 2];

/** A route as one camera sees it. */
class Sight {
  /**
   * @param {Route} route
   * @param {Camera} camera
   */
  constructor(route, camera) {
    const count = route.u.length;
    this.x = new Float32Array(count);
    this.y = new Float32Array(count);
    /** Pixels from the start, which keep dashes in step however the line is painted. */
    this.along = new Float32Array(count);
    /** Of the piece that ends at each point. */
    this.state = new Uint8Array(count);
    for (let k = 0; k < count; k++) {
      [this.x[k], this.y[k]] = camera.pixel(route.u[k], route.v[k], route.height[k]);
      const length = Math.hypot(this.x[k] - this.x[k - 1], this.y[k] - this.y[k - 1]);
      this.along[k] = (this.along[k - 1] ?? 0) + (length || 0);
      this.state[k] = Number.isNaN(length)
        ? GAP
        : Number(route.field.hides(route.u[k], route.v[k]));
    }
  }
}

export class Overlay {
  /** @type {{key: string, run: any, route: Route, seeds: Route[], sight?: Sight, drawn: number}[]} */
  trails = [];
  /** Where each ball was last painted. @type {({x: number, y: number, hidden: boolean} | null)[]} */
  balls = [];
  /** @type {import("./field.js").Field | undefined} */
  #field;
  #seenWith = "";
  #painted = { ground: "", lines: "", position: 0 };
  /** Pixels to pixels, in the form that `strokeLine` takes. @type {any} */
  #box = { left: 0, top: 0, width: 0, height: 0, x: Number, y: Number };

  /**
   * @param {import("../stage.js").Stage} stage
   * @param {HTMLElement} area
   */
  constructor(stage, area) {
    this.stage = stage;
    /** @param {number} level */
    const layer = (level) => {
      const canvas = el("canvas", { style: `z-index:${level}`, "aria-hidden": "true", width: 0 });
      return /** @type {Pen} */ (area.appendChild(canvas).getContext("2d"));
    };
    this.ground = layer(1);
    this.lines = layer(2);
    this.heads = layer(3);
  }

  /**
   * Lays the frame's runs on a field. Those that are unchanged are kept.
   * @param {import("./field.js").Field} field
   */
  lay(field) {
    const { runs = [], solid } = this.stage.frame;
    const before = field === this.#field ? this.trails : [];
    this.#field = field;
    this.trails = runs
      .slice(0, solid.runs.length)
      .map((/** @type {any} */ run, /** @type {number} */ index) => {
        const { $key: key, height } = solid.runs[index];
        const kept = before.find((trail) => trail.key === key);
        if (kept) return { ...kept, run };
        const seeds = run.cloud
          .slice(0, MOST_SEEDS)
          .map((/** @type {any} */ line) => new Route(field, line));
        return { key, run, route: new Route(field, run, height), seeds, drawn: 0 };
      });
  }

  /** @param {Camera} camera */
  paint(camera) {
    const { stage } = this;
    const field = this.#field;
    if (!field) return;
    const view = [camera.key, field.ground.$key].join();
    if (view !== this.#seenWith) field.lookFrom(camera.eye);
    for (const trail of this.trails)
      if (view !== this.#seenWith || !trail.sight) trail.sight = new Sight(trail.route, camera);
    this.#seenWith = view;
    this.#fit(camera.size);
    const looks = [view, stage.themeName, stage.scale, stage.theme.weight, devicePixelRatio].join();
    this.#paintGround(camera, field, looks);
    this.#paintLines(camera, looks);
    this.#paintBalls(camera, field);
  }

  /** @param {number[]} size */
  #fit([width, height]) {
    Object.assign(this.#box, { width, height });
    const pixels = [width, height].map((length) => Math.round(length * devicePixelRatio));
    for (const pen of [this.ground, this.lines, this.heads]) {
      if (pen.canvas.width === pixels[0] && pen.canvas.height === pixels[1]) continue;
      [pen.canvas.width, pen.canvas.height] = pixels;
      Object.assign(pen.canvas.style, { width: `${width}px`, height: `${height}px` });
      pen.scale(devicePixelRatio, devicePixelRatio);
    }
  }

  /**
   * @param {Camera} camera
   * @param {import("./field.js").Field} field
   * @param {string} looks
   */
  #paintGround(camera, field, looks) {
    const { ground: pen, stage } = this;
    const { scenario, frame, shared } = stage;
    const key = [looks, scenario.start, frame.landscape.$key, shared.region?.$key].join();
    if (key === this.#painted.ground) return;
    this.#painted.ground = key;
    clear(pen);
    paintMarks(stage, pen, camera, field);
  }

  /**
   * @param {Camera} camera
   * @param {string} looks
   */
  #paintLines(camera, looks) {
    const { lines: pen, stage, trails } = this;
    const future = !stage.shared.hidesFuture;
    const position = stage.dragging && future ? stage.clock.steps : stage.clock.position;
    const key = [looks, future, trails.map((trail) => trail.key)].join();
    if (key !== this.#painted.lines || position < this.#painted.position) {
      clear(pen);
      for (const trail of trails) trail.drawn = 0;
      for (const { run, route, sight, seeds } of future ? trails : []) {
        if (sight) this.#stroke(pen, run, sight, Math.max(0, route.passed(position)), Infinity, 1);
        for (const seed of seeds) this.#stroke(pen, run, new Sight(seed, camera), 0, Infinity, 0.5);
      }
      Object.assign(pen, {
        globalCompositeOperation: "destination-in",
        fillStyle: `rgb(0 0 0 / ${FUTURE})`,
      });
      pen.fillRect(0, 0, this.#box.width, this.#box.height);
      pen.globalCompositeOperation = "source-over";
    }
    // Playback adds only the new pieces.
    for (const trail of trails) {
      const passed = trail.route.passed(position);
      if (trail.sight) this.#stroke(pen, trail.run, trail.sight, trail.drawn, passed, 1);
      trail.drawn = Math.max(0, passed);
    }
    Object.assign(this.#painted, { lines: key, position });
  }

  /**
   * Solid where it is seen, and thinly dashed where the surface hides it.
   * @param {Pen} pen
   * @param {any} run
   * @param {Sight} sight
   * @param {number} first
   * @param {number} until
   * @param {number} weight
   */
  #stroke(pen, run, sight, first, until, weight) {
    const { stage } = this;
    const [last, unit] = [
      Math.min(until, sight.x.length - 1),
      stage.scale * stage.theme.weight * weight,
    ];
    Object.assign(pen, { strokeStyle: stage.colour(run), lineJoin: "bevel" });
    for (let from = first, to = first; from < last; from = to) {
      const state = sight.state[from + 1];
      while (to < last && sight.state[to + 1] === state) to++;
      if (state === GAP) continue;
      pen.lineWidth = (state === SEEN ? 2.2 : 1.1) * unit;
      pen.setLineDash(state === HIDDEN ? [3 * unit, 4 * unit] : []);
      pen.lineDashOffset = sight.along[from];
      strokeLine(pen, this.#box, sight, from, to);
    }
    pen.setLineDash([]);
  }

  /**
   * @param {Camera} camera
   * @param {import("./field.js").Field} field
   */
  #paintBalls(camera, field) {
    const { heads: pen, stage } = this;
    const { scale, theme } = stage;
    clear(pen);
    /** @type {import("../labels.js").Label[]} */
    const labels = [];
    this.balls = this.trails.map(({ run, route, sight }) => {
      const position = Math.min(stage.clock.position, route.last);
      const { u, v, height, roughly = 0 } = route.at(position);
      const [edgeU, edgeV] = [u, v].map((share) => Math.min(1, Math.max(0, share)));
      const lift = Number.isNaN(height) ? roughly : height;
      const [x, y] = camera.pixel(edgeU, edgeV, lift);
      if (!(x >= 0 && x <= this.#box.width && y >= 0 && y <= this.#box.height)) return null;
      const [colour, hidden] = [stage.colour(run), field.hides(edgeU, edgeV)];
      Object.assign(pen, { strokeStyle: colour, lineWidth: 2.2 * scale * theme.weight });
      let text = run.label;
      if (u === edgeU && v === edgeV) {
        const passed = route.passed(position);
        if (sight?.state[passed + 1] === SEEN)
          strokeLine(pen, this.#box, { x: [sight.x[passed], x], y: [sight.y[passed], y] });
        const radius = (hidden ? 4.5 : 6) * scale * Math.sqrt(theme.weight);
        paintMarker(
          pen,
          hidden ? `${run.marker}-open` : run.marker,
          x,
          y,
          radius,
          colour,
          theme.paper,
        );
      } else {
        // It has left the window. An arrow on the edge points at it.
        const way = Math.atan2(v - 0.5, u - 0.5);
        const [toX, toY] = camera.pixel(
          edgeU + 0.01 * Math.cos(way),
          edgeV + 0.01 * Math.sin(way),
          lift,
        );
        const stretch = (16 * scale) / Math.hypot(toX - x, toY - y);
        paintArrow(pen, [x, y], [x + stretch * (toX - x), y + stretch * (toY - y)], 14 * scale);
        const step = Math.floor(position);
        text += ` (${format(run.x[step], 3)}, ${format(run.y[step], 3)})`;
      }
      labels.push({ x, y, text, colour });
      return { x, y, hidden };
    });
    paintLabels(stage, pen, this.#box, labels);
  }
}
