/** Each runner's steps in the trap, ranked, as of the step on screen. */

import { el, format, setText } from "../dom.js";
import { swatch } from "../paint.js";

/** @typedef {import("../stage.js").Stage} Stage */

function row() {
  const [rank, left, minimum] = ["rank", "left", "minimum"].map((name) =>
    el("td", { class: `rv-escape-${name}` }),
  );
  const [name, count, bar] = [el("th", { scope: "row" }), el("b"), el("i")];
  const inside = el("td", { class: "rv-escape-inside" }, el("div", {}, count, el("span", {}, bar)));
  const element = el("tr", {}, rank, name, inside, left, minimum);
  return { element, rank, name, count, bar, left, minimum, identity: "" };
}

export class Ranking {
  /** @type {ReturnType<typeof row>[]} */
  #rows = [];
  #shown = NaN;
  #body = el("tbody");

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    /** @param {string} key */
    const heading = (key) => el("th", { scope: "col" }, stage.say(key));
    const [left, minimum] = ["left", "minimum"].map((name) => heading(`escape.ranking.${name}`));
    left.title = stage.say("escape.ranking.left_help");
    this.minimum = minimum;
    const rank = el("span", { class: "rv-unseen" }, stage.say("escape.ranking.rank"));
    const headings = [heading("stage.optimizer"), heading("escape.ranking.inside"), left, minimum];
    this.element = el(
      "table",
      { class: "rv-ranking" },
      el("thead", {}, el("tr", {}, el("th", { scope: "col" }, rank), ...headings)),
      this.#body,
    );
  }

  frame() {
    const { stage } = this;
    const { standings = [], reach } = stage.frame.escape;
    for (const gone of this.#rows.splice(standings.length)) gone.element.remove();
    while (this.#rows.length < standings.length) this.#rows.push(row());
    for (const [index, each] of this.#rows.entries()) {
      const run = stage.frame.runs[index];
      const identity = [run.label, run.marker, stage.colour(run)].join();
      if (identity === each.identity) continue;
      each.identity = identity;
      each.name.replaceChildren(
        swatch(run.marker, stage.colour(run)),
        (each.name.title = run.label),
      );
      each.element.style.setProperty("--runner", stage.colour(run));
    }
    this.minimum.title = reach
      ? stage.say("escape.ranking.minimum_help", { reach: format(reach) })
      : "";
    this.#shown = NaN;
  }

  paint() {
    const { clock, dragging, shared } = this.stage;
    const step = dragging && !shared.hidesFuture ? clock.steps : clock.step; // as the paths do
    if (step === this.#shown) return;
    this.#shown = step;
    const states = this.#rows.map((_, index) => this.#state(index, step));
    const longest = Math.max(1, ...states.map((state) => state.count));
    for (const [index, state] of states.entries()) {
      const cells = this.#rows[index];
      const ahead = states.filter((other) => other.escaped && other.count < state.count);
      setText(cells.rank, state.escaped ? String(ahead.length + 1) : "");
      for (const name of /** @type {const} */ (["count", "left", "minimum"]))
        setText(cells[name], String(state[name]));
      cells.bar.style.scale = `${state.count / longest} 1`;
      if (cells.element.dataset.state !== state.kind) cells.element.dataset.state = state.kind;
    }
    // Those that are out come first, fastest first. The others keep their order.
    const place = (/** @type {number} */ index) =>
      states[index].escaped ? states[index].count : 1e9;
    const order = [...states.keys()].sort((a, b) => place(a) - place(b));
    for (const [position, index] of order.entries()) {
      const [{ element }, there] = [this.#rows[index], this.#body.children[position]];
      if (element !== there) this.#body.insertBefore(element, there ?? null);
    }
  }

  /**
   * @param {number} index
   * @param {number} step
   */
  #state(index, step) {
    const { stage } = this;
    /** @type {(key: string, details?: Record<string, number>) => string} */
    const say = (key, details) => stage.say(`escape.${key}`, details);
    const { standings, reach } = stage.frame.escape;
    const { inside, counts, entered, escaped, arrived } = standings[index];
    const { steps } = stage.clock;
    const now = Math.min(step, counts.length - 1);
    const [isOver, broke] = [step >= steps, step > now && say("ranking.broke", { step: now + 1 })];
    /** @param {number} event */
    const past = (event) => event >= 0 && event <= step;

    let [kind, left] = ["waiting", say(inside[now] ? "ranking.held" : "ranking.uphill")];
    if (past(escaped)) {
      const later = counts[now] - counts[escaped];
      [kind, left] = ["escaped", say("ranking.at_step", { step: escaped })];
      if (later) left += ` ${say("ranking.fell_back", { count: later })}`;
    } else if (broke) [kind, left] = ["failed", broke];
    else if (!past(entered)) left = say(isOver ? "never_entered" : "ranking.approaching");
    else if (isOver) [kind, left] = ["failed", say("no_escape", { steps })];

    let minimum = broke || say(isOver ? "ranking.not_within" : "ranking.not_yet", { steps });
    if (past(arrived)) minimum = say("ranking.at_step", { step: arrived });
    else if (!reach) minimum = say("ranking.no_minima");
    return {
      kind,
      left,
      minimum,
      escaped: past(escaped),
      count: counts[past(escaped) ? escaped : now],
    };
  }
}
