// Line icons on a 20 × 20 grid.

const SVG = "http://www.w3.org/2000/svg";
const RING = "M10 2.5a7.5 7.5 0 1 0 0 15a7.5 7.5 0 0 0 0-15";

const PATHS = {
  add: "M10 4v12M4 10h12",
  alert: "M10 3l7.5 13.5h-15zM10 8.5v3.5M10 14.2v.1",
  arrow: "M4 10h12M11.5 5.5L16 10l-4.5 4.5",
  chat: "M5 3.5h10a2 2 0 0 1 2 2v6a2 2 0 0 1-2 2H9.5l-4 3.5v-3.5H5a2 2 0 0 1-2-2v-6a2 2 0 0 1 2-2",
  chevron: "M8 5l5 5-5 5",
  copy: "M7.5 7.5h9v9h-9zM12.5 4.5v-1h-9v9h1",
  done: `${RING}M6.8 10.2l2.2 2.2 4.2-4.6`,
  download: "M10 3v9.5M6 9l4 4 4-4M3.5 16.5h13",
  edit: "M3.5 16.5l.8-3.6 9.4-9.4 2.8 2.8-9.4 9.4zM11.8 5.4l2.8 2.8",
  erase: "M3.5 5.5h13M8 5.5V3h4v2.5M5 5.5L5.8 17h8.4L15 5.5M8.5 9v4.5M11.5 9v4.5",
  fact: "M5 3.5a2 2 0 1 0 0 4a2 2 0 0 0 0-4M5 12.5a2 2 0 1 0 0 4a2 2 0 0 0 0-4M5 7.5v5M10.5 5.5H17M10.5 14.5H17",
  file: "M5 2.5h6.5l4 4v11H5zM11.5 2.5v4h4",
  filter: "M3 5.5h14M5.5 10h9M8 14.5h4",
  folder: "M2.5 4.5h5l2 2.2h8V16h-15z",
  key: "M6.5 10a3.5 3.5 0 1 0 0 7a3.5 3.5 0 0 0 0-7M9 11l7.5-7.5M14 6l2.5 2.5",
  profile:
    "M2.5 4h15v12h-15zM7.2 7.3a1.5 1.5 0 1 0 0 3a1.5 1.5 0 0 0 0-3M5 13.2q2.2-1.8 4.4 0M12 8.5h3M12 11.5h3",
  retry: "M16.3 11.5a6.5 6.5 0 1 1-1.5-5.9L16.5 7.5M16.5 3.5v4h-4",
  search: "M9 3a6 6 0 1 0 0 12a6 6 0 0 0 0-12M13.5 13.5L17 17",
  theme: "M16.8 11.8A7 7 0 1 1 8.2 3.2a5.6 6 0 0 0 8.6 8.6z",
  undo: "M7 4L3.5 7.5 7 11M3.5 7.5H12a4.25 4.25 0 0 1 0 8.5H8",
  users:
    "M7.5 4a2.75 2.75 0 1 0 0 5.5a2.75 2.75 0 0 0 0-5.5M2.5 16.5a5 4.3 0 0 1 10 0M13 4.3a2.7 2.7 0 0 1 0 5M15 12.7q2.5 1.2 2.5 3.8",
  work: `${RING}M10 6v4.3l2.8 1.7`,
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
