/** A Plotly chart with canvases over it, for what moves faster than Plotly can draw. */

import { el } from "./dom.js";
import { asText, CONFIG, Plotly } from "./plotly.js";

/** One subplot's rectangle in CSS pixels, and the way between data and pixels. */
export class Pane {
  /**
   * @param {any} across Plotly's axes, which must be linear
   * @param {any} up
   */
  constructor(across, up) {
    /** @type {number[]} x from, x to, y from, y to */
    this.range = [...across.range, ...up.range];
    this.left = across._offset;
    this.top = up._offset;
    this.width = across._length;
    this.height = up._length;
    this.perX = this.width / (this.range[1] - this.range[0]);
    this.perY = -this.height / (this.range[3] - this.range[2]);
  }

  /** @param {number} x */
  x(x) {
    return this.left + (x - this.range[0]) * this.perX;
  }

  /** @param {number} y */
  y(y) {
    return this.top + (y - this.range[3]) * this.perY;
  }

  /**
   * The point at a pixel, with no more digits than a pixel resolves.
   * @param {number} left
   * @param {number} top
   * @returns {[number, number]}
   */
  point(left, top) {
    /** @type {(value: number, per: number) => number} */
    const tidy = (value, per) => {
      const digits = Math.ceil(Math.log10(Math.abs(per)));
      return Number(`${Math.round(value * 10 ** digits)}e${-digits}`);
    };
    return [
      tidy(this.range[0] + (left - this.left) / this.perX, this.perX),
      tidy(this.range[3] + (top - this.top) / this.perY, this.perY),
    ];
  }

  /**
   * @param {number} left
   * @param {number} top
   */
  holds(left, top) {
    const [across, down] = [left - this.left, top - this.top];
    return (
      across >= -0.5 && across <= this.width + 0.5 && down >= -0.5 && down <= this.height + 0.5
    );
  }

  /**
   * Paints inside the pane only.
   * @param {CanvasRenderingContext2D} pen
   * @param {() => void} paint
   */
  clip(pen, paint) {
    pen.save();
    pen.beginPath();
    pen.rect(
      Math.round(this.left),
      Math.round(this.top),
      Math.round(this.width),
      Math.round(this.height),
    );
    pen.clip();
    paint();
    pen.restore();
  }
}

/**
 * The margin, at scale 1, that the numbers of a vertical axis need. Plotly's `automargin` would
 * find it by drawing everything twice.
 * @param {number[]} range from, to
 * @param {string[]} [texts] the labels, unless Plotly writes them
 */
export function labelRoom([low, high], texts) {
  const first = Math.floor(Math.log10(Math.max(Math.abs(low), Math.abs(high))));
  const last = Math.floor(Math.log10((high - low) / 8));
  const plain = Math.max(first, 0) - Math.min(last, 0) + 1.5;
  const written = Number(low < 0) + (Math.abs(first) > 3 ? first - last + 6 : plain);
  return 10 + 6.6 * (texts ? Math.max(...texts.map((text) => text.length)) : written);
}

export class Chart {
  /** @type {Pane[]} */
  panes = [];
  /** Changes whenever the panes do. Whatever is on a canvas is then out of date. */
  version = 0;
  /** @type {CanvasRenderingContext2D[]} */
  #pens = [];
  #measured = "";
  #stage;
  #watcher;
  #listening = false;

  /**
   * @param {import("./stage.js").Stage} stage
   * @param {string} name for screen readers
   * @param {{resized: () => void, zoomed?: () => void}} on `resized` should call `draw` again
   */
  constructor(stage, name, on) {
    this.#stage = stage;
    this.on = on;
    /** @type {any} */
    this.plot = el("div", { class: "rv-plot" });
    /** For a title and small controls. */
    this.bar = el("div", { class: "rv-bar" });
    this.area = el("div", { class: "rv-area", role: "group", "aria-label": name }, this.plot);
    this.element = el("div", { class: "rv-chart" }, this.bar, this.area);
    this.#watcher = new ResizeObserver(() => {
      const layout = this.plot._fullLayout;
      const [width, height] = this.size;
      if (width && height && (layout?.width !== width || layout?.height !== height)) on.resized();
    });
    this.#watcher.observe(this.area);
  }

  get size() {
    return [this.area.clientWidth, this.area.clientHeight];
  }

  /**
   * Adds a canvas over the chart. Its pen works in CSS pixels.
   * @param {number} level higher covers lower; Plotly's hover labels are at 50
   */
  layer(level) {
    const canvas = el("canvas", { style: `z-index:${level}`, "aria-hidden": "true" });
    this.area.append(canvas);
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#pens.push(pen);
    this.#fit(pen);
    return pen;
  }

  /**
   * An axis in the stage's style.
   * @param {string} title
   * @param {object} [more]
   */
  axis(title, more = {}) {
    const { theme, scale } = this.#stage;
    return {
      title: { text: asText(title), standoff: 4 * scale },
      gridcolor: theme.grid,
      linecolor: theme.contour,
      showline: true,
      zeroline: false,
      exponentformat: "power",
      ...more,
    };
  }

  /**
   * @param {object[]} traces
   * @param {object | (() => object)} layout a function, if it depends on the chart's size
   */
  async draw(traces, layout) {
    await null; // the other parts fill their places first, which settles this one's size
    const { theme, scale, font } = this.#stage;
    const [width, height] = this.size;
    if (!width || !height) return;
    const base = {
      width,
      height,
      // The style sheet hides the paper, which is here for downloaded images.
      paper_bgcolor: theme.paper,
      plot_bgcolor: theme.paper,
      font: { family: font, size: 12.5 * scale, color: theme.muted },
      hovermode: "closest",
      hoverlabel: {
        bgcolor: theme.paper,
        font: { family: font, color: theme.ink, size: 13 * scale },
      },
      modebar: { bgcolor: theme.paper, color: theme.contour, activecolor: theme.ink },
      showlegend: false,
    };
    await Plotly.react(
      this.plot,
      traces,
      { ...base, ...(typeof layout === "function" ? layout() : layout) },
      CONFIG,
    );
    if (!this.#listening) {
      this.#listening = true;
      this.plot.on("plotly_relayouting", () => this.#moved());
      this.plot.on("plotly_relayout", () => {
        this.#moved();
        this.on.zoomed?.();
      });
    }
    this.#measure();
  }

  /**
   * The pointer's place in the chart, in CSS pixels.
   * @param {{clientX: number, clientY: number}} event
   * @returns {[number, number]}
   */
  pixel(event) {
    const box = this.area.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  /**
   * Plotly's "reset" would go back to the first range that it saw. Call this after `draw`.
   * @param {number[]} range x from, x to, and unless Plotly chooses them, y from, y to
   */
  resetsTo([x0, x1, y0, y1]) {
    for (const { xaxis, yaxis } of Object.values(this.plot._fullLayout?._plots ?? {})) {
      Object.assign(xaxis, { _rangeInitial0: x0, _rangeInitial1: x1 });
      if (y0 !== undefined) Object.assign(yaxis, { _rangeInitial0: y0, _rangeInitial1: y1 });
    }
  }

  /** Whether the first pane shows just this. @param {number[]} range */
  shows(range) {
    const near = (/** @type {number} */ k) => 1e-9 * Math.abs(range[k] - range[k ^ 1]);
    return this.panes[0].range.every((edge, k) => Math.abs(edge - range[k]) < near(k));
  }

  dispose() {
    this.#watcher.disconnect();
    Plotly.purge(this.plot);
  }

  #moved() {
    this.#measure();
    this.#stage.paint();
  }

  #measure() {
    const layout = this.plot._fullLayout;
    /** @type {any[]} */
    const plots = Object.values(layout._plots);
    plots.sort((a, b) => Number(a.xaxis._id.slice(1)) - Number(b.xaxis._id.slice(1)));
    this.panes = plots.map((plot) => new Pane(plot.xaxis, plot.yaxis));
    const { themeName, scale } = this.#stage;
    const measured = JSON.stringify([
      this.panes,
      layout.width,
      layout.height,
      devicePixelRatio,
      themeName,
      scale,
    ]);
    if (measured === this.#measured) return;
    this.#measured = measured;
    this.version++;
    for (const pen of this.#pens) this.#fit(pen);
  }

  /** @param {CanvasRenderingContext2D} pen */
  #fit(pen) {
    const { width = 0, height = 0 } = this.plot._fullLayout ?? {};
    const { canvas } = pen;
    const pixels = [width, height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width === pixels[0] && canvas.height === pixels[1]) return;
    [canvas.width, canvas.height] = pixels;
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    pen.scale(devicePixelRatio, devicePixelRatio);
  }
}

/**
 * Keeps Plotly's copies of the painted lines up to date without holding up a drag or playback.
 * They are invisible on screen, and serve hovering and Plotly's image download.
 * @param {import("./stage.js").Stage} stage
 * @param {Chart} chart
 * @param {() => unknown} draw
 * @returns {(stale: boolean, within?: number) => void} says whether the copies are out of date,
 *   and perhaps in how many ms to catch up even during playback
 */
export function whenWanted(stage, chart, draw) {
  const { signal } = stage; // of these parts: the stage gets a new one with the next
  let [stale, timer, isPressed] = [false, 0, false];
  /** @type {PointerEvent | undefined} where the pointer rests on the chart */
  let hovering;
  const catchUp = async () => {
    // Drawing would break off a zoom box, and leaves the hover label where it last was.
    if (!stale || stage.dragging || isPressed || signal.aborted) return;
    await draw();
    if (!hovering) return;
    const { clientX, clientY } = hovering;
    const again = new MouseEvent("mousemove", { clientX, clientY, bubbles: true });
    document.elementFromPoint(clientX, clientY)?.dispatchEvent(again);
  };
  const whenIdle = () => {
    clearTimeout(timer);
    if (stale && !signal.aborted)
      timer = setTimeout(() => (stage.clock.playing ? whenIdle() : catchUp()), 900);
  };
  chart.plot.addEventListener("pointermove", (/** @type {PointerEvent} */ event) => {
    hovering = event.buttons ? undefined : event;
    if (hovering) catchUp();
  });
  chart.plot.addEventListener("pointerleave", () => (hovering = undefined));
  chart.plot.addEventListener("pointerdown", () => (isPressed = true), true);
  const lifted = () => {
    if (isPressed) whenIdle();
    isPressed = false;
  };
  for (const end of ["pointerup", "pointercancel"])
    addEventListener(end, lifted, { capture: true, signal });
  return (isStale, within) => {
    stale = isStale;
    whenIdle();
    if (!stale || !within) return;
    clearTimeout(timer);
    timer = setTimeout(catchUp, within);
  };
}
