/** The loss curves. */

import { Chart, labelRoom, whenWanted } from "../chart.js";
import { ControlGroup } from "../controls.js";
import { el, setText } from "../dom.js";
import { pixelOf } from "../lines.js";
import { asText } from "../plotly.js";
import { hoverTrace, Trails } from "../trails.js";

/** @param {import("../stage.js").Stage} stage */
export function attach(stage) {
  const chart = new Chart(stage, stage.say("stage.curves"), { resized: redraw, zoomed });
  const trails = new Trails(stage, chart);
  const setStale = whenWanted(stage, chart, redraw);
  const switches = new ControlGroup(stage);
  const title = el("span", { class: "rv-caption rv-title" });
  chart.bar.append(title, switches.element);
  chart.element.classList.add("rv-curves");
  stage.slots.side.append(chart.element);
  const drawn = { meaning: "", axes: "", lines: "", subject: "" };
  /** @type {number[] | undefined} it outlasts tuning */
  let zoom;

  const meaning = () =>
    [
      stage.frame.curves.meaning,
      stage.frame.curves.x_end * Number(stage.scenario.view.x_axis === "steps"),
      stage.themeName,
      stage.scale,
    ].join();
  const home = () => [0, stage.frame.curves.x_end * 1.01, ...stage.frame.curves.span];
  const axes = () => [zoom ?? home(), stage.frame.curves.ticks].join();
  const lines = () => stage.frame.curves.lines.map((/** @type {any} */ line) => line.$key).join();

  /** @param {number[]} [range] */
  function zoomTo(range) {
    zoom = range;
    stage.setOptions("curves", zoom && { zoom: zoom.slice(2) }); // for its ticks
    if (!stage.draft) redraw();
  }

  stage.root.addEventListener("newscene", () => zoom && zoomTo(), { signal: stage.signal });

  function zoomed() {
    const isWhole = chart.shows(home());
    if (zoom || !isWhole) zoomTo(isWhole ? undefined : chart.panes[0].range);
  }

  async function redraw() {
    await draw();
    stage.paint();
  }

  /** @param {boolean} [axesOnly] what hovering reads can follow when it is wanted */
  async function draw(axesOnly = false) {
    const { curves } = stage.frame;
    const { scale } = stage;
    Object.assign(drawn, { meaning: meaning(), axes: axes(), lines: axesOnly ? "" : lines() });
    setStale(axesOnly);
    const hover = `<b>%{meta[0]}</b><br>${stage.say("stage.step")} %{customdata[0]}<br>${stage.say("stage.loss")} %{customdata[1]:.6~g}<extra></extra>`;
    const traces = (axesOnly ? [] : trails.trails).map((trail, index) => ({
      ...hoverTrace(
        trail,
        stage.colour(trail.run),
        curves.lines[index].loss ?? trail.run.loss,
        hover,
      ),
      meta: [asText(trail.run.label)],
    }));
    // With no server to make ticks for a zoom, Plotly's own are written as powers of ten.
    const byExponent = zoom && !stage.draft && curves.is_log;
    /** @type {[number, string][] | null} */
    const ticks = byExponent ? null : curves.ticks;
    const [range, ticktext] = [zoom ?? home(), ticks?.map(([, text]) => text)];
    const left = Math.max(52, labelRoom(range.slice(2), ticktext));
    await chart.draw(traces, {
      margin: { l: left * scale, r: 12 * scale, t: 4 * scale, b: 36 * scale },
      xaxis: chart.axis(curves.x_title, { range: range.slice(0, 2) }),
      yaxis: chart.axis("", {
        range: range.slice(2),
        tickvals: ticks?.map(([place]) => place),
        ticktext,
        ...(byExponent && { tickprefix: "10<sup>", ticksuffix: "</sup>", exponentformat: "none" }),
      }),
    });
    chart.resetsTo(home());
  }

  /**
   * @param {any} line
   * @param {number} index
   * @returns {import("../trails.js").Trail}
   */
  function trailOf(line, index) {
    const run = stage.frame.runs[index];
    return {
      line,
      run,
      pane: 0,
      behind(pen, pane) {
        if (!line.band) return;
        const [low, high] = line.band.map((/** @type {Float64Array} */ y) => ({ x: line.x, y }));
        pen.beginPath();
        for (let step = 0; step < line.x.length; step++) pen.lineTo(...pixelOf(pane, low, step));
        for (let step = line.x.length; step--; ) pen.lineTo(...pixelOf(pane, high, step));
        Object.assign(pen, { fillStyle: stage.colour(run), globalAlpha: 0.16 });
        pen.fill();
      },
    };
  }

  return {
    async frame() {
      const { curves } = stage.frame;
      setText(title, (title.title = curves.y_title));
      switches.show(curves.controls);
      trails.set(curves.lines.map(trailOf), lines());
      const subject = [curves.meaning, stage.subject].join();
      if (zoom && subject !== drawn.subject) zoomTo();
      drawn.subject = subject;
      chart.resetsTo(home());
      // During a drag the axes hold still, unless they would no longer read true.
      if (drawn.meaning !== meaning() || (drawn.axes !== axes() && !stage.dragging))
        await draw(true);
      else setStale(drawn.lines !== lines());
    },
    paint: () => trails.paint(),
    dispose: () => chart.dispose(),
  };
}
