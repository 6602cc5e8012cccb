/** Errors, hints and progress, floating over the stage. */

import { CROSS, el, iconButton, setText } from "./dom.js";

export class Status {
  #message = el("span");
  #alert;
  #hint = el("div", { class: "rv-hint", role: "status" });
  #bar = el("progress", { class: "rv-progress", hidden: true, max: 1 });

  /** @param {HTMLElement} root */
  constructor(root) {
    this.dismiss = iconButton("", CROSS, () => this.error());
    this.#alert = el(
      "div",
      { class: "rv-alert", role: "alert", hidden: true },
      this.#message,
      this.dismiss,
    );
    root.append(el("div", { class: "rv-status" }, this.#alert, this.#hint), this.#bar);
  }

  /** @param {(key: string) => string} say */
  translate(say) {
    this.dismiss.title = this.dismiss.ariaLabel = say("stage.dismiss");
    this.#bar.ariaLabel = say("stage.working");
  }

  /** @param {string} [text] */
  error(text = "") {
    setText(this.#message, text);
    if (this.#alert.hidden === Boolean(text)) this.#alert.hidden = !text;
  }

  /** @param {string} text */
  hint(text) {
    setText(this.#hint, text);
  }

  /** @param {number} [share] none hides the bar */
  progress(share) {
    if (share) this.#bar.value = share;
    else if (share === 0) this.#bar.removeAttribute("value"); // under way, but how far is unknown
    if (this.#bar.hidden !== (share === undefined)) this.#bar.hidden = share === undefined;
  }
}
