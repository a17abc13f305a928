// The list of users.

import { Listing, request, session } from "../lib/api.js";
import { form, h } from "../lib/dom.js";
import { command, count, day } from "../lib/format.js";
import { go, link } from "../lib/route.js";
import { button, writeButton } from "../parts/controls.js";
import { eraseUser } from "../parts/erasure.js";
import { avatar, empty, heading, name, shell, when } from "../parts/page.js";
import { PAGE, moreButton } from "../parts/paging.js";

/** @import { User, View } from "../lib/types.js" */

/** @type {View} */
export async function usersView() {
  const users = new Listing("users", { limit: PAGE });
  const list = h("ul", "card rows");
  const addPage = async () => {
    const shown = list.children.length;
    const rows = (await users.read((items) => items.length > shown)).slice(shown).map(row);
    list.append(...rows);
    return rows[0];
  };
  const sole = session.access?.user;
  const summary = sole ? "This key reaches one user." : "Each user's memory is theirs alone.";
  if (!(await addPage())) {
    const user = sole ?? "ana";
    return [
      heading("Users", summary),
      empty(
        "users",
        "No memories yet",
        "A user appears with their first message. Add one, or bring in a ChatGPT or Claude export.",
        shell(command("add", { user }, '"We moved to Lyon last month."')),
        shell(command("import", { user }, "export.zip")),
      ),
    ];
  }
  const opener = form(
    { class: "actions" },
    ({ user }) => go(link("search", { user })),
    h("input", { name: "user", required: true, placeholder: "User id", "aria-label": "User id" }),
    h("button", "button", "Open"),
  );
  return [
    heading("Users", summary, !sole && opener),
    list,
    moreButton("Show more", () => !users.isComplete, addPage),
  ];
}

/** @param {User} user */
function row(user) {
  const latest = user.last_message_at;
  return h(
    "li",
    "",
    avatar(user.id),
    h(
      "div",
      "grow",
      h("a", { class: "cover", href: link("search", { user: user.id }) }, name(user.id)),
      h(
        "p",
        "muted",
        count(user.messages, "message"),
        latest && [", the latest on ", when(latest, day)],
      ),
    ),
    h(
      "div",
      "actions",
      button("Export", "download", () => exportUser(user.id), "quiet"),
      writeButton("Erase", "erase", () => eraseUser(user), "quiet danger"),
    ),
  );
}

/**
 * Downloads through `fetch`, because a plain link cannot send the API key.
 * @param {string} user
 */
async function exportUser(user) {
  const reply = await request("GET", "export", { query: { user } });
  const href = URL.createObjectURL(await reply.blob());
  h("a", { href, download: `${user.replace(/[^\p{L}\p{N}@-]+/gu, "_")}.jsonl` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
