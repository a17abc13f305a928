// Asks for a key, when the server wants one.

import { get, session, useKey } from "../lib/api.js";
import { form, h } from "../lib/dom.js";
import { refresh } from "../lib/route.js";
import { choice, field } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { notice, shell } from "../parts/page.js";

export function keyView() {
  const problem = h("div", "", session.key && notice("this key is no longer accepted", "failed"));
  useKey(null);
  // The input has no name, so that a form submission cannot put the key in a URL.
  const input = h("input", { type: "password", required: true, "data-focus": true });

  /** @param {Record<string, string | undefined>} values */
  async function submit({ remember }) {
    const key = input.value.trim();
    try {
      if (!/^[!-~]+$/.test(key)) throw new Error("this is not a key, which starts with `rmn_`");
      useKey(key);
      await get("access");
      useKey(key, remember ? localStorage : sessionStorage);
      refresh();
    } catch (error) {
      useKey(null);
      problem.replaceChildren(notice(error, "failed"));
      input.select();
    }
  }

  return [
    h(
      "section",
      "empty",
      h("div", "emblem", icon("key")),
      h("h1", { tabindex: -1 }, "This server needs a key"),
      h("p", "muted", "The key decides whose memories you see, and whether you can change them."),
      form(
        { class: "card key" },
        submit,
        field("Key", input),
        choice(
          "checkbox",
          { name: "remember" },
          "Remember it in this browser",
          "Otherwise it is forgotten when this tab closes.",
        ),
        problem,
        h("button", "button primary", "Open the console"),
      ),
      h("p", "muted", "To make one, run this where the server runs:"),
      shell("remanent keys create --name console"),
    ),
  ];
}
