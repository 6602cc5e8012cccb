/** Play, pause, step, scrub and speed, with their keys. */

import { el, iconButton, isTaken, setIcon, setText } from "../dom.js";

const SPEEDS = [0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8];
const [PLAY, PAUSE] = ["M5 3v10l8-5z", "M4.5 3.5h2v9h-2zM9.5 3.5h2v9h-2z"];

/** @param {import("../stage.js").Stage} stage */
export function attach(stage) {
  const { clock } = stage;
  const toggle = () => (clock.playing ? clock.pause() : clock.play());
  const back = () => clock.seek(clock.step - 1);
  const forward = () => clock.seek(clock.step + 1);
  const play = iconButton(stage.say("stage.play"), PLAY, toggle);
  play.classList.add("rv-play");
  const scrub = el("input", { type: "range", min: 0, "aria-label": stage.say("stage.scrub") });
  scrub.addEventListener("input", () => clock.seek(scrub.valueAsNumber));
  const readout = el("span", { class: "rv-readout" });
  const options = SPEEDS.map((value) => el("option", { value }, `${value}×`));
  const speed = el(
    "select",
    { "aria-label": stage.say("stage.speed"), change: () => setSpeed(speed.selectedIndex) },
    ...options,
  );

  /** @param {number} index */
  function setSpeed(index) {
    clock.speed = SPEEDS[index] ?? clock.speed;
    speed.value = String(clock.speed);
  }
  setSpeed(-1);

  stage.slots.under.append(
    el(
      "div",
      { class: "rv-transport" },
      play,
      iconButton(stage.say("stage.restart"), "M4 3.5v9M12.5 3.5L6.5 8l6 4.5z", () => clock.seek(0)),
      iconButton(stage.say("stage.back"), "M10 3.5L5.5 8l4.5 4.5", back),
      iconButton(stage.say("stage.forward"), "M6 3.5L10.5 8L6 12.5", forward),
      scrub,
      readout,
      speed,
    ),
  );

  /** @type {Record<string, () => void>} */
  const keys = {
    " ": toggle,
    ArrowLeft: back,
    ArrowRight: forward,
    Home: () => clock.seek(0),
    End: () => clock.seek(clock.steps),
    "+": () => setSpeed(speed.selectedIndex + 1),
    "=": () => setSpeed(speed.selectedIndex + 1),
    "-": () => setSpeed(speed.selectedIndex - 1),
  };
  /** @param {KeyboardEvent} event */
  const pressed = (event) => {
    if (!(event.key in keys) || isTaken(event)) return;
    event.preventDefault();
    keys[event.key]();
  };
  addEventListener("keydown", pressed, { signal: stage.signal });

  let showsPause = false;
  return {
    paint() {
      if (showsPause !== clock.playing) {
        showsPause = clock.playing;
        setIcon(
          play,
          stage.say(showsPause ? "stage.pause" : "stage.play"),
          showsPause ? PAUSE : PLAY,
        );
      }
      if (scrub.max !== String(clock.steps)) scrub.max = String(clock.steps);
      if (scrub.valueAsNumber !== clock.step) scrub.valueAsNumber = clock.step;
      setText(readout, stage.say("stage.position", { step: clock.step, steps: clock.steps }));
    },
  };
}
