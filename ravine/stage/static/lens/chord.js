/** A segment on the landscape, and an inset of the loss along it against its chord. */

import { el, format, setText } from "../dom.js";
import { paintLabels } from "../labels.js";
import { pixelOf, strokeLine } from "../lines.js";

const ENDS = ["A", "B"];
const INSET = [186, 96];

/**
 * @param {import("../stage.js").Stage} stage
 * @returns {import("../parts/lens.js").Layer}
 */
export function chord(stage) {
  const [title, note] = [el("b"), el("small")];
  const inset = el("canvas", { role: "img", "aria-label": stage.say("lens.slice") });
  const card = el("div", { "data-testid": "lens-chord" }, title, inset, note);
  let alarm = "";

  /** @param {{loss: Float64Array, chord: Float64Array, above: Uint8Array}} data */
  function paintInset({ loss, chord: line, above }) {
    const [{ theme }, [width, height]] = [stage, INSET];
    const zoom = 2 * stage.scale * devicePixelRatio; // it stays sharp in a wider card
    Object.assign(inset, { width: width * zoom, height: height * zoom });
    const pen = /** @type {CanvasRenderingContext2D} */ (inset.getContext("2d"));
    pen.scale(zoom, zoom);
    const known = loss.filter(Number.isFinite);
    const [low, high] = [Math.min(...known), Math.max(...known)];
    const last = loss.length - 1;
    /** @type {(values: Float64Array, k: number) => [number, number]} */
    const at = (values, k) => [
      5 + ((width - 10) * k) / last,
      height - 18 - (height - 24) * (high > low ? (values[k] - low) / (high - low) : 0.5),
    ];
    pen.beginPath();
    for (const [k, isAbove] of above.entries()) {
      const [[x, top], [, bottom]] = [at(loss, k), at(line, k)];
      if (isAbove) pen.rect(x - 0.25, top, 0.5, bottom - top);
    }
    Object.assign(pen, { fillStyle: alarm, globalAlpha: 0.35 }).fill();
    pen.globalAlpha = 1;
    for (const values of [line, loss]) {
      pen.beginPath();
      for (const k of values.keys()) {
        if (Number.isFinite(values[k - 1])) pen.lineTo(...at(values, k));
        else pen.moveTo(...at(values, k));
      }
      pen.setLineDash(values === line ? [4, 3] : []);
      Object.assign(pen, { strokeStyle: theme.ink, lineWidth: values === line ? 1.2 : 2 }).stroke();
    }
    Object.assign(pen, { fillStyle: theme.muted, font: `11.5px ${stage.font}` });
    pen.fillText(`f(A) = ${format(loss[0], 3)}`, 0, height - 3);
    pen.textAlign = "right";
    pen.fillText(`f(B) = ${format(loss[last], 3)}`, width, height - 3);
  }

  return {
    level: 33,
    card,
    points: ENDS.map((end, index) => ({
      path: `view.chord.${index}`,
      name: stage.say("lens.end", { name: end }),
    })),
    describe(data) {
      alarm = getComputedStyle(stage.root).getPropertyValue("--bad");
      card.dataset.verdict = data.verdict;
      setText(title, data.title);
      setText(note, data.note);
      paintInset(data);
    },
    paint(pen, pane, { ends: [from, to], above }) {
      const [x, y] = [0, 1].map((axis) =>
        Array.from(
          above,
          (_, k) => from[axis] + ((to[axis] - from[axis]) * k) / (above.length - 1),
        ),
      );
      Object.assign(pen, { strokeStyle: stage.theme.ink, lineWidth: 1.6 * stage.scale });
      strokeLine(pen, pane, { x, y });
      Object.assign(pen, { strokeStyle: alarm, lineWidth: 4 * stage.scale });
      for (let first = above.indexOf(1); first >= 0; ) {
        const after = above.indexOf(0, first);
        strokeLine(pen, pane, { x, y }, first - 1, after);
        first = above.indexOf(1, after);
      }
      const labels = ENDS.flatMap((text, end) => {
        const [left, top] = pixelOf(pane, { x, y }, end * (above.length - 1));
        const [x0, y0] = [left - 32 * stage.scale, top + 20 * stage.scale]; // clear of runners' names
        return pane.holds(left, top) ? [{ x: x0, y: y0, text, colour: stage.theme.ink }] : [];
      });
      paintLabels(stage, pen, pane, labels);
    },
  };
}
