// Adding, correcting and restoring facts.

import { send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { instant, localDate } from "../lib/format.js";
import { link, redirect } from "../lib/route.js";
import { choice, field } from "./controls.js";
import { ask } from "./dialog.js";
import { toast } from "./toast.js";

/** @import { Fact } from "../lib/types.js" */

/** @param {Fact} fact */
export const factLink = ({ user, id, kind }) =>
  link(kind === "insight" ? "profile" : "facts", { user, fact: id });

const textField = (text = "") =>
  field("Text", h("textarea", { name: "text", rows: 3, required: true, dir: "auto" }, text));

const expiryField = (value = "") =>
  field("Expires after", h("input", { type: "date", name: "expiry", value }), "Empty for never.");

/** @param {string} user */
export function addFact(user) {
  const subject = h("input", { name: "subject", placeholder: user });
  ask({
    title: "Add a fact",
    verb: "Add fact",
    body: [
      textField(),
      h("div", "pair", field("About", subject, "Who “I” is in the text."), expiryField()),
    ],
    async run({ text, subject, expiry }) {
      const fact = {
        user,
        text,
        subject: subject || undefined,
        expires_at: instant(expiry, "end"),
      };
      return { report: "Fact stored.", next: factLink(await send("POST", "facts", fact)) };
    },
  });
}

/** @param {Fact} fact */
export function editFact(fact) {
  const { user, id } = fact;
  const oldExpiry = fact.expires_at ? localDate(fact.expires_at) : "";
  const reasons = h(
    "fieldset",
    "",
    h("legend", "name", "Why"),
    choice(
      "radio",
      { name: "reason", value: "wrong", checked: true },
      "It was wrong",
      "Corrects the fact. The old wording is kept, as never having been true.",
    ),
    choice(
      "radio",
      { name: "reason", value: "changed" },
      "It has changed",
      "Adds a new fact from today. This one is kept, as true until now.",
    ),
  );
  const canChange = fact.kind !== "insight" && fact.status === "current";
  ask({
    title: fact.kind === "insight" ? "Edit this entry" : "Edit this fact",
    verb: "Save",
    body: [textField(fact.text), canChange && reasons, expiryField(oldExpiry)],
    async run({ text, reason, expiry }) {
      // Keep the exact time if the date field was not edited.
      const expires_at = (expiry === oldExpiry ? fact.expires_at : instant(expiry, "end")) ?? null;
      const saved =
        reason === "changed"
          ? await send("POST", "facts", { user, text, expires_at, replaces: id })
          : await send("PATCH", "fact", { user, text, expires_at, id });
      return { report: "Saved.", next: factLink(saved) };
    },
  });
}

/** @param {Fact} fact One that is superseded or has expired, or an old wording. */
export async function restoreFact({ user, id, cause }) {
  const restored = await send("POST", "fact/restore", { user, id });
  toast(cause === "edited" ? "The earlier wording is back." : "The fact is current again.");
  redirect(factLink(restored));
}
