/** Joins a stage to the Streamlit component that carries it. */

import { el } from "./dom.js";
import { loadPlotly } from "./plotly.js";
import { Stage } from "./stage.js";
import { unpack } from "./unpack.js";

const IDLE_APP = "[data-test-script-state=notRunning][data-test-connection-state=CONNECTED]";

/** @type {WeakMap<HTMLElement, {stage: Stage, component: any, watcher: ResizeObserver}>} */
const mounted = new WeakMap();
/** @type {Map<string, Promise<unknown>>} */
const sheets = new Map();
const plotly = loadPlotly(new URL("plotly.min.js", import.meta.url));

/** @param {string} name */
function loadSheet(name) {
  const href = new URL(name, import.meta.url);
  const add = (/** @type {() => void} */ load) =>
    document.head.append(el("link", { rel: "stylesheet", href, load, error: load }));
  if (!sheets.has(name)) sheets.set(name, new Promise((done) => add(() => done(null))));
  return sheets.get(name);
}

/** @param {string} script */
async function loadPart(script) {
  const [module] = await Promise.all([import(`./${script}`), plotly, ...sheets.values()]);
  return module;
}

/** @param {any} component */
function create(component) {
  const parent = component.parentElement;
  const load = (/** @type {string} */ script) => loadPart(script).finally(fill);
  const stage = new Stage(parent, load, {
    send: (letter) => entry.component.setTriggerValue("letter", letter),
    isIdle: () => parent.closest(IDLE_APP) !== null,
  });
  // The stage fills what the page's own rows leave of the window.
  const fill = () => {
    const scrolled = parent.closest("[data-testid=stMain]")?.scrollTop ?? 0;
    const top = Math.round(parent.getBoundingClientRect().top + scrolled);
    stage.root.style.setProperty("--rv-top", `${top}px`);
  };
  const watcher = new ResizeObserver(() => requestAnimationFrame(fill));
  watcher.observe(parent.closest("[data-testid=stMainBlockContainer]") ?? parent);
  const entry = { stage, component, watcher };
  Object.assign(stage.root, { stage }); // for tests and the console
  return entry;
}

/** @param {any} component */
export function show(component) {
  const entry = mounted.get(component.parentElement) ?? create(component);
  mounted.set(component.parentElement, entry);
  entry.component = component;
  const { value } = unpack(new Uint8Array(component.data).buffer); // the copy is aligned
  value.setup.styles.forEach(loadSheet);
  entry.stage.receive(value);
}

/** @param {any} component */
export function remove(component) {
  const entry = mounted.get(component.parentElement);
  mounted.delete(component.parentElement);
  entry?.watcher.disconnect();
  entry?.stage.dispose();
}
