// Writing, moving and erasing files.

import { ApiError, filesAt, request, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { link } from "../lib/route.js";
import { field } from "./controls.js";
import { ask } from "./dialog.js";
import { confirmErasure, counted } from "./erasure.js";

/** @param {string} path */
export const namesIn = (path) => path.split("/").filter(Boolean);

/** @param {string} path */
export const folderOf = (path) =>
  `/${namesIn(path)
    .slice(0, -1)
    .map((it) => `${it}/`)
    .join("")}`;

/** @param {string} value */
const pathField = (value) =>
  field(
    "Path",
    h("input", { name: "path", class: "mono", value, required: true, spellcheck: "false" }),
  );

const contentBox = (content = "") =>
  h("textarea", { name: "content", class: "mono", rows: 14, spellcheck: "false" }, content);

/**
 * Replaces a `condition_failed` error with a friendlier message.
 * @param {string} meaning
 */
const onConflict = (meaning) => (/** @type {unknown} */ error) => {
  throw error instanceof ApiError && error.code === "condition_failed" ? new Error(meaning) : error;
};

/**
 * @param {string} space
 * @param {string} folder
 */
export function newFile(space, folder) {
  const box = contentBox();
  ask({
    title: "New file",
    verb: "Create file",
    look: "wide",
    body: [pathField(folder), field("Content", box)],
    async run({ path }) {
      const file = { space, path, content: box.value, if_version: null };
      await send("PUT", "file", file).catch(onConflict("there is a file at this path already"));
      return { report: "File created.", next: link("files", { space, file: path }) };
    },
  });
}

/**
 * @param {string} space
 * @param {string} path
 * @param {{ content: string, version: number }} file
 */
export function editFile(space, path, { content, version }) {
  // A text box turns every line ending into LF.
  const box = contentBox(content);
  const ending = content.includes("\r\n") ? "\r\n" : "\n";
  const isMixed = box.value.replaceAll("\n", ending) !== content;
  ask({
    title: "Edit this file",
    verb: "Save",
    look: "wide",
    body: [
      field("Content", box, isMixed && "Its line endings are mixed. Saving makes them all alike."),
    ],
    async run() {
      const file = {
        space,
        path,
        content: box.value.replaceAll("\n", ending),
        if_version: version,
      };
      const conflict =
        "the file has changed since you opened it. Copy your text, and reload the page";
      await send("PUT", "file", file).catch(onConflict(conflict));
      return { report: "Saved." };
    },
  });
}

/**
 * @param {string} space
 * @param {string} from
 * @param {"file" | "folder"} what
 */
export function move(space, from, what) {
  ask({
    title: `Move this ${what}`,
    verb: "Move",
    body: [pathField(from)],
    async run({ path: to }) {
      const moving = send("POST", "file/move", { space, from, to });
      const { moved } = await moving.catch(onConflict("that would overwrite a file"));
      return {
        report: `Moved ${count(moved, "file")}.`,
        next: link("files", { space, [what]: to }),
      };
    },
  });
}

/**
 * A path can name both a file and a folder, in which case both are deleted.
 * @param {string} space
 * @param {string} path
 * @param {"file" | "folder"} what
 */
export async function erasePath(space, path, what) {
  confirmErasure({
    what,
    quote: path,
    erased: [counted(await filesAt(space, path), "file")],
    async run() {
      const { deleted } = await (
        await request("DELETE", "file", { query: { space, path } })
      ).json();
      const next = link("files", { space, folder: folderOf(path) });
      return { report: `Erased ${count(deleted, "file")}.`, next };
    },
    effects: [
      "Paths stay in the space's log of changes, until it is trimmed or the space is erased",
    ],
  });
}

/** @param {string} space */
export async function eraseSpace(space) {
  confirmErasure({
    what: "space",
    quote: space,
    erased: [
      counted(await filesAt(space, "/"), "file"),
      "The space's name, and its log of changes",
    ],
    isWhole: true,
    async run() {
      await request("DELETE", "space", { query: { space } });
      return { report: "Erased the space.", next: link("files") };
    },
  });
}
