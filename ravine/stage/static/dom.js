/** Small helpers for building elements and showing numbers. Text is always set as text. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [attributes] a function is a listener for the event of that name
 * @param {...(Node | string | null | false | undefined)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * A button that shows a line drawing on a 16 x 16 grid.
 * @param {string} name
 * @param {string} path
 * @param {(event: MouseEvent) => void} click
 */
export function iconButton(name, path, click) {
  const button = el("button", { type: "button", class: "rv-icon", click });
  setIcon(button, name, path);
  return button;
}

/**
 * @param {HTMLElement} button
 * @param {string} name
 * @param {string} path
 */
export function setIcon(button, name, path) {
  const space = "http://www.w3.org/2000/svg";
  const picture = document.createElementNS(space, "svg");
  picture.setAttribute("viewBox", "0 0 16 16");
  picture.setAttribute("aria-hidden", "true");
  picture.appendChild(document.createElementNS(space, "path")).setAttribute("d", path);
  button.replaceChildren(picture);
  button.title = button.ariaLabel = name;
}

export const CROSS = "M4 4l8 8M12 4l-8 8";

/**
 * Writing to the DOM costs a layout even when nothing changes, and a new text node a restyling.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent === text) return;
  const only = element.firstChild === element.lastChild && element.firstChild;
  if (text && only instanceof Text) only.data = text;
  else element.textContent = text;
}

/**
 * @param {number} value
 * @param {number} [digits] significant ones; without, as many as tell the value from any other
 */
export function format(value, digits) {
  if (!Number.isFinite(value)) return value > 0 ? "∞" : value < 0 ? "−∞" : "—";
  const rounded = digits ? Number(value.toPrecision(digits)) : value;
  const size = Math.abs(rounded);
  const plain =
    size === 0 ||
    (size >= 1e-4 && size < 1e6) ||
    (!digits && size < 1e10 && size % 1e6 > 0 && size % 1 === 0);
  return plain ? String(rounded) : rounded.toExponential().replace("+", "");
}

/**
 * Follows one drag, by mouse, pen or touch, that begins on the element.
 * @param {HTMLElement} element
 * @param {(event: PointerEvent) => void} move
 * @param {() => void} end
 */
export function onDrag(element, move, end) {
  element.addEventListener("pointerdown", (event) => element.setPointerCapture(event.pointerId));
  // pointermove waits for the next frame. The raw event lets the answer be there in time for it.
  const moved = "onpointerrawupdate" in element ? "pointerrawupdate" : "pointermove";
  element.addEventListener(/** @type {"pointermove"} */ (moved), (event) => {
    if (element.hasPointerCapture(event.pointerId)) move(event);
  });
  element.addEventListener("lostpointercapture", end);
}

/**
 * A button or menu that was used with a pointer gives up the focus, so that Space still plays.
 * @param {HTMLElement} root
 */
export function keepKeysFree(root) {
  let byPointer = false;
  root.addEventListener("pointerdown", () => (byPointer = true), true);
  root.addEventListener("keydown", () => (byPointer = false), true);
  const used = { click: "button, input[type=checkbox]", change: "select" };
  for (const [name, selector] of Object.entries(used)) {
    root.addEventListener(name, () => {
      const focused = /** @type {HTMLElement | null} */ (document.activeElement);
      if (byPointer && focused?.matches(selector) && !focused.closest("dialog")) focused.blur();
    });
  }
}

/**
 * Whether a key press belongs to the control that has the focus, and is no shortcut.
 * @param {KeyboardEvent} event
 */
export function isTaken(event) {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return true;
  const target = /** @type {HTMLElement} */ (event.target);
  if (target.closest?.("[role=dialog], [role=menu], [role=listbox], [role=radiogroup]"))
    return true;
  if (target.matches?.("input[type=range]")) return /^(Arrow|Home|End)/.test(event.key);
  if (target.matches?.("button, a, summary, input[type=checkbox]")) return event.key === " ";
  return Boolean(target.matches?.("input, textarea, select"));
}
