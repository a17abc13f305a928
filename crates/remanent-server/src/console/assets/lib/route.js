// An address is `#/view?name=value`. Ids can be any text, so none is ever part of a path, and the
// fragment keeps them out of the logs of proxies.

/** @import { MessageId, Query, Route } from "./types.js" */

const refreshes = new EventTarget();

/**
 * With its `?`, and without what is empty.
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
 * As `go`, but Back skips the address that is left.
 * @param {string} address
 */
export function redirect(address) {
  if (address === location.hash) refresh();
  else location.replace(address);
}

/** Shows the present view again, from fresh data. */
export function refresh() {
  refreshes.dispatchEvent(new Event("refresh"));
}

/** @param {() => void} listener */
export function onRefresh(listener) {
  refreshes.addEventListener("refresh", listener);
}
