/** The anatomy page: a column for each of two runners, and the plots that they share. */

import { el, format } from "../dom.js";
import { steadyScales } from "./anatomy/camera.js";
import { Column } from "./anatomy/column.js";
import { Moment } from "./anatomy/moment.js";
import { Patches } from "./anatomy/patches.js";
import { HistoryPlot } from "./anatomy/plots.js";

const PARTS = ["fresh", "carried", "decay", "rate", "step"];
const SPEED = 0.25; // slow enough to see single steps
const FOLLOWED = 1200; // speed x steps, up to which playback is slow enough to fetch every step

/** @param {import("../stage.js").Stage} stage */
export function attach(stage) {
  const { clock } = stage;
  if (!stage.kept.anatomy) clock.speed = SPEED;
  const opened = (stage.kept.anatomy ??= { subject: "", pair: "", step: 0 });
  const patches = new Patches(stage);
  const columns = patches.elements.map((ground, side) => new Column(stage, side, ground, redraw));
  const shared = [new HistoryPlot(stage), new HistoryPlot(stage)];

  const board = el("div", { class: "rv-anatomy" }, ...columns.map(({ element }) => element));
  stage.slots.side.append(board);
  stage.slots.under.append(
    el("div", { class: "rv-histories rv-both" }, ...shared.map(({ element }) => element)),
  );
  stage.shared.anatomy = columns;

  /** @type {{moment: Moment, runner: any, column: Column}[]} */
  let shown = [];
  /** @type {Record<string, string>} */
  let colours = {};
  let scales = [0, 0];
  let [painted, theme, around] = ["", "", 0];
  let before = { count: stage.scenario.runners.length, compared: "" };

  function redraw() {
    painted = "";
    paint();
  }

  function paint() {
    if (!theme) return;
    const { anatomy, runs } = stage.frame;
    const key = [clock.step, clock.playing, stage.shared.landscape.version].join();
    if (key === painted) return;
    painted = key;
    shown = anatomy.columns.map((/** @type {any} */ each, /** @type {number} */ side) => ({
      moment: new Moment(each.run, clock.step),
      runner: runs[each.index],
      column: columns[side],
    }));
    if (!stage.dragging) describe();
    paintCloseUps();
    const isSlow = !clock.playing || clock.speed * clock.steps <= FOLLOWED;
    if (isSlow && around !== clock.step && shown.some(({ moment }) => !moment.isExact)) {
      around = clock.step;
      stage.setOptions("anatomy", { around });
    }
  }

  /** The equations' numbers and the small plots. */
  function describe() {
    for (const { moment, runner, column } of shown) column.describe(moment, runner, colours);
    for (const [index, plot] of stage.frame.anatomy.both.plots.entries()) {
      const inks = shown.map(({ runner }) => stage.colour(runner));
      const texts = shown.map(({ moment }) =>
        format(moment.of(moment.run.geometry[plot.name])[0], 3),
      );
      shared[index].show(plot, inks, texts, clock.step);
    }
  }

  function paintCloseUps() {
    const onMap = stage.shared.landscape.panes[0]?.perX;
    if (!onMap || !columns[0].sheet.width) return;
    const framings = shown.map(({ moment, column }) => column.framing(moment));
    scales = steadyScales(
      framings.map(({ fits }) => fits),
      scales,
      onMap,
    );
    const views = shown.map(({ moment, runner, column }, side) => {
      const times = stage.say("anatomy.magnified", { times: format(scales[side] / onMap, 2) });
      const alike = scales[0] === scales[1] ? ` · ${stage.say("anatomy.same_scale")}` : "";
      column.aim(framings[side].middle, scales[side], times + alike);
      column.paint(moment, runner, colours);
      const origin = moment.shape("origin") ?? [runner.x[0], runner.y[0]];
      return column.range.map((edge, index) => edge + origin[index >> 1]);
    });
    patches.show(views);
  }

  /** A runner that was just added from the toolbar is the one to look at. */
  function welcome() {
    const { runners, view } = stage.scenario;
    const now = { count: runners.length, compared: String(view.compared ?? "") };
    if (now.count === before.count + 1 && now.compared === before.compared) {
      const first = runners[stage.frame.anatomy.columns[0].index];
      stage.set([["view.compared", [first.style, runners.at(-1).style]]]);
    }
    before = now;
  }

  const numbers = { unhurried: true, frame: () => (stage.dragging ? describe() : undefined) };
  const pictures = {
    frame() {
      const { anatomy } = stage.frame;
      const now = {
        subject: stage.subject,
        pair: String(anatomy.columns.map((/** @type {any} */ each) => each.index)),
      };
      // Another pair has another telling step, but a step that the visitor chose is kept.
      const isNew = now.subject !== opened.subject;
      if (isNew || (now.pair !== opened.pair && clock.position === opened.step)) {
        clock.stop();
        clock.position = opened.step = anatomy.both.opening;
      }
      Object.assign(opened, now);
      if (isNew) before.count = stage.scenario.runners.length;
      if (theme !== stage.themeName) {
        theme = stage.themeName;
        const style = getComputedStyle(board);
        colours = Object.fromEntries(PARTS.map((n) => [n, style.getPropertyValue(`--${n}`)]));
      }
      board.classList.toggle("rv-single", anatomy.columns.length === 1);
      for (const column of columns) column.heading.update();
      welcome();
      painted = "";
    },
    paint,
    connection: () => patches.ask(true),
  };
  return [pictures, numbers];
}
