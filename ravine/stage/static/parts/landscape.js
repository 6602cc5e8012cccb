/** The contour map with the runners' paths. Other parts reach its chart as `shared.landscape`. */

import { Chart, whenWanted } from "../chart.js";
import { contourTrace, inPane, paneLayout } from "../contours.js";
import { ControlGroup } from "../controls.js";
import { el, format, setText } from "../dom.js";
import { shade } from "../ground.js";
import { strokeLine } from "../lines.js";
import { clear, paintMarker, swatch } from "../paint.js";
import { asText } from "../plotly.js";
import { hoverTrace, Trails } from "../trails.js";

const SOON = 150; // ms

/** @param {import("../stage.js").Stage} stage */
export function attach(stage) {
  const chart = new Chart(stage, stage.say("stage.landscape"), {
    resized: () => redraw(true),
    zoomed,
  });
  const ground = chart.layer(1);
  const trails = new Trails(stage, chart, { dots: true });
  const setStale = whenWanted(stage, chart, redraw);
  const switches = new ControlGroup(stage);
  const [caption, legend] = [
    el("span", { class: "rv-caption" }),
    el("span", { class: "rv-legend" }),
  ];
  const unzoom = el(
    "button",
    { type: "button", hidden: true, click: () => zoomTo(null) },
    stage.say("stage.reset_zoom"),
  );
  chart.bar.append(caption, unzoom, switches.element);
  chart.area.append(legend);
  stage.slots.landscape.append(chart.element);
  stage.shared.landscape = chart;

  /** @type {number[] | null} */
  let zoom = null;
  let [home, zoomTimer] = ["", 0];
  const drawn = { axes: "", surface: "", runs: "", ground: "", legend: "" };

  const runs = () => /** @type {any[]} */ (stage.frame.runs ?? []);
  const paneCount = () => (stage.scenario.view.panels && runs().length) || 1;
  const surfaceKey = () =>
    [stage.frame.landscape.$key, paneCount(), stage.themeName, stage.scale].join();
  const runsKey = () => `${runs().map((run) => run.$key)},${paneCount()}`;

  /** @param {number[] | null} range */
  function zoomTo(range) {
    zoom = range;
    unzoom.hidden = !zoom;
    chart.area.classList.toggle("rv-zoomed", Boolean(zoom));
    clearTimeout(zoomTimer);
    zoomTimer = setTimeout(() => stage.setOptions("landscape", zoom ? { zoom } : undefined), 60);
    if (!zoom || !stage.draft) redraw(); // otherwise a finer grid is on its way
  }

  stage.root.addEventListener("newscene", () => zoom && zoomTo(null), { signal: stage.signal });

  function zoomed() {
    const isWhole = chart.shows(stage.scenario.surface.window);
    if (zoom || !isWhole) zoomTo(isWhole ? null : chart.panes[0].range);
  }

  async function redraw(axesOnly = false) {
    await draw(axesOnly);
    stage.paint();
  }

  /** The contours, and what hovering reads. */
  function traces() {
    const count = paneCount();
    const contour = contourTrace(stage, count > 6 ? 3 : count > 1 ? 2 : 1);
    const where = `(%{x:.6~g}, %{y:.6~g})<br>${stage.say("stage.loss")}`;
    const marks = stage.frame.landscape.marks.map((/** @type {any} */ mark) => ({
      type: "scatter",
      mode: "markers",
      x: mark.x,
      y: mark.y,
      customdata: mark.loss,
      marker: { symbol: mark.symbol, color: stage.theme.ink, size: 9 },
      hovertemplate: `<b>${mark.name}</b><br>${where} %{customdata:.6~g}<extra></extra>`,
    }));
    const hover = `<b>%{meta[0]}</b><br>${stage.say("stage.step")} %{customdata[0]}<br>${where} %{customdata[1]:.6~g}<extra></extra>`;
    const paths = trails.trails.map((trail) => ({
      ...hoverTrace(trail, stage.colour(trail.run), trail.run.loss, hover),
      ...inPane(trail.pane),
      meta: [asText(trail.run.label)],
    }));
    return [...inEveryPane([contour, ...marks]), ...paths];
  }

  /** @param {object[]} list */
  function inEveryPane(list) {
    return [...Array(paneCount()).keys()].flatMap((pane) =>
      list.map((trace) => ({ ...trace, ...inPane(pane) })),
    );
  }

  /** @param {boolean} [axesOnly] the canvas then stands in, until Plotly's contours follow */
  async function draw(axesOnly = false) {
    if (axesOnly) Object.assign(drawn, { axes: surfaceKey(), surface: "" });
    else Object.assign(drawn, { axes: surfaceKey(), surface: surfaceKey(), runs: runsKey() });
    setStale(false);
    await chart.draw(axesOnly ? inEveryPane([{ type: "scatter" }]) : traces(), () =>
      paneLayout(stage, chart, paneCount(), zoom ?? stage.scenario.surface.window),
    );
    // Counted from here, so that the stand-in reaches the screen before Plotly holds it up.
    if (!drawn.surface) setStale(true, SOON);
    chart.resetsTo(stage.scenario.surface.window);
  }

  function paintGround() {
    const { landscape } = stage.frame;
    const standIn = drawn.surface !== surfaceKey();
    const key = [landscape.$key, chart.version, standIn].join();
    if (key === drawn.ground || !chart.panes.length) return;
    drawn.ground = key;
    clear(ground);
    const picture =
      (standIn || landscape.has_void) && shade(chart.panes[0], landscape, stage.theme, !standIn);
    for (const pane of chart.panes) {
      pane.clip(ground, () => {
        if (picture) ground.drawImage(picture, pane.left, pane.top, pane.width, pane.height);
        for (const { symbol, x, y } of landscape.marks) {
          const radius = (x.length > 12 ? 2.8 : symbol === "star" ? 6 : 4.5) * stage.scale;
          for (const [index, across] of x.entries()) {
            paintMarker(
              ground,
              symbol,
              pane.x(across),
              pane.y(y[index]),
              radius,
              stage.theme.muted,
              "transparent",
            );
          }
        }
      });
    }
    const { left, top, height } = chart.panes.at(-1) ?? chart.panes[0];
    Object.assign(legend.style, { left: `${left + 1}px`, top: `${top + height - 1}px` });
  }

  function showLegend() {
    const { marks, has_void: hasVoid } = stage.frame.landscape;
    /** @type {[string, string, string][]} */
    const entries = marks.map((/** @type {any} */ mark) => [
      mark.name,
      mark.symbol,
      stage.theme.muted,
    ]);
    if (hasVoid) entries.push([stage.say("stage.void"), "square", stage.theme.void]);
    if (drawn.legend === String(entries)) return;
    drawn.legend = String(entries);
    legend.replaceChildren(
      ...entries.map(([name, symbol, colour]) => el("span", {}, swatch(symbol, colour), name)),
    );
  }

  /** With digits enough to tell it from what a close zoom shows. @type {(value: number, axis: number) => string} */
  const coordinate = (value, axis) => {
    const [from, to] = chart.panes[0].range.slice(axis);
    const shared = Math.log10(Math.abs(from) / Math.max(to - from, Math.abs(value - from)) + 1);
    return format(value, Math.min(17, 3 + Math.floor(shared)));
  };

  /**
   * @param {any} run
   * @param {number} index
   * @returns {import("../trails.js").Trail}
   */
  function trailOf(run, index) {
    return {
      line: run,
      run,
      pane: paneCount() > 1 ? index : 0,
      away: (step) => `(${coordinate(run.x[step], 0)}, ${coordinate(run.y[step], 2)})`,
      behind(pen, pane) {
        Object.assign(pen, { strokeStyle: stage.colour(run), lineWidth: 1 });
        pen.globalAlpha = Math.min(0.4, 0.9 / Math.sqrt(run.cloud.length || 1));
        for (const line of run.cloud) strokeLine(pen, pane, line);
        pen.globalAlpha = 1;
        if (!run.beyond) return;
        const [x, y] = run.beyond; // the step that found no value
        pen.setLineDash([4, 3]);
        strokeLine(pen, pane, { x: [run.x.at(-1), x], y: [run.y.at(-1), y] });
        pen.setLineDash([]);
        paintMarker(
          pen,
          "x-thin-open",
          pane.x(x),
          pane.y(y),
          5 * stage.scale,
          stage.colour(run),
          "",
        );
      },
    };
  }

  return {
    async frame() {
      const { landscape } = stage.frame;
      const whole = String(stage.scenario.surface.window);
      if (whole !== home && zoom) zoomTo(null);
      home = whole;
      setText(caption, (caption.title = landscape.caption));
      switches.show(stage.frame.runs ? landscape.controls : []);
      showLegend();
      trails.set(runs().map(trailOf), runsKey());
      if (drawn.axes !== surfaceKey() && !stage.dragging) await draw(!zoom);
      else if (drawn.surface !== surfaceKey()) setStale(true, SOON);
      else setStale(drawn.runs !== runsKey());
    },
    paint() {
      if (chart.area.hidden) return;
      paintGround();
      trails.paint();
    },
    dispose: () => chart.dispose(),
  };
}
