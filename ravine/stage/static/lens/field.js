/** The gradient field. */

import { el } from "../dom.js";
import { paintArrow } from "../paint.js";

const CLOSEST = 17; // pixels between arrows; small panes show every nth

/**
 * @param {import("../stage.js").Stage} stage
 * @returns {import("../parts/lens.js").Layer}
 */
export function field(stage) {
  return {
    level: 5,
    card: el("div", { class: "rv-lens-note" }, stage.say("lens.field_key")),
    paint(pen, pane, { x, y, cell, arrows }) {
      const every = Math.ceil((CLOSEST * stage.scale) / (cell * pane.perX));
      const half = 0.42 * Math.min(every * cell * pane.perX, 60 * stage.scale);
      Object.assign(pen, { strokeStyle: stage.theme.muted, lineWidth: 1.1 * stage.scale });
      for (let row = every >> 1; row < y.length; row += every) {
        for (let column = every >> 1; column < x.length; column += every) {
          const index = 2 * (row * x.length + column);
          const [left, top] = [pane.x(x[column]), pane.y(y[row])];
          const [right, up] = [half * arrows[index], half * arrows[index + 1]];
          paintArrow(pen, [left - right, top + up], [left + right, top - up], 4.5 * stage.scale);
        }
      }
    },
  };
}
