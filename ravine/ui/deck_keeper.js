/** Keeps a copy of the deck in the browser, and warns before an unsaved one is left. */

const NAME = "ravine.deck";

/** @param {any} component */
export default function ({ data, setTriggerValue }) {
  // It stays set when this component goes, because the deck is as unsaved on any other page.
  window.onbeforeunload = data.unsaved ? (event) => event.preventDefault() : null;
  let kept = { text: "", unsaved: false };
  try {
    if (data.ask) kept = JSON.parse(localStorage.getItem(NAME) ?? "null") ?? kept;
    else if (data.text) localStorage.setItem(NAME, JSON.stringify(data));
  } catch {
    // Storage is full or switched off, and the warning above is what remains.
  }
  if (data.ask) setTriggerValue("kept", kept);
}
