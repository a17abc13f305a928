// Toast notifications, which screen readers announce.

import { byId, h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { icon } from "./icons.js";

const SHOWN_MS = 5000;

/** @param {string} text */
export function toast(text) {
  const element = h("div", "toast", icon("done"), text);
  byId("toasts").replaceChildren(element);
  setTimeout(() => element.remove(), SHOWN_MS);
}

/**
 * Shows an error until it is dismissed or another toast replaces it.
 * @param {unknown} error
 */
export function toastError(error) {
  const dismiss = h("button", { type: "button", click: () => element.remove() }, "Dismiss");
  const element = h("div", "toast failed", icon("alert"), h("span", "", cause(error)), dismiss);
  byId("toasts").replaceChildren(element);
}

/**
 * Renders an error message, with text between backticks as code.
 * @param {unknown} error
 */
export function cause(error) {
  const pieces = sentence(error instanceof Error ? error.message : String(error)).split("`");
  return pieces.map((piece, index) => (index % 2 ? h("code", "", piece) : piece));
}
