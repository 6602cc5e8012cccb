/** Plotly's traces and layout for a landscape, in one pane or in a grid of panes. */

import { labelRoom } from "./chart.js";
import { bandColours } from "./ground.js";

/**
 * The traces of the landscape itself, for the first pane.
 * @param {import("./stage.js").Stage} stage
 * @param {number} every take every nth grid point, as small panes can
 */
export function contourTrace(stage, every) {
  const { rows, columns, height, loss, levels, window: edges } = stage.frame.landscape;
  /** @type {(count: number) => number[]} */
  const taken = (count) =>
    [...Array(count).keys()].filter((index) => index % every === 0 || index === count - 1);
  /** @type {(count: number, axis: number) => number[]} */
  const places = (count, axis) =>
    taken(count).map(
      (index) => edges[axis] + ((edges[axis + 1] - edges[axis]) * index) / (count - 1),
    );
  const across = taken(columns);
  /** @type {(values: Float32Array, gap: number | null) => (number | null)[][]} */
  const table = (values, gap) =>
    taken(rows).map((row) =>
      across
        .map((column) => values[row * columns + column])
        .map((value) => (Number.isNaN(value) ? gap : value)),
    );
  const colours = bandColours(stage.theme, levels).map((colour) => `rgb(${colour})`);
  return {
    type: "contour",
    x: places(columns, 0),
    y: places(rows, 2),
    z: table(height, levels + 1), // Plotly is slow to fill gaps, and the canvas covers them
    customdata: table(loss, null),
    autocontour: false,
    contours: { start: 1, end: Math.max(1, levels), size: 1 },
    colorscale: [
      [0, colours[0]],
      [1, colours[levels]],
    ],
    line: { color: stage.theme.contour, width: 0.55 * stage.scale, smoothing: 0 },
    showscale: false,
    hovertemplate: `(%{x:.4~g}, %{y:.4~g})<br>${stage.say("stage.loss")} %{customdata:.5~g}<extra></extra>`,
  };
}

/**
 * The names that put a trace in a pane.
 * @param {number} pane
 */
export function inPane(pane) {
  const suffix = pane ? pane + 1 : "";
  return { xaxis: `x${suffix}`, yaxis: `y${suffix}` };
}

/**
 * Panes with equal scales on both axes, in the grid that makes them largest. They zoom together.
 * @param {import("./stage.js").Stage} stage
 * @param {import("./chart.js").Chart} chart
 * @param {number} count
 * @param {number[]} range x from, x to, y from, y to
 */
export function paneLayout(stage, chart, count, range) {
  const { scale } = stage;
  const left = Math.max(46, 10 + labelRoom(range.slice(2)));
  const margin = { l: left * scale, r: 6 * scale, t: 4 * scale, b: 36 * scale };
  const [width, height] = [
    chart.size[0] - margin.l - margin.r,
    chart.size[1] - margin.t - margin.b,
  ];
  const aspect = (range[1] - range[0]) / (range[3] - range[2]);
  const gap = 8 * scale;
  /** @type {(columns: number) => number} */
  const paneWidth = (columns) =>
    Math.min(
      (width + gap) / columns - gap,
      ((height + gap) / Math.ceil(count / columns) - gap) * aspect,
    );
  const columns = Array.from({ length: count }, (_, index) => index + 1).reduce((best, next) =>
    paneWidth(next) > paneWidth(best) ? next : best,
  );
  const rows = Math.ceil(count / columns);
  const size = count > 1 ? [paneWidth(columns), paneWidth(columns) / aspect] : [width, height];
  /** @type {(place: number, of: number, length: number, room: number) => number[]} */
  const domain = (place, of, length, room) => {
    const begin = (room - of * (length + gap) + gap) / 2 + place * (length + gap);
    return [Math.max(0, begin / room), Math.min(1, (begin + length) / room)];
  };

  const [across, up] = stage.frame.landscape.variables;
  /** @type {Record<string, any>} */
  const layout = { margin };
  for (let pane = 0; pane < count; pane++) {
    const [row, column] = [Math.floor(pane / columns), pane % columns];
    const [{ xaxis, yaxis }, lowest] = [inPane(pane), pane + columns >= count];
    const shared = { showgrid: false, mirror: true, constrain: "domain" };
    layout[`xaxis${xaxis.slice(1)}`] = chart.axis(row === rows - 1 ? across : "", {
      ...shared,
      range: range.slice(0, 2),
      domain: domain(column, columns, size[0], width),
      anchor: yaxis,
      showticklabels: lowest,
      matches: pane ? "x" : undefined,
    });
    layout[`yaxis${yaxis.slice(1)}`] = chart.axis(column ? "" : up, {
      ...shared,
      range: range.slice(2),
      domain: domain(rows - 1 - row, rows, size[1], height),
      anchor: xaxis,
      showticklabels: !column,
      ...(pane ? { matches: "y" } : { scaleanchor: "x" }),
    });
  }
  return layout;
}
