// One conversation, scrolled to a message, with the facts extracted from each message.

import { Listing, allFacts, titles } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { capital, clock, count, longDay, shorten } from "../lib/format.js";
import { link, messageLink } from "../lib/route.js";
import { writeButton } from "../parts/controls.js";
import { eraseConversation, eraseMessage } from "../parts/erasure.js";
import { factLink } from "../parts/fact-forms.js";
import { icon } from "../parts/icons.js";
import {
  avatar,
  badge,
  empty,
  heading,
  name,
  notice,
  resolvedDates,
  said,
  when,
} from "../parts/page.js";
import { PAGE, moreButton } from "../parts/paging.js";

/** @import { Fact, Message, View } from "../lib/types.js" */

/** @type {View} */
export async function conversationView({ user, params }) {
  const { id: conversation = "default", message: wanted } = params;
  const listing = new Listing("messages", { user, conversation });
  const isWanted = (/** @type {Message} */ message) => message.id === wanted;
  const [messages, facts, titled] = await Promise.all([
    listing.read((found) => (wanted ? found.some(isWanted) : found.length > 0)),
    allFacts(user),
    titles(user),
  ]);
  const title = titled.get(conversation) ?? conversation;
  const back = h(
    "a",
    { class: "back", href: link("conversations", { user }) },
    icon("chevron"),
    "Conversations",
  );
  if (messages.length === 0) {
    return [
      back,
      heading(title, ""),
      empty("chat", "No messages here", "They may have been erased, or the link may be wrong."),
    ];
  }

  const at = messages.findIndex(isWanted);
  const given = factsByMessage(facts, conversation);
  const render = (/** @type {number} */ from, /** @type {number} */ to) =>
    messages
      .slice(from, to)
      .map((message, index) =>
        turn(message, messages[from + index - 1], given.get(message.id) ?? [], isWanted(message)),
      );
  let start = Math.max(0, at - PAGE / 2);
  let end = start;
  const list = h("ol", "turns");
  const addLater = async () => {
    await listing.read((found) => found.length > end + PAGE);
    const added = render(end, end + PAGE);
    list.append(...added);
    end += added.length;
    return added[0];
  };
  const addEarlier = () => {
    const added = render(Math.max(0, start - PAGE), start);
    list.prepend(...added);
    start -= added.length;
    return added.at(-1);
  };
  await addLater();

  const length = `${listing.isComplete ? "" : "Over "}${count(messages.length, "message")}`;
  const erase = () => eraseConversation(user, conversation);
  return [
    back,
    heading(
      title,
      [length, title !== conversation && h("span", "", " · ", name(conversation))],
      writeButton("Erase conversation", "erase", erase, "danger"),
    ),
    wanted && at < 0 && notice("the message that this link names is no longer here"),
    h(
      "div",
      "",
      moreButton("Show earlier", () => start > 0, addEarlier),
      list,
      moreButton("Show later", () => end < messages.length, addLater),
    ),
  ];
}

/**
 * @param {Fact[]} facts
 * @param {string} conversation
 */
function factsByMessage(facts, conversation) {
  /** @type {Map<string, Fact[]>} */
  const given = new Map();
  for (const fact of facts.filter(({ cause }) => cause !== "edited")) {
    for (const { id } of fact.sources.filter((source) => source.conversation === conversation)) {
      given.set(id, [...(given.get(id) ?? []), fact]);
    }
  }
  return given;
}

/**
 * @param {Message} message
 * @param {Message | undefined} before
 * @param {Fact[]} facts
 * @param {boolean} isTarget
 */
function turn(message, before, facts, isTarget) {
  const { user, role, time, parts, metadata } = message;
  const speaker = message.name ?? (role === "user" ? user : capital(role));
  const data = (/** @type {string} */ label, /** @type {object} */ value) =>
    Object.keys(value).length > 0 &&
    h(
      "details",
      "data",
      h("summary", "", icon("chevron"), label),
      h("pre", "", JSON.stringify(value, null, 2)),
    );
  const derived = facts.map((fact) =>
    h(
      "li",
      "",
      h("a", { href: factLink(fact) }, h("b", "", "Fact"), name(shorten(fact.text, 300))),
      fact.status !== "current" && badge("Out of date", "warning"),
    ),
  );
  const attributes = {
    class: `turn ${role} ${isTarget ? "target" : ""}`,
    "aria-current": isTarget && "true",
    tabindex: -1,
  };

  return h(
    "li",
    "",
    before?.time.slice(0, 10) !== time.slice(0, 10) && h("h2", "divider", longDay(time)),
    h(
      "article",
      attributes,
      avatar(speaker),
      h(
        "div",
        "grow",
        h(
          "div",
          "meta",
          h("b", "", name(speaker)),
          message.name && role !== "user" && badge(capital(role)),
          h("a", { class: "muted", href: messageLink(user, message) }, when(time, clock)),
          message.agent && h("span", "", "Agent ", name(message.agent)),
          resolvedDates(message.dates),
        ),
        message.text && said(message.text),
        data("Parts", parts ?? []),
        data("Metadata", metadata),
        derived.length > 0 &&
          h("ul", { class: "derived", "aria-label": "Facts from this message" }, derived),
      ),
      writeButton(
        "Erase message",
        "erase",
        () => eraseMessage(message, before),
        "quiet compact danger",
      ),
    ),
  );
}
