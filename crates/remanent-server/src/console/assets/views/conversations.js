// A user's conversations, the latest first.

import { Listing, titles } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { command, count, day } from "../lib/format.js";
import { link } from "../lib/route.js";
import { icon } from "../parts/icons.js";
import { empty, heading, name, shell, when } from "../parts/page.js";
import { paged } from "../parts/paging.js";

/** @import { View } from "../lib/types.js" */

/** The length to which the server truncates a conversation's first message. */
const OPENING_CHARACTERS = 120;

/** @type {View} */
export async function conversationsView({ user }) {
  const [all, titled] = await Promise.all([
    new Listing("transcripts", { user }).read(),
    titles(user),
  ]);
  if (all.length === 0) {
    return [
      heading("Conversations", "Everything that was said."),
      empty(
        "chat",
        "No conversations yet",
        "Bring in a ChatGPT or Claude export, or a file of JSON lines.",
        shell(command("import", { user }, "export.zip")),
      ),
    ];
  }
  all.sort((a, b) => Date.parse(b.last_message_at) - Date.parse(a.last_message_at));
  const list = h("ul", "card rows");
  const more = paged(list, all, ({ conversation: id, opening, last_message_at }) =>
    h(
      "li",
      "",
      h("span", "tile", icon("chat")),
      h(
        "div",
        "grow",
        h(
          "a",
          { class: "cover", href: link("conversation", { user, id }) },
          name(titled.get(id) ?? id),
        ),
        h("p", "muted one-line", name(opening), [...opening].length === OPENING_CHARACTERS && "…"),
      ),
      h("span", "muted", when(last_message_at, day)),
    ),
  );
  return [
    heading("Conversations", `${count(all.length, "conversation")}, the latest first.`),
    list,
    more,
  ];
}
