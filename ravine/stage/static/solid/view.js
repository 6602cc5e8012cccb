/** The 3D view's area on one stage. It borrows the page's one scene. */

import { el, iconButton, setText } from "../dom.js";
import { Field } from "./field.js";
import { Overlay } from "./overlay.js";
import { theScene } from "./scene.js";

const HOUSE = "M2.5 8L8 3l5.5 5M4 7v6h8V7";
const TURN = Math.PI / 24;
/** @type {Record<string, [number, number]>} */
const KEYS = {
  ArrowLeft: [TURN, 0],
  ArrowRight: [-TURN, 0],
  ArrowUp: [0, -TURN],
  ArrowDown: [0, TURN],
};

export class View {
  scene = theScene();
  /** @type {Field | undefined} */
  field;
  #drawn = "";
  #byKeyboard = false;
  #hint = el("span");
  #watcher = new ResizeObserver(() => this.#size[0] && this.stage.present(this.stage.frame, false));
  #changed = () => (this.scene.failed ? this.stage.present(this.stage.frame, false) : this.paint());

  /** @param {import("../stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    const named = { role: "group", "aria-label": stage.say("solid.area"), tabindex: 0 };
    const home = iconButton(stage.say("solid.reset"), HOUSE, () => this.scene.goHome());
    const corner = el("div", { class: "rv-solid-corner" }, this.#hint, home);
    this.area = el("div", { class: "rv-area rv-solid", ...named }, corner);
    this.area.addEventListener("keydown", (event) => {
      // After a drag with the mouse, the arrow keys should still step through the run.
      if (!(event.key in KEYS) || !this.#byKeyboard || !this.scene.camera) return;
      event.preventDefault();
      this.scene.turn(...KEYS[event.key]);
    });
    this.area.addEventListener(
      "focus",
      () => (this.#byKeyboard = this.area.matches(":focus-visible")),
    );
    this.overlay = new Overlay(stage, this.area);
    this.#watcher.observe(this.area);
  }

  get #size() {
    return [this.area.clientWidth, this.area.clientHeight];
  }

  /** Draws the frame. The surface is drawn again only if it has changed. */
  async frame() {
    const { stage, scene } = this;
    const { ground } = stage.frame.solid;
    if (scene.plot.parentNode !== this.area) {
      this.area.prepend(scene.plot);
      this.#drawn = "";
    }
    scene.onChange = this.#changed;
    const holes = stage.frame.landscape.has_void ? ` ${stage.say("solid.holes")}` : "";
    setText(this.#hint, stage.say("solid.hint") + holes);
    const size = this.#size;
    const key = [ground.$key, size, stage.themeName, stage.scale, stage.theme.muted].join();
    const isFine = this.#drawn === `${key} false`;
    if (!this.field || ground.$key !== this.field.ground.$key) this.field = new Field(ground);
    this.overlay.lay(this.field);
    // While its own shape is dragged, a coarser surface keeps up better.
    const quick = stage.dragging && !isFine;
    if (this.#drawn === `${key} ${quick}` || !size[0] || !size[1]) return;
    this.#drawn = `${key} ${quick}`;
    await scene.draw(stage, ground, size, quick);
  }

  paint() {
    if (!this.area.hidden && this.scene.camera && this.#drawn)
      this.overlay.paint(this.scene.camera);
  }

  dispose() {
    this.#watcher.disconnect();
    if (this.scene.onChange !== this.#changed) return; // the next page has it already
    this.scene.onChange = () => {};
    this.scene.plot.remove();
  }
}
