/** What lies still on the surface: stationary points, the start, and any `shared.region`. */

import { paintMarker } from "../paint.js";

/**
 * @param {import("../stage.js").Stage} stage
 * @param {CanvasRenderingContext2D} pen
 * @param {import("./camera.js").Camera} camera
 * @param {import("./field.js").Field} field
 */
export function paintMarks({ theme, scale, scenario, frame, shared }, pen, camera, field) {
  /** @type {(x: number, y: number) => {at: [number, number], hidden: boolean} | null} */
  const place = (x, y) => {
    const [u, v] = field.shares(x, y);
    const at = camera.pixel(u, v, field.at(u, v));
    return Number.isNaN(at[0]) ? null : { at, hidden: field.hides(u, v) };
  };
  if (shared.region) {
    const { window, side, margin, colour } = shared.region;
    const [every, dot] = [Math.ceil(side / 60), 2 * scale];
    Object.assign(pen, { fillStyle: colour, globalAlpha: 0.5 });
    for (let row = 0; row < side; row += every) {
      for (let column = 0; column < side; column += every) {
        const [x, y] = [column, row].map(
          (k, i) => window[2 * i] + ((window[2 * i + 1] - window[2 * i]) * k) / (side - 1),
        );
        const spot = margin[row * side + column] <= 0 && place(x, y);
        if (spot && !spot.hidden)
          pen.fillRect(spot.at[0] - dot / 2, spot.at[1] - dot / 2, dot, dot);
      }
    }
  }
  const [x, y] = scenario.start;
  const start = { symbol: "circle-open", x: [x], y: [y] };
  for (const mark of [...frame.landscape.marks, ...(frame.runs ? [start] : [])]) {
    const isMany = mark.x.length > 12;
    const radius = (mark === start ? 8 : isMany ? 2.8 : mark.symbol === "star" ? 6 : 4.5) * scale;
    for (const k of mark.x.keys()) {
      const spot = place(mark.x[k], mark.y[k]);
      if (!spot || (spot.hidden && isMany)) continue;
      pen.globalAlpha = spot.hidden ? 0.3 : 1;
      paintMarker(
        pen,
        mark.symbol,
        ...spot.at,
        radius,
        mark === start ? theme.ink : theme.muted,
        "transparent",
      );
    }
  }
  pen.globalAlpha = 1;
}
