/** The top of a column: which runner it shows, how that run ends, and the runner's sliders. */

import { ControlGroup } from "../../controls.js";
import { CROSS, el, iconButton, setText } from "../../dom.js";
import { runnerPath } from "../../draft.js";

/**
 * @param {import("../../stage.js").Stage} stage
 * @param {number} side 0 or 1
 */
export function heading(stage, side) {
  const [main, more] = [new ControlGroup(stage), new ControlGroup(stage)];
  const name = stage.say(side ? "anatomy.second" : "anatomy.first");
  const menu = el("select", { "aria-label": name, change: choose });
  const verdict = el("span", { class: "rv-caption" });
  const opener = iconButton("", "M4 6l4 4l4-4", () => open(Boolean(more.element.hidden)));
  const remove = iconButton("", CROSS, () => {
    remove.blur(); // it is about to stand for another runner, and Space would press it
    stage.set([[runnerPath(shown()), null]]);
  });
  const editRule = el(
    "button",
    { type: "button", click: () => stage.send("edit_rule", shown().style) },
    stage.say("stage.edit_rule"),
  );
  const bar = el("div", { class: "rv-bar" }, menu, verdict, editRule, opener, remove);
  const element = el("div", { class: "rv-heading" }, bar, main.element, more.element);
  let listed = "";

  /** @returns {number[]} */
  const indices = () => stage.frame.anatomy.columns.map((/** @type {any} */ each) => each.index);
  const shown = () => stage.frame.runs[indices()[side]];

  /** @param {boolean} isOpen */
  function open(isOpen) {
    more.element.hidden = !isOpen;
    opener.ariaExpanded = String(isOpen);
  }
  open(false);

  /** Choosing the other column's runner swaps the two. */
  function choose() {
    const now = indices();
    const chosen = menu.value ? Number(menu.value) : undefined;
    const other = now[1 - side] === chosen ? now[side] : now[1 - side];
    const pair = (side ? [other ?? chosen, chosen] : [chosen, other]).filter(
      (k) => k !== undefined,
    );
    stage.set([["view.compared", [...new Set(pair)].map((k) => stage.frame.runs[k].style)]]);
  }

  function update() {
    const { runs, anatomy } = stage.frame;
    const index = indices()[side];
    /** @type {string[]} */
    const labels = runs.map((/** @type {any} */ run) => run.label);
    if (listed !== JSON.stringify(labels)) {
      listed = JSON.stringify(labels);
      const options = labels.map((label, value) => el("option", { value }, label));
      const nobody = el("option", { value: "" }, stage.say("anatomy.nobody"));
      menu.replaceChildren(...(side ? [nobody] : []), ...options);
    }
    menu.value = String(index ?? "");
    const [run, row] = [runs[index], anatomy.runners.rows[index]];
    main.show(row?.main ?? []);
    more.show(row?.more ?? []);
    opener.hidden = !run;
    remove.hidden = !run || runs.length === 1;
    editRule.hidden = !row?.has_rule;
    setText(verdict, (verdict.title = run?.verdict ?? ""));
    element.style.setProperty("--runner", run ? stage.colour(run) : stage.theme.muted);
    if (!run) return;
    opener.title = opener.ariaLabel = stage.say("stage.more_for", { name: run.label });
    remove.title = remove.ariaLabel = stage.say("stage.remove", { name: run.label });
    for (const control of main.controls.values())
      if (control.spec.is_rate) control.markLimit?.(run.limit);
  }
  return { element, update };
}
