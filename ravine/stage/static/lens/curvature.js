/** The Hessian at a point: its axes, and the level curves of its quadratic form. */

import { el, format, setText } from "../dom.js";
import { paintLabels } from "../labels.js";

const NAMES = ["λ₁", "λ₂"];

/**
 * @param {import("../stage.js").Stage} stage
 * @returns {import("../parts/lens.js").Layer}
 */
export function curvature(stage) {
  const [title, values, condition, note] = [el("b"), el("div"), el("div"), el("small")];
  /** @type {(data: any, axis: number) => string} */
  const eigenvalue = (data, axis) => `${NAMES[axis]} = ${format(data.eigenvalues[axis], 4)}`;

  return {
    level: 32,
    card: el("div", { "data-testid": "lens-curvature" }, title, values, condition, note),
    points: [{ path: "view.lens", name: stage.say("lens.handle") }],
    describe(data) {
      setText(title, data.title);
      setText(note, data.note);
      values.hidden = condition.hidden = !data.axes.length;
      if (values.hidden) return;
      setText(values, `${eigenvalue(data, 0)}, ${eigenvalue(data, 1)}`);
      setText(condition, `${stage.say("lens.condition")} κ = ${format(data.condition[0], 4)}`);
    },
    paint(pen, pane, data) {
      const { theme, scale } = stage;
      const [x, y] = [pane.x(data.point[0]), pane.y(data.point[1])];
      if (!data.axes.length || !pane.holds(x, y)) return;
      const radius = Math.min(68 * scale, 0.25 * Math.min(pane.width, pane.height));
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      Object.assign(pen, { fillStyle: `${theme.paper}80`, strokeStyle: theme.contour });
      pen.lineWidth = scale;
      pen.fill();
      pen.stroke();

      pen.save();
      pen.clip();
      pen.beginPath();
      for (const curve of data.curves) {
        pen.moveTo(x + radius * curve.x[0], y - radius * curve.y[0]);
        for (const [k, across] of curve.x.entries())
          pen.lineTo(x + radius * across, y - radius * curve.y[k]);
      }
      Object.assign(pen, { strokeStyle: theme.muted, lineWidth: 1.3 * scale }).stroke();
      pen.restore();

      /** @type {number[][]} */
      const axes = data.axes;
      const labels = axes.map(([right, up], axis) => {
        const reach = right + 0.5 * up < 0 ? -radius : radius; // labels go up and to the right
        pen.beginPath();
        pen.moveTo(x - reach * right, y + reach * up);
        pen.lineTo(x + reach * right, y - reach * up);
        pen.setLineDash(data.eigenvalues[axis] < 0 ? [5 * scale, 4 * scale] : []);
        Object.assign(pen, { strokeStyle: theme.ink, lineWidth: 2 * scale }).stroke();
        const text = pane.width > 300 * scale ? eigenvalue(data, axis) : NAMES[axis];
        return { x: x + reach * right - 6 * scale, y: y - reach * up, text, colour: theme.ink };
      });
      paintLabels(stage, pen, pane, labels);
    },
  };
}
