/** The data panel: the points, each runner's fit at this step, and the batch that it sees. */

import { Chart, labelRoom } from "../chart.js";
import { el, setText } from "../dom.js";
import { strokeLine } from "../lines.js";
import { clear, traceMarker } from "../paint.js";
import { PointEditor } from "../point_editor.js";

/** @param {import("../stage.js").Stage} stage */
function panel(stage) {
  const chart = new Chart(stage, stage.say("fit.title"), { resized: redraw });
  const [dots, moving] = [chart.layer(1), chart.layer(10)];
  const editor = stage.draft && new PointEditor(stage, chart);
  const caption = el("span", { class: "rv-caption" });
  chart.bar.append(el("span", { class: "rv-title" }, stage.say("fit.title")), caption);
  chart.element.classList.add("rv-fit");
  stage.slots.side.prepend(chart.element);
  const drawn = { axes: "", dots: "", focus: -1 };
  const axes = () =>
    [stage.frame.fit.range, stage.frame.fit.points.names, stage.themeName, stage.scale].join();

  async function redraw() {
    await draw();
    stage.paint();
  }

  function draw() {
    const { range, points } = stage.frame.fit;
    const { scale } = stage;
    drawn.axes = axes();
    return chart.draw([], {
      margin: {
        l: Math.max(52, 10 + labelRoom(range.slice(2))) * scale,
        r: 12 * scale,
        t: 2 * scale,
        b: 36 * scale,
      },
      modebar: { remove: ["toImage"] },
      xaxis: chart.axis(points.names[0], { range: range.slice(0, 2), fixedrange: true }),
      yaxis: chart.axis(points.names[1], { range: range.slice(2), fixedrange: true }),
    });
  }

  /** @param {import("../chart.js").Pane} pane */
  function paintDots(pane) {
    const { points } = stage.frame.fit;
    if (drawn.dots === `${points.$key} ${chart.version}`) return;
    drawn.dots = `${points.$key} ${chart.version}`;
    clear(dots);
    const radius = (points.x.length > 500 ? 1.4 : 2.3) * stage.scale;
    pane.clip(dots, () => {
      Object.assign(dots, {
        fillStyle: stage.theme.muted,
        strokeStyle: stage.theme.muted,
        globalAlpha: 0.6,
      });
      for (const [index, x] of points.x.entries()) {
        traceMarker(dots, "circle", pane.x(x), pane.y(points.y[index]), radius);
        if (points.held_out[index]) dots.stroke();
        else dots.fill();
      }
    });
  }

  /**
   * @param {import("../chart.js").Pane} pane
   * @param {number} row which of the section's steps
   */
  function paintRunners(pane, row) {
    const { inputs, curves, batches, points } = stage.frame.fit;
    const marked = new Set(); // runners with one batch size see the same batch
    for (const [index, run] of stage.frame.runs.entries()) {
      Object.assign(moving, { strokeStyle: stage.colour(run), lineWidth: 2 * stage.scale });
      const y = curves[index].y.subarray(row * inputs.length, (row + 1) * inputs.length);
      strokeLine(moving, pane, { x: inputs, y });
      const batch = batches[index];
      if (!batch?.size || marked.has(batch.size)) continue;
      marked.add(batch.size);
      moving.lineWidth = (batch.size > 4 ? 1.3 : 2.2) * stage.scale;
      for (let k = row * batch.size; k < (row + 1) * batch.size; k++) {
        traceMarker(
          moving,
          run.marker,
          pane.x(batch.x[k]),
          pane.y(batch.y[k]),
          (batch.size > 4 ? 4 : 6) * stage.scale,
        );
        moving.stroke();
      }
    }
    if (editor && document.activeElement === editor.element && editor.selected in points.x) {
      traceMarker(
        moving,
        "circle",
        pane.x(points.x[editor.selected]),
        pane.y(points.y[editor.selected]),
        8 * stage.scale,
      );
      Object.assign(moving, { strokeStyle: stage.theme.ink, lineWidth: 2 }).stroke();
    }
  }

  return {
    async frame() {
      if (editor) editor.element.hidden = !stage.frame.fit.points.editable;
      if (drawn.axes !== axes() && !stage.dragging) await draw();
    },
    paint() {
      const [[pane], { steps, points, is_sampled: isSampled }, { step, playing }] = [
        chart.panes,
        stage.frame.fit,
        stage.clock,
      ];
      if (!pane) return;
      const row = Math.max(
        0,
        steps.findLastIndex((/** @type {number} */ sent) => sent <= step),
      );
      const isExact = steps[row] === step;
      if (isSampled && !isExact && !playing && drawn.focus !== step)
        stage.setOptions("fit", { focus: (drawn.focus = step) });
      setText(
        caption,
        isSampled
          ? stage.say("fit.at_step", { points: points.caption, step: steps[row] })
          : points.caption,
      );
      paintDots(pane);
      clear(moving);
      pane.clip(moving, () => paintRunners(pane, row));
    },
    dispose() {
      chart.dispose();
      chart.element.remove();
    },
  };
}

/** @param {import("../stage.js").Stage} stage */
export function attach(stage) {
  /** @type {ReturnType<typeof panel> | undefined} only a data surface has one */
  let shown;
  return {
    frame() {
      if (stage.frame.fit && stage.frame.runs) return (shown ??= panel(stage)).frame();
      if (stage.draft?.options.fit) stage.setOptions("fit");
      shown?.dispose();
      shown = undefined;
    },
    paint: () => shown?.paint(),
    dispose: () => shown?.dispose(),
  };
}
