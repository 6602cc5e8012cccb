/** Projector mode, the presentation clicker, and the list of keys. */

import { CROSS, el, iconButton, isTaken } from "../dom.js";

/** @typedef {import("../stage.js").Stage} Stage */

const SCREEN = "M2 3h12v8H2zM8 11v2.5M5 13.5h6";
const QUESTION = "M5.5 5.5a2.5 2.5 0 1 1 3.7 2.2C8.4 8.2 8 8.6 8 9.7M8 12.5v.1";

// These belong to the page, so that they outlast a stage's parts when the next scene is set up.
let projecting = ["1", "true"].includes(
  new URLSearchParams(location.search).get("projector") ?? "",
);
/** A browser grants full screen only during a key press or a click, which a link lacks. */
let owesFullScreen = projecting;

/** The whole document, because the stage's own element may be replaced. A refusal costs little. */
function fillScreen() {
  owesFullScreen = false;
  document.documentElement.requestFullscreen?.().catch(() => {});
}

/**
 * What the clicker does where the page has not said.
 * @param {Stage} stage
 */
function usualClicker({ clock, setup }) {
  if (setup.layout === "anatomy") {
    return {
      forward: () => clock.seek(clock.step + 1),
      back: () => clock.seek(clock.step - 1),
      says: ["projector.next_step_key", "projector.last_step_key"],
    };
  }
  return {
    forward: () => (clock.playing ? clock.pause() : clock.play()),
    back: () => clock.seek(0),
    says: ["projector.forward_key", "projector.back_key"],
  };
}

/** @param {Stage} stage */
function keyList(stage) {
  const say = (/** @type {string} */ key) => stage.say(`projector.${key}`);
  const [forward, back] = stage.shared.clicker?.says ?? usualClicker(stage).says;
  const playback = [
    [say("space"), say("toggle_key")],
    ["← →", say("step_key")],
    ["Home End", say("ends_key")],
    ["+ −", say("speed_key")],
  ];
  /** @type {string[][]} */
  const rows = [
    ["PageDown", stage.say(forward)],
    ["PageUp", stage.say(back)],
    ...(stage.shared.keys ?? []),
    ...("transport" in stage.setup.parts ? playback : []),
    ["P", say("mode_key")],
    ["Esc", say("leave_key")],
    ["B .", say("blank_key")],
    ["?", say("keys_key")],
  ];
  const entries = rows.flatMap(([keys, meaning]) => [
    el("dt", {}, ...keys.split(" ").map((key) => el("kbd", {}, key))),
    el("dd", {}, meaning),
  ]);
  /** @type {HTMLDialogElement} */
  const dialog = el(
    "dialog",
    { class: "rv-keys", role: "dialog", "aria-label": say("keys"), close: () => dialog.remove() },
    el(
      "div",
      {},
      el("b", {}, say("keys")),
      iconButton(say("close"), CROSS, () => dialog.close()),
    ),
    el("dl", {}, ...entries),
  );
  return dialog;
}

/** @param {Stage} stage */
export function attach(stage) {
  const { root, signal } = stage;
  const button = iconButton(stage.say("projector.mode"), SCREEN, () => project(!projecting));
  const buttons = el(
    "span",
    { class: "rv-projector-buttons" },
    iconButton(stage.say("projector.keys"), QUESTION, toggleKeys),
    button,
  );
  /** @type {HTMLDialogElement | undefined} */
  let dialog;

  function show() {
    button.ariaPressed = String(projecting);
    if (root.hasAttribute("data-projector") === projecting) return;
    root.toggleAttribute("data-projector", projecting);
    root.removeAttribute("data-blank");
    stage.restyle();
  }

  /** @param {boolean} on */
  function project(on) {
    projecting = on;
    owesFullScreen = false;
    if (on) fillScreen();
    else if (document.fullscreenElement) document.exitFullscreen();
    // A clicker's next press must not go to a control that has just been hidden.
    if (on && !root.contains(document.activeElement)) button.focus({ preventScroll: true });
    if (on) button.blur();
    show();
  }

  function toggleKeys() {
    if (dialog?.open) return dialog.close();
    dialog = root.appendChild(keyList(stage));
    dialog.showModal();
  }

  /** @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
  function actionOf(event) {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (dialog?.open) return key === "?" ? toggleKeys : undefined;
    if (root.hasAttribute("data-blank")) return () => root.removeAttribute("data-blank");
    if (key === "PageDown" || key === "PageUp") {
      const clicker = stage.shared.clicker ?? (projecting && usualClicker(stage));
      // Within the stage the clicker always works, whichever control was used last.
      const isFree = root.contains(/** @type {Node} */ (event.target)) || !isTaken(event);
      return clicker && isFree ? clicker[key === "PageDown" ? "forward" : "back"] : undefined;
    }
    if (isTaken(event)) return;
    if (key === "?") return toggleKeys;
    if (key.toLowerCase() === "p") return () => project(!projecting);
    if (projecting && key === "Escape") return () => project(false);
    if (projecting && /^[b.]$/i.test(key)) return () => root.setAttribute("data-blank", "");
  }

  /** @param {KeyboardEvent} event */
  function pressed(event) {
    const action = actionOf(event);
    action?.();
    if (action) event.preventDefault();
    if (owesFullScreen && action) fillScreen();
  }

  function clicked() {
    root.removeAttribute("data-blank");
    if (owesFullScreen) fillScreen();
  }

  function screenChanged() {
    if (document.fullscreenElement || !projecting) return;
    // The browser took an Esc that was meant for the list.
    if (dialog?.open) {
      dialog.close();
      owesFullScreen = true;
    } else project(false);
  }

  addEventListener("keydown", pressed, { signal });
  root.addEventListener("click", clicked, { signal });
  document.addEventListener("fullscreenchange", screenChanged, { signal });
  show();

  return {
    frame() {
      if (buttons.isConnected) return;
      const row = root.querySelector(".rv-transport") ?? root.querySelector(".rv-bar");
      (row ?? stage.slots.top).append(buttons);
    },
    dispose: () => dialog?.close(),
  };
}
