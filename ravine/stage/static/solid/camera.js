/** Plotly's 3D camera, for painting over its picture. */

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
    /** Changes only when the camera itself moves. */
    this.view = String(Array.from(view, (value) => Math.round(1e5 * Number(value)) / 1e5));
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
