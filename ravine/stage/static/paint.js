/** Markers and arrows on a canvas. */

/** @typedef {CanvasRenderingContext2D} Pen */

/** @param {Pen} pen */
export function clear(pen) {
  pen.clearRect(0, 0, pen.canvas.width, pen.canvas.height);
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
