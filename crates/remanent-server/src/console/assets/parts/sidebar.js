// The sidebar: navigation and the selected user.

import { session, useKey } from "../lib/api.js";
import { byId, h, present } from "../lib/dom.js";
import { link, refresh } from "../lib/route.js";
import { toggleTheme } from "../lib/theme.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";
import { avatar, badge, name } from "./page.js";

/** @import { Route } from "../lib/types.js" */
/** @import { IconName } from "./icons.js" */

/** @typedef {[view: string, label: string, symbol: IconName]} Entry */

/** @type {Entry[]} */
const OF_USER = [
  ["search", "Search", "search"],
  ["conversations", "Conversations", "chat"],
  ["profile", "Profile", "profile"],
  ["facts", "Facts", "fact"],
];
/** @type {Entry[]} */
const OF_TENANT = [
  ["users", "Users", "users"],
  ["files", "Files", "folder"],
  ["work", "Background work", "work"],
];

/** The selected user is remembered on the files and work views. */
let lastUser = "";

/** @param {string} user A user who has been erased. */
export function closeUser(user) {
  if (lastUser === user) lastUser = "";
}

/** @param {Route} route */
export function showSidebar(route) {
  const { access, key } = session;
  lastUser = access ? (access.user ?? (route.user || lastUser)) : "";
  const user = lastUser;
  const current = route.view === "conversation" ? "conversations" : route.view;
  const links = (/** @type {Entry[]} */ entries, params = {}) =>
    entries.map(([view, label, symbol]) => {
      const attributes = { href: link(view, params), "aria-current": view === current && "page" };
      return h("a", attributes, icon(symbol), label);
    });
  const logo = h("img", { src: "console/icon.svg", alt: "", width: 26, height: 26 });
  const forgetKey = () => {
    useKey(null);
    refresh();
  };

  const parts = [
    button("Skip to the content", null, () => byId("main").focus(), "skip"),
    h("a", { class: "brand", href: link("") }, logo, "Remanent"),
    access && h("nav", { class: "of-tenant", "aria-label": "Store" }, links(OF_TENANT)),
    user &&
      h(
        "nav",
        { class: "of-user", "aria-label": "Memory" },
        h("p", { class: "who", title: user }, avatar(user), name(user)),
        links(OF_USER, { user }),
      ),
    h(
      "div",
      "status",
      access &&
        h(
          "p",
          "",
          access.read_only && badge("Read only", "warning"),
          access.tenant !== "default" && h("span", "tenant", "Tenant ", name(access.tenant)),
          h("span", "version", `Version ${access.version}`),
        ),
      access && key && button("Forget the key", "key", forgetKey, "quiet compact"),
      button("Switch between light and dark", "theme", toggleTheme, "quiet compact"),
    ),
  ];
  byId("sidebar").replaceChildren(...present(parts));
}
