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

/** Reused, because a drag would otherwise make a megabyte of garbage for every frame. */
const picture = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);
let image = new ImageData(1, 1);

const [NONE, VOID] = [-1, -2]; // in place of a band: outside the grid, and no value

/**
 * @param {Float32Array} slice
 * @param {Float32Array} grid
 * @param {number} up a place between two of its rows
 */
function blendRows(slice, grid, up) {
  const columns = slice.length;
  const base = Math.floor(up) * columns;
  const share = up % 1;
  for (let k = 0; k < columns; k++)
    slice[k] = grid[base + k] * (1 - share) + grid[base + columns + k] * share;
}

/**
 * Finds the band of each pixel in a row.
 * @param {Int8Array} bands
 * @param {Float32Array} slice the heights along the row, at the grid's columns
 * @param {Float32Array} across each pixel's place among those columns
 * @param {number} levels
 */
function findBands(bands, slice, across, levels) {
  for (let column = 0; column < across.length; column++) {
    const place = across[column];
    if (place >= 0 && place < slice.length - 1) {
      const k = place | 0;
      const level = slice[k] + (slice[k + 1] - slice[k]) * (place - k);
      bands[column] =
        level >= levels ? levels : level >= 0 ? level | 0 : Number.isNaN(level) ? VOID : 0;
    } else bands[column] = NONE;
  }
}

/**
 * @param {Int32Array} pixels of one row
 * @param {Int8Array} bands
 * @param {Int8Array} above those of the row before
 * @param {Int32Array} fills by band
 * @param {Int32Array} lines
 */
function colourBands(pixels, bands, above, fills, lines) {
  let before = NONE;
  for (let column = 0; column < bands.length; column++) {
    const band = bands[column];
    const upper = above[column];
    const crossed = (band !== before && before >= 0) || (band !== upper && upper >= 0);
    if (band >= 0) pixels[column] = crossed ? lines[band] : fills[band];
    before = band;
  }
}

/**
 * @param {import("./chart.js").Pane} pane
 * @param {any} landscape the frame's section
 * @param {any} theme
 * @param {boolean} voidsOnly
 * @returns {HTMLCanvasElement} a picture of the pane, until the next call
 */
export function shade(pane, landscape, theme, voidsOnly) {
  const { rows, columns, height: grid, window: edges, levels } = landscape;
  const coarseness = Math.max(1, Math.sqrt((pane.width * pane.height) / (voidsOnly ? 1e6 : 2.5e5)));
  const [width, height] = [pane.width, pane.height].map((length) => Math.ceil(length / coarseness));
  if (image.width !== width || image.height !== height) {
    image = new ImageData(width, height);
    Object.assign(picture.canvas, { width, height });
  }
  const pixels = new Int32Array(image.data.buffer).fill(0);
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
  const slice = new Float32Array(columns);
  let [bands, above] = [new Int8Array(width).fill(NONE), new Int8Array(width)];
  for (let row = 0; row < height; row++) {
    const up = cell(height - 1 - row, height, 2, rows);
    if (!(up >= 0 && up < rows - 1)) continue;
    blendRows(slice, grid, up);
    [bands, above] = [above, bands];
    findBands(bands, slice, across, levels);
    const line = pixels.subarray(row * width, (row + 1) * width);
    if (!voidsOnly) colourBands(line, bands, above, fills, lines);
    for (let k = bands.indexOf(VOID); k >= 0 && k < width; k++)
      if (bands[k] === VOID) line[k] = (row + k) % 9 ? blank : hatch;
  }
  picture.putImageData(image, 0, 0);
  return picture.canvas;
}
