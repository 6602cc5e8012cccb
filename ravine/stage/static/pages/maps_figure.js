/** Plotly's part of the maps: the axes, and copies of what is painted for its image download. */

import { inPane } from "../contours.js";
import { asText } from "../plotly.js";

/** @typedef {import("./maps.js").Maps} Maps */

const STRIP = 15; // pixels: under a curve, each runner has a strip in the map's colours

/** @param {[number, string][] | null | undefined} ticks */
const tickMarks = (ticks) =>
  ticks ? { tickvals: ticks.map((tick) => tick[0]), ticktext: ticks.map((tick) => tick[1]) } : {};

/**
 * @param {Maps} maps
 * @param {number} pane
 * @param {object} across
 * @param {object} up
 */
function axesOf(maps, pane, across, up) {
  const { xaxis, yaxis } = inPane(pane);
  const [range, ticks] = [maps.range.slice(0, 2), tickMarks(maps.section.ticks[0])];
  const shared = { range, anchor: yaxis, matches: pane ? "x" : undefined, tickangle: 0, ...ticks };
  return {
    [`xaxis${xaxis.slice(1)}`]: { ...across, ...shared },
    [`yaxis${yaxis.slice(1)}`]: { ...up, anchor: xaxis },
  };
}

/**
 * One pane for each runner, in the grid that makes them largest.
 * @param {Maps} maps
 */
function gridLayout(maps) {
  const { chart, section, range } = maps;
  const { scale } = maps.stage;
  const digits = Math.ceil(Math.log10(Math.abs(range[2]) / (range[3] - range[2]) + 1));
  const margin = { l: (50 + 7 * digits) * scale, r: 30 * scale, t: 22 * scale, b: 38 * scale };
  const [gapX, gapY, count] = [22 * scale, 26 * scale, section.panes.length];
  const room = [chart.size[0] - margin.l - margin.r, chart.size[1] - margin.t - margin.b];
  const grids = Array.from({ length: count }, (_, index) => {
    const [columns, rows] = [index + 1, Math.ceil(count / (index + 1))];
    const most = [(room[0] + gapX) / columns - gapX, (room[1] + gapY) / rows - gapY];
    const aspect = section.of_starts
      ? (range[1] - range[0]) / (range[3] - range[2])
      : Math.min(1.7, Math.max(0.8, most[0] / most[1]));
    const width = Math.max(10, Math.min(most[0], most[1] * aspect));
    return { columns, rows, width, height: width / aspect };
  });
  const { columns, rows, width, height } = grids.reduce((best, next) =>
    next.width * next.height > best.width * best.height ? next : best,
  );
  const spare = [
    room[0] + gapX - columns * (width + gapX),
    room[1] + gapY - rows * (height + gapY),
  ];
  /** @type {(from: number, length: number, of: number) => number[]} */
  const domain = (from, length, of) =>
    [from, from + length].map((edge) => Math.min(1, Math.max(0, edge / of)));

  const looks = { showgrid: false, mirror: true, ticks: "outside", ticklen: 3 };
  const panes = section.panes.map((/** @type {any} */ _, /** @type {number} */ pane) => {
    const [row, column, lowest] = [
      Math.floor(pane / columns),
      pane % columns,
      pane + columns >= count,
    ];
    const across = chart.axis(lowest ? section.titles[0] : "", {
      ...looks,
      domain: domain(spare[0] / 2 + column * (width + gapX), width, room[0]),
      showticklabels: lowest,
    });
    const up = chart.axis(column ? "" : section.titles[1], {
      ...looks,
      ...tickMarks(section.ticks[1]),
      range: range.slice(2),
      domain: domain(spare[1] / 2 + (rows - 1 - row) * (height + gapY), height, room[1]),
      showticklabels: !column,
      ...(pane ? { matches: "y" } : section.of_starts && { scaleanchor: "x" }),
    });
    return axesOf(maps, pane, across, up);
  });
  return Object.assign({ margin }, ...panes);
}

/**
 * All the curves in one pane, and their strips in a second.
 * @param {Maps} maps
 */
function curveLayout(maps) {
  const { chart, section, stage } = maps;
  const { ruler } = maps.answer ?? {};
  const [scale, count] = [stage.scale, section.panes.length];
  const margin = { l: 64 * scale, r: 30 * scale, t: 8 * scale, b: 38 * scale };
  const room = chart.size[1] - margin.t - margin.b;
  const strips = Math.min(0.4, (count * STRIP * scale) / room);
  const [low, high] = ruler?.span ?? [0, 1];
  const measure = chart.axis(ruler?.title ?? "", {
    ...tickMarks(ruler?.ticks ?? []),
    range: [low - 0.03 * (high - low), high + 0.03 * (high - low)],
    domain: [strips + 6 / room, 1],
    fixedrange: true,
  });
  const rows = { range: [count, 0], domain: [0, strips], visible: false, fixedrange: true };
  const across = chart.axis(section.titles[0], { showgrid: false, ticks: "outside", ticklen: 3 });
  return {
    margin,
    ...axesOf(maps, 0, chart.axis("", { showticklabels: false }), measure),
    ...axesOf(maps, 1, across, rows),
  };
}

/**
 * The middle of each cell along the first axis, in the picture's coordinates.
 * @param {any} answer
 */
export function cellPlaces({ extent: [from, to], values: [{ length }] }) {
  return Array.from({ length }, (_, index) => from + ((to - from) * (index + 0.5)) / length);
}

/**
 * @param {Maps} maps
 * @param {((picture: any) => HTMLCanvasElement) | null} bitmapOf if given, copies are added
 */
export function figureOf(maps, bitmapOf) {
  const { section, answer, stage, isCurve } = maps;
  const layout = { ...(isCurve ? curveLayout(maps) : gridLayout(maps)), hovermode: false };
  const { paper: bgcolor, contour: color, ink: activecolor } = stage.theme;
  const modebar = { bgcolor, color, activecolor, orientation: "v" }; // clear of the panes' titles
  Object.assign(layout, { images: [], annotations: [], modebar });
  /** @type {object[]} A subplot exists only if a trace is in it. */
  const traces = Array.from({ length: isCurve ? 2 : section.panes.length }, (_, pane) => ({
    x: [],
    y: [],
    ...inPane(pane),
  }));
  for (const [index, picture] of (bitmapOf && answer ? answer.pictures : []).entries()) {
    const [left, right, bottom = index + 1, top = index] = answer.extent;
    const { xaxis: xref, yaxis: yref } = inPane(isCurve ? 1 : index);
    const size = { sizex: right - left, sizey: Math.abs(top - bottom), sizing: "stretch" };
    const source = bitmapOf?.(picture).toDataURL();
    layout.images.push({ source, xref, yref, x: left, y: top, ...size, layer: "below" });
    const color = stage.colour(maps.run(section.panes[index]));
    layout.annotations.push({
      text: asText(`${section.panes[index].title}  ${isCurve ? "" : picture.headline}`),
      ...{ xref: `${xref} domain`, x: 0, xanchor: "left", showarrow: false, font: { color } },
      ...(isCurve
        ? { yref, y: index + 0.5, bgcolor: stage.theme.paper, borderpad: 0 }
        : { yref: `${yref} domain`, y: 1, yanchor: "bottom" }),
    });
    const { limit, optimum } = maps.overlays[index] ?? {};
    if (isCurve) traces.push({ x: cellPlaces(answer), y: picture.heights, line: { color } });
    else if (limit) {
      const [ink, place] = [{ color: stage.theme.ink }, inPane(index)];
      traces.push({ x: limit[0], y: limit[1], line: { ...ink, dash: "dash" }, ...place });
      const marker = { ...ink, symbol: "star", size: 12 };
      traces.push({ x: [optimum[0]], y: [optimum[1]], mode: "markers", marker, ...place });
    }
  }
  return { traces, layout };
}
