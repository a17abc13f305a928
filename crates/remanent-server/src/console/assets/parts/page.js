// Components shared by the views.

import { ApiError } from "../lib/api.js";
import { h, withVariable } from "../lib/dom.js";
import { day, shorten } from "../lib/format.js";
import { link, messageLink, refresh } from "../lib/route.js";
import { button, copyButton } from "./controls.js";
import { icon } from "./icons.js";
import { cause } from "./toast.js";

/** @import { Child, DateRange, MessageId } from "../lib/types.js" */
/** @import { IconName } from "./icons.js" */

const FOLDED_CHARACTERS = 1200;
const FOLDED_SOURCES = 3;

/**
 * @param {string} title
 * @param {Child | Child[]} summary
 * @param {Child[]} actions
 */
export function heading(title, summary, ...actions) {
  const words = h("div", "", h("h1", { tabindex: -1 }, name(title)), h("p", "muted", summary));
  return h("div", "heading", words, h("div", "actions", actions));
}

/**
 * @param {IconName} symbol
 * @param {string} title
 * @param {string} text
 * @param {Child[]} more
 */
export function empty(symbol, title, text, ...more) {
  const words = [h("h2", "", title), h("p", "muted", text)];
  return h("section", "empty", h("div", "emblem", icon(symbol)), words, more);
}

/** @param {string} line */
export const shell = (line) => h("div", "shell", h("code", "", line), copyButton(line));

/**
 * Renders the error page for a view that failed to load.
 * @param {unknown} error
 */
export function failure(error) {
  const titles = new Map([
    ["forbidden", "Not allowed"],
    ["not_found", "Not found"],
    ["unreachable", "No connection"],
  ]);
  const title = (error instanceof ApiError && titles.get(error.code)) || "That did not work";
  const home = h("a", { class: "button", href: link("") }, "Go to the start");
  return h(
    "section",
    "empty failed",
    h("div", "emblem", icon("alert")),
    h("h1", { tabindex: -1 }, title),
    h("p", { class: "muted", role: "alert" }, cause(error)),
    h("div", "actions", button("Try again", "retry", refresh, "primary"), home),
  );
}

/**
 * @param {unknown} problem An error, or the text of a notice.
 * @param {"warning" | "failed"} [tone]
 */
export function notice(problem, tone = "warning") {
  const role = tone === "failed" && "alert";
  return h("p", { class: `notice ${tone}`, role }, icon("alert"), h("span", "", cause(problem)));
}

/**
 * @param {string} text
 * @param {"" | "good" | "warning" | "failed"} [tone]
 */
export const badge = (text, tone = "") => h("span", `badge ${tone}`, text);

/**
 * Isolates an id or a name, so that bidirectional text in it cannot reorder its surroundings.
 * @param {string} text
 */
export const name = (text) => h("bdi", "", text);

/** @param {string} who */
export function avatar(who) {
  const characters = [...who.toUpperCase()];
  const hue = characters.reduce((sum, it) => (sum * 31 + (it.codePointAt(0) ?? 0)) % 360, 0);
  const initial = /[\p{L}\p{N}]/u.exec(who)?.[0].toUpperCase() ?? characters[0];
  return withVariable(h("span", { class: "avatar", "aria-hidden": "true" }, initial), "hue", hue);
}

/**
 * @param {string} time
 * @param {(time: string) => string} format
 */
export const when = (time, format) => h("time", { datetime: time, title: time }, format(time));

/**
 * Renders a message's text, collapsed if it is long.
 * @param {string} text
 * @param {string} [short] What stands for them until they are unfolded.
 */
export function said(text, short = shorten(text, FOLDED_CHARACTERS)) {
  const words = h("p", { class: "said", dir: "auto", tabindex: -1 }, short);
  if (short === text) return words;
  const unfold = button(
    "Show all",
    null,
    () => {
      words.textContent = text;
      words.focus({ preventScroll: true });
      unfold.remove();
    },
    "inline",
  );
  return h("div", "", words, unfold);
}

/**
 * Lists the dates mentioned in a text, with the ranges that they resolved to.
 * @param {DateRange[]} dates
 */
export function resolvedDates(dates) {
  const items = dates.map(({ text, from, to }) =>
    h("li", "", name(text), ` = ${day(from)}${to === from ? "" : ` to ${day(to)}`}`),
  );
  return items.length > 0 && h("ul", { class: "dates", "aria-label": "Dates mentioned" }, items);
}

/**
 * Links to the messages that a fact comes from.
 * @param {string} user
 * @param {MessageId[]} sources
 */
export function sourceLinks(user, sources) {
  const links = sources.map((source) => {
    const label = `Source: message ${source.id} in ${source.conversation}`;
    const attributes = { class: "source", href: messageLink(user, source), "aria-label": label };
    return h("a", { ...attributes, title: label }, icon("chat"), name(source.conversation));
  });
  const rest = links.splice(FOLDED_SOURCES);
  const unfold = button(
    `${rest.length} more`,
    null,
    () => {
      unfold.replaceWith(...rest);
      rest[0]?.focus();
    },
    "inline",
  );
  return [...links, rest.length > 0 && unfold];
}
