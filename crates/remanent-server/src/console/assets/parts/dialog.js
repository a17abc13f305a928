// A confirmation dialog. After an error it stays open and keeps the input.

import { form, h } from "../lib/dom.js";
import { redirect, refresh } from "../lib/route.js";
import { button } from "./controls.js";
import { notice } from "./page.js";
import { toast } from "./toast.js";

/** @import { Child } from "../lib/types.js" */

/**
 * @param {object} options
 * @param {string} options.title
 * @param {Child[]} options.body
 * @param {string} options.verb The label of the button that goes ahead.
 * @param {"" | "danger" | "wide"} [options.look]
 * @param {(values: Record<string, string | undefined>) => Promise<{ report: string, next?: string }>} options.run
 *   Makes the change, and says what happened and which address shows it.
 */
export function ask({ title, body, verb, look = "", run }) {
  const isDanger = look === "danger";
  const cancel = button("Cancel", null, () => dialog.close());
  const confirm = h("button", `button ${isDanger ? "danger solid" : "primary"}`, verb);
  const problem = h("div");

  /** @param {Record<string, string | undefined>} values */
  async function submit(values) {
    if (confirm.ariaDisabled) return;
    confirm.ariaDisabled = "true";
    cancel.disabled = true;
    try {
      const { report, next } = await run(values);
      dialog.close();
      toast(report);
      if (next) redirect(next);
      else refresh();
    } catch (error) {
      problem.replaceChildren(notice(error, "failed"));
      problem.scrollIntoView({ block: "nearest" });
    } finally {
      confirm.ariaDisabled = null;
      cancel.disabled = false;
    }
  }

  const dialog = h(
    "dialog",
    { class: look, "aria-labelledby": "dialog-title", close: () => dialog.remove() },
    form(
      {},
      submit,
      h("h2", { id: "dialog-title" }, title),
      h("div", "body", body, problem),
      h("div", "actions", cancel, confirm),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  if (isDanger) cancel.focus();
}
