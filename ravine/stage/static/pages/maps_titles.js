/** Each map's name and headline, over its pane. The name enlarges the map. */

import { el, setText } from "../dom.js";

export class Titles {
  element = el("div", { class: "rv-map-titles" });
  #shown = "";

  /** @param {import("./maps.js").Maps} maps */
  constructor(maps) {
    this.maps = maps;
  }

  place() {
    const { maps, element } = this;
    /** @type {any[]} */
    const panes = maps.isCurve ? [] : maps.section.panes;
    const key = JSON.stringify(panes.map(({ runner, title }) => [runner, title]));
    if (key !== this.#shown) {
      this.#shown = key;
      const name = (/** @type {any} */ pane) =>
        panes.length > 1 ? this.#button(pane) : el("b", {}, pane.title);
      element.replaceChildren(...panes.map((pane) => el("div", {}, name(pane), el("span"))));
    }
    for (const [index, row] of /** @type {HTMLElement[]} */ ([...element.children]).entries()) {
      const { left = 0, top = 0, width = 0 } = maps.chart.panes[index] ?? {};
      Object.assign(row.style, { left: `${left}px`, top: `${top}px`, width: `${width}px` });
      row.style.color = maps.stage.colour(maps.run(panes[index]));
      setText(row.children[1], (row.title = maps.answer?.pictures[index].headline ?? ""));
    }
  }

  /** @param {{runner: number, title: string}} pane */
  #button({ runner, title }) {
    const label = this.maps.stage.say("maps.enlarge", { name: title });
    const click = () => this.maps.change({ only: this.maps.run({ runner }).style });
    return el("button", { type: "button", click, "aria-label": label }, title);
  }
}
