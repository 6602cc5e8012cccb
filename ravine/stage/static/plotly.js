/** Our own reference to Plotly, because st.plotly_chart puts another version in window.Plotly. */

import { el } from "./dom.js";

/** @type {any} Set by the time that a part is attached. */
export let Plotly = /** @type {any} */ (window).Plotly;

/** @type {Promise<unknown> | undefined} */
let loading;

/** @param {URL} src */
export function loadPlotly(src) {
  loading ??= new Promise((resolve, error) => {
    const load = () => resolve((Plotly = /** @type {any} */ (window).Plotly));
    document.head.append(el("script", { src, load, error }));
  });
  return loading;
}

export const CONFIG = {
  displaylogo: false,
  showSendToCloud: false, // that button uploads the chart
  showTips: false,
  scrollZoom: true,
  doubleClick: "reset",
  modeBarButtonsToRemove: ["select2d", "lasso2d", "autoScale2d"],
  toImageButtonOptions: { filename: "ravine", scale: 2 },
};

/**
 * Plotly reads tags in any text that it is given.
 * @param {string} text
 */
export function asText(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
