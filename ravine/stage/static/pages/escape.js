/** The escape page: the trap, a live ranking, and escape time against each control. */

import { ControlGroup } from "../controls.js";
import { el, setText } from "../dom.js";
import { hessianPanel } from "../escape/hessians.js";
import { Ranking } from "../escape/ranking.js";
import { Region } from "../escape/region.js";
import { Sweep } from "../escape/sweep.js";

/** @typedef {import("../stage.js").Stage} Stage */

/**
 * The distance slider moves the start at right angles to the stable line.
 * @param {Stage} stage
 */
function distanceTarget(stage) {
  /** @type {any} held during a drag, in case another saddle becomes the nearest */
  let line;
  /** @type {(distance: number) => import("../draft.js").Change[]} */
  const changes = (distance) => {
    if (!stage.dragging || !line) line = stage.frame.escape.line;
    return [0, 1].map((axis) => [`start.${axis}`, line.foot[axis] + distance * line.away[axis]]);
  };
  return {
    get: () => stage.frame.escape.line.distance,
    drag: (/** @type {number} */ value) => stage.drag(changes(value)),
    set: (/** @type {number} */ value) => stage.set(changes(value)),
    release: () => stage.release(),
  };
}

/**
 * Buttons that show one panel at a time.
 * @param {Stage} stage
 * @param {Record<string, HTMLElement>} panels
 */
function tabs(stage, panels) {
  const names = Object.keys(panels);
  /** @param {string} chosen */
  const choose = (chosen) => {
    for (const [index, name] of names.entries()) {
      panels[name].hidden = name !== chosen;
      buttons[index].ariaPressed = String(name === chosen);
    }
  };
  const buttons = names.map((name) =>
    el("button", { type: "button", click: () => choose(name) }, stage.say(`escape.tab.${name}`)),
  );
  choose(names[0]);
  return { element: el("div", { class: "rv-bar rv-escape-tabs" }, ...buttons), choose, buttons };
}

/**
 * @param {Stage} stage
 * @param {boolean} withPictures
 */
function sceneButtons(stage, withPictures) {
  const buttons = stage.frame.escape.scenes.map((/** @type {any} */ { id, name }) => {
    const src = new URL(`../../../thumbnails/${id}.png`, import.meta.url);
    const click = () => stage.send("open_scene", id);
    const picture = withPictures && el("img", { src, alt: "", loading: "lazy" });
    return el("button", { type: "button", "data-scene": id, click }, picture, name);
  });
  const named = { class: "rv-scenes", role: "group", "aria-label": stage.say("escape.scenes") };
  return el("div", named, ...buttons);
}

/** @param {Stage} stage */
export function attach(stage) {
  const [region, ranking, sweep] = [new Region(stage), new Ranking(stage), new Sweep(stage)];
  const distance = new ControlGroup(stage, () => distanceTarget(stage));
  distance.element.classList.add("rv-distance");
  stage.slots.under.querySelector(".rv-knobs")?.prepend(distance.element);

  const definition = el("p", { class: "rv-definition" });
  const scenes = sceneButtons(stage, false);
  const back = el(
    "button",
    { type: "button", click: () => stage.send("return") },
    stage.say("escape.return"),
  );
  stage.slots.top.append(el("div", { class: "rv-escape-top" }, definition, back, scenes));
  const offer = el(
    "div",
    { class: "rv-offer" },
    el("p", {}, stage.say("escape.offer")),
    sceneButtons(stage, true),
  );
  stage.slots.side.append(sweep.chart.element, offer);

  const panels = {
    ranking: ranking.element,
    tuning: el("div", {}, ...stage.slots.list.children), // the race's own table
    hessians: hessianPanel(stage),
  };
  const switcher = tabs(stage, panels);
  stage.slots.list.append(
    switcher.element,
    el("div", { class: "rv-panels" }, ...Object.values(panels)),
  );
  let hadTrap = true;

  return {
    frame() {
      const section = stage.frame.escape;
      const hasTrap = Boolean(section.trap);
      setText(definition, section.definition);
      definition.classList.toggle("rv-has-trap", hasTrap);
      back.hidden = !section.can_return;
      scenes.hidden = switcher.buttons[0].hidden = sweep.chart.element.hidden = !hasTrap;
      offer.hidden = hasTrap;
      for (const button of scenes.querySelectorAll("button"))
        button.ariaPressed = String(button.dataset.scene === stage.scenario.surface.id);
      if (hasTrap !== hadTrap) switcher.choose(hasTrap ? "ranking" : "tuning");
      hadTrap = hasTrap;
      distance.show(section.line ? [section.line.control] : []);
      region.frame();
      ranking.frame();
      return sweep.frame();
    },
    paint() {
      region.paint();
      ranking.paint();
      sweep.paint();
    },
    connection: () => sweep.reconnected(),
    dispose: () => sweep.chart.dispose(),
  };
}
