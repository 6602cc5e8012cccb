/** A link in a box, and a button that copies it. See share_link.py. */

/** @param {any} component */
export default function ({ parentElement, data: { link, words } }) {
  const box = Object.assign(document.createElement("input"), {
    value: link,
    readOnly: true,
    ariaLabel: words.link,
    onfocus: () => box.select(),
  });
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    textContent: words.copy,
    ariaLive: "polite",
    onclick() {
      box.focus();
      box.select();
      // navigator.clipboard exists only under HTTPS, which a classroom's network lacks.
      const copied = document.execCommand("copy");
      button.textContent = copied ? words.copied : words.copy_by_hand;
      if (copied) button.focus();
    },
    onblur: () => (button.textContent = words.copy),
  });
  const row = Object.assign(document.createElement("div"), { className: "rv-link" });
  row.append(box, button);
  const shown = parentElement.querySelector(".rv-link");
  if (shown?.firstChild.value === link) return;
  shown?.remove();
  parentElement.append(row);
}
