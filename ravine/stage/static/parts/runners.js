/** The results table. Under each runner's result are its controls. */

import { ControlGroup } from "../controls.js";
import { CROSS, el, format, iconButton, setText } from "../dom.js";
import { runnerPath } from "../draft.js";
import { swatch } from "../paint.js";

/** @typedef {import("../stage.js").Stage} Stage */

const COLUMNS = ["optimizer", "outcome", "steps", "final_loss", "evaluations"];

/**
 * The schedule as a small curve.
 * @param {HTMLCanvasElement} canvas
 * @param {Float32Array} factors
 * @param {string} colour
 */
function paintSchedule(canvas, factors, colour) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const { width, height } = canvas;
  pen.clearRect(0, 0, width, height);
  pen.beginPath();
  for (let x = 0; x < width; x++) {
    pen.lineTo(x, height - 3 - (height - 6) * factors[Math.floor((x / width) * factors.length)]);
  }
  Object.assign(pen, { strokeStyle: colour, lineWidth: 3 }).stroke();
}

/**
 * @param {Stage} stage
 * @param {number} style of the runner
 */
function runnerRows(stage, style) {
  const [main, more] = [new ControlGroup(stage), new ControlGroup(stage)];
  const name = el("th", { scope: "row" });
  const [verdict, steps, loss, evaluations] = COLUMNS.slice(1).map((column) =>
    el("td", { class: `rv-${column}` }),
  );
  const opener = iconButton("", "M4 6l4 4l4-4", () => {
    more.element.hidden = !more.element.hidden;
    opener.ariaExpanded = String(!more.element.hidden);
  });
  const remove = iconButton("", CROSS, () => stage.set([[runnerPath({ style }), null]]));
  const editRule = el(
    "button",
    { type: "button", click: () => stage.send("edit_rule", style) },
    stage.say("stage.edit_rule"),
  );
  const schedule = el("canvas", {
    class: "rv-schedule",
    width: 120,
    height: 36,
    role: "img",
    "aria-label": stage.say("stage.schedule"),
  });
  more.element.hidden = true;
  opener.ariaExpanded = "false";
  const element = el(
    "tbody",
    {},
    el(
      "tr",
      {},
      name,
      verdict,
      steps,
      loss,
      evaluations,
      el("td", { class: "rv-actions" }, opener, remove),
    ),
    el(
      "tr",
      { class: "rv-tuning" },
      el("td", { colspan: 6 }, el("div", {}, main.element, schedule, editRule, more.element)),
    ),
  );
  let [identity, shown] = ["", ""];

  /** @param {number} index */
  function update(index) {
    const [run, row] = [stage.frame.runs[index], stage.frame.runners.rows[index]];
    const colour = stage.colour(run);
    main.show(row.main);
    more.show(row.more);
    const isFixed = Boolean(row.fixed || !stage.draft);
    const state = [run.$key, colour, stage.frame.runners.$key].join();
    if (state === shown) return;
    shown = state;
    if (identity !== [run.label, run.marker, colour].join()) {
      identity = [run.label, run.marker, colour].join();
      name.replaceChildren(swatch(run.marker, colour), (name.title = run.label));
      element.style.setProperty("--runner", colour);
      opener.title = opener.ariaLabel = stage.say("stage.more_for", { name: run.label });
      remove.title = remove.ariaLabel = stage.say("stage.remove", { name: run.label });
    }
    opener.hidden = isFixed;
    remove.hidden = isFixed || stage.frame.runs.length === 1;
    editRule.hidden = isFixed || !row.has_rule;
    schedule.hidden = !run.schedule;
    if (run.schedule) paintSchedule(schedule, run.schedule, colour);
    verdict.dataset.outcome = run.outcome;
    setText(verdict, (verdict.title = run.verdict));
    setText(steps, String(run.steps));
    setText(loss, format(run.loss.at(-1), 4));
    setText(evaluations, run.evaluations.replace(/(?<=[\d+]) /g, "\u00a0")); // wraps between terms
    for (const control of main.controls.values())
      if (control.spec.is_rate) control.markLimit?.(run.limit);
  }
  return { element, update };
}

/** @param {Stage} stage */
export function attach(stage) {
  const headings = COLUMNS.map((column) =>
    el("th", { scope: "col", class: `rv-${column}` }, stage.say(`stage.${column}`)),
  );
  headings[3].title = stage.say("stage.final_loss_help");
  headings[4].title = stage.say("stage.evaluations_help");
  const actions = el(
    "th",
    { scope: "col", class: "rv-actions" },
    el("span", { class: "rv-unseen" }, stage.say("stage.actions")),
  );
  const table = el(
    "table",
    { class: "rv-runners" },
    el("thead", {}, el("tr", {}, ...headings, actions)),
  );
  stage.slots.list.append(table);
  /** By style, so that the focus and open controls stay with their runner. */
  const rows = /** @type {Map<number, ReturnType<typeof runnerRows>>} */ (new Map());
  return {
    unhurried: true,
    frame() {
      /** @type {number[]} */
      const styles = stage.frame.runs.map((/** @type {any} */ run) => run.style);
      const added = rows.size > 0 && styles.length === rows.size + 1;
      for (const [style, row] of rows)
        if (!styles.includes(style) && rows.delete(style)) row.element.remove();
      for (const [index, style] of styles.entries()) {
        const row = rows.get(style) ?? runnerRows(stage, style);
        rows.set(style, row);
        const there = table.tBodies[index] ?? null;
        if (there !== row.element) table.insertBefore(row.element, there);
        row.update(index);
      }
      if (added) table.lastElementChild?.scrollIntoView({ block: "nearest" });
    },
  };
}
