/** Builds controls from the descriptions of stage/controls.py, bound to paths in the scenario. */

import { el, format } from "./dom.js";
import { readNumber, slider, typedBox } from "./slider.js";

/** @typedef {import("./stage.js").Stage} Stage */
/** @typedef {{element: HTMLElement, update: () => void, markLimit?: (value: number | null) => void}} Control */
/**
 * Where a control's value lives.
 * @typedef {{get: () => any, drag: (value: any) => void, set: (value: any) => void, release: () => void}} Target
 */

/**
 * @param {Stage} stage
 * @param {any} spec
 * @returns {Target}
 */
function inScenario(stage, spec) {
  /** @type {(value: any) => import("./draft.js").Change[]} */
  const changes = (value) =>
    (spec.paths ?? [spec.path]).map((/** @type {string} */ path) => [path, value]);
  return {
    get: () => stage.value(spec.shows ?? spec.path),
    drag: (value) => stage.drag(changes(value)),
    set: (value) => stage.set(changes(value)),
    release: () => stage.release(),
  };
}

/**
 * A factor on several values. It goes back to 1 when one of them is changed by other means.
 * @param {Stage} stage
 * @param {string[]} paths
 * @returns {Target}
 */
function asFactor(stage, paths) {
  let factor = 1;
  /** @type {number[]} */
  let bases = [];
  const scaled = () =>
    bases.map((base) => (factor === 1 ? base : Number((base * factor).toPrecision(3))));
  /** @type {(value: number) => import("./draft.js").Change[]} */
  const changes = (value) => {
    factor = value;
    return scaled().map((rate, index) => [paths[index], rate]);
  };
  return {
    get() {
      const now = paths.map((path) => stage.value(path));
      if (String(now) !== String(scaled())) [factor, bases] = [1, now];
      return factor;
    },
    drag: (value) => stage.drag(changes(value)),
    set: (value) => stage.set(changes(value)),
    release: () => stage.release(),
  };
}

/** @type {(spec: any, field: HTMLElement) => HTMLElement} */
const labelled = (spec, field) =>
  el(
    "label",
    { class: `rv-control rv-${spec.kind}` },
    spec.label && el("span", { class: "rv-label" }, spec.label),
    field,
  );

/** @type {Record<string, (stage: Stage, spec: any, target: Target) => Control>} */
const KINDS = {
  slider,
  factor: (stage, spec) => slider(stage, spec, asFactor(stage, spec.paths)),
  together(stage, { members }) {
    const group = new ControlGroup(stage);
    return { element: group.element, update: () => group.show(members) };
  },
  number(stage, spec, target) {
    const { box, show } = typedBox(spec.name, (text) => {
      const value = readNumber(stage, text);
      return value !== undefined && target.set(value);
    });
    return { element: labelled(spec, box), update: () => show(format(target.get())) };
  },
  text(_stage, spec, target) {
    const { box, show } = typedBox(spec.name, (text) => target.set(text.trim() || null));
    box.maxLength = spec.most;
    return { element: labelled(spec, box), update: () => show(target.get() ?? "") };
  },
  switch(_stage, spec, target) {
    const box = el("input", {
      type: "checkbox",
      "aria-label": spec.name,
      change: () => target.set(Number(box.checked)),
    });
    return { element: labelled(spec, box), update: () => (box.checked = Boolean(target.get())) };
  },
  toggle(_stage, spec, target) {
    const { on = true, off = false } = spec;
    const isOn = () => (target.get() ?? off) !== off;
    const element = el(
      "button",
      { type: "button", click: () => target.set(isOn() ? off : on) },
      spec.label,
    );
    const update = () => {
      if (element.ariaPressed !== String(isOn())) element.ariaPressed = String(isOn());
    };
    return { element, update };
  },
  choice(_stage, spec, target) {
    const options = spec.options.map((/** @type {string[]} */ [value, text]) =>
      el("option", { value }, text),
    );
    const menu = el(
      "select",
      { "aria-label": spec.name, change: () => target.set(menu.value || null) },
      ...options,
    );
    const update = () => {
      const index = spec.options.findIndex(
        (/** @type {string[]} */ [value]) => value === (target.get() ?? ""),
      );
      if (menu.selectedIndex !== Math.max(0, index)) menu.selectedIndex = Math.max(0, index);
    };
    return { element: labelled(spec, menu), update };
  },
};

/** A row of controls that follows a list of descriptions. */
export class ControlGroup {
  /** @type {Map<string, Control & {spec: any}>} by description */
  controls = new Map();
  /** @type {any[] | undefined} */
  #specs;

  /**
   * @param {Stage} stage
   * @param {(spec: any) => Target | undefined} [targetOf] for values that are not in the scenario
   */
  constructor(stage, targetOf) {
    this.stage = stage;
    this.targetOf = targetOf;
    this.element = el("div", { class: "rv-controls" });
  }

  /**
   * Call on every frame. A control whose description is unchanged is kept, with its focus.
   * @param {any[]} specs
   */
  show(specs) {
    const { stage, element } = this;
    if (specs !== this.#specs && stage.draft) {
      this.#specs = specs;
      const before = this.controls;
      this.controls = new Map();
      for (const spec of specs) {
        const key = JSON.stringify(spec);
        const make = () => ({
          spec,
          ...KINDS[spec.kind](stage, spec, this.targetOf?.(spec) ?? inScenario(stage, spec)),
        });
        this.controls.set(key, before.get(key) ?? make());
      }
      for (const [key, control] of before) if (!this.controls.has(key)) control.element.remove();
      for (const [index, control] of [...this.controls.values()].entries()) {
        if (element.children[index] !== control.element)
          element.insertBefore(control.element, element.children[index] ?? null);
      }
    }
    for (const control of this.controls.values()) control.update();
  }
}
