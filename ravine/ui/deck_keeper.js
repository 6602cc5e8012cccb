/** Keeps the deck in the browser, where all tabs share it, and warns before an unsaved one is left. */

const NAME = "ravine.deck";

/** What this tab last saw in the storage, and last had from its session. */
const last = { stored: "", given: "" };

/** Storage may be full or switched off. Then the warning is what remains. @param {() => any} use */
function ifPossible(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/** @param {any} component */
export default function ({ data, setTriggerValue }) {
  // It stays set when this component goes, because the deck is as unsaved on any other page.
  window.onbeforeunload = data.unsaved ? (event) => event.preventDefault() : null;

  function report() {
    const stored = ifPossible(() => localStorage.getItem(NAME)) ?? "";
    if (!data.ask && (stored === last.stored || !data.text)) return;
    last.stored = stored;
    setTriggerValue("kept", ifPossible(() => JSON.parse(stored)) ?? { text: "" });
  }

  // A deck that is too large to keep leaves the older copy, marked as such.
  const older = data.outgrown && ifPossible(() => JSON.parse(last.stored));
  const copy = older ? { ...older, outgrown: true } : { text: data.text, unsaved: data.unsaved };
  const given = JSON.stringify(copy);
  if (!data.ask && copy.text && given !== last.given) {
    ifPossible(() => {
      localStorage.setItem(NAME, given);
      last.stored = given;
    });
  }
  last.given = given;
  report();
  window.onstorage = report;
  return () => {
    if (window.onstorage === report) window.onstorage = null;
  };
}
