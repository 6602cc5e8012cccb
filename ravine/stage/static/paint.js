/** Lines, markers and labels on a canvas. */

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {import("./chart.js").Pane} Pane */
/** @typedef {{x: ArrayLike<number>, y: ArrayLike<number>}} Line */

const SEGMENTS_A_STROKE = 24; // the cost of one stroke grows with its self-crossings
const FAR = 1e5; // pixels; a canvas loses the direction of a line to a point much further out
const HUGE = 1e300; // keeps differences of pixels finite

/** @param {Pen} pen */
export function clear(pen) {
  pen.clearRect(0, 0, pen.canvas.width, pen.canvas.height);
}

/** @type {(pixel: number, most: number) => number} */
const within = (pixel, most) => Math.min(Math.max(pixel, -most), most);

/**
 * The pixel of point `index`, held within what a canvas can draw. For lines use `strokeLine`.
 * @param {Pane} pane
 * @param {Line} line
 * @param {number} index
 * @returns {[number, number]}
 */
export function pixelOf(pane, line, index) {
  return [within(pane.x(line.x[index]), FAR), within(pane.y(line.y[index]), FAR)];
}

/**
 * Adds the part of a segment that a canvas can draw to the pen's path.
 * @param {Pen} pen
 * @param {number[][]} ends
 */
function traceFarSegment(pen, ends) {
  for (const axis of [0, 1]) {
    for (const [end, other] of [ends, ends.toReversed()]) {
      const edge = within(end[axis], FAR);
      if (edge === end[axis]) continue;
      if (edge === within(other[axis], FAR)) return;
      // Measured from the other end, whose digits a huge coordinate would swamp.
      const share = (edge - other[axis]) / (end[axis] - other[axis]);
      [end[axis], end[1 - axis]] = [
        edge,
        other[1 - axis] + share * (end[1 - axis] - other[1 - axis]),
      ];
    }
  }
  pen.moveTo(ends[0][0], ends[0][1]);
  pen.lineTo(ends[1][0], ends[1][1]);
}

/**
 * Joins points `first` to `last` by straight lines, in the pen's current style.
 * It leaves out only what would fall on pixels that it has just painted.
 * @param {Pen} pen
 * @param {Pane} pane
 * @param {Line} line
 * @param {number} [first]
 * @param {number} [last]
 */
export function strokeLine(pen, pane, line, first = 0, last = line.x.length - 1) {
  let [x, y] = [within(pane.x(line.x[first]), HUGE), within(pane.y(line.y[first]), HUGE)];
  let [backX, backY, segments] = [NaN, NaN, 0];
  let [low, high] = [y, y]; // how far the line has reached up and down in this pixel column
  let [column, lifted] = [x, true];
  const [left, top] = [pane.left - 8, pane.top - 8];
  const [right, bottom] = [left + pane.width + 16, top + pane.height + 16];
  pen.beginPath();
  for (let index = first + 1; index <= last; index++) {
    const toX = within(pane.x(line.x[index]), HUGE);
    const toY = within(pane.y(line.y[index]), HUGE);
    if (Number.isNaN(toX + toY)) break;
    if (index < last && Math.abs(toX - x) + Math.abs(toY - y) < 1) continue;
    const inColumn = Math.abs(toX - column) < 0.75;
    const retraced = Math.abs(toX - backX) + Math.abs(toY - backY) < 0.75;
    const hidden =
      (inColumn && toY >= low && toY <= high && index < last) ||
      retraced ||
      Math.max(x, toX) < left ||
      Math.min(x, toX) > right ||
      Math.max(y, toY) < top ||
      Math.min(y, toY) > bottom;
    const far = Math.max(Math.abs(x), Math.abs(y), Math.abs(toX), Math.abs(toY)) > FAR;
    if (!hidden && far)
      traceFarSegment(pen, [
        [x, y],
        [toX, toY],
      ]);
    else if (!hidden) {
      if (lifted) pen.moveTo(x, y);
      pen.lineTo(toX, toY);
    }
    lifted = hidden || far;
    if (!hidden && ++segments % SEGMENTS_A_STROKE === 0) {
      pen.stroke();
      pen.beginPath();
      lifted = true;
    }
    if (inColumn) [low, high] = [Math.min(low, toY), Math.max(high, toY)];
    else [column, low, high] = [toX, toY, toY];
    if (retraced)
      [backX, backY, x, y] = [x, y, backX, backY]; // no drift while swinging in place
    else [backX, backY, x, y] = [x, y, toX, toY];
  }
  pen.stroke();
}

/** Corners, size and turn of each marker, by Plotly's names. @type {Record<string, number[]>} */
const POLYGONS = {
  square: [4, 1.22, 0.5],
  diamond: [4, 1.28, 0],
  "triangle-up": [3, 1.35, 0],
  "triangle-down": [3, 1.35, 0.5],
  pentagon: [5, 1.15, 0],
  hexagon: [6, 1.1, 0],
  star: [10, 1.45, 0],
};

/**
 * Makes a marker's outline the pen's path.
 * @param {Pen} pen
 * @param {string} symbol
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function traceMarker(pen, symbol, x, y, radius) {
  const shape = symbol.replace(/-open.*/, "");
  pen.beginPath();
  if (shape === "x-thin") {
    for (const lean of [radius, -radius]) {
      pen.moveTo(x - radius, y - lean);
      pen.lineTo(x + radius, y + lean);
    }
  } else if (shape in POLYGONS) {
    const [corners, size, turn] = POLYGONS[shape];
    for (let corner = 0; corner < corners; corner++) {
      const angle = (2 * Math.PI * (corner + turn)) / corners;
      const reach = radius * size * (shape === "star" && corner % 2 ? 0.45 : 1);
      pen.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
    }
    pen.closePath();
  } else pen.arc(x, y, radius, 0, 2 * Math.PI);
}

/**
 * A marker, filled and rimmed, or only outlined if its name says "open".
 * @param {Pen} pen
 * @param {string} symbol
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {string} colour
 * @param {string} rim
 */
export function paintMarker(pen, symbol, x, y, radius, colour, rim) {
  const open = symbol.includes("open");
  traceMarker(pen, symbol, x, y, radius);
  pen.lineJoin = "round";
  pen.lineWidth = radius * (open ? 0.36 : 0.5);
  pen.strokeStyle = open ? colour : rim;
  pen.fillStyle = colour;
  pen.stroke();
  if (!open) pen.fill();
}

/**
 * A marker as an element, for legends and tables.
 * @param {string} symbol
 * @param {string} colour
 */
export function swatch(symbol, colour) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 48, height: 48 });
  canvas.className = "rv-swatch";
  canvas.ariaHidden = "true";
  paintMarker(
    /** @type {Pen} */ (canvas.getContext("2d")),
    symbol,
    24,
    25,
    16,
    colour,
    "transparent",
  );
  return canvas;
}

/**
 * An arrow in the pen's stroke colour and width.
 * @param {Pen} pen
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} head its length in pixels
 */
export function paintArrow(pen, [x0, y0], [x1, y1], head) {
  const length = Math.hypot(x1 - x0, y1 - y0);
  if (!(length > 0.5)) return;
  const size = Math.min(head, length);
  const [alongX, alongY] = [((x1 - x0) / length) * size, ((y1 - y0) / length) * size];
  pen.beginPath();
  pen.moveTo(x0, y0);
  pen.lineTo(x1 - 0.9 * alongX, y1 - 0.9 * alongY);
  pen.stroke();
  pen.beginPath();
  pen.moveTo(x1, y1);
  pen.lineTo(x1 - alongX - 0.45 * alongY, y1 - alongY + 0.45 * alongX);
  pen.lineTo(x1 - alongX + 0.45 * alongY, y1 - alongY - 0.45 * alongX);
  pen.fillStyle = pen.strokeStyle;
  pen.fill();
}
