/** The question and its choices, then the answer, the explanation and something to try. */

import { el, setText } from "../../dom.js";

const LETTERS = "ABCD";

/** @param {import("../../stage.js").Stage} stage */
export function prose(stage) {
  const say = (/** @type {string} */ key, details = {}) => stage.say(`lesson.${key}`, details);
  const [ask, explain, task] = [el("span"), el("span"), el("span")];
  const [answer, taskKind] = [el("b", { class: "rv-answer" }), el("b", { class: "rv-tag" })];
  const [predicted, score] = [el("p", { class: "rv-predicted" }), el("i", { class: "rv-score" })];
  const equation = el("div", { class: "rv-lesson-equation" });
  const goal = el("span", { class: "rv-goal", role: "status" });
  const aside = el("div", {}, equation, el("p", {}, taskKind, task, " ", goal));
  const choices = el("div", { class: "rv-choices", role: "group", "aria-label": say("predict") });
  // Both halves share one grid cell, so that the picture does not move when the phase changes.
  const element = el(
    "div",
    { class: "rv-lesson-text", "aria-live": "polite" },
    el("div", { class: "rv-question" }, el("p", {}, ask), predicted),
    el("div", { class: "rv-explanation" }, el("p", {}, answer, score, explain), aside),
  );
  /** @type {any} */
  let card;
  let chosen = -1;

  /** @param {number} index choosing it again takes it back */
  function choose(index) {
    if (index >= card.choices.length) return;
    chosen = index === chosen ? -1 : index;
    for (const [place, button] of [...choices.children].entries())
      button.ariaPressed = String(place === chosen);
    const [letter, isRight] = [LETTERS[chosen], chosen === card.answer];
    setText(predicted, letter ? say("predicted", { choice: card.choices[chosen] }) : "");
    setText(score, letter ? say(isRight ? "as_predicted" : "not_as_predicted", { letter }) : "");
    score.dataset.right = String(isRight);
  }

  /** @type {(text: string, index: number) => HTMLElement} */
  const choice = (text, index) =>
    el("button", { type: "button", click: () => choose(index) }, el("b", {}, LETTERS[index]), text);

  return {
    element,
    choices,
    choose,
    chosen: () => chosen,
    /** @param {any} next */
    show(next, choiceMade = -1) {
      [card, chosen] = [next, -1];
      setText(ask, card.ask);
      setText(explain, card.explain);
      setText(task, card.try ?? "");
      const right = card.choices[card.answer];
      setText(answer, right ? `${LETTERS[card.answer]} · ${right}` : "");
      // Markup that ravine/mathml.py made from a lesson's file. A deck has none.
      equation.innerHTML = card.equation ?? "";
      aside.hidden = !card.try;
      choices.replaceChildren(...card.choices.map(choice));
      choose(choiceMade);
      if (!card.choices.length) choices.append(el("p", {}, say("open_question")));
    },
    /** @param {{goal?: {met: boolean, progress: string} | null}} lesson */
    update({ goal: state }) {
      setText(taskKind, say(state ? "goal" : "try"));
      const verdict = state?.met ? `✓ ${say("met")}` : say("unmet");
      setText(goal, state ? `${verdict} · ${state.progress}` : "");
      goal.dataset.met = String(Boolean(state?.met));
    },
  };
}
