/**
 * Makes one action one step of the browser's Back button.
 *
 * Streamlit adds an entry for each change of the address, and one click can make three: it clears
 * the query, changes the page, and writes the scene.
 */

const ACTIONS = ["pointerup", "keydown", "click", "input", "wheel", "drop"];

let hasActed = false;
for (const action of ACTIONS) {
  addEventListener(action, () => (hasActed = true), { capture: true, passive: true });
}

const push = history.pushState.bind(history);
history.pushState = (...entry) => {
  if (hasActed) push(...entry);
  else history.replaceState(...entry);
  hasActed = false;
};
