/** The fair race: tasks/tune.py tunes every runner, and this applies, shows and undoes the result. */

import { ControlGroup } from "../controls.js";
import { CROSS, el, iconButton, setText } from "../dom.js";
import { runnerPath } from "../draft.js";
import { swatch } from "../paint.js";

/** @typedef {import("../draft.js").Change} Change */

const MENUS = { parameters: ["rate", "all"], over: ["start", "spread"] };

/** @param {number} share */
const percent = (share) => `${100 * share}%`;

/** Tells a runner from the others, wherever it stands in the list. @param {any} runner */
const who = ({ style, optimizer, rule }) => JSON.stringify([style, optimizer, rule]);

/** @param {string} text */
const warning = (text) => text && el("span", { class: "rv-fair-remark" }, text);

/** @param {import("../stage.js").Stage} stage */
export function attach(stage) {
  /** What was on show when a change of language took the panel down. */
  let earlier = stage.kept.fair;
  /** @type {Record<string, string>} */
  const options = earlier?.options ?? { parameters: "rate", over: "start" };
  /** @type {Map<string, Record<string, number>>} values from before the first tuning, by runner */
  const before = new Map(earlier?.before);
  let { presses } = stage.setup.parts.fair;
  let tunedFor = { surface: "", scene: "" };

  const menus = new ControlGroup(stage, ({ path }) => {
    /** @param {string} value */
    const set = (value) => {
      options[path] = value;
      tune();
    };
    return { get: () => options[path], set, drag: set, release() {} };
  });
  const specs = Object.entries(MENUS).map(([path, values]) => ({
    kind: "choice",
    path,
    name: stage.say(`fair.${path}`),
    options: values.map((value) => [value, stage.say(`fair.${value}`)]),
  }));
  /** @type {(key: string, click: () => void) => HTMLButtonElement} */
  const button = (key, click) => el("button", { type: "button", click }, stage.say(key));
  const [again, undo] = [button("fair.again", () => tune()), button("fair.undo", takeBack)];
  const terms = el("p", { role: "status" });
  const scale = el("div", { class: "rv-fair-scale", "aria-hidden": "true" });
  const progress = el("progress", { "aria-label": stage.say("stage.working") });
  const rows = el("tbody");
  /** @type {(key: string) => HTMLElement} */
  const heading = (key) => el("th", { scope: "col" }, stage.say(key));
  const range = heading("fair.range");
  range.title = stage.say("fair.range_help");
  const headings = [
    heading("stage.optimizer"),
    heading("fair.chosen"),
    range,
    heading("fair.width_heading"),
  ];
  const panel = el(
    "section",
    { class: "rv-fair", hidden: true, "aria-label": stage.say("fair.title") },
    el(
      "div",
      { class: "rv-bar" },
      el("b", {}, stage.say("fair.title")),
      menus.element,
      again,
      undo,
      iconButton(stage.say("fair.close"), CROSS, close),
    ),
    el(
      "table",
      {},
      el("thead", {}, el("tr", {}, ...headings)),
      rows,
      el("tfoot", {}, el("tr", {}, el("td", { colspan: 2 }), el("td", {}, scale), el("td"))),
    ),
    terms,
    progress,
  );
  stage.slots.list.prepend(panel);

  /** What a tuning depends on. The values that it sets are left out. */
  function identity() {
    const { runners, view: _view, repeats: _repeats, ...scene } = stage.scenario;
    const settings = runners.map((/** @type {any} */ { params, label: _label, ...rest }) => [
      rest,
      Object.entries(params).filter(([name]) => !(name in (before.get(who(rest)) ?? {}))),
    ]);
    // Any of these brings new rates, where the surface's sliders and single points do not.
    const { id, formula, model, loss, data } = scene.surface;
    const surface = [id, formula, model, loss, data?.columns, data?.standardize];
    return { surface: JSON.stringify(surface), scene: JSON.stringify([scene, settings]) };
  }

  /** What takes the tuning back, for the runners that are still there. @returns {Change[]} */
  function undoing() {
    return stage.scenario.runners.flatMap((/** @type {any} */ runner) =>
      Object.entries(before.get(who(runner)) ?? {}).map(([name, value]) => [
        `${runnerPath(runner)}.params.${name}`,
        value,
      ]),
    );
  }

  /**
   * @param {any} row
   * @param {number} index
   */
  function rowOf({ chosen, remark, shares, width, range: span }, index) {
    const run = stage.frame.runs[index];
    const name = el(
      "th",
      { scope: "row", title: run.label },
      swatch(run.marker, stage.colour(run)),
      run.label,
    );
    const element = el("tr", { style: `--runner:${stage.colour(run)}` }, name);
    element.append(el("td", { colspan: shares ? 1 : 3 }, chosen, !shares && warning(remark)));
    if (!shares) return [element];
    const [low, high, best] = shares;
    const bar = el("i", { style: `left:${percent(low)};width:${percent(high - low)}` });
    const track = el(
      "div",
      { class: "rv-fair-track", role: "img", "aria-label": span, title: span },
      bar,
      el("b", { style: `left:${percent(best)}` }),
    );
    element.append(el("td", {}, track), el("td", { title: span }, width));
    if (!remark) return [element];
    return [element, el("tr", {}, el("td"), el("td", { colspan: 3 }, warning(remark)))];
  }

  /** @param {Change[]} changes */
  function apply(changes) {
    for (const [path] of changes) {
      const [place, name] = path.split(".params.");
      const runner = who(stage.value(place));
      before.set(runner, { [name]: stage.value(path), ...before.get(runner) });
    }
    tunedFor = identity();
    stage.set([...undoing(), ...changes]);
    undo.disabled = !before.size;
  }

  /** @param {boolean} [onlyShows] the same choices give the same result, so it can be told again */
  function tune(onlyShows = false) {
    tunedFor = identity();
    Object.assign(progress, { hidden: false, value: 0, max: stage.scenario.runners.length });
    [panel.hidden, again.hidden, undo.disabled] = [false, true, !before.size];
    panel.dataset.state = "tuning";
    stage.slots.list.scrollTop = 0;
    /** @type {any[]} */
    const found = [];
    stage.task(
      "tune",
      "tune",
      { ...options, undo: undoing() },
      ({ value, progress: share, done, error }) => {
        if (value?.terms) {
          setText(terms, `${value.terms} ${stage.say("fair.caution")}`);
          scale.replaceChildren(
            ...value.ticks.map((/** @type {[number, string]} */ [share, label]) =>
              el("span", { style: `left:${percent(share)}` }, label),
            ),
          );
        }
        if (share) progress.value = Math.max(progress.value, found.length + share);
        if (value?.row) progress.value = found.push(value.row);
        if (value?.changes) {
          rows.replaceChildren(...found.flatMap(rowOf));
          panel.dataset.state = "tuned";
          if (!onlyShows) apply(value.changes);
        }
        if (done) progress.hidden = true;
        if (error) {
          stage.status.error(error);
          if (before.size) markStale();
          else close();
        }
      },
    );
  }

  function takeBack() {
    stage.set(undoing());
    close();
  }

  function close() {
    stage.draft?.live.cancel("tune");
    before.clear();
    rows.replaceChildren();
    panel.hidden = true;
  }

  function markStale() {
    stage.draft?.live.cancel("tune");
    [again.hidden, progress.hidden] = [false, true];
    panel.dataset.state = "stale";
    setText(terms, stage.say("fair.stale"));
  }

  return {
    frame() {
      if (earlier?.before.length) {
        menus.show(specs);
        tune(true);
        tunedFor = earlier.tunedFor;
      }
      earlier = undefined;
      const now = panel.hidden ? tunedFor : identity();
      // A style that is set free may go to a new runner, which has nothing to go back to.
      const present = stage.scenario.runners.map(who);
      for (const runner of before.keys()) if (!present.includes(runner)) before.delete(runner);
      if (now.surface !== tunedFor.surface) close();
      else if (now.scene !== tunedFor.scene) markStale();
      if (presses === stage.setup.parts.fair.presses) return;
      presses = stage.setup.parts.fair.presses;
      menus.show(specs);
      tune();
    },
    dispose() {
      stage.kept.fair = { options, before: [...before], tunedFor };
      close();
    },
  };
}
