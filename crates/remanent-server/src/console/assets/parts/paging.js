// Long lists are shown a part at a time.

import { h } from "../lib/dom.js";
import { button } from "./controls.js";

export const PAGE = 50;

/**
 * How far each address has been read, so that a change or Back does not lose the reader's place.
 * @type {Map<string, number>}
 */
const reached = new Map();

/**
 * A button that adds to a list until there is no more.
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
 * Fills a list with its first items, and gives the button for the rest.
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
