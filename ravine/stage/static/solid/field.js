/** The surface as heights over the unit square, and what it hides from an eye. */

const SIGHT = 192; // places a side at which visibility is remembered
const CLEARANCE = 0.012; // a sight line may graze the surface by this much

export class Field {
  #eye = [0, 0, 0];
  /** 0 is not yet known, 1 seen and 2 hidden. */
  #known = new Uint8Array((SIGHT + 1) ** 2);

  /** @param {{$key: string, window: number[], side: number, height: Float32Array}} ground */
  constructor(ground) {
    this.ground = ground;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {[number, number]} the point as shares of the window
   */
  shares(x, y) {
    const [x0, x1, y0, y1] = this.ground.window;
    return [(x - x0) / (x1 - x0), (y - y0) / (y1 - y0)];
  }

  /**
   * NaN outside the window, and where the loss has no value.
   * @param {number} u
   * @param {number} v
   */
  at(u, v) {
    if (!(u >= 0 && u <= 1 && v >= 0 && v <= 1)) return NaN;
    const { side, height } = this.ground;
    const column = Math.min(side - 2, Math.floor(u * (side - 1)));
    const row = Math.min(side - 2, Math.floor(v * (side - 1)));
    const right = u * (side - 1) - column;
    const k = row * side + column;
    const near = height[k] + right * (height[k + 1] - height[k]);
    const far = height[k + side] + right * (height[k + side + 1] - height[k + side]);
    return near + (v * (side - 1) - row) * (far - near);
  }

  /** @param {number[]} eye in the unit cube's coordinates */
  lookFrom(eye) {
    this.#eye = eye;
    this.#known.fill(0);
  }

  /**
   * Whether something that lies on the surface here is out of sight. However long the paths are,
   * each place is tested at most once for a camera.
   * @param {number} u
   * @param {number} v
   */
  hides(u, v) {
    const column = Math.round(u * SIGHT);
    const row = Math.round(v * SIGHT);
    const k = row * (SIGHT + 1) + column;
    this.#known[k] ||= this.#isBlocked(column / SIGHT, row / SIGHT) ? 2 : 1;
    return this.#known[k] === 2;
  }

  /**
   * Walks towards the eye, and sees whether the way passes under the surface.
   * @param {number} u
   * @param {number} v
   */
  #isBlocked(u, v) {
    const height = this.at(u, v) + CLEARANCE;
    const [du, dv, rise] = [this.#eye[0] - u, this.#eye[1] - v, this.#eye[2] - height];
    const stride = 1 / (this.ground.side * Math.max(Math.abs(du), Math.abs(dv), 1e-3));
    for (let t = stride; t < 1; t += stride) {
      const toU = u + t * du;
      const toV = v + t * dv;
      if (toU < 0 || toU > 1 || toV < 0 || toV > 1 || height + t * rise > 1) break;
      if (height + t * rise < this.at(toU, toV)) return true;
    }
    return false;
  }
}
