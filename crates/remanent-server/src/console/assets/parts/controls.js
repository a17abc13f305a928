// Buttons and fields.

import { canWrite } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "./icons.js";
import { toast, toastError } from "./toast.js";

/** @import { Child } from "../lib/types.js" */
/** @import { IconName } from "./icons.js" */

/**
 * Creates a button that ignores clicks while its action runs, and shows errors as a toast.
 * @param {string} label
 * @param {IconName | null} symbol
 * @param {() => unknown} action
 * @param {string} [look] Any of `primary`, `danger`, `quiet` and `compact`, which hides the label.
 */
export function button(label, symbol, action, look = "") {
  const title = look.includes("compact") && label;
  const element = h("button", { type: "button", class: `button ${look}`, title });
  element.append(symbol ? icon(symbol) : "", h("span", "label", label));
  element.addEventListener("click", async () => {
    if (element.ariaDisabled) return;
    element.ariaDisabled = "true";
    try {
      await action();
    } catch (error) {
      toastError(error);
    } finally {
      element.ariaDisabled = null;
    }
  });
  return element;
}

/**
 * Creates a button only if the key has write access.
 * @param {Parameters<typeof button>} options
 */
export const writeButton = (...options) => canWrite() && button(...options);

/**
 * Creates a copy button. Browsers allow clipboard access only on HTTPS or localhost.
 * @param {string} text
 */
export function copyButton(text) {
  const copy = () => navigator.clipboard.writeText(text).then(() => toast("Copied."));
  return isSecureContext && button("Copy", "copy", copy, "quiet compact");
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {Child} [hint]
 */
export const field = (label, control, hint) =>
  h("label", "field", h("span", "name", label), control, hint && h("small", "", hint));

/**
 * @param {"checkbox" | "radio"} type
 * @param {import("../lib/dom.js").Attributes} attributes
 * @param {string} label
 * @param {string} [hint]
 */
export function choice(type, attributes, label, hint) {
  const words = h("span", "", label, hint && h("small", "", hint));
  return h("label", "choice", h("input", { type, ...attributes }), words);
}

/**
 * @param {string} name
 * @param {[value: string, label: string][]} options
 * @param {string} [chosen]
 */
export function select(name, options, chosen = "") {
  const items = options.map(([value, it]) =>
    h("option", { value, selected: value === chosen }, it),
  );
  return h("select", { name, id: `field-${name}` }, items);
}

/**
 * Creates tabs: links to variants of one view.
 * @param {string} label
 * @param {[value: string, label: string][]} options
 * @param {string | undefined} chosen
 * @param {(value: string) => string} address
 */
export function tabs(label, options, chosen, address) {
  const links = options.map(([value, text]) => {
    const current = value === (chosen ?? "") && "true";
    return h("a", { id: `tab-${value}`, href: address(value), "aria-current": current }, text);
  });
  return h("nav", { class: "tabs", "aria-label": label }, links);
}
