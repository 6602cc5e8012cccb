/**
 * Plotly's surface, and its camera. There is one for the life of the page, because a WebGL context
 * outlives Plotly.purge, and browsers allow only a few.
 */

import { el } from "../dom.js";
import { CONFIG, Plotly } from "../plotly.js";
import { Camera } from "./camera.js";
import { layout, trace } from "./figure.js";

const HOME = { eye: [-0.52, -1.13, 1.17], center: [0, 0, -0.11], up: [0, 0, 1] };
const SOFTWARE = /swiftshader|llvmpipe|software|basic render/i;
const COARSE = 3; // every nth point of the grid; without a GPU, the cost is in the triangles
const AT_REST = 250; // ms after the camera's last move

/** @param {number[]} vector */
const named = ([x, y, z]) => ({ x, y, z });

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
  #hasGpu = true;
  /** The timer that ends the camera's move, or 0. */
  #moving = 0;

  get #scene() {
    return this.plot._fullLayout?.scene?._scene;
  }

  /**
   * @param {import("../stage.js").Stage} stage
   * @param {any} ground from sections/solid.py
   * @param {number[]} size
   * @param {boolean} quick its shape is being dragged
   */
  async draw(stage, ground, size, quick) {
    if (!this.#scene?.glplot) {
      const home = { eye: named(HOME.eye), center: named(HOME.center), up: named(HOME.up) };
      try {
        await this.#react([trace(stage, ground, ground.side)], layout(stage, ground, size, home));
      } catch (error) {
        if (this.#scene?.glplot) throw error;
      }
      if (!this.#scene?.glplot) return this.#fail();
      this.#adopt();
    }
    // Without a GPU a second, coarse surface stands in while the camera moves.
    const [atRest, dragged] = this.#hasGpu ? [[1], [2]] : [[1, COARSE], [COARSE]];
    const traces = (quick ? dragged : atRest).map((every) => trace(stage, ground, every));
    [this.#window, this.#size, this.failed] = [ground.window, size, false];
    await this.#react(traces, layout(stage, ground, size, this.#scene.getCamera()));
    for (const [index, { uid }] of (this.plot._fullData ?? []).entries()) {
      const { surface } = this.#scene.traces[uid];
      surface.drawPick = null; // a second pass for every frame, only for hovering
      surface.isOpaque = () => index === (this.#moving ? traces.length - 1 : 0); // or not drawn
    }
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

  /**
   * @param {object[]} traces
   * @param {object} settings
   */
  #react(traces, settings) {
    const plotGlPixelRatio = Math.min(2, Math.max(1, devicePixelRatio));
    const config = { ...CONFIG, displayModeBar: false, plotGlPixelRatio };
    return Plotly.react(this.plot, traces, settings, config);
  }

  /** Hears of each frame that a new scene draws, and spares it the work that nobody needs. */
  #adopt() {
    const scene = this.#scene;
    const { glplot } = scene;
    const { gl, onrender } = glplot;
    const name = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL;
    this.#hasGpu = !SOFTWARE.test(gl.getParameter(name ?? gl.RENDERER));
    // Otherwise Plotly would resample our grid to a finer one.
    Object.getPrototypeOf(Object.values(scene.traces)[0]).estimateScale = () => 1;
    glplot.mouseListener.enabled = false;
    glplot.oncontextloss = () => this.#fail();
    glplot.onrender = () => {
      if (!this.plot.offsetParent) return;
      onrender();
      const before = this.camera;
      this.camera = new Camera(scene, this.#window, this.#size);
      if (!this.#hasGpu && before && before.view !== this.camera.view) {
        clearTimeout(this.#moving);
        this.#moving = setTimeout(() => {
          this.#moving = 0;
          glplot.update();
        }, AT_REST);
      }
      this.onChange();
    };
  }

  /** The next attempt starts afresh. */
  #fail() {
    this.plot.remove();
    Object.assign(this, { failed: true, camera: null, plot: el("div", { class: "rv-plot" }) });
    this.onChange();
  }
}

/** @type {Scene | undefined} */
let only;
export const theScene = () => (only ??= new Scene());
