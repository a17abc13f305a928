// One result of a search.

import { h, withVariable } from "../lib/dom.js";
import { capital, day, minute } from "../lib/format.js";
import { link, messageLink } from "../lib/route.js";
import { explanation } from "./explanation.js";
import { icon } from "./icons.js";
import { badge, name, resolvedDates, said, sourceLinks, when } from "./page.js";

/** @import { Hit } from "../lib/types.js" */

/** The minimum relevance for a hit to enter the context block. */
export const RELEVANT = 0.5;

const KINDS = /** @type {const} */ ({
  message: { label: "Message", symbol: "chat", open: "Open in conversation" },
  fact: { label: "Fact", symbol: "fact", open: "Open in time line" },
  insight: { label: "Profile", symbol: "profile", open: "Open in profile" },
});

/**
 * @param {string} user
 * @param {Hit} hit
 * @param {number} scale
 * @param {boolean} isFirst
 */
export function hitCard(user, hit, scale, isFirst) {
  const { id, conversation, excerpt, relevance } = hit;
  const kind = KINDS[hit.kind];
  const href = conversation
    ? messageLink(user, { conversation, id })
    : link(hit.kind === "fact" ? "facts" : "profile", { user, fact: id });
  const dial = withVariable(h("span", "dial"), "share", relevance);
  const shown = excerpt ?? hit.text;

  return h(
    "li",
    `card hit ${relevance < RELEVANT ? "weak" : ""}`,
    h(
      "div",
      "content",
      h(
        "div",
        "meta",
        h("span", "kind", icon(kind.symbol), h("span", "spare", kind.label)),
        h("b", "", name(hit.name ?? capital(hit.role ?? ""))),
        when(hit.time, conversation ? minute : day),
        hit.agent && h("span", "", "Agent ", name(hit.agent)),
        hit.superseded && badge("Out of date", "warning"),
        h(
          "span",
          "relevance",
          dial,
          h("b", "", `${Math.floor(relevance * 100)}%`),
          h("span", "spare", "relevant"),
        ),
      ),
      said(hit.text, excerpt && `… ${excerpt} …`),
      h(
        "div",
        "meta",
        h("a", { class: "onward", href }, kind.open, icon("arrow")),
        sourceLinks(user, hit.sources ?? []),
        resolvedDates(hit.dates.filter((date) => shown.includes(date.text))),
      ),
    ),
    explanation(hit, scale, isFirst),
  );
}
