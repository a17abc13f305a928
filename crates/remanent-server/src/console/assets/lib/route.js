// Routes have the form `#/view?name=value`. Ids can be any text, so they are never part of a path,
// and using the fragment keeps them out of proxy logs.

/** @import { MessageId, Query, Route } from "./types.js" */

const refreshes = new EventTarget();

/**
 * Builds a query string, including its `?`. Empty values are omitted.
 * @param {Query} query
 */
export function queryString(query) {
  const given = Object.entries(query).filter(([, value]) => value || value === 0);
  const text = String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
  return text && `?${text}`;
}

/**
 * @param {string} view
 * @param {Query} [params]
 */
export const link = (view, params = {}) => `#/${view}${queryString(params)}`;

/**
 * @param {string} user
 * @param {MessageId} message
 */
export const messageLink = (user, { conversation, id }) =>
  link("conversation", { user, id: conversation, message: id });

/**
 * @param {AbortSignal} signal
 * @returns {Route}
 */
export function currentRoute(signal) {
  const [, view = "", query] = /^#\/([^?]*)(.*)/.exec(location.hash) ?? [];
  const params = Object.fromEntries(new URLSearchParams(query));
  return { view, user: params.user ?? "", params, signal };
}

/** @param {string} address */
export function go(address) {
  if (address === location.hash) refresh();
  else location.hash = address;
}

/**
 * Like `go`, but replaces the current history entry.
 * @param {string} address
 */
export function redirect(address) {
  if (address === location.hash) refresh();
  else location.replace(address);
}

/** Reloads the current view. */
export function refresh() {
  refreshes.dispatchEvent(new Event("refresh"));
}

/** @param {() => void} listener */
export function onRefresh(listener) {
  refreshes.addEventListener("refresh", listener);
}
