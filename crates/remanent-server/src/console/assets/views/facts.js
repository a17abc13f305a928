// The time line of a user's facts, the latest first, with what replaced what.

import { allFacts } from "../lib/api.js";
import { form, h } from "../lib/dom.js";
import { command, count, day, instant, month, shortDay, shorten } from "../lib/format.js";
import { go, link } from "../lib/route.js";
import { tabs, writeButton } from "../parts/controls.js";
import { eraseFact } from "../parts/erasure.js";
import { addFact, editFact, factLink, restoreFact } from "../parts/fact-forms.js";
import {
  badge,
  empty,
  heading,
  name,
  notice,
  resolvedDates,
  said,
  shell,
  sourceLinks,
  when,
} from "../parts/page.js";
import { paged } from "../parts/paging.js";

/** @import { Child, Fact, Route, View } from "../lib/types.js" */

/**
 * @typedef {object} Entry
 * @property {Fact} fact
 * @property {Fact | undefined} successor
 * @property {Fact[]} earlier What it replaced, and its old wordings.
 */

/** Labels for each cause: the badge, the link from the old fact, and the link from the new one. */
const CAUSES = {
  changed: { state: "Replaced", forward: "Replaced by", back: "Replaces" },
  replaced: { state: "Replaced", forward: "Replaced by hand with", back: "Replaces" },
  contained: { state: "Merged", forward: "Said in full by", back: "Includes" },
  edited: { state: "Corrected", forward: "Corrected to", back: "Corrected from" },
  expired: { state: "Expired", forward: "", back: "" },
};

/** @type {View} */
export async function factsView(route) {
  const { user, params } = route;
  const all = entriesOf(await allFacts(user, instant(params.as_of, "end")));
  const add = writeButton("Add a fact", "add", () => addFact(user), "primary");
  if (all.length === 0 && !params.as_of) {
    return [
      heading("Facts", "What is true, and what it replaced.", add),
      empty(
        "fact",
        "No facts yet",
        "Facts are read from what a user says about themselves, about a second after they say it.",
        shell(command("add", { user }, '"We moved to Lyon last month."')),
      ),
    ];
  }

  const words = params.q?.trim().toLowerCase() ?? "";
  const entries = all.filter(({ fact, earlier }) => {
    const isCurrent = fact.status === "current";
    if (params.show === "current" && !isCurrent) return false;
    if (params.show === "changes" && isCurrent && earlier.length === 0) return false;
    return fact.text.toLowerCase().includes(words);
  });
  const isTarget = (/** @type {Entry} */ { fact, earlier }) =>
    fact.id === params.fact || earlier.some((it) => it.cause === "edited" && it.id === params.fact);
  const list = h("ol", "timeline");
  const more = paged(
    list,
    entries,
    (entry, before) => {
      const period = month(entry.fact.valid_from);
      const isNew = !before || month(before.fact.valid_from) !== period;
      return h(
        "li",
        "",
        isNew && h("h2", "overline", period),
        card(entry, isTarget(entry), !params.as_of),
      );
    },
    entries.findIndex(isTarget),
  );

  const current = all.filter(({ fact }) => fact.status === "current").length;
  return [
    heading(
      "Facts",
      `${count(current, "current fact")}, and ${all.length - current} kept as history.`,
      add,
    ),
    toolbar(route),
    params.as_of &&
      notice("these are the facts as they stood on that day. Clear the date to change them"),
    entries.length > 0
      ? list
      : empty("fact", "No facts match", "Try other words, or fewer filters."),
    more,
  ];
}

/** @param {Fact[]} facts */
function entriesOf(facts) {
  /** @type {Map<string | null, Entry>} */
  const entries = new Map();
  for (const fact of facts) {
    if (fact.cause !== "edited") entries.set(fact.id, { fact, successor: undefined, earlier: [] });
  }
  for (const fact of facts) {
    const [own, next] = [entries.get(fact.id), entries.get(fact.superseded_by)];
    next?.earlier.push(fact);
    if (own) own.successor = next?.fact;
  }
  return [...entries.values()].reverse();
}

/** @param {Route} route */
function toolbar({ user, params }) {
  const { show, q, as_of } = params;
  return h(
    "div",
    "toolbar",
    tabs(
      "Show",
      [
        ["", "All"],
        ["current", "Current"],
        ["changes", "Changes"],
      ],
      show,
      (value) => link("facts", { user, show: value, q, as_of }),
    ),
    form(
      { class: "actions" },
      (values) => go(link("facts", { user, show, ...values })),
      h("input", {
        type: "search",
        id: "field-q",
        name: "q",
        value: q,
        placeholder: "Containing…",
        "aria-label": "Containing",
      }),
      h(
        "label",
        "inline-field",
        "As of",
        h("input", { type: "date", id: "field-as_of", name: "as_of", value: as_of }),
      ),
      h("button", "button", "Filter"),
    ),
  );
}

/**
 * @param {Entry} entry
 * @param {boolean} isTarget
 * @param {boolean} isPresent Whether the facts are shown as they are now, and so can be changed.
 */
function card({ fact, successor, earlier }, isTarget, isPresent) {
  const { user, subject, agent, cause, valid_to, expires_at } = fact;
  /** @type {typeof writeButton} */
  const action = (...options) => isPresent && writeButton(...options);
  const relations = earlier.map((old) => {
    const label = CAUSES[old.cause ?? "changed"].back;
    const undo = action("Undo", "undo", () => restoreFact(old), "quiet");
    if (old.cause !== "edited")
      return relation(label, h("a", { href: factLink(old) }, struck(old)), undo);
    const erase = action("Erase wording", "erase", () => eraseFact(old), "quiet compact danger");
    return relation(label, struck(old), undo, erase);
  });
  if (cause && successor) {
    const next = h("a", { href: factLink(successor) }, name(shorten(successor.text, 300)));
    relations.unshift(relation(CAUSES[cause].forward, next));
  }

  return h(
    "div",
    `moment ${fact.status}`,
    when(fact.valid_from, shortDay),
    h(
      "article",
      { class: `card fact ${isTarget ? "target" : ""}`, tabindex: -1 },
      h(
        "div",
        "content",
        h(
          "div",
          "grow",
          said(fact.text),
          h(
            "div",
            "meta",
            cause && badge(`${CAUSES[cause].state} ${valid_to ? day(valid_to) : ""}`, "warning"),
            fact.kind === "manual" && badge("Added by hand"),
            !cause && expires_at && badge(`Expires ${day(expires_at)}`),
            subject.toLowerCase() !== user.toLowerCase() && h("span", "", "About ", name(subject)),
            agent && h("span", "", "Agent ", name(agent)),
            sourceLinks(user, fact.sources),
            resolvedDates(fact.dates),
          ),
        ),
        h(
          "div",
          "actions",
          cause && action("Restore", "undo", () => restoreFact(fact), "quiet"),
          action("Edit", "edit", () => editFact(fact), "quiet compact"),
          action("Erase", "erase", () => eraseFact(fact), "quiet compact danger"),
        ),
      ),
      relations,
    ),
  );
}

/** @param {Fact} fact */
const struck = (fact) => h("s", "", name(shorten(fact.text, 300)));

/**
 * @param {string} label
 * @param {HTMLElement} other
 * @param {Child[]} actions
 */
function relation(label, other, ...actions) {
  return h(
    "div",
    "relation",
    h("p", "grow", h("b", "", label), " ", other),
    h("div", "actions", actions),
  );
}
