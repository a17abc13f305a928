// Why a hit ranked where it did: the signals of docs/recall.md, in plain words and bars.

import { h, withVariable } from "../lib/dom.js";
import { capital } from "../lib/format.js";
import { icon } from "./icons.js";

/** @import { Hit } from "../lib/types.js" */

/** Labels for signals that can be positive or negative are worded neutrally. */
const FAMILIES = {
  words: {
    words: "Has the query's words",
    words_asked: "Has the words that the question turns on",
    words_stand_out: "How far its words stand out from the rest",
    words_introduced: "Is an early mention of the subject",
    phrase: "Has the query's words side by side",
  },
  meaning: {
    meaning: "Closeness in meaning",
    meaning_for_advice: "Closeness in meaning to a request for advice",
    overlap: "Its words and its meaning tell the same",
    meaning_of_opening: "How it opens on the subject",
    reranker: "The cross-encoder's reading of it",
    reranker_in_exchange: "The cross-encoder's reading of its exchange",
  },
  context: {
    answers_by_words: "Answers a question with the query's words",
    answers_by_meaning: "Closeness of the question that it answers",
    words_before: "The query's words come just before it",
    words_around: "The query's words come around it",
    words_lately: "The query's words were used a little earlier",
    occasion: "How far the query points to one conversation",
    words_in_conversation: "Its conversation is on the subject",
    words_of_reply: "The reply has the query's words",
    meaning_of_reply: "Closeness of the reply",
    meaning_of_speaker: "Closeness of what its speaker said nearby",
    lead: "Shares a rare term with a top match",
  },
  answer: {
    speaker: "The query names its speaker",
    said_in_period: "Was said in the period asked about",
    tells_of_period: "Mentions a date in the period asked about",
    gives_date: "Gives a date, as the query asks",
    gives_name: "Gives a name or place, as the query asks",
    gives_number: "Gives a number, as the query asks",
    gives_preference: "States a taste that bears on the request",
    assistant_asked: "The query asks what the assistant said",
    replaces: "Replaces an outdated match",
  },
  nature: {
    lasting: "States a lasting taste or rule",
    specific: "Has names or dates",
    fresh: "Brings up something new",
    news: "Is the first to use some rare words",
    about_self: "Its speaker talks of themselves",
    to_listener: "Addresses the listener",
    question: "Asks rather than tells",
    length: "Its length",
    assistant: "The assistant said it",
    distinct: "Few other messages say the same",
    kind: "The weight of its kind of fact",
    superseded: "Is out of date",
    offset: "Levelling facts with messages",
  },
};
const FAMILY_NAMES = {
  words: "Words",
  meaning: "Meaning",
  context: "What was said around it",
  answer: "Fits what is asked",
  nature: "The kind of text",
};
const SIGNALS = new Map(
  Object.entries(FAMILIES).flatMap(([family, signals]) =>
    Object.entries(signals).map(([signal, label]) => [signal, { family, label }]),
  ),
);
const NAMED = 6;

/**
 * Returns a hit's signals, largest first. An unknown signal is labelled with its name.
 * @param {Hit} hit
 */
function reasonsOf(hit) {
  const reasons = Object.entries(hit.explain ?? {}).map(([signal, share]) => {
    const unknown = { family: "nature", label: capital(signal.replaceAll("_", " ")) };
    return { signal, share, ...(SIGNALS.get(signal) ?? unknown) };
  });
  return reasons.sort((a, b) => Math.abs(b.share) - Math.abs(a.share));
}

/** @param {{ share: number }[]} reasons */
const total = (reasons) => reasons.reduce((sum, { share }) => sum + share, 0);

/** @param {number} share */
const signed = (share) => `${share < 0 ? "−" : "+"}${Math.abs(share).toFixed(2)}`;

/**
 * Returns the score of a full-width bar. All hits of a query share it, so bars are comparable.
 * @param {Hit[]} hits
 */
export const scaleOf = (hits) =>
  Math.max(0.01, ...hits.map((hit) => total(reasonsOf(hit).filter(({ share }) => share > 0))));

/**
 * @param {Hit} hit
 * @param {number} scale
 * @param {boolean} open
 */
export function explanation(hit, scale, open) {
  const reasons = reasonsOf(hit);
  const helping = reasons.filter(({ share }) => share > 0);
  const stack = Object.keys(FAMILIES).flatMap((family) => {
    const share = total(helping.filter((reason) => reason.family === family));
    return share > 0 ? [withVariable(h("span", `bar ${family}`), "share", share / scale)] : [];
  });
  const rest = reasons.splice(NAMED);
  if (rest.length > 0) {
    const signal = rest.map((it) => `${it.signal} ${signed(it.share)}`).join(", ");
    reasons.push({ signal, share: total(rest), family: "rest", label: "Smaller signals together" });
  }
  const largest = Math.max(0.01, ...reasons.map(({ share }) => Math.abs(share)));
  const rows = reasons.map(({ signal, share, family, label }) => {
    const bar = h("span", `bar ${share < 0 ? "against" : family}`);
    return h(
      "li",
      { title: signal },
      h("span", "", label),
      h("span", "track", withVariable(bar, "share", Math.abs(share) / largest)),
      h("span", "number", signed(share)),
    );
  });
  return h(
    "details",
    { class: "why", open },
    h(
      "summary",
      "",
      h("span", "lead", icon("chevron"), h("b", "", "Why"), h("span", "", helping[0]?.label)),
      h("span", { class: "track", "aria-hidden": "true" }, stack),
      h(
        "span",
        { class: "number", title: "Score" },
        h("span", "unseen", "Score "),
        hit.score.toFixed(2),
      ),
    ),
    h("ul", "", rows),
  );
}

export function legend() {
  const names = [...Object.entries(FAMILY_NAMES), ["against", "Counts against it"]];
  return h(
    "ul",
    "legend",
    names.map(([family, it]) => h("li", "", h("span", `bar ${family}`), it)),
  );
}
