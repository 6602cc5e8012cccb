/** A slider with its symbol, a typed value and a reset. */

import { el, format, iconButton, onDrag } from "./dom.js";

const NOTCHES = 500;
const OFF_ZONE = 0.04; // the share of the track, at one end, that means "off"
const RESET = "M3.5 8a4.5 4.5 0 1 0 1.4-3.3M3.5 2.5v3h3";

/** Each scale as a function that makes it even, and its inverse. @type {Record<string, ((v: number) => number)[]>} */
const SCALES = {
  linear: [(value) => value, (even) => even],
  log: [Math.log, Math.exp],
  near_one: [(value) => -Math.log(1 - value), (even) => 1 - Math.exp(-even)],
};

/**
 * Reads a number as people type it, or explains on the stage why it cannot.
 * @param {import("./stage.js").Stage} stage
 * @param {string} text
 */
export function readNumber(stage, text) {
  const plain = text.normalize("NFKC").replace(/[−–]/g, "-").replace("。", ".").replace(/\s/g, "");
  if (/^-?[1-9]\d{0,2},\d{3}$/.test(plain)) {
    const [decimal, whole] = [plain.replace(",", "."), plain.replace(",", "")];
    stage.status.error(stage.say("stage.ambiguous_number", { text, decimal, whole }));
    return undefined;
  }
  const value = /^[-+\d.,e]+$/i.test(plain) ? Number(plain.replace(",", ".")) : NaN;
  if (Number.isFinite(value)) return value;
  stage.status.error(stage.say("stage.not_a_number", { text }));
  return undefined;
}

/**
 * A box for typing a value. It shows the true value again unless it is being edited.
 * @param {string} name
 * @param {(text: string) => unknown} enter returns false to refuse, which leaves it being edited
 */
export function typedBox(name, enter) {
  const box = el("input", {
    type: "text",
    class: "rv-typed",
    "aria-label": name,
    autocomplete: "off",
    spellcheck: "false",
  });
  let [shown, editing] = ["", false];
  box.addEventListener("input", () => (editing = true));
  box.addEventListener("change", () => {
    editing = enter(box.value) === false;
  });
  box.addEventListener("blur", () => {
    if (editing) box.value = shown;
    editing = false;
  });
  /** @param {string} text */
  const show = (text) => {
    shown = text;
    if (!editing && box.value !== text) box.value = box.title = text;
  };
  return { box, show };
}

/**
 * @param {import("./stage.js").Stage} stage
 * @param {any} spec from stage/controls.py
 * @param {{get: () => any, drag: (value: any) => void, set: (value: any) => void, release: () => void}} target
 */
export function slider(stage, spec, target) {
  const [evenOut, undo] = SCALES[spec.scale];
  let [low, high] = spec.range.map(evenOut);
  const first = "off" in spec ? OFF_ZONE : 0;
  const last = "off_right" in spec ? 1 - OFF_ZONE : 1;
  const offValue = "off" in spec ? spec.off : spec.off_right;

  /** @param {number | undefined} value */
  function shareOf(value) {
    if (offValue !== undefined && (value ?? null) === offValue) return first ? 0 : 1;
    const share = (evenOut(value ?? 0) - low) / (high - low);
    return Number.isNaN(share) ? Number(spec.scale === "near_one") : first + (last - first) * share;
  }

  /** Rounded, so that the number shown is the number used. @param {number} share */
  function valueAt(share) {
    if (share < first / 2 || share > (1 + last) / 2) return offValue;
    const value = undo(
      low + (high - low) * Math.min(1, Math.max(0, (share - first) / (last - first))),
    );
    if (spec.whole) return Math.round(Number(value.toPrecision(3)));
    if (spec.scale === "log") return Number(value.toPrecision(3));
    const step = spec.scale === "near_one" ? (1 - value) / 9 : (high - low) / 100;
    return Number(value.toFixed(Math.min(20, Math.max(0, -Math.floor(Math.log10(step))))));
  }

  /** @type {any} the value that the thumb stands for */
  let held = NaN;
  const range = el("input", { type: "range", min: 0, max: NOTCHES, "aria-label": spec.name });
  function moved() {
    const value = valueAt(range.valueAsNumber / NOTCHES);
    if (value === held) return;
    target.drag((held = value));
    describe(value);
  }
  range.addEventListener("input", moved);

  // The browser would follow a mouse only once a frame, so we do. Touch and keys stay its job.
  let track = { left: 0, width: 1 };
  /** @param {MouseEvent} event */
  function follow(event) {
    range.valueAsNumber = (NOTCHES * (event.clientX - track.left)) / track.width;
    moved();
  }
  range.addEventListener("mousedown", (event) => {
    event.preventDefault();
    range.focus({ preventScroll: true });
    const [box, thumb] = [range.getBoundingClientRect(), 14 * stage.scale];
    track = { left: box.left + thumb / 2, width: box.width - thumb };
    const onThumb =
      Math.abs(track.left + (track.width * range.valueAsNumber) / NOTCHES - event.clientX) <=
      thumb / 2;
    if (event.button === 0 && !onThumb) follow(event);
  });
  onDrag(
    range,
    (event) => event.pointerType === "mouse" && event.buttons === 1 && follow(event),
    target.release,
  );
  range.addEventListener("keydown", (event) => {
    // One notch may round to the same value, and a key press must always do something.
    const way = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
    if (!way) return;
    let notch = range.valueAsNumber + 4 * way;
    while (notch > 0 && notch < NOTCHES && valueAt(notch / NOTCHES) === held) notch += way;
    range.valueAsNumber = notch - way;
  });
  for (const end of ["change", "pointerup", "pointercancel", "blur"])
    range.addEventListener(end, target.release);

  const typed = typedBox(stage.say("stage.typed_value", { name: spec.name }), (text) => {
    const isOff = offValue !== undefined && ["", spec.off_text].includes(text.trim());
    const value = isOff ? offValue : readNumber(stage, text);
    return value !== undefined && target.set(value);
  });
  const reset = iconButton(stage.say("stage.reset", { name: spec.name }), RESET, () =>
    target.set(spec.reset),
  );
  const limit = el("span", { class: "rv-limit", hidden: true });
  const element = el(
    "div",
    { class: `rv-control rv-slider${spec.is_rate ? " rv-rate" : ""}` },
    el("span", { class: "rv-label", title: spec.name }, spec.label),
    el("span", { class: "rv-track" }, limit, range),
    typed.box,
    reset,
  );

  /** @param {number | null | undefined} value */
  function describe(value) {
    const text = typeof value === "number" ? format(value) : (spec.off_text ?? "");
    typed.show(text);
    if (range.ariaValueText !== text) range.ariaValueText = text;
  }

  /** @type {number | null | undefined} */
  let marked;

  /** On a surface of an unusual scale, the useful rates lie outside the usual range. @param {number} even */
  function bringIntoRange(even) {
    if (even > low - 0.01 && even < high + 0.01) return;
    const width = high - low;
    [low, high, marked] = [even - 0.7 * width, even + 0.3 * width, undefined];
  }

  return {
    element,
    update() {
      if (stage.dragging && document.activeElement === range) return;
      const value = target.get();
      describe(value);
      if (spec.is_rate && value > 0) bringIntoRange(evenOut(value));
      if (value !== held)
        range.valueAsNumber = NOTCHES * Math.min(1, Math.max(0, shareOf((held = value))));
    },
    /** Shades the track from a value upwards. @param {number | null} value */
    markLimit(value) {
      if (value === marked) return;
      const share = value ? shareOf(value) : NaN;
      marked = value;
      limit.hidden = !(share > 0 && share < 1);
      limit.style.setProperty("--share", String(share));
      range.title = value ? stage.say("stage.limit", { limit: format(value, 3) }) : "";
    },
  };
}
