// All DOM construction goes through this file. Strings are always inserted as text: nothing here
// parses HTML, and the Content-Security-Policy blocks code that tries.

/** @import { Child } from "./types.js" */

/** @typedef {Record<string, string | number | boolean | null | undefined | EventListener>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string | Attributes} [attributes] A string gives its classes. A function listens for the
 *   event of its name.
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  const named = typeof attributes === "string" ? { class: attributes || null } : attributes;
  for (const [name, value] of Object.entries(named)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === "" || value === 0) element.setAttribute(name, String(value));
  }
  element.append(...present(children.flat()));
  return element;
}

/**
 * Removes the falsy children that conditional expressions leave.
 * @param {Child[]} children
 */
export const present = (children) => children.flatMap((child) => child || []);

/**
 * Sets a numeric CSS custom property.
 * @param {HTMLElement} element
 * @param {string} name
 * @param {number} value
 */
export function withVariable(element, name, value) {
  element.style.setProperty(`--${name}`, String(value));
  return element;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Creates a form that calls `submit` instead of navigating.
 * @param {Attributes} attributes
 * @param {(values: Record<string, string | undefined>) => unknown} submit
 * @param {(Child | Child[])[]} children
 */
export function form(attributes, submit, ...children) {
  const element = h("form", { autocomplete: "off", ...attributes }, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(Object.fromEntries([...new FormData(element)].map(([name, it]) => [name, String(it)])));
  });
  return element;
}
