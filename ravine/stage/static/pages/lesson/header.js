/** The row that names the lesson, and moves between phases, scenes and lessons. */

import { el, setText } from "../../dom.js";

const MOST_SCENE_LINKS = 8;
const DECK = "deck";

/** The class of the button that had the focus when the parts were last taken down. */
let focused = "";

/**
 * @param {import("../../stage.js").Stage} stage
 * @param {{go: (place: any, opening?: any) => void, forward: () => void, back: () => void}} on
 */
export function header(stage, on) {
  /** @type {any} */
  let card;
  const say = (/** @type {string} */ key) => stage.say(`lesson.${key}`);
  /** @type {(name: string, click: () => void) => HTMLButtonElement} */
  const button = (name, click) =>
    el("button", { type: "button", class: `rv-lesson-${name}`, click }, say(name));
  const menu = el("select", {
    class: "rv-lesson-menu",
    "aria-label": say("menu"),
    change: () => on.go([menu.value, menu.value === DECK ? null : 1]),
  });
  const scenes = el("nav", { "aria-label": say("scenes") });
  const reset = button("reset", () => on.go(card.place, "explain"));
  const edit = button("edit_deck", () => on.go([DECK]));
  // In a tab of its own, which leaves the lesson and the visitor's own race as they are.
  const race = el("a", { class: "rv-lesson-race", target: "_blank" }, say("race"));
  const [back, forward] = [button("back", on.back), button("run", on.forward)];
  const actions = el("span", {}, reset, edit, race, back, forward);
  const element = el("div", { class: "rv-lesson-head" }, menu, scenes, actions);
  stage.signal.addEventListener("abort", () => {
    focused = (element.contains(document.activeElement) && document.activeElement?.className) || "";
  });

  /** @param {number} number */
  function sceneLink(number) {
    const [lesson, here] = card.place;
    const query = new URLSearchParams({ lesson, scene: String(number), lang: stage.setup.lang });
    /** @param {MouseEvent} event */
    const click = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      on.go([lesson, number]);
    };
    const name = stage.say("lesson.scene", { number, count: card.count });
    const current = number === here && "step";
    return el(
      "a",
      { href: `?${query}`, "aria-label": name, title: name, "aria-current": current, click },
      card.count > MOST_SCENE_LINKS ? `${number} / ${card.count}` : String(number),
    );
  }

  return {
    element,
    /** @param {any} next */
    show(next) {
      card = next;
      menu.replaceChildren(
        ...card.menu.map((/** @type {string[]} */ [value, title]) =>
          el("option", { value }, title),
        ),
      );
      menu.value = card.place[0];
      const all = Array.from({ length: card.count }, (_, index) => index + 1);
      const linked = card.count > MOST_SCENE_LINKS ? [card.place[1]] : all;
      scenes.replaceChildren(...linked.map(sceneLink));
      edit.hidden = card.place[0] !== DECK;
      [menu, back, forward, reset].find((each) => each.className === focused)?.focus();
      focused = "";
    },
    /** @param {string} phase */
    showPhase(phase) {
      if (!card) return;
      // A title states the lesson's result, so it waits for the last explanation.
      const isOver = phase === "explain" && card.place[1] === card.count;
      const index = card.menu.findIndex((/** @type {string[]} */ [id]) => id === card.place[0]);
      setText(menu.options[index], (!isOver && card.topic) || card.menu[index][1]);
      const onwards = card.next?.[0] === card.place[0] ? "next_scene" : "next_lesson";
      const last = card.next ? onwards : "the_end";
      setText(forward, say({ predict: "run", play: "explain" }[phase] ?? last));
      forward.ariaDisabled = String(phase === "explain" && !card.next);
      back.ariaDisabled = String(phase === "predict" && !card.previous);
    },
    /** @param {{changed: boolean, race: string | null}} lesson */
    update(lesson) {
      reset.hidden = !lesson.changed;
      race.hidden = !lesson.race;
      race.href = lesson.race ?? "";
    },
  };
}
