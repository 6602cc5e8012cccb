/** Starts the stage in an exported page, which carries all that it needs. See export/player.py. */

import { loadPlotly } from "./plotly.js";
import { Stage } from "./stage.js";
import { unpack } from "./unpack.js";

/** @param {string} id of an element that holds gzip in base64 */
function inflate(id) {
  const holder = /** @type {HTMLElement} */ (document.getElementById(id));
  const text = atob(holder.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = text.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}

const [library, scene] = await Promise.all(["plotly", "scene"].map(inflate));
const script = new Blob([library], { type: "text/javascript;charset=utf-8" });
await loadPlotly(new URL(URL.createObjectURL(script)));

const parent = /** @type {HTMLElement} */ (document.querySelector("main"));
const stage = new Stage(parent, (name) => import(`ravine/${name}`));
Object.assign(stage.root, { stage }); // for tests and the console
stage.receive(unpack(scene).value);
