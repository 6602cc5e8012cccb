/** The surface as Plotly's trace and layout. Its heights run from 0 to 1. */

import { asText } from "../plotly.js";

const TALL = 0.4; // the box's height; its longer side is about 1
const LEVELS = 16;

/**
 * @param {import("../stage.js").Stage} stage
 * @param {any} ground
 * @param {number} every take every nth point of the grid
 */
export function trace({ theme, themeName }, { side, height, window }, every) {
  const taken = [...Array(side).keys()].filter((k) => k % every === 0 || k === side - 1);
  /** @param {number} axis */
  const places = (axis) =>
    taken.map((k) => window[axis] + ((window[axis + 1] - window[axis]) * k) / (side - 1));
  const levels = { show: true, start: 0.5 / LEVELS, end: 1, size: 1 / LEVELS };
  // The floor must stand out from the paper, which shows where the loss has no value.
  const [low, high] = [theme.grid, themeName === "dark" ? theme.contour : theme.high];
  return {
    type: "surface",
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
    lighting: { ambient: 0.82, diffuse: 0.28, specular: 0, roughness: 1, fresnel: 0 },
    lightposition: { x: -1e4, y: 1e4, z: 0 },
  };
}

/**
 * @param {import("../stage.js").Stage} stage
 * @param {any} ground
 * @param {number[]} size
 * @param {object} camera
 */
export function layout(
  { theme, scale, font, frame },
  { window, ticks, title },
  [width, height],
  camera,
) {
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
  const fit = (1.23 * shrink) / Math.hypot(x, y);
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
        ...axis(title, [-0.08, 1.01]),
        tickvals: ticks.map((/** @type {any[]} */ tick) => tick[0]),
        ticktext: ticks.map((/** @type {any[]} */ tick) => tick[1]),
      },
    },
  };
}
