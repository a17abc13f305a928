// The files that agents keep: a folder, and one file of it.

import { get, ownSpace, session } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { command, size } from "../lib/format.js";
import { go, link } from "../lib/route.js";
import { copyButton, select, writeButton } from "../parts/controls.js";
import {
  editFile,
  erasePath,
  eraseSpace,
  folderOf,
  move,
  namesIn,
  newFile,
} from "../parts/file-forms.js";
import { icon } from "../parts/icons.js";
import { empty, heading, name, notice, shell } from "../parts/page.js";
import { paged } from "../parts/paging.js";

/** @import { View } from "../lib/types.js" */

const SHOWN_BYTES = 256 * 1024;

/** @type {View} */
export async function filesView({ params }) {
  const { items: spaces } = await get("spaces");
  const sole = session.access?.user;
  const usual = sole ? ownSpace(sole) : "default";
  const space = params.space ?? (spaces.includes(usual) ? usual : (spaces[0] ?? usual));
  const file = params.file && `/${namesIn(params.file).join("/")}`;
  const folder = folderOf(file ?? `${params.folder ?? ""}/.`);
  const [{ items: names }, preview] = await Promise.all([
    get("files", { space, path: folder }),
    file && filePane(space, file).catch((error) => notice(error, "failed")),
  ]);

  const chooser = select(
    "space",
    [...new Set([...spaces, space])].map((it) => [it, it]),
    space,
  );
  chooser.addEventListener("change", () => go(link("files", { space: chooser.value })));
  const top = heading(
    "Files",
    "Notes and logs that agents keep. Recall does not search them.",
    h("label", "inline-field", "Space", chooser),
    spaces.includes(space) &&
      writeButton("Erase space", "erase", () => eraseSpace(space), "danger"),
    writeButton("New file", "add", () => newFile(space, folder), "primary"),
  );
  if (names.length === 0 && folder === "/" && !file) {
    return [
      top,
      empty(
        "folder",
        "No files yet",
        "An agent can write them through MCP or the API, and so can you.",
        shell(
          `echo 'Book the ferry.' | ${command("files write", space === "default" ? {} : { space }, "/plans/trip.md")}`,
        ),
      ),
    ];
  }
  const hint = empty("file", "Choose a file", "Its text is shown here.");
  return [top, h("div", "browser", folderPane(space, folder, names, file), preview || hint)];
}

/**
 * @param {string} space
 * @param {string} folder
 * @param {string[]} names
 * @param {string | undefined} file
 */
function folderPane(space, folder, names, file) {
  const crumbs = namesIn(folder).map((it, index, all) => {
    const href = link("files", { space, folder: `/${all.slice(0, index + 1).join("/")}` });
    return h("a", { href }, name(it));
  });
  const isFolder = (/** @type {string} */ it) => it.endsWith("/");
  const sorted = [...names.filter(isFolder), ...names.filter((it) => !isFolder(it))];
  const list = h("ul", "names", names.length === 0 && h("li", "muted", "This folder is empty."));
  const more = paged(
    list,
    sorted,
    (it) => {
      const kind = isFolder(it) ? "folder" : "file";
      const href = link("files", { space, [kind]: folder + it });
      const label = name(it.replace(/\/$/, ""));
      return h(
        "li",
        "",
        h("a", { href, "aria-current": folder + it === file && "true" }, icon(kind), label),
      );
    },
    sorted.findIndex((it) => folder + it === file),
  );

  return h(
    "section",
    { class: "card", "aria-label": "Folder" },
    h(
      "div",
      "card-title",
      h(
        "nav",
        { class: "crumbs", "aria-label": "Path" },
        h("a", { href: link("files", { space }) }, name(space)),
        crumbs,
      ),
      folder !== "/" &&
        names.length > 0 &&
        h(
          "div",
          "actions",
          writeButton("Move folder", "arrow", () => move(space, folder, "folder"), "quiet compact"),
          writeButton(
            "Erase folder",
            "erase",
            () => erasePath(space, folder, "folder"),
            "quiet compact danger",
          ),
        ),
    ),
    list,
    more,
  );
}

/**
 * @param {string} space
 * @param {string} path
 */
async function filePane(space, path) {
  const range = await get("file/range", { space, path, end: SHOWN_BYTES });
  const isWhole = range.size <= SHOWN_BYTES;
  const bytes = Uint8Array.from(atob(range.base64), (character) => character.charCodeAt(0));
  const content = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes, { stream: !isWhole });
  const edit = () => editFile(space, path, { content, version: range.version });

  return h(
    "section",
    { class: "card", "aria-label": "File" },
    h(
      "div",
      "card-title",
      h("h2", "", name(namesIn(path).at(-1) ?? "")),
      h("span", "muted grow", `${size(range.size)} · version ${range.version}`),
      h(
        "div",
        "actions",
        isWhole && [copyButton(content), writeButton("Edit file", "edit", edit, "quiet compact")],
        writeButton("Move file", "arrow", () => move(space, path, "file"), "quiet compact"),
        writeButton(
          "Erase file",
          "erase",
          () => erasePath(space, path, "file"),
          "quiet compact danger",
        ),
      ),
    ),
    !isWhole &&
      notice(`only its first ${size(SHOWN_BYTES)} are shown: \`remanent files cat\` prints it all`),
    content ? h("pre", "text", content) : h("p", "text muted", "This file is empty."),
  );
}
