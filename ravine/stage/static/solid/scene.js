/**
 * Plotly's surface, and its camera. There is one for the life of the page, because a WebGL context
 * outlives Plotly.purge, and browsers allow only a few.
 */

import { el } from "../dom.js";
import { asText, CONFIG, Plotly } from "../plotly.js";

const HOME = { eye: [-0.52, -1.13, 1.17], center: [0, 0, -0.09], up: [0, 0, 1] };
const TALL = 0.4; // the box's height; its longer side is about 1
const LEVELS = 16;

/** @param {number[]} vector */
const named = ([x, y, z]) => ({ x, y, z });

/**
 * @param {number[]} a 4 x 4, column by column
 * @param {number[]} b
 */
const product = (a, b) =>
  Array.from({ length: 16 }, (_, k) =>
    [0, 1, 2, 3].reduce((sum, i) => sum + a[4 * i + (k % 4)] * b[k - (k % 4) + i], 0),
  );

/** Takes the unit cube to pixels. */
export class Camera {
  /**
   * @param {any} scene Plotly's
   * @param {number[]} window
   * @param {number[]} size
   */
  constructor({ glplot, dataScale: [sx, sy, sz] }, [x0, x1, y0, y1], size) {
    const { model, view, projection } = glplot.cameraParams;
    const toData = [
      ...[sx * (x1 - x0), 0, 0, 0],
      ...[0, sy * (y1 - y0), 0, 0],
      ...[0, 0, sz, 0],
      ...[sx * x0, sy * y0, 0, 1],
    ];
    const toWorld = product(model, toData);
    this.matrix = product(product(projection, view), toWorld);
    this.eye = [0, 1, 2].map((k) => (glplot.camera.eye[k] - toWorld[12 + k]) / toWorld[5 * k]);
    this.size = size;
    this.key = [this.matrix.map((value) => value.toFixed(5)), size].join();
  }

  /**
   * NaN for a point that is behind the eye.
   * @param {number} u
   * @param {number} v
   * @param {number} height
   * @returns {[number, number]}
   */
  pixel(u, v, height) {
    const m = this.matrix;
    const depth = m[3] * u + m[7] * v + m[11] * height + m[15];
    const per = depth > 0.02 ? 0.5 / depth : NaN;
    return [
      this.size[0] * (0.5 + per * (m[0] * u + m[4] * v + m[8] * height + m[12])),
      this.size[1] * (0.5 - per * (m[1] * u + m[5] * v + m[9] * height + m[13])),
    ];
  }
}

class Scene {
  /** @type {any} */
  plot = el("div", { class: "rv-plot" });
  /** Whether WebGL has failed us. */
  failed = false;
  /** That of the picture on screen. @type {Camera | null} */
  camera = null;
  /** Called when Plotly draws, or fails. Whoever shows the scene sets it. */
  onChange = () => {};
  #window = [0, 1, 0, 1];
  #size = [0, 0];
  #tamed = new WeakSet();

  get #scene() {
    return this.plot._fullLayout?.scene?._scene;
  }

  /**
   * @param {import("../stage.js").Stage} stage
   * @param {any} ground from sections/solid.py
   * @param {number[]} size
   * @param {number} every take every nth point of the grid
   */
  async draw(stage, ground, size, every) {
    const config = {
      ...CONFIG,
      displayModeBar: false,
      plotGlPixelRatio: Math.min(2, Math.max(1, devicePixelRatio)),
    };
    const camera = this.#scene?.glplot ? this.#scene.getCamera() : homeCamera();
    try {
      await Plotly.react(
        this.plot,
        [trace(stage, ground, every)],
        layout(stage, ground, size, camera),
        config,
      );
    } catch (error) {
      if (this.#scene?.glplot) throw error;
    }
    [this.#window, this.#size] = [ground.window, size];
    this.failed = !this.#scene?.glplot;
    if (this.failed) return;
    this.#tame();
    this.#scene.glplot.redraw(); // now, so that the camera is known before anything is painted
  }

  /**
   * @param {number} around radians
   * @param {number} upwards
   */
  turn(around, upwards) {
    const { camera } = this.#scene.glplot;
    const center = [...camera.center];
    const [x, y, z] = center.map((from, axis) => camera.eye[axis] - from);
    const [reach, bearing] = [Math.hypot(x, y, z), Math.atan2(y, x) + around];
    const tilt = Math.min(1.55, Math.max(-1.55, Math.asin(z / reach) + upwards));
    const way = [
      Math.cos(bearing) * Math.cos(tilt),
      Math.sin(bearing) * Math.cos(tilt),
      Math.sin(tilt),
    ];
    camera.lookAt(
      center.map((from, axis) => from + reach * way[axis]),
      center,
      HOME.up,
    );
  }

  goHome() {
    this.#scene?.glplot.camera.lookAt(HOME.eye, HOME.center, HOME.up);
  }

  /** Hears of each frame that Plotly draws, and spares it the work that nobody needs. */
  #tame() {
    const scene = this.#scene;
    const { glplot } = scene;
    for (const each of Object.values(scene.traces)) {
      each.estimateScale = () => 1; // or it would resample our grid to a finer one
      each.surface.drawPick = null; // a second pass for every frame, only for hovering
    }
    if (this.#tamed.has(glplot)) return;
    this.#tamed.add(glplot);
    glplot.mouseListener.enabled = false;
    const { onrender } = glplot;
    glplot.onrender = () => {
      onrender();
      this.camera = new Camera(scene, this.#window, this.#size);
      this.onChange();
    };
    glplot.oncontextloss = () => {
      // The next attempt starts afresh. Plotly's own recovery would wait for ever.
      this.plot.remove();
      Object.assign(this, { failed: true, camera: null, plot: el("div", { class: "rv-plot" }) });
      this.onChange();
    };
  }
}

const homeCamera = () => ({ eye: named(HOME.eye), center: named(HOME.center), up: named(HOME.up) });

/**
 * @param {import("../stage.js").Stage} stage
 * @param {any} ground
 * @param {number} every
 */
function trace({ theme, themeName }, { side, height, window }, every) {
  const taken = [...Array(side).keys()].filter((k) => k % every === 0 || k === side - 1);
  /** @param {number} axis */
  const places = (axis) =>
    taken.map((k) => window[axis] + ((window[axis + 1] - window[axis]) * k) / (side - 1));
  const levels = { show: true, start: 0.5 / LEVELS, end: 1, size: 1 / LEVELS };
  const [low, high] = themeName === "dark" ? [theme.grid, theme.contour] : [theme.low, theme.high];
  return {
    type: "surface",
    uid: "ground",
    x: places(0),
    y: places(2),
    z: taken.map((row) => taken.map((column) => height[row * side + column])),
    cmin: 0,
    cmax: 1,
    colorscale: [
      [0, low],
      [1, high],
    ],
    showscale: false,
    hoverinfo: "skip",
    contours: { z: { ...levels, color: theme.contour, width: 1, highlight: false } },
    lighting: { ambient: 0.8, diffuse: 0.26, specular: 0, roughness: 1, fresnel: 0 },
    lightposition: { x: -1e4, y: 1e4, z: 0 },
  };
}

/**
 * @param {import("../stage.js").Stage} stage
 * @param {any} ground
 * @param {number[]} size
 * @param {object} camera
 */
function layout({ theme, scale, font, frame }, { window, ticks, title }, [width, height], camera) {
  /** @type {(text: string, range: number[]) => object} */
  const axis = (text, range) => ({
    title: { text: asText(text) },
    range,
    gridcolor: theme.grid,
    linecolor: theme.contour,
    showline: true,
    showbackground: false,
    showspikes: false,
    zeroline: false,
    nticks: 7,
    tickangle: 0,
  });
  const sides = [window[1] - window[0], window[3] - window[2]];
  const shrink = Math.min(1, (0.85 * width) / height); // so that it fits a narrow picture too
  // Equal scales, unless that would leave only a sliver.
  const [x, y] = sides.map((side) => Math.max(0.25, side / Math.max(...sides)));
  const fit = (1.28 * shrink) / Math.hypot(x, y);
  const [across, up] = frame.landscape.variables;
  return {
    width,
    height,
    margin: { l: 0, r: 0, t: 0, b: 0 },
    paper_bgcolor: theme.paper,
    font: { family: font, size: 12.5 * scale, color: theme.muted },
    scene: {
      camera,
      dragmode: "turntable",
      hovermode: false,
      bgcolor: theme.paper,
      aspectmode: "manual",
      aspectratio: { x: x * fit, y: y * fit, z: TALL * shrink },
      xaxis: axis(across, window.slice(0, 2)),
      yaxis: axis(up, window.slice(2)),
      zaxis: {
        ...axis(title, [-0.01, 1.01]),
        tickvals: ticks.map((/** @type {any[]} */ tick) => tick[0]),
        ticktext: ticks.map((/** @type {any[]} */ tick) => tick[1]),
      },
    },
  };
}

/** @type {Scene | undefined} */
let only;
export const theScene = () => (only ??= new Scene());
