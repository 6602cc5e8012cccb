/** The lens: optional layers over the landscape, each with a card that says what it shows. */

import { el } from "../dom.js";
import { Handle } from "../handle.js";
import { chord } from "../lens/chord.js";
import { curvature } from "../lens/curvature.js";
import { field } from "../lens/field.js";
import { layerMenu } from "../lens/menu.js";
import { clear } from "../paint.js";

/**
 * @typedef {object} Layer
 * @property {number} level of its canvas
 * @property {HTMLElement} card
 * @property {{path: string, name: string}[]} [points] those that can be dragged
 * @property {(data: any) => void} [describe] fills the card
 * @property {(pen: CanvasRenderingContext2D, pane: import("../chart.js").Pane, data: any) => void} paint
 */

const LAYERS = { curvature, chord, field };
const SNAP = 8; // pixels from a stationary point
const SMALL_MAP = 480; // pixels
const CORNERS = ["top right", "top left", "bottom right", "bottom left"];

/** @param {import("../stage.js").Stage} stage */
export function attach(stage) {
  /** @type {import("../chart.js").Chart} */
  const chart = stage.shared.landscape;
  if (!chart) return {};
  const menu = layerMenu(stage);
  const cards = el("div", { class: "rv-lens-cards" });
  chart.bar.append(menu.element);
  chart.area.append(cards);
  /** Made when first switched on. @type {Map<string, ReturnType<typeof mount>>} */
  const mounted = new Map();
  let [zoom, placed, corner] = ["", "", CORNERS[0]];

  /**
   * A pointer cannot hit a saddle exactly, so it snaps to one. Arrow keys must be able to leave.
   * @param {number[]} point
   * @param {Handle} handle
   */
  function snapped(point, handle) {
    let [best, reach] = [point, (SNAP * stage.scale) / chart.panes[0].perX];
    for (const { x, y } of handle.element.matches(":active") ? stage.frame.landscape.marks : []) {
      for (const k of x.keys()) {
        const distance = Math.hypot(x[k] - point[0], y[k] - point[1]);
        if (distance < reach) [best, reach] = [[x[k], y[k]], distance];
      }
    }
    return best;
  }

  /** @param {Layer} layer */
  function mount(layer) {
    const pen = chart.layer(layer.level);
    const points = layer.points ?? [];
    /** @type {{path: string, handle: Handle}[]} */
    const handles = [];
    let painted = "";
    cards.append(layer.card);

    /** @param {any} data none while the layer is off */
    function paint(data) {
      const key = data ? `${data.$key} ${chart.version}` : "";
      if (key === painted) return;
      painted = key;
      clear(pen);
      layer.card.hidden = pen.canvas.hidden = !data;
      if (data) {
        layer.describe?.(data);
        for (const pane of chart.panes) pane.clip(pen, () => layer.paint(pen, pane, data));
      }
      while (stage.draft && handles.length < points.length * chart.panes.length) {
        const { path, name } = points[handles.length % points.length];
        const pane = Math.floor(handles.length / points.length);
        /** @type {Handle} */
        const handle = new Handle(stage, chart, name, (to) => [[path, snapped(to, handle)]], pane);
        handles.push({ path, handle });
      }
      for (const { path, handle } of handles) handle.show(data && stage.value(path));
    }
    return { paint, places: () => (painted ? points.map(({ path }) => stage.value(path)) : []) };
  }

  /** Keeps the cards in the corner where they cover least of what can be dragged. */
  function placeCards() {
    const places = [...mounted.values()].flatMap((layer) => layer.places());
    const key = [places, stage.scenario.start, chart.version, cards.childElementCount].join();
    if (key === placed || !chart.panes.length) return;
    placed = key;
    if (![chart.area, chart.element].includes(/** @type {any} */ (cards.parentElement))) return; // a page took them
    // On a small map they would cover everything, so they go under it.
    const home = chart.size[0] < SMALL_MAP * stage.scale ? chart.element : chart.area;
    if (cards.parentElement !== home) home.append(cards);
    if (home === chart.element) return;
    const [margin, clearance] = [6 * stage.scale, 50 * stage.scale];
    const [first, [room]] = [chart.panes[0], chart.size];
    const last = chart.panes.at(-1) ?? first;
    // Wide panes leave room above them, where the cards go side by side.
    if (cards.classList.toggle("rv-lens-row", first.top > 100 * stage.scale)) return;
    const { offsetWidth: width, offsetHeight: height } = cards;
    /** @param {string} name */
    const cornerAt = (name) => [
      name.endsWith("left") ? first.left + margin : room - 2 * margin - width,
      name.startsWith("top") ? 24 + margin : last.top + last.height - 4 * margin - height,
    ];
    /** @param {string} name */
    const covered = (name) => {
      const [left, top] = cornerAt(name);
      return [...places, stage.scenario.start].filter(
        (point) =>
          point &&
          Math.abs(first.x(point[0]) - left - width / 2) < width / 2 + clearance &&
          Math.abs(first.y(point[1]) - top - height / 2) < height / 2 + clearance,
      ).length;
    };
    corner = CORNERS.reduce((best, next) => (covered(next) < covered(best) ? next : best), corner);
    cards.style.translate = cornerAt(corner)
      .map((pixels) => `${Math.round(pixels)}px`)
      .join(" ");
  }

  return {
    frame() {
      const { lens, landscape } = stage.frame;
      const { controls } = lens.menu;
      menu.element.hidden = !stage.draft || !controls.length;
      menu.show(
        controls,
        Object.keys(LAYERS).some((name) => lens[name]),
      );
      const isWhole = String(landscape.window) === String(stage.scenario.surface.window);
      const seen = isWhole ? "" : String(landscape.window);
      if (seen !== zoom) stage.setOptions("lens", seen ? { zoom: landscape.window } : undefined);
      zoom = seen;
    },
    paint() {
      if (chart.area.hidden) return;
      for (const [name, make] of Object.entries(LAYERS)) {
        const data = stage.frame.lens[name];
        if (data && !mounted.has(name)) mounted.set(name, mount(make(stage)));
        mounted.get(name)?.paint(data);
      }
      if (mounted.size) placeCards();
    },
  };
}
