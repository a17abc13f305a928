// Pagination for long lists.

import { h } from "../lib/dom.js";
import { button } from "./controls.js";

export const PAGE = 50;

/**
 * How many items are shown at each URL, so that a refresh or Back keeps the position.
 * @type {Map<string, number>}
 */
const reached = new Map();

/**
 * Creates a "more" button that disappears once the list is complete.
 * @param {string} label
 * @param {() => boolean} hasMore
 * @param {() => Promise<HTMLElement | undefined> | HTMLElement | undefined} add Gives the item
 *   that the reader goes on from.
 */
export function moreButton(label, hasMore, add) {
  const element = h(
    "div",
    "more",
    button(label, null, async () => {
      const next = await add();
      if (!hasMore()) element.remove();
      next?.setAttribute("tabindex", "-1");
      next?.focus();
    }),
  );
  return hasMore() && element;
}

/**
 * Renders the first page of a list, and returns the button that shows more.
 * @template T
 * @param {HTMLElement} list
 * @param {T[]} items
 * @param {(item: T, before: T | undefined) => HTMLElement} render
 * @param {number} [including] The index of an item that must be shown at once.
 */
export function paged(list, items, render, including = 0) {
  let shown = 0;
  const showUpTo = (/** @type {number} */ end) => {
    const added = items.slice(shown, end).map((it, index) => render(it, items[shown + index - 1]));
    for (const element of added) list.append(element);
    shown += added.length;
    return added[0];
  };
  const showMore = () => {
    reached.set(location.hash, shown + PAGE);
    return showUpTo(shown + PAGE);
  };
  const least = PAGE * Math.ceil((including + 1) / PAGE);
  showUpTo(Math.max(PAGE, least, reached.get(location.hash) ?? 0));
  return moreButton("Show more", () => shown < items.length, showMore);
}
