/** The controls of the whole scene, under the landscape. */

import { ControlGroup } from "../controls.js";
import { el } from "../dom.js";

/** @param {import("../stage.js").Stage} stage */
export function attach(stage) {
  const [main, more] = [new ControlGroup(stage), new ControlGroup(stage)];
  const opener = el(
    "button",
    { type: "button", "aria-expanded": "false", click: toggle },
    stage.say("stage.more"),
  );
  function toggle() {
    more.element.hidden = !more.element.hidden;
    opener.ariaExpanded = String(!more.element.hidden);
  }
  more.element.hidden = true;
  stage.slots.under.append(el("div", { class: "rv-knobs" }, main.element, opener, more.element));
  return {
    unhurried: true,
    frame() {
      main.show(stage.frame.knobs.main);
      more.show(stage.frame.knobs.more);
      opener.hidden = !stage.frame.knobs.more.length;
    },
  };
}
