/** Paints the maps: cells, curves, theory's marks and the current setting. */

import { paintLabels } from "../labels.js";
import { strokeLine } from "../lines.js";
import { clear, paintMarker } from "../paint.js";
import { cellPlaces } from "./maps_figure.js";

/** @typedef {import("./maps.js").Maps} Maps */
/** @typedef {import("../chart.js").Pane} Pane */

// Marks lie on the map's colours and not on the paper, so they are the same in both themes.
const [INK, RIM] = ["#10151c", "#ffffff"];

/** @type {WeakMap<object, {theme: string, canvas: HTMLCanvasElement}>} */
const bitmaps = new WeakMap();

/**
 * One pixel for each cell.
 * @param {Maps} maps
 * @param {{codes: Uint8Array}} picture
 */
export function bitmap(maps, picture) {
  const [known, theme] = [bitmaps.get(picture), maps.stage.themeName];
  if (known?.theme === theme) return known.canvas;
  const { codes } = picture;
  const width = maps.answer.values[0].length;
  const height = codes.length / width;
  const colours = new DataView(new ArrayBuffer(1024));
  for (const [code, hex] of maps.palette.entries())
    colours.setUint32(4 * code, parseInt(`${hex.slice(1)}ff`, 16));
  const [table, image] = [new Uint32Array(colours.buffer), new ImageData(width, height)];
  const pixels = new Uint32Array(image.data.buffer);
  for (let row = 0; row < height; row++) {
    const [from, to] = [row * width, (height - 1 - row) * width];
    for (let k = 0; k < width; k++) pixels[to + k] = table[codes[from + k]];
  }
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  bitmaps.set(picture, { theme, canvas });
  return canvas;
}

/**
 * @param {Maps} maps
 * @param {Pane} pane
 * @param {number} index
 */
function paintCells(maps, pane, index) {
  const { pen, answer } = maps;
  if (!answer) return;
  const [left, right, bottom = index + 0.94, top = index + 0.06] = answer.extent;
  const [x, y] = [pane.x(left), pane.y(top)];
  const picture = bitmap(maps, answer.pictures[index]);
  // Enlarged cells stay squares, and reduced ones are averaged.
  pen.imageSmoothingEnabled = (pane.x(right) - x) * devicePixelRatio < 2 * picture.width;
  pen.drawImage(picture, x, y, pane.x(right) - x, pane.y(bottom) - y);
}

/**
 * A ring that shows on any colour.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function paintRing(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(pen, { strokeStyle: RIM, lineWidth: 0.75 * radius }).stroke();
  Object.assign(pen, { strokeStyle: INK, lineWidth: 0.35 * radius }).stroke();
}

/**
 * A cross that shows on any colour.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 * @param {number} reach
 */
export function paintCross(pen, x, y, reach) {
  const cross = new Path2D(`M${x - reach} ${y}h${2 * reach}M${x} ${y - reach}v${2 * reach}`);
  Object.assign(pen, { strokeStyle: RIM, lineWidth: 0.6 * reach, lineCap: "round" }).stroke(cross);
  Object.assign(pen, { strokeStyle: INK, lineWidth: 0.25 * reach }).stroke(cross);
}

/**
 * @param {Maps} maps
 * @param {Pane} pane
 * @param {number} index
 */
function paintPlane(maps, pane, index) {
  const { pen, stage, section } = maps;
  const { scale } = stage;
  paintCells(maps, pane, index);
  for (const { symbol, x, y } of section.of_starts ? stage.frame.landscape.marks : []) {
    if (x.length > 12) continue;
    for (const [k, across] of x.entries())
      paintMarker(
        pen,
        symbol,
        pane.x(across),
        pane.y(y[k]),
        (symbol === "star" ? 5 : 3.5) * scale,
        INK,
        RIM,
      );
  }
  const { limit, optimum } = maps.overlays[index] ?? {};
  if (limit) {
    const line = { x: limit[0], y: limit[1] };
    Object.assign(pen, { strokeStyle: RIM, lineWidth: 3.4 * scale });
    strokeLine(pen, pane, line);
    Object.assign(pen, { strokeStyle: INK, lineWidth: 1.7 * scale }).setLineDash([
      6 * scale,
      4 * scale,
    ]);
    strokeLine(pen, pane, line);
    pen.setLineDash([]);
  }
  if (optimum)
    paintMarker(pen, "star", pane.x(optimum[0]), pane.y(optimum[1]), 6 * scale, INK, RIM);
  const { here } = section.panes[index];
  if (!here.includes(null)) paintRing(pen, pane.x(here[0]), pane.y(here[1]), 5 * scale);
}

/** @param {Maps} maps */
function paintCurves(maps) {
  const { pen, stage, section, answer } = maps;
  const [pane, strips] = maps.chart.panes;
  if (!answer || !strips) return;
  const [scale, x] = [stage.scale, cellPlaces(answer)];
  /** @type {import("../labels.js").Label[]} */
  const labels = [];
  for (const [index, { heights: y }] of answer.pictures.entries()) {
    const { here, title } = section.panes[index];
    const run = maps.run(section.panes[index]);
    const colour = stage.colour(run);
    const { limit, optimum } = maps.overlays[index] ?? {};
    const middle = strips.y(index + 0.5);
    strips.clip(pen, () => {
      paintCells(maps, strips, index);
      if (optimum) paintMarker(pen, "star", strips.x(optimum[0]), middle, 4.5 * scale, INK, RIM);
      if (here[0] !== null) paintRing(pen, strips.x(here[0]), middle, 4 * scale);
    });
    paintMarker(
      pen,
      run.marker,
      strips.left - 10 * scale,
      middle,
      4.5 * scale,
      colour,
      "transparent",
    );
    let lowest = -1;
    pane.clip(pen, () => {
      Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineJoin: "round" });
      if (limit) {
        Object.assign(pen, { lineWidth: 1.3 * scale }).setLineDash([6 * scale, 4 * scale]);
        strokeLine(pen, pane, { x: [limit[0][0], limit[0][0]], y: pane.range.slice(2) });
        pen.setLineDash([]);
      }
      pen.lineWidth = 2 * scale;
      for (let first = 0, last = 0; first < x.length; first = ++last) {
        if (Number.isNaN(y[first])) continue;
        for (; last + 1 < x.length && !Number.isNaN(y[last + 1]); last++);
        if (last > first) strokeLine(pen, pane, { x, y }, first, last);
        else pen.fillRect(pane.x(x[first]) - scale, pane.y(y[first]) - scale, 2 * scale, 2 * scale);
        for (let k = first; k <= last; k++) if (lowest < 0 || y[k] < y[lowest]) lowest = k;
      }
    });
    const [left, top] = [pane.x(x[lowest]), pane.y(y[lowest])];
    if (!pane.holds(left, top)) continue;
    paintMarker(pen, run.marker, left, top, 5 * scale, colour, stage.theme.paper);
    labels.push({ x: left, y: top, text: title, colour });
  }
  paintLabels(stage, pen, pane, labels);
}

/** @param {Maps} maps */
export function paintMaps(maps) {
  clear(maps.pen);
  if (maps.isCurve) return paintCurves(maps);
  for (const [index, pane] of maps.chart.panes.slice(0, maps.section.panes.length).entries())
    pane.clip(maps.pen, () => paintPlane(maps, pane, index));
}
