/** Walks a scene through predict, play and explain, and on to the next. */

import { isTaken } from "../dom.js";
import { header } from "./lesson/header.js";
import { prose } from "./lesson/prose.js";

/** @typedef {"predict" | "play" | "explain"} Phase */
/** @typedef {[lesson: string, scene?: number | null]} Place */

const PATIENCE = 4000; // ms; after this, a scene that has not come may be asked for again

/** @param {import("../stage.js").Stage} stage */
export function attach(stage) {
  const { clock, root } = stage;
  const head = header(stage, { go, forward, back });
  const text = prose(stage);
  stage.slots.top.append(head.element, text.element);
  // The lens's cards would cover the paths, so they take the place of the loss curves.
  stage.slots.side.append(...root.querySelectorAll(".rv-lens-cards"), text.choices);
  stage.shared.clicker = { forward, back, says: ["lesson.forward_key", "lesson.back_key"] };
  stage.shared.keys = [...(stage.shared.keys ?? []), ["1 2 3 4", stage.say("lesson.choose_key")]];

  /** @type {Phase} */
  let phase = "predict";
  /** @type {any} */
  let card;
  /** @type {any[] | null} where to go once the server has the last edit */
  let wanted = null;
  let askedAt = -Infinity;

  /**
   * @param {Place} place
   * @param {Phase} [opening]
   */
  function go([lesson, scene], opening = "predict") {
    askedAt = performance.now();
    wanted = [lesson, scene ?? null, opening];
    stage.release();
    ask();
  }

  /** An edit that arrived after the request would be applied to the new scene. */
  function ask() {
    if (!wanted || stage.draft?.changes.size) return;
    stage.send("go", wanted);
    wanted = null;
  }

  /** @param {Phase} next */
  function show(next) {
    root.dataset.phase = phase = next;
    stage.shared.hidesFuture = phase !== "explain";
    for (const [selector, isInert] of Object.entries({
      // An edit would change the question, and hovering reads out the whole path.
      ".rv-runners, .rv-knobs, .rv-handle, .rv-pad": phase === "predict",
      ".rv-plot": phase !== "explain",
    })) {
      for (const element of root.querySelectorAll(selector))
        element.toggleAttribute("inert", isInert);
    }
    head.showPhase(phase);
  }

  /** @param {Phase} next */
  function enter(next) {
    if (next !== "explain" && stage.frame.lesson.changed) return go(card.place, next);
    show(next);
    clock.seek(next === "explain" ? clock.steps : card.asks_at);
    if (next !== "play") return;
    if (card.asks_at && !matchMedia("(prefers-reduced-motion: reduce)").matches) clock.play();
    else clock.begin();
  }

  const isWaiting = () => !card || performance.now() - askedAt < PATIENCE;

  function forward() {
    if (isWaiting()) return;
    if (phase !== "explain") enter(phase === "predict" ? "play" : "explain");
    else if (card.next) go(card.next);
  }

  function back() {
    if (isWaiting()) return;
    if (phase !== "predict") enter(phase === "explain" ? "play" : "predict");
    else if (card.previous) go(card.previous, "explain");
  }

  /** @param {KeyboardEvent} event */
  const pressed = (event) => {
    if (phase === "predict" && /^[1-4]$/.test(event.key) && !isTaken(event))
      text.choose(Number(event.key) - 1);
  };
  addEventListener("keydown", pressed, { signal: stage.signal });
  show("predict");

  let isNew = false;
  /** @type {{turn: string, phase: Phase, chosen: number} | undefined} */
  let resumed;
  return {
    frame() {
      const { lesson } = stage.frame;
      if (lesson.card.turn !== card?.turn) {
        card = lesson.card;
        [askedAt, isNew] = [-Infinity, true];
        resumed = stage.kept.lesson;
        if (resumed?.turn !== card.turn) resumed = undefined;
        if (!resumed) clock.stop();
        root.dispatchEvent(new Event("newscene"));
        head.show(card);
        text.show(card, resumed?.chosen);
        show(resumed?.phase ?? card.phase);
      }
      // Not during a drag, because on a phone these move the picture.
      if (!stage.dragging) {
        if (lesson.changed && phase === "play") show("explain"); // someone is trying things already
        head.update(lesson);
      }
      text.update(lesson);
      ask();
    },
    paint() {
      if (isNew) {
        // Only now have all parts taken the frame, and made the controls that must wait.
        isNew = false;
        root.dataset.place = card.place.join("/");
        if (resumed) show(phase);
        else enter(card.phase);
      } else if (phase === "predict" && card && (clock.playing || clock.step > card.asks_at)) {
        show("play"); // begun with the transport
      }
    },
    dispose: () => (stage.kept.lesson = { turn: card?.turn, phase, chosen: text.chosen() }),
  };
}
