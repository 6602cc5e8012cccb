/**
 * The landscape on a canvas. Plotly draws it at rest; this stands in while its shape is dragged,
 * and adds what Plotly lacks: hatching where the loss has no value.
 */

/** @param {string} hex */
const channels = (hex) => [1, 3, 5].map((place) => parseInt(hex.slice(place, place + 2), 16));

/**
 * The colour of each band between contours, from the floor up, as [red, green, blue].
 * @param {any} theme
 * @param {number} levels
 */
export function bandColours(theme, levels) {
  const [low, high] = [channels(theme.low), channels(theme.high)];
  return Array.from({ length: levels + 1 }, (_, band) =>
    low.map((from, channel) => Math.round(from + ((high[channel] - from) * band) / (levels || 1))),
  );
}

/** @param {number[]} colour */
const packed = ([red, green, blue]) => (255 << 24) | (blue << 16) | (green << 8) | red;

/**
 * @param {import("./chart.js").Pane} pane
 * @param {any} landscape the frame's section
 * @param {any} theme
 * @param {boolean} voidsOnly
 * @returns {HTMLCanvasElement} a picture of the pane
 */
export function shade(pane, landscape, theme, voidsOnly) {
  const { rows, columns, height: grid, window: edges, levels } = landscape;
  const coarseness = Math.max(1, Math.sqrt((pane.width * pane.height) / (voidsOnly ? 1e6 : 2.5e5)));
  const [width, height] = [pane.width, pane.height].map((length) => Math.ceil(length / coarseness));
  const image = new ImageData(width, height);
  const pixels = new Int32Array(image.data.buffer);
  const colours = bandColours(theme, levels);
  const ink = channels(theme.contour);
  const fills = Int32Array.from(colours, packed);
  const lines = Int32Array.from(colours, (colour) =>
    packed(colour.map((value, k) => (value + ink[k]) >> 1)),
  );
  const [blank, hatch] = [packed(channels(theme.void)), packed(ink)];

  /** @type {(pixel: number, count: number, axis: number, cells: number) => number} */
  const cell = (pixel, count, axis, cells) => {
    const value =
      pane.range[axis] + ((pixel + 0.5) / count) * (pane.range[axis + 1] - pane.range[axis]);
    return ((value - edges[axis]) / (edges[axis + 1] - edges[axis])) * (cells - 1);
  };
  const across = Float32Array.from({ length: width }, (_, pixel) => cell(pixel, width, 0, columns));
  const [slice, above] = [new Float32Array(columns + 1), new Int8Array(width).fill(-1)];
  for (let row = 0; row < height; row++) {
    const up = cell(height - 1 - row, height, 2, rows);
    if (!(up >= 0 && up < rows - 1)) continue;
    const [base, share] = [Math.floor(up) * columns, up % 1];
    for (let k = 0; k < columns; k++)
      slice[k] = grid[base + k] * (1 - share) + grid[base + columns + k] * share;
    let before = -1;
    for (let column = 0, pixel = row * width; column < width; column++, pixel++) {
      const place = across[column];
      if (!(place >= 0 && place < columns - 1)) continue;
      const k = place | 0;
      const level = slice[k] + (slice[k + 1] - slice[k]) * (place - k);
      if (Number.isNaN(level)) pixels[pixel] = (row + column) % 9 ? blank : hatch;
      else if (!voidsOnly) {
        const band = Math.min(level | 0, levels);
        const crossed =
          (before >= 0 && band !== before) || (above[column] >= 0 && band !== above[column]);
        pixels[pixel] = crossed ? lines[band] : fills[band];
        before = above[column] = band;
      }
    }
  }
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}
