/** The button in the landscape's bar that opens the layers' switches. */

import { ControlGroup } from "../controls.js";
import { el } from "../dom.js";

/** @param {import("../stage.js").Stage} stage */
export function layerMenu(stage) {
  const switches = new ControlGroup(stage);
  const list = switches.element;
  const opener = el(
    "button",
    { type: "button", click: () => open(Boolean(list.hidden)) },
    stage.say("lens.menu"),
  );
  const element = el("div", { class: "rv-lens-menu" }, opener, list);

  /** @param {boolean} isOpen */
  function open(isOpen) {
    if (!isOpen && list.contains(document.activeElement)) opener.focus();
    list.hidden = !isOpen;
    opener.ariaExpanded = String(isOpen);
  }
  open(false);
  list.addEventListener("click", () => open(false));
  addEventListener("keydown", (event) => event.key === "Escape" && open(false), {
    signal: stage.signal,
  });
  addEventListener(
    "pointerdown",
    (event) => element.contains(/** @type {Node} */ (event.target)) || open(false),
    { signal: stage.signal },
  );

  return {
    element,
    /**
     * @param {any[]} controls
     * @param {boolean} isInUse
     */
    show(controls, isInUse) {
      switches.show(controls);
      opener.classList.toggle("rv-in-use", isInUse);
    },
  };
}
