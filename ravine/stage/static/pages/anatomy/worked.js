/** Equations from anatomy/worked.py, and putting a step's numbers in their blanks. */

import { el, format } from "../../dom.js";

/**
 * @param {string} markup from ravine/mathml.py, which escapes all text
 * @param {string} [role]
 */
export function typeset(markup, role = "symbols") {
  return Object.assign(el("span", { class: `rv-${role}` }), { innerHTML: markup });
}

export class Worked {
  equation = el("div", { class: "rv-equation", role: "group", tabindex: 0 });
  /** The arrows' components, as a sum. It is also the key to their colours. */
  sum = el("div", { class: "rv-sum" });
  /** @type {{cell: Text, blank: [string, number, number, boolean]}[]} */
  #blanks = [];
  #key = "";
  #runKey = "";

  /** @param {import("../../stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {import("./moment.js").Moment} moment */
  show(moment) {
    const { run } = moment;
    if (this.#runKey !== run.$key) this.#build(run);
    for (const element of [this.equation, this.sum])
      element.classList.toggle("rv-unfilled", !moment.step);
    // A line that wraps differently from step to step must not shake the picture during playback.
    const { style } = this.equation;
    if (!this.stage.clock.playing) style.height = "";
    else style.height ||= `${this.equation.offsetHeight}px`;
    if (!moment.step) return;
    for (const { cell, blank } of this.#blanks) {
      const [column, entry, digits, isOperand] = blank;
      const value = moment.of(run.numbers[column])[entry];
      const text = format(value, digits).replace(/^-/, "−");
      const shown = isOperand && value < 0 ? `(${text})` : text;
      if (cell.data !== shown) cell.data = shown; // a new text node would cost a restyling
    }
  }

  /** @param {any} run */
  #build(run) {
    this.#runKey = run.$key;
    const key = JSON.stringify([run.lines, run.arrows, run.caption]);
    if (key === this.#key) return;
    this.#key = key;
    this.#blanks = [];
    /** @param {any} piece */
    const made = ({ mathml, role, blanks }) => {
      const element = typeset(mathml, role);
      for (const [index, cell] of element.querySelectorAll(".rv-number > mn").entries())
        this.#blanks.push({ cell: /** @type {Text} */ (cell.firstChild), blank: blanks[index] });
      return element;
    };
    this.equation.replaceChildren(
      ...run.lines.map((/** @type {any[]} */ line) => el("div", {}, ...line.map(made))),
      el("small", {}, run.caption),
    );

    this.sum.replaceChildren(
      ...Object.entries(run.arrows).flatMap(([name, piece], index) => [
        index ? (name === "step" ? "=" : "+") : "",
        el("b", { class: `rv-${name}` }, this.stage.say(`anatomy.arrow.${name}`), made(piece)),
      ]),
    );
    this.fit();
  }

  /** A long rule is set smaller. If it must still scroll, it starts at the line that moves x. */
  fit() {
    const { equation } = this;
    equation.classList.remove("rv-long");
    equation.style.height = "";
    const over = [
      equation.scrollHeight - equation.clientHeight,
      equation.scrollWidth - equation.clientWidth,
    ];
    equation.classList.toggle("rv-long", Math.max(...over) > 1);
    equation.scrollTop = equation.scrollHeight;
  }
}
