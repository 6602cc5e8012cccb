/**
 * Starts Plotly as soon as Streamlit has asked for the page. It holds the browser for most of a
 * second, which the server spends on its answer. See server/page.py.
 */

import { loadPlotly } from "./plotly.js";

const watcher = new MutationObserver(() => {
  if (!document.querySelector("[data-test-connection-state=CONNECTED]")) return;
  watcher.disconnect();
  loadPlotly(new URL("plotly.min.js", import.meta.url));
});
watcher.observe(document.documentElement, { subtree: true, attributes: true });
