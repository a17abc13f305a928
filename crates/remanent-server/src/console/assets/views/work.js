// Background jobs that are pending or have failed.

import { get, settle } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { link, messageLink } from "../lib/route.js";
import { writeButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { avatar, badge, empty, heading, name, notice } from "../parts/page.js";
import { PAGE, paged } from "../parts/paging.js";
import { cause, toast } from "../parts/toast.js";

/** @import { Outcome, View } from "../lib/types.js" */

const POLL_MS = 3000;

/** @type {View} */
export async function workView({ signal }) {
  const [board, problem] = [h("div"), h("div")];
  let shown = "";

  async function update() {
    const { items } = await get("work");
    problem.replaceChildren();
    // Skip an identical render, which would lose the focus.
    if (shown === JSON.stringify(items)) return;
    shown = JSON.stringify(items);
    board.replaceChildren(...overview(items, run));
  }

  /** @param {string} [user] */
  async function run(user) {
    await settle(user).finally(update);
    toast("The work is done.");
  }

  async function poll() {
    if (signal.aborted) return;
    if (!document.hidden)
      await update().catch((error) => problem.replaceChildren(notice(error, "failed")));
    setTimeout(poll, POLL_MS);
  }

  await update();
  setTimeout(poll, POLL_MS);
  const summary =
    "Messages are safe once stored. Embedding them and reading their facts comes after.";
  return [
    heading("Background work", summary, writeButton("Run all now", "retry", run)),
    problem,
    board,
  ];
}

/**
 * @param {Outcome[]} outcomes
 * @param {(user: string) => Promise<void>} run
 */
function overview(outcomes, run) {
  if (outcomes.length === 0) {
    return [
      empty(
        "done",
        "All caught up",
        "No message is waiting, and nothing has failed. This page updates by itself.",
      ),
    ];
  }
  /** @type {Map<string, { user: string, error: string | undefined, messages: Outcome[] }>} */
  const groups = new Map();
  for (const outcome of outcomes) {
    const { user, error } = outcome;
    const key = JSON.stringify([user, error]);
    const group = groups.get(key) ?? { user, error, messages: [] };
    group.messages.push(outcome);
    groups.set(key, group);
  }
  const failed = outcomes.filter(({ error }) => error).length;
  const figure = (
    /** @type {number} */ number,
    /** @type {string} */ label,
    /** @type {string} */ hint,
  ) =>
    h(
      "div",
      "card figure",
      h("b", "", number.toLocaleString()),
      h("span", "", label),
      h("small", "muted", hint),
    );

  const list = h("ul", "jobs");
  const failedFirst = [...groups.values()].sort((a, b) => Number(!a.error) - Number(!b.error));
  const more = paged(list, failedFirst, ({ user, error, messages }) => {
    const links = h("ul", "waiting");
    const rest = paged(links, messages, (it) =>
      h(
        "li",
        "",
        h(
          "a",
          { class: "source", href: messageLink(user, it) },
          icon("chat"),
          name(it.conversation),
          "·",
          name(it.id),
        ),
      ),
    );
    return h(
      "li",
      "card job",
      h(
        "div",
        "meta",
        avatar(user),
        h("a", { href: link("search", { user }) }, h("b", "", name(user))),
        error ? badge("Failed", "failed") : badge("Pending"),
        h(
          "div",
          "actions",
          writeButton(error ? "Retry" : "Run now", "retry", () => run(user)),
        ),
      ),
      error && h("p", "cause", cause(error)),
      h(
        "details",
        "data",
        h("summary", "", icon("chevron"), count(messages.length, "message")),
        links,
        rest,
      ),
    );
  });
  return [
    h(
      "div",
      "figures",
      figure(outcomes.length - failed, "Pending", "Waiting for their turn"),
      figure(failed, "Failed", "Tried again by themselves, after a pause"),
    ),
    list,
    h(
      "div",
      "",
      more,
      outcomes.length >= PAGE &&
        h("p", "muted footnote", "Of a long queue, only the front is listed and counted."),
    ),
  ];
}
