// Confirmation dialogs that list what an erasure will delete, from freshly fetched data.

import { Listing, allFacts, filesAt, ownSpace, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, shorten } from "../lib/format.js";
import { link } from "../lib/route.js";
import { choice } from "./controls.js";
import { ask } from "./dialog.js";
import { closeUser } from "./sidebar.js";

/** @import { Child, Fact, Message, MessageId, User } from "../lib/types.js" */

const NAMED = 5;

/**
 * Returns a line with the number of items and the first few of them, or false if there are none.
 * @param {string[]} texts
 * @param {string} noun
 * @param {string} [rest]
 */
export function counted(texts, noun, rest = "") {
  const items = texts.slice(0, NAMED).map((it) => h("li", { dir: "auto" }, shorten(it, 160)));
  const more = texts.length > NAMED && h("li", "", `and ${texts.length - NAMED} more`);
  const line = `${count(texts.length, noun)} ${rest}`.trim();
  return texts.length > 0 && h("span", "", line, h("ul", "named", items, more));
}

/**
 * @param {object} options
 * @param {string} options.what Completes "Erase …".
 * @param {string} options.quote
 * @param {Child[]} options.erased
 * @param {Child[]} [options.effects]
 * @param {boolean} [options.isWhole] Whether it is large enough to ask twice.
 * @param {() => Promise<{ report: string, next?: string }>} options.run
 */
export function confirmErasure({ what, quote, erased, effects = [], isWhole = false, run }) {
  const section = (/** @type {string} */ title, /** @type {Child[]} */ lines) => {
    const items = lines.filter(Boolean).map((line) => h("li", "", line));
    return items.length > 0 && h("section", "", h("h3", "", title), h("ul", "consequences", items));
  };
  const body = [
    h("blockquote", { class: "said", dir: "auto" }, shorten(quote, 300)),
    section("Erased for good", erased),
    section("Also", effects),
    isWhole
      ? choice("checkbox", { required: true }, "I understand that this cannot be undone")
      : h("p", "muted", "This cannot be undone."),
  ];
  ask({ title: `Erase this ${what}?`, body, verb: `Erase ${what}`, look: "danger", run });
}

/**
 * @param {object} target
 * @param {string} [next]
 */
async function forget(target, next) {
  const { messages, facts } = await send("POST", "forget", target);
  const gone = [messages && count(messages, "message"), facts && count(facts, "fact")];
  const report = `Erased ${gone.filter(Boolean).join(" and ") || "it"}.`;
  return next ? { report, next } : { report };
}

/**
 * Describes, from a dry run, what an erasure does to the records that stay.
 * @param {object} target
 */
async function remaining(target) {
  const { redacted = [], possible_copies: copies = [] } = await send("POST", "forget", {
    ...target,
    dry_run: true,
  });
  const names = (/** @type {{ kind: string, id: string }[]} */ records) =>
    records.map(({ kind, id }) => `${kind.replace("_", " ")} ${id}`);
  return [
    counted(names(redacted), "record", "will have its words replaced by […]"),
    counted(names(copies), "record", "may still mention it"),
  ];
}

const textsOf = (/** @type {Fact[]} */ facts) => facts.map((fact) => fact.text);
const isWording = (/** @type {Fact} */ fact) => fact.cause === "edited";

/**
 * Lists the superseded facts that become current again once `gone` are erased.
 * @param {Fact[]} facts
 * @param {Fact[]} gone
 */
function revived(facts, gone) {
  const erased = new Map(gone.map((fact) => [fact.id, fact]));
  const back = facts.filter((fact) => {
    let successor = fact.superseded_by;
    if (!successor || isWording(fact) || erased.has(fact.id)) return false;
    for (let steps = erased.size; steps > 0 && successor && erased.has(successor); steps--) {
      successor = erased.get(successor)?.superseded_by ?? null;
    }
    return !successor;
  });
  return counted(textsOf(back), "replaced fact", "will be current again");
}

/**
 * Describes how deleting some messages affects a user's facts.
 * @param {string} user
 * @param {(source: MessageId) => boolean} isGone
 */
async function factsWithout(user, isGone) {
  const facts = await allFacts(user);
  const touched = facts.filter((fact) => !isWording(fact) && fact.sources.some(isGone));
  const isLost = (/** @type {Fact} */ it) => it.kind === "observation" && it.sources.every(isGone);
  const lost = touched.filter(isLost);
  const kept = touched.filter((fact) => !isLost(fact));
  return {
    erased: counted(textsOf(lost), "fact", "with no other source"),
    effects: [
      revived(facts, lost),
      counted(textsOf(kept), "fact", "with other support will stay"),
      lost.length > 0 && "The profile is made again from what is left",
    ],
  };
}

/**
 * @param {Message} message
 * @param {Message | undefined} before The message to scroll to afterwards.
 */
export async function eraseMessage({ user, conversation, id, text }, before) {
  const next = link("conversation", { user, id: conversation, message: before?.id });
  const facts = await factsWithout(user, (it) => it.conversation === conversation && it.id === id);
  const target = { user, conversation, message: id };
  confirmErasure({
    what: "message",
    quote: text || id,
    erased: [
      "The message",
      facts.erased,
      "The conversation's summaries, and vector items that name or repeat the message",
    ],
    effects: [...facts.effects, ...(await remaining(target))],
    run: () => forget(target, next),
  });
}

/**
 * @param {string} user
 * @param {string} conversation
 */
export async function eraseConversation(user, conversation) {
  const [messages, facts] = await Promise.all([
    new Listing("messages", { user, conversation }).read(),
    factsWithout(user, (source) => source.conversation === conversation),
  ]);
  confirmErasure({
    what: "conversation",
    quote: conversation,
    erased: [
      count(messages.length, "message"),
      facts.erased,
      "Its title, summaries, steps, working memory, workflow states and vector items",
    ],
    effects: [
      ...facts.effects,
      ...(await remaining({ user, conversation })),
      "Other users' messages in it stay",
    ],
    run: () => forget({ user, conversation }, link("conversations", { user })),
  });
}

/** @param {Fact} fact A fact, or an old wording of one. */
export async function eraseFact(fact) {
  const { user, id } = fact;
  const facts = await allFacts(user);
  const sources = (facts.find((it) => it.id === id) ?? fact).sources.length;
  const wordings = facts.filter((it) => isWording(it) && it.superseded_by === id);
  const own = isWording(fact)
    ? ["This wording, and its words in the messages that put it that way, which become […]"]
    : [
        "The fact",
        counted(textsOf(wordings), "earlier wording"),
        sources > 0 && `Its words in ${count(sources, "source message")}, which become […]`,
      ];
  confirmErasure({
    what: isWording(fact) ? "wording" : "fact",
    quote: fact.text,
    erased: [...own, sources > 0 && "The summaries of the conversations that it came from"],
    effects: [
      isWording(fact) ? "The corrected fact stays" : revived(facts, [fact]),
      "The profile is made again from what is left",
      ...(await remaining({ user, fact: id })),
    ],
    run: () => forget({ user, fact: id }),
  });
}

/** @param {Fact} insight */
export function eraseInsight({ user, id, text }) {
  confirmErasure({
    what: "entry",
    quote: text,
    erased: [
      "The entry, and its earlier values",
      "If it only quotes facts, as it does without an LLM: those facts, and their words in messages",
    ],
    effects: ["If an LLM wrote it, the facts behind it stay"],
    run: () => forget({ user, fact: id }),
  });
}

/** @param {User} user */
export async function eraseUser({ id: user }) {
  const [users, facts, files] = await Promise.all([
    new Listing("users", {}).read((found) => found.some((it) => it.id === user)),
    allFacts(user),
    filesAt(ownSpace(user), "/"),
  ]);
  confirmErasure({
    what: "user",
    quote: user,
    erased: [
      count(users.find((it) => it.id === user)?.messages ?? 0, "message"),
      `${count(facts.filter((it) => !isWording(it)).length, "fact")}, and the profile`,
      counted(files, "file", "in their own space"),
      "Their conversations, summaries, steps, working memory, workflow states and vector items",
    ],
    effects: ["Files in shared spaces stay, and so do other users' messages"],
    isWhole: true,
    async run() {
      const done = await forget({ user, all: true });
      closeUser(user);
      return done;
    },
  });
}
