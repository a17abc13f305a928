// The search view: hits, their score breakdowns, and the context block.

import { send } from "../lib/api.js";
import { form, h } from "../lib/dom.js";
import { command, count, instant } from "../lib/format.js";
import { go, link } from "../lib/route.js";
import { choice, copyButton, field, select, tabs } from "../parts/controls.js";
import { legend, scaleOf } from "../parts/explanation.js";
import { RELEVANT, hitCard } from "../parts/hit.js";
import { icon } from "../parts/icons.js";
import { empty, heading, name, notice, shell } from "../parts/page.js";

/** @import { Child, Recalled, Route, View } from "../lib/types.js" */

const FILTERS = ["role", "conversation", "agent", "since", "until", "as_of", "deep", "reveal"];
const EXAMPLES = ["Where do I live?", "What is my job?", "Any dietary restrictions?"];
const HITS = 10;
const MAX_HITS = 100;

/** @type {View} */
export async function searchView(route) {
  const { user, params } = route;
  const found = params.q?.trim()
    ? await results(route).catch((error) => [notice(error, "failed")])
    : [invitation(user)];
  return [
    heading("Search", ["What an agent would recall for ", name(user), ", and why."]),
    searchForm(route),
    ...found,
  ];
}

/** @param {Route} route */
function searchForm({ user, params }) {
  const input = (/** @type {string} */ key, type = "text") =>
    h("input", { type, id: `field-${key}`, name: key, value: params[key] });
  /** @type {[string, string][]} */
  const roles = [
    ["", "Anyone"],
    ["user", "User"],
    ["assistant", "Assistant"],
    ["system", "System"],
    ["tool", "Tool"],
  ];
  const active = FILTERS.filter((filter) => params[filter]).length;
  const kept = { user, kind: params.kind };

  const filters = h(
    "div",
    { id: "filters", class: "card filters", hidden: !active },
    field("Said by", select("role", roles, params.role)),
    field("Conversation", input("conversation")),
    field("Agent", input("agent")),
    field("From", input("since", "date")),
    field("To", input("until", "date")),
    field("As known on", input("as_of", "date")),
    choice(
      "checkbox",
      { id: "field-deep", name: "deep", checked: Boolean(params.deep) },
      "Deep recall",
      "A cross-encoder rereads the best. Slower, and English only.",
    ),
    choice(
      "checkbox",
      { id: "field-reveal", name: "reveal", checked: Boolean(params.reveal) },
      "Reveal secrets",
      "Shows keys, passwords and card numbers, which agents see as [secret].",
    ),
    h(
      "div",
      "actions",
      active > 0 &&
        h("a", { class: "button quiet", href: link("search", { ...kept, q: params.q }) }, "Clear"),
      h("button", "button", "Apply"),
    ),
  );
  const toggle = h(
    "button",
    {
      type: "button",
      class: "button quiet",
      "aria-controls": "filters",
      "aria-expanded": String(active > 0),
    },
    icon("filter"),
    h("span", "label", "Filters"),
    active > 0 && h("span", "badge good", String(active)),
  );
  toggle.addEventListener("click", () => {
    toggle.ariaExpanded = String(!filters.toggleAttribute("hidden"));
  });
  const query = h("input", {
    type: "search",
    id: "query",
    name: "q",
    value: params.q,
    placeholder: "Ask a question, or type a few words",
    "aria-label": "Query",
    "data-focus": !params.q,
  });
  return form(
    { role: "search" },
    (values) => go(link("search", { ...kept, ...values })),
    h("div", "card query", icon("search"), query, toggle, h("button", "button primary", "Search")),
    filters,
  );
}

/** @param {string} user */
function invitation(user) {
  const examples = EXAMPLES.map((q) =>
    h("a", { class: "button", href: link("search", { user, q }) }, q),
  );
  return empty(
    "search",
    "Ask this memory something",
    "Messages, facts and the profile are searched together, by their words and their meaning.",
    h("div", "actions", examples),
  );
}

/**
 * @param {Route} route
 * @returns {Promise<Child[]>}
 */
async function results({ user, params }) {
  const limit = Number(params.limit) || HITS;
  /** @type {Recalled} */
  const {
    hits,
    context,
    notices = [],
  } = await send("POST", "recall", {
    user,
    limit,
    query: params.q,
    explain: true,
    kinds: params.kind ? [params.kind] : [],
    role: params.role,
    conversation: params.conversation,
    agent: params.agent,
    since: instant(params.since, "start"),
    until: instant(params.until, "end"),
    as_of: instant(params.as_of, "end"),
    deep: Boolean(params.deep),
    reveal_secrets: Boolean(params.reveal),
  });
  if (notices.some(({ code }) => code === "no_messages")) {
    return [
      empty(
        "chat",
        "This user has no memory yet",
        "Check the id, or store a first message.",
        shell(command("add", { user }, '"I left my spare key with Femke."')),
      ),
    ];
  }

  const relevant = hits.filter((hit) => hit.relevance >= RELEVANT).length;
  const scale = scaleOf(hits);
  const more =
    hits.length >= limit &&
    limit < MAX_HITS &&
    h(
      "a",
      {
        id: "more-hits",
        class: "button",
        href: link("search", { ...params, limit: limit + HITS }),
        "data-stay": true,
      },
      "Show more",
    );
  return [
    ...notices.map(({ message }) => notice(message)),
    h(
      "div",
      "results",
      h(
        "section",
        { "aria-label": "Hits" },
        h(
          "div",
          "toolbar",
          tabs(
            "Kind",
            [
              ["", "All"],
              ["message", "Messages"],
              ["fact", "Facts"],
              ["insight", "Profile"],
            ],
            params.kind,
            (kind) => link("search", { ...params, kind }),
          ),
          h(
            "p",
            { class: "muted", role: "status" },
            `${count(hits.length, "hit")}, ${relevant} relevant`,
          ),
        ),
        hits.length > 0
          ? h(
              "ol",
              "hits",
              hits.map((hit, index) => hitCard(user, hit, scale, index === 0)),
            )
          : empty("search", "Nothing matches", "Try other words, or fewer filters."),
        more && h("div", "more", more),
      ),
      contextBlock(context),
    ),
  ];
}

/** @param {string} context */
function contextBlock(context) {
  const threshold = `${RELEVANT * 100}% relevant`;
  const lines = context.split(/(?<=\n)/).map((line) => h("span", "", line));
  return h(
    "aside",
    { "aria-label": "Context block" },
    h(
      "section",
      "card",
      h("div", "card-title", h("h2", "", "Context block"), context && copyButton(context)),
      context
        ? h("pre", { class: "block", tabindex: 0 }, lines)
        : h("p", "block muted", `Empty. No hit is ${threshold}, so a prompt gets nothing.`),
    ),
    h("p", "muted", `What a prompt gets, made from the hits that are at least ${threshold}.`),
    h("h2", "overline", "What the bars mean"),
    legend(),
  );
}
