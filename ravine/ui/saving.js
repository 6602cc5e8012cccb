/** Downloads a text once, and says so. See saving.py. */

let saved = "";

/** @param {any} component */
export default function ({ data: { ticket, name, text }, setStateValue }) {
  if (ticket === saved) return;
  saved = ticket;
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  setStateValue("saved", ticket);
}
