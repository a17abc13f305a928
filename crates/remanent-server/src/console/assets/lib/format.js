// Formats times, numbers and commands for display.

import { session } from "./api.js";

/**
 * Times are shown in the speaker's time zone, to match phrases such as "this morning".
 * @param {Intl.DateTimeFormatOptions} options
 */
function formatter(options) {
  const format = new Intl.DateTimeFormat(undefined, { ...options, timeZone: "UTC" });
  return (/** @type {string} */ time) =>
    format.format(new Date(`${time.slice(0, 10)}T${time.slice(11, 19) || "00:00"}Z`));
}

export const day = formatter({ dateStyle: "medium" });
export const longDay = formatter({ dateStyle: "full" });
export const shortDay = formatter({ day: "numeric", month: "short" });
export const month = formatter({ month: "long", year: "numeric" });
export const clock = formatter({ timeStyle: "short" });
export const minute = formatter({ dateStyle: "medium", timeStyle: "short" });

/**
 * Returns the first or last instant of a local day. An invalid date is passed through, for the
 * server to reject.
 * @param {string | undefined} date
 * @param {"start" | "end"} edge
 */
export function instant(date, edge) {
  const time = new Date(`${date}T${edge === "start" ? "00:00:00" : "23:59:59.999"}`);
  return Number.isNaN(time.getTime()) ? date || undefined : time.toISOString();
}

/**
 * Returns a time's local date, in the format of a date input.
 * @param {string} time
 */
export function localDate(time) {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) =>
  `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} bytes */
export function size(bytes) {
  if (bytes < 1024) return count(bytes, "byte");
  return bytes < 2 ** 20
    ? `${(bytes / 1024).toFixed(1)} KiB`
    : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}

/**
 * Turns an API error message into a sentence.
 * @param {string} clause
 */
export const sentence = (clause) => capital(clause) + (/[.?!]$/.test(clause) ? "" : ".");

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * @param {string} text
 * @param {number} most
 */
export function shorten(text, most) {
  // Do not split a surrogate pair.
  return text.length > most ? `${text.slice(0, most).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

/**
 * Builds a shell command for the caller's tenant. Ids are quoted, so that it is safe to paste.
 * @param {string} name
 * @param {Record<string, string>} flags
 * @param {string} [rest]
 */
export function command(name, flags, rest = "") {
  const tenant = session.access?.tenant ?? "default";
  const all = Object.entries(tenant === "default" ? flags : { tenant, ...flags });
  const words = all.map(([flag, value]) => {
    if (/^\w[\w.:@-]*$/.test(value)) return `--${flag} ${value}`;
    // Shells disagree on how to quote these.
    return /[\p{C}'\\]/u.test(value) ? `--${flag} ${flag.toUpperCase()}` : `--${flag}='${value}'`;
  });
  return ["remanent", name, ...words, rest].join(" ").trim();
}
