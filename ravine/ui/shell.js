/** Streamlit leaves the focus outside a menu that has just opened. This makes Tab go into it. */

const FOCUSABLE = "button, input, textarea, select, a[href]";

export default function () {
  /** @param {KeyboardEvent} event */
  const enter = (event) => {
    const menu = document.querySelector("[data-testid=stPopoverBody]");
    if (event.key !== "Tab" || !menu || menu.contains(document.activeElement)) return;
    const controls = /** @type {HTMLElement[]} */ ([...menu.querySelectorAll(FOCUSABLE)]);
    event.preventDefault();
    controls.find((control) => control.checkVisibility())?.focus();
  };
  addEventListener("keydown", enter, true);
  return () => removeEventListener("keydown", enter, true);
}
