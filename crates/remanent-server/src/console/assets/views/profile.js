// What is known about a user, in brief.

import { allFacts, get, settle } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { command, day } from "../lib/format.js";
import { refresh } from "../lib/route.js";
import { writeButton } from "../parts/controls.js";
import { eraseInsight } from "../parts/erasure.js";
import { editFact, factLink } from "../parts/fact-forms.js";
import { avatar, empty, heading, name, said, shell, sourceLinks, when } from "../parts/page.js";
import { toast } from "../parts/toast.js";

/** @import { Fact, View } from "../lib/types.js" */

/** @type {View} */
export async function profileView({ user, params }) {
  const [{ items: insights }, facts] = await Promise.all([
    get("profile", { user }),
    allFacts(user),
  ]);
  const update = async () => {
    await settle(user).finally(refresh);
    toast("The profile is up to date.");
  };
  const top = heading(
    "Profile",
    "What is true now, in brief. It follows the facts within seconds.",
    writeButton("Update now", "retry", update),
  );
  if (insights.length === 0) {
    return [
      top,
      empty(
        "profile",
        "Nothing is known yet",
        "The profile is made from facts, which are read from what a user says about themselves.",
        shell(command("add", { user }, '"I live in Ghent and teach the cello."')),
      ),
    ];
  }

  /** @type {Map<string, { subject: string, agent: string | null, cards: HTMLElement[] }>} */
  const groups = new Map();
  for (const insight of insights) {
    const { subject, agent } = insight;
    const key = JSON.stringify([subject.toLowerCase(), agent]);
    const group = groups.get(key) ?? { subject, agent, cards: [] };
    group.cards.push(card(insight, facts, insight.id === params.fact));
    groups.set(key, group);
  }
  const sections = [...groups.values()].map(({ subject, agent, cards }) =>
    h(
      "section",
      "subject",
      h(
        "h2",
        "",
        avatar(subject),
        name(subject),
        agent && h("span", "muted", "as told to ", name(agent)),
      ),
      h("div", "topics", cards),
    ),
  );
  return [top, ...sections];
}

/**
 * @param {Fact} insight
 * @param {Fact[]} facts
 * @param {boolean} isTarget
 */
function card(insight, facts, isTarget) {
  const { user, text, attribute = "" } = insight;
  const value = text.startsWith(attribute)
    ? text.slice(attribute.length).replace(/^[:： ]+/, "")
    : text;
  const sentences = quotedFacts(insight, value, facts);
  const quoted = sentences ?? factsWithValues(insight, value, facts);
  const body = quoted
    ? [
        !sentences && said(value),
        h(
          "ul",
          "quoted",
          quoted.map((fact) =>
            h("li", "", h("a", { class: "said", dir: "auto", href: factLink(fact) }, fact.text)),
          ),
        ),
      ]
    : [
        said(value),
        h(
          "div",
          "meta",
          sourceLinks(user, insight.sources),
          h(
            "div",
            "actions",
            writeButton("Edit", "edit", () => editFact(insight), "quiet compact"),
            writeButton("Erase", "erase", () => eraseInsight(insight), "quiet compact danger"),
          ),
        ),
      ];
  return h(
    "article",
    { class: `card topic ${isTarget ? "target" : ""}`, tabindex: -1 },
    h("div", "meta", h("h3", "overline", name(attribute)), when(insight.valid_from, day)),
    body,
  );
}

/**
 * Returns the facts that a profile entry quotes, if it is only quotes. The user then edits those.
 * @param {Fact} insight
 * @param {string} value
 * @param {Fact[]} facts
 */
function quotedFacts({ subject, agent }, value, facts) {
  const candidates = facts.filter(
    (fact) =>
      fact.agent === agent &&
      fact.subject.toLowerCase() === subject.toLowerCase() &&
      value.includes(fact.text),
  );
  const rank = (/** @type {Fact} */ fact) =>
    fact.text.length + (fact.status === "current" ? 0.5 : 0);
  candidates.sort((a, b) => rank(b) - rank(a));
  const quoted = [];
  for (let rest = value; rest;) {
    const next = candidates.find((fact) => rest.startsWith(fact.text));
    if (!next) return undefined;
    quoted.push(next);
    rest = rest.slice(next.text.length).replace(/^[.。]?\s*/, "");
  }
  return quoted;
}

/**
 * Returns the facts that an entry takes its values from, if it is only values: "dust, wasps".
 * @param {Fact} insight
 * @param {string} value
 * @param {Fact[]} facts
 */
function factsWithValues({ sources }, value, facts) {
  const values = value.split(", ");
  const found = facts.filter(
    (fact) =>
      fact.kind !== "insight" &&
      fact.status === "current" &&
      values.some((it) => fact.text.includes(it)) &&
      (fact.kind === "manual" ||
        fact.sources.some((own) =>
          sources.some((it) => it.id === own.id && it.conversation === own.conversation),
        )),
  );
  return values.every((it) => found.some((fact) => fact.text.includes(it))) ? found : undefined;
}
