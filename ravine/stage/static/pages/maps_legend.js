/** What the maps' colours and marks mean, with each runner's share of each colour. */

import { el } from "../dom.js";

const MOST_SHARES = 4; // with more panes than this, only the one pointed at has its shares listed

export class Legend {
  element = el("div", { class: "rv-map-legend" });
  #shown = "";

  /** @param {import("./maps.js").Maps} maps */
  constructor(maps) {
    this.maps = maps;
  }

  show() {
    const { maps } = this;
    const { stage, section, answer, overlays } = maps;
    /** @type {any[]} */
    const pictures = answer?.pictures ?? [];
    const listed =
      pictures.length > MOST_SHARES ? [maps.probe.cell?.pane ?? 0] : [...pictures.keys()];
    const colours = listed.map((pane) => stage.colour(maps.run(section.panes[pane])));
    const entries = (answer?.legend ?? []).flatMap(
      (/** @type {any} */ entry, /** @type {number} */ k) =>
        pictures.some(({ used }) => used[k])
          ? [{ ...entry, shares: listed.map((pane) => pictures[pane].shares[k]) }]
          : [],
    );
    const marks = {
      limit: overlays.some((overlay) => overlay?.limit),
      optimum: overlays.some(Boolean),
      here: section.panes.length > 0,
    };
    const key = JSON.stringify([entries, answer?.ruler, marks, colours, listed, section.notes]);
    if (key === this.#shown) return;
    this.#shown = key;

    /** @param {any} entry */
    const described = ({ name, codes, shares }) => {
      const parts = shares.map((/** @type {string} */ share, /** @type {number} */ k) => {
        const { title } = section.panes[listed[k]];
        return el("b", { style: `color:${colours[k]}`, title }, share);
      });
      return el("span", { class: "rv-map-entry" }, this.#patch(codes.slice(0, 6)), name, ...parts);
    };
    const whose = (pictures.length > listed.length ? listed : []).map((pane) =>
      el("b", { style: `color:${colours[0]}` }, section.panes[pane].title),
    );
    const marked = Object.entries(marks).filter(([, isThere]) => isThere);
    this.element.replaceChildren(
      ...(answer?.ruler ? [this.#ramp(answer.ruler)] : []),
      ...whose,
      ...entries.map(described),
      ...marked.map(([name]) =>
        el("span", {}, el("i", { class: `rv-map-${name}` }), stage.say(`maps.${name}`)),
      ),
      el("span", { class: "rv-map-notes", role: "status" }, section.notes),
    );
  }

  /** @param {number[]} codes */
  #patch(codes) {
    const colours = [codes[0], ...codes].map((code) => this.maps.palette[code]);
    return el("i", { style: `background:linear-gradient(90deg,${colours})` });
  }

  /** @param {{title: string, span: number[], ticks: [number, string][]}} ruler */
  #ramp({ title, span: [low, high], ticks }) {
    const bar = this.#patch([...Array(this.maps.section.palettes.ramp).keys()]);
    for (const [place, label] of ticks)
      bar.append(el("span", { style: `left:${(100 * (place - low)) / (high - low)}%` }, label));
    return el("span", { class: "rv-map-ramp" }, title, bar);
  }
}
