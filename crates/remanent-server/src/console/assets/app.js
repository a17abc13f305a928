// The router: renders the view that the URL names.

import { ApiError, get, session } from "./lib/api.js";
import { byId, present } from "./lib/dom.js";
import { currentRoute, link, onRefresh, redirect } from "./lib/route.js";
import { failure } from "./parts/page.js";
import { showSidebar } from "./parts/sidebar.js";
import { conversationView } from "./views/conversation.js";
import { conversationsView } from "./views/conversations.js";
import { factsView } from "./views/facts.js";
import { filesView } from "./views/files.js";
import { keyView } from "./views/key.js";
import { profileView } from "./views/profile.js";
import { searchView } from "./views/search.js";
import { usersView } from "./views/users.js";
import { workView } from "./views/work.js";

/** @import { Route, View } from "./lib/types.js" */

/** @type {Map<string, View>} */
const USER_VIEWS = new Map([
  ["search", searchView],
  ["conversations", conversationsView],
  ["conversation", conversationView],
  ["profile", profileView],
  ["facts", factsView],
]);
/** @type {Map<string, View>} */
const TENANT_VIEWS = new Map([
  ["users", usersView],
  ["files", filesView],
  ["work", workView],
]);

const main = byId("main");
let shown = new AbortController();

/** @param {boolean} isRefresh Whether to keep the scroll position and any open dialog. */
async function show(isRefresh) {
  shown.abort();
  shown = new AbortController();
  const route = currentRoute(shown.signal);
  main.ariaBusy = "true";
  const content = await render(route).catch((error) => {
    if (!(error instanceof ApiError && error.code === "unauthorized")) return [failure(error)];
    session.access = null;
    return keyView();
  });
  if (route.signal.aborted || !content) return;

  const focused = document.activeElement?.id;
  if (!isRefresh) document.querySelector("dialog")?.close();
  showSidebar(route);
  main.replaceChildren(...present(content));
  main.ariaBusy = "false";
  document.title = `${main.querySelector("h1")?.textContent} · Remanent`;
  restorePosition(focused, isRefresh);
}

/**
 * Returns the view's content, or undefined after a redirect.
 * @param {Route} route
 */
async function render(route) {
  const access = await get("access");
  session.access = access;
  if (access.user && route.user && route.user !== access.user) {
    throw new ApiError("forbidden", "this key reaches one user, and this link is to another");
  }
  const view = TENANT_VIEWS.get(route.view) ?? (route.user && USER_VIEWS.get(route.view));
  if (view) return view(route);
  // With only one user, skip the list of users.
  const { items } = await get("users", { limit: 2 });
  const user = access.user ?? (items.length === 1 ? items[0]?.id : undefined);
  if (!route.signal.aborted) redirect(user ? link("search", { user }) : link("users"));
  return undefined;
}

/**
 * Sets the scroll position, and the focus for keyboards and screen readers.
 * @param {string | undefined} focused The id of what had the focus.
 * @param {boolean} isRefresh
 */
function restorePosition(focused, isRefresh) {
  const target = main.querySelector(".target");
  const kept = document.getElementById(focused ?? "");
  if (!isRefresh && !kept?.hasAttribute("data-stay")) {
    if (history.state?.scroll !== undefined) scrollTo(0, history.state.scroll);
    else if (target) target.scrollIntoView({ block: "center" });
    else scrollTo(0, 0);
  }
  const first = target ?? main.querySelector("[data-focus]") ?? main.querySelector("h1");
  const next = kept && kept !== main ? kept : first;
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
}

// Views load asynchronously, so the browser would restore the scroll position too early.
history.scrollRestoration = "manual";
addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a"))
    history.replaceState({ scroll: scrollY }, "");
});
addEventListener("hashchange", () => show(false));
onRefresh(() => show(true));
void show(false);
